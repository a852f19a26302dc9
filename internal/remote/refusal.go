package remote

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxComplaint = 64 << 10
	usualWait    = 250 * time.Millisecond
	// longestWait is short because someone is waiting to hear or be heard, and another engine may be free.
	longestWait = 2 * time.Second
)

// refusal is an answer with any status but success.
type refusal struct {
	error
	status int
	// mayPass says that the same request may succeed after wait.
	mayPass bool
	wait    time.Duration
}

func (a *Answer) refusal() *refusal {
	status, header := a.response.StatusCode, a.response.Header
	body, _ := io.ReadAll(io.LimitReader(a, maxComplaint)) // the status is enough without it
	said := a.Quote(Complaint(body))
	if said != "" {
		said = " (" + said + ")"
	}
	outOfCredit := strings.Contains(string(body), "insufficient_quota") || strings.Contains(string(body), "quota_exceeded")
	passing := status == http.StatusRequestTimeout || status == http.StatusConflict || status == http.StatusTooManyRequests || status >= 500
	wait := retryAfter(header)
	return &refusal{
		error:   fmt.Errorf("%s answered %d %s%s; %s", a.target.origin, status, http.StatusText(status), said, a.target.remedy(status, outOfCredit)),
		status:  status,
		mayPass: passing && !outOfCredit && wait <= longestWait && header.Get("X-Should-Retry") != "false",
		wait:    wait,
	}
}

func (t target) remedy(status int, outOfCredit bool) string {
	switch {
	case outOfCredit || status == http.StatusPaymentRequired:
		return "the account is out of credit"
	case status/100 == 3:
		return fmt.Sprintf("redirects are not followed, so set %s to the final address", t.Service.Setting())
	case status == http.StatusUnauthorized && t.key == "":
		return fmt.Sprintf("no key is set for this host, so run `voice-mcp key set %s`", t.Service)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Sprintf("check the key, or replace it with `voice-mcp key set %s`", t.Service)
	case status == http.StatusTooManyRequests || status >= 500:
		return "try again later"
	}
	return fmt.Sprintf("check %s, the model and any voice", t.Service.Setting())
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil {
		return time.Duration(min(seconds, 3600) * float64(time.Second))
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return usualWait
}

// Complaint finds the message in an error body: OpenAI's `error.message`,
// ElevenLabs' and FastAPI's `detail`, a bridge's `status`, or plain text.
func Complaint(body []byte) string {
	var value any
	if json.Unmarshal(body, &value) == nil {
		return messageIn(value)
	}
	if text := strings.TrimSpace(string(body)); !strings.HasPrefix(text, "<") && !strings.HasPrefix(text, "{") {
		return strings.ToValidUTF8(text, "")
	}
	return ""
}

func messageIn(value any) (message string) {
	switch value := value.(type) {
	case string:
		return value
	case []any:
		if len(value) > 0 {
			return messageIn(value[0])
		}
	case map[string]any:
		for _, field := range []string{"error", "detail", "message", "msg", "status"} {
			message = cmp.Or(message, messageIn(value[field]))
		}
	}
	return message
}

func hasStatus(err error, statuses ...int) bool {
	var refused *refusal
	return errors.As(err, &refused) && slices.Contains(statuses, refused.status)
}

func mayBeAboutVoice(err error) bool {
	return hasStatus(err, http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity)
}
