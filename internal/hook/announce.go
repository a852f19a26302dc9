package hook

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

// justSpoke covers the time that an agent takes to write its last message after speaking.
const justSpoke = 30 * time.Second

// Announcement is what to say about an event.
type Announcement struct {
	Speech conversation.Speech
	// Language is that of a fixed phrase; empty for the agent's own words.
	Language string
}

// Announce returns what to say, or false if the event calls for silence.
func (e Event) Announce(project string, settings config.Settings) (Announcement, bool) {
	language := phraseLanguage(settings)
	phrases := phrasesIn(language)
	if phrases == nil {
		language, phrases = "en", phrasesIn("en")
	}
	project = cmp.Or(project, phrases.agent)

	speech := conversation.Speech{Kind: conversation.KindQuestion}
	phrase, words := phrases.needsInput, ""
	switch e.kind {
	case ignored:
		return Announcement{}, false
	case blocked:
		words = e.text
	case stillIdle:
		speech.UnlessSpokeWithin = idleReminderWithin
	case finished:
		if settings.HookFinished == "off" {
			return Announcement{}, false
		}
		speech = conversation.Speech{Kind: conversation.KindCompletion, UnlessSpokeWithin: justSpoke}
		phrase = phrases.finished
		if settings.HookFinished == "message" {
			words = opening(e.text)
		}
	}
	if words != "" {
		speech.Text = project + ": " + words
		return Announcement{Speech: speech}, true
	}
	speech.Text = fmt.Sprintf(phrase, project)
	return Announcement{Speech: speech, Language: language}, true
}

// phraseLanguage is the language that the user's voice speaks, as far as the settings tell.
func phraseLanguage(settings config.Settings) string {
	switch {
	case settings.Language != "":
		return settings.Language
	case settings.Name != "":
		return "en"
	}
	return settings.SystemLanguage
}

type phrases struct{ needsInput, finished, agent string }

func phrasesIn(language string) *phrases {
	base, _, _ := strings.Cut(language, "-")
	return map[string]*phrases{
		"en": {"%s needs your input.", "%s finished.", "The agent"},
		"es": {"%s necesita tu respuesta.", "%s ha terminado.", "El agente"},
		"fr": {"%s attend votre réponse.", "%s a terminé.", "L'agent"},
		"it": {"%s attende la tua risposta.", "%s ha finito.", "L'agente"},
		"pt": {"%s precisa da sua resposta.", "%s terminou.", "O agente"},
		"de": {"%s wartet auf deine Antwort.", "%s ist fertig.", "Der Agent"},
		"hi": {"%s को आपके जवाब की ज़रूरत है।", "%s का काम पूरा हुआ।", "एजेंट"},
		"ja": {"%sが入力を待っています。", "%sが完了しました。", "エージェント"},
		"ko": {"%s에서 입력을 기다립니다.", "%s 작업이 끝났습니다.", "에이전트"},
		"zh": {"%s需要你的回复。", "%s已完成。", "助手"},
	}[base]
}
