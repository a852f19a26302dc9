package remote

import (
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/keys"
	"github.com/voice-mcp/voice-mcp/speak"
)

const (
	// streamPatience is for servers that send audio as they make it, and clipPatience for those that make it all first.
	streamPatience = 15 * time.Second
	clipPatience   = 30 * time.Second
	// clipLength is the characters in one clip, kept short so that speech starts soon.
	clipLength = 400
)

// Engines returns the outside speech engines by name. Making them costs
// nothing, and none is contacted before it is asked to speak.
func Engines(s config.Settings, environment map[string]string) map[string]speak.Engine {
	server := func(service keys.Service, patience time.Duration) Server {
		return Server{service, service.URL(s), environment, patience}
	}
	return map[string]speak.Engine{
		"edge":       edge{},
		"openai":     openAI{server(keys.OpenAI, streamPatience), s.OpenAIModel},
		"elevenlabs": elevenLabs{server(keys.ElevenLabs, streamPatience), s.ElevenLabsModel},
		"bridge":     bridge{server(keys.Bridge, clipPatience)},
	}
}

// Kokoro's names and blends (af_heart:2+af_bella:1), and Piper's (en_US-ljspeech-medium).
var localVoice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:[abefhijpz]([fm])_[a-z]+|[a-z]{2,3}_[a-z]{2}-\w+-\w+$)`)
})

func isLocalVoice(name string) bool { return localVoice().MatchString(name) }

// withoutLocalVoice drops a voice that only our own models have, and keeps its gender.
func withoutLocalVoice(r speak.Request) speak.Request {
	if match := localVoice().FindStringSubmatch(r.Voice); match != nil {
		r.Voice = ""
		if r.Gender == "" {
			r.Gender = strings.ToLower(match[1])
		}
	}
	return r
}

// speakInOwnVoice offers a server the voice as it was named, since the server
// may run Kokoro too. If it refuses such a name, it is asked again without it.
func speakInOwnVoice(r speak.Request, limit int, say func(speak.Request) error) error {
	for _, piece := range split(r.Text, limit) {
		r.Text = piece
		err := say(r)
		if isLocalVoice(r.Voice) && mayBeAboutVoice(err) {
			r = withoutLocalVoice(r)
			err = say(r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// languageOf is the request's tag, or empty when it is open.
func languageOf(r speak.Request) string {
	if r.Language == "auto" {
		return ""
	}
	return r.Language
}

func baseOf(tag string) string {
	base, _, _ := strings.Cut(tag, "-")
	return base
}

// split cuts text into pieces of at most limit characters: after a sentence if it can, or else between words.
func split(text string, limit int) []string {
	var pieces []string
	for rest := []rune(text); len(rest) > 0; {
		end := len(rest)
		if end > limit {
			end = bestCut(rest[:limit+1])
		}
		if piece := strings.TrimSpace(string(rest[:end])); piece != "" {
			pieces = append(pieces, piece)
		}
		rest = rest[end:]
	}
	return pieces
}

func bestCut(window []rune) int {
	betweenWords := 0
	for i := len(window) - 1; i > 0; i-- {
		before, space := window[i-1], unicode.IsSpace(window[i])
		if unicode.Is(unicode.Sentence_Terminal, before) && (space || before > unicode.MaxASCII) {
			return i
		}
		if betweenWords == 0 && (space || before == '、' || before == '，') {
			betweenWords = i
		}
	}
	if betweenWords > 0 {
		return betweenWords
	}
	return len(window) - 1
}
