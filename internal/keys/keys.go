// Package keys finds and stores API keys. Every key is tied to one origin (a
// scheme, host and port), and is handed out for no other.
package keys

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/config"
)

// Service names something that may need a key.
type Service string

// The services, as `key set` takes them.
const (
	OpenAI       Service = "openai"
	OpenAIListen Service = "openai-listen"
	ElevenLabs   Service = "elevenlabs"
	Bridge       Service = "bridge"
	Chat         Service = "chat"
)

// Services lists every service.
func Services() []Service { return []Service{OpenAI, OpenAIListen, ElevenLabs, Bridge, Chat} }

// Setting is the key of the setting that holds the service's URL.
func (s Service) Setting() string { return strings.ReplaceAll(string(s), "-", "_") + "_url" }

// URL is where the settings say the service is.
func (s Service) URL(settings config.Settings) string {
	return map[Service]string{
		OpenAI:       settings.OpenAIURL,
		OpenAIListen: cmp.Or(settings.OpenAIListenURL, settings.OpenAIURL),
		ElevenLabs:   settings.ElevenLabsURL,
		Bridge:       settings.BridgeURL,
		Chat:         settings.ChatURL,
	}[s]
}

// variable is an environment variable that holds a key. The key belongs to the
// URL that the same environment gives in urlName, or else to its vendor's host.
type variable struct{ name, urlName, vendorHost string }

const (
	openAIHost     = "api.openai.com"
	elevenLabsHost = "api.elevenlabs.io"
)

// variables lists the variables in the order in which they count for a service.
func variables(first Service) []variable {
	var all []variable
	for _, service := range ownFirst(first) {
		urlName := "VOICE_" + strings.ToUpper(service.Setting())
		all = append(all, variable{name: strings.TrimSuffix(urlName, "URL") + "KEY", urlName: urlName})
	}
	return append(all,
		variable{"OPENAI_API_KEY", "OPENAI_BASE_URL", openAIHost},
		variable{"ELEVENLABS_API_KEY", "ELEVENLABS_BASE_URL", elevenLabsHost})
}

// ownFirst lists the services with one in front: services on one server share a key, unless they have their own.
func ownFirst(first Service) []Service {
	ordered := []Service{first}
	for _, service := range Services() {
		if service != first {
			ordered = append(ordered, service)
		}
	}
	return ordered
}

func (v variable) belongsTo(origin string, environment map[string]string) bool {
	if tied := environment[v.urlName]; tied != "" {
		tiedOrigin, err := Origin(tied)
		return err == nil && tiedOrigin == origin
	}
	return v.vendorHost != "" && origin == "https://"+v.vendorHost
}

// FromEnvironment returns this process's keys, and the URLs that they are tied
// to, by variable name. Never log it.
func FromEnvironment() map[string]string {
	found := map[string]string{}
	for _, v := range variables(OpenAI) {
		if key := strings.TrimSpace(os.Getenv(v.name)); key != "" {
			found[v.name], found[v.urlName] = key, os.Getenv(v.urlName)
		}
	}
	return found
}

// Find returns the key for a service at a URL, or "" if none was set for that
// origin. The environment, as FromEnvironment gave it, wins over a stored key.
func Find(service Service, address string, environment map[string]string) (string, error) {
	origin, err := Origin(address)
	if err != nil {
		return "", err
	}
	for _, v := range variables(service) {
		if key := environment[v.name]; key != "" && v.belongsTo(origin, environment) {
			if err := check(key); err != nil {
				return "", fmt.Errorf("%s: %w", v.name, err)
			}
			return key, nil
		}
	}
	return findStored(service, origin)
}

// Required reports whether an origin is a vendor's own, which answers nothing without a key.
func Required(origin string) bool {
	return origin == "https://"+openAIHost || origin == "https://"+elevenLabsHost
}

// Origin reduces a URL to its scheme, host and any port but the usual one.
// Neither it nor its error holds a password from the URL.
func Origin(address string) (string, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return "", errors.New("the URL must start with http:// or https:// and name a host")
	}
	usualPort := map[string]string{"http": "80", "https": "443"}[parsed.Scheme]
	host := net.JoinHostPort(strings.ToLower(parsed.Hostname()), cmp.Or(parsed.Port(), usualPort))
	return parsed.Scheme + "://" + strings.TrimSuffix(host, ":"+usualPort), nil
}

// MaxLength is the most bytes in a key.
const MaxLength = 4096

func check(key string) error {
	switch {
	case key == "":
		return errors.New("the key is empty")
	case len(key) > MaxLength:
		return fmt.Errorf("the key is longer than %d bytes; give the key alone", MaxLength)
	case strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New("the key holds a space, a line break or a character outside ASCII; give the key alone")
	}
	return nil
}
