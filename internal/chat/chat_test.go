package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

// scriptedVoice gives its turns in order, and then falls silent.
type scriptedVoice struct {
	conversation.Voice
	turns   []conversation.Result
	added   string // comes with the first speech
	refusal string // why it says nothing, if so
	speech  chan conversation.Speech
}

func (v *scriptedVoice) Speak(_ context.Context, _ conversation.Caller, speech conversation.Speech) (conversation.Result, error) {
	v.speech <- speech
	result := conversation.Result{Outcome: conversation.Queued, UserAdded: v.added}
	if v.added = ""; v.refusal != "" {
		result.Outcome, result.Text = conversation.NotSpoken, v.refusal
	}
	return result, nil
}

func (v *scriptedVoice) Listen(context.Context, conversation.Caller, conversation.Listening) (conversation.Result, error) {
	if len(v.turns) == 0 {
		return conversation.Result{Outcome: conversation.NoSpeech}, nil
	}
	turn := v.turns[0]
	v.turns = v.turns[1:]
	return turn, nil
}

func said(text string) conversation.Result {
	return conversation.Result{Outcome: conversation.UserSaid, Text: text}
}

func stream(w http.ResponseWriter, pieces ...string) {
	for _, piece := range pieces {
		content, _ := json.Marshal(piece)
		_, _ = fmt.Fprintf(w, ": ping\r\ndata: {\"choices\":[{\"delta\":{\"content\":%s},\"finish_reason\":null}]}\r\n\r\n", content)
	}
	w.(http.Flusher).Flush()
}

func finish(w http.ResponseWriter) { _, _ = io.WriteString(w, "data: [DONE]\n\n") }

func whole(answer string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { stream(w, answer); finish(w) }
}

type rig struct {
	Chat
	voice *scriptedVoice
	// requests has the messages of each request, and notes what the user was told.
	requests chan string
	notes    []string
}

// newRig talks to a loopback server that gives these answers in order, and then repeats the last.
func newRig(t *testing.T, turns []conversation.Result, answers ...http.HandlerFunc) *rig {
	t.Setenv("HOME", t.TempDir())
	r := &rig{voice: &scriptedVoice{turns: turns, speech: make(chan conversation.Speech, 100)}, requests: make(chan string, 100)}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"data":[{"id":"an-embedder"},{"id":"talker"}]}`)
	})
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, request *http.Request) {
		var body struct {
			Model    string
			Stream   bool
			Messages []Message
		}
		if data, _ := io.ReadAll(request.Body); json.Unmarshal(data, &body) != nil || body.Model != "talker" || !body.Stream {
			t.Errorf("the server got %s", data)
		}
		r.requests <- fmt.Sprint(body.Messages)
		answers[min(len(r.requests), len(answers))-1](w, request)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	caller := conversation.Caller{Settings: config.Settings{ChatURL: server.URL}}
	model, err := FindModel(t.Context(), caller)
	if err != nil {
		t.Fatal(err)
	}
	r.Chat = Chat{Voice: r.voice, Caller: caller, Model: model, Show: func(Message) {}, Note: func(note string) { r.notes = append(r.notes, note) }}
	return r
}

// lastRequest runs the chat to its end.
func (r *rig) lastRequest(t *testing.T) (last string) {
	t.Helper()
	if err := r.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	for len(r.requests) > 0 {
		last = <-r.requests
	}
	return last
}

func TestSpeaksFromTheFirstClauseAndKeepsTheHistory(t *testing.T) {
	var r *rig
	first := make(chan conversation.Speech, 1)
	turns := []conversation.Result{said("Hi."), {Outcome: conversation.StillListening}, said("More."), said("Goodbye."), said("Unheard.")}
	r = newRig(t, turns, func(w http.ResponseWriter, _ *http.Request) {
		stream(w, "<thi", "nk>Greet. ", "</think>", "Good morning", ",", " friend")
		first <- <-r.voice.speech
		stream(w, ". Yes. Yes.")
		finish(w)
	}, whole("Fine."))
	r.Prompt = "Be brief."
	if got := r.lastRequest(t); got != "[{system Be brief.} {user Hi.} {assistant Good morning, friend. Yes. Yes.} {user More.}]" {
		t.Errorf("the model got %s", got)
	}
	spoken := []conversation.Speech{<-first}
	for len(r.voice.speech) > 0 {
		spoken = append(spoken, <-r.voice.speech)
	}
	var got []string
	for _, speech := range spoken {
		got = append(got, fmt.Sprint(speech.Text, speech.Continues))
	}
	if want := []string{"Good morning, false", "friend. true", "Yes. true", "Yes.true", "Fine.false", "goodbye.false"}; !slices.Equal(got, want) {
		t.Errorf("said %q", got)
	}
}

func endless(w http.ResponseWriter, r *http.Request) {
	stream(w, "It is a long story. It")
	<-r.Context().Done()
}

func TestBargeInStopsTheModelAndKeepsWhatWasHeard(t *testing.T) {
	for want, cut := range map[string]conversation.Result{
		"[{user Tell me.} {assistant It is a} {user Stop.}]": {HeardUpTo: "It is a"},
		"[{user Tell me. Stop.}]":                            {NotSpoken: "the user spoke first"},
	} {
		cut.Outcome, cut.Text = conversation.UserSaid, "Stop."
		r := newRig(t, []conversation.Result{said("Tell me."), cut}, endless, whole("Fine."))
		r.Caller.Settings.BargeIn = "headphones"
		if got := r.lastRequest(t); got != want {
			t.Errorf("the model got %s, want %s", got, want)
		}
	}
}

func TestLateWordsReachTheModel(t *testing.T) {
	r := newRig(t, []conversation.Result{said("Tell me.")}, endless, whole("Fine."))
	r.voice.added = "No, don't."
	if got := r.lastRequest(t); !strings.HasSuffix(got, "{user No, don't.}]") {
		t.Errorf("the model got %s", got)
	}
}

func TestStopInMidAnswerDoesNotReopenTheMicrophone(t *testing.T) {
	r := newRig(t, []conversation.Result{said("Tell me."), said("Private.")}, endless)
	r.voice.refusal = conversation.ReasonStopped
	if got := r.lastRequest(t); got != "[{user Tell me.}]" || len(r.voice.turns) != 1 {
		t.Errorf("the model got %s, and %d turns went unheard", got, len(r.voice.turns))
	}
}

func TestAMutedChatGoesOnInText(t *testing.T) {
	r := newRig(t, []conversation.Result{said("One."), said("Two.")}, whole("Yes. Fine."))
	r.voice.refusal = "muted"
	if got := r.lastRequest(t); got != "[{user One.} {assistant Yes. Fine.} {user Two.}]" || r.notes[0] != "Not spoken: muted" || r.notes[1] == r.notes[0] {
		t.Errorf("the model got %s, and the user %q", got, r.notes)
	}
}

func TestServerFaults(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "0")
			http.Error(w, `{"error":{"message":"No."}}`, code)
		}
	}
	for want, fault := range map[string]http.HandlerFunc{
		"key set chat":              status(401),
		"429 Too Many Requests (No": status(429),
		"500":                       status(500),
		"sent nothing for":          endless,
		"did not finish":            func(http.ResponseWriter, *http.Request) {},
		"empty answer":              whole("<think>Hmm.</think>\n"),
		"over the limit":            whole(strings.Repeat("a", maxAnswer+1)),
		"broke off":                 func(w http.ResponseWriter, _ *http.Request) { stream(w, "Do delete"); panic(http.ErrAbortHandler) },
		"(Out of memory.)": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `data: {"error":"Out of memory."}`)
		},
	} {
		r := newRig(t, []conversation.Result{said("Hi.")}, fault)
		if want == "sent nothing for" {
			r.Model.server.Patience = 100 * time.Millisecond
		}
		if err := r.Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	r := newRig(t, []conversation.Result{said("One."), said("Two."), said("Three.")}, whole("Fine."), status(400), whole("Back."))
	if got := r.lastRequest(t); got != "[{user One.} {assistant Fine.} {user Two. Three.}]" || !strings.Contains(r.notes[0], "400") {
		t.Errorf("after a passing fault the model got %s, and the user %q", got, r.notes)
	}
}
