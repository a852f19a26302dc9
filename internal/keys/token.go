package keys

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strings"
)

const tokenFile = "http-token"

// Token returns the bearer token that our own HTTP servers ask for. It is made
// on first use and kept in a private file, so that clients are set up only once.
func Token() (string, error) {
	path, err := configFile(tokenFile)
	if err != nil {
		return "", err
	}
	if token, err := readToken(path); token != "" || err != nil {
		return token, err
	}
	var token string
	err = whileLocked(path, func() (err error) {
		if token, err = readToken(path); token != "" || err != nil {
			return err
		}
		token, err = writeToken(path)
		return err
	})
	return token, err
}

// NewToken replaces the bearer token.
func NewToken() (token string, err error) {
	path, err := configFile(tokenFile)
	if err != nil {
		return "", err
	}
	err = whileLocked(path, func() (err error) {
		token, err = writeToken(path)
		return err
	})
	return token, err
}

func readToken(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("cannot read the bearer token: %w", err)
	}
	return strings.TrimSpace(string(data)), nil
}

func writeToken(path string) (string, error) {
	token := rand.Text()
	return token, writePrivate(path, []byte(token+"\n"))
}

// Presented reports whether a request has secret as its bearer token. Its timing tells nothing of the secret.
func Presented(r *http.Request, secret string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(strings.TrimSpace(given)), []byte(secret)) == 1
}
