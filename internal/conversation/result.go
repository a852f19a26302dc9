package conversation

import "strings"

// String is the text that an agent reads: a stable first line, then
// "Label: value" lines. No value spans lines, so none can pose as a label.
// A Result that came with an error has no Outcome, and so no first line.
func (r Result) String() string {
	var lines []string
	if first := r.firstLine(); first != "" {
		lines = append(lines, first)
	}
	add := func(label, value string) {
		if value = oneLine(value); value != "" {
			lines = append(lines, label+": "+value)
		}
	}
	add("User added", r.UserAdded)
	add("Heard up to", r.HeardUpTo)
	add("Partial", r.Partial)
	add("Not spoken", r.NotSpoken)
	for _, note := range r.Notes {
		add("Note", note)
	}
	add("Next", r.next())
	return strings.Join(lines, "\n")
}

func (r Result) firstLine() string {
	switch r.Outcome {
	case UserSaid:
		return "User said: " + oneLine(r.Text)
	case NoSpeech:
		return "No speech."
	case StillListening:
		return "Still listening."
	case Stopped:
		return "Stopped."
	case NotListening:
		return "Not listening: " + oneLine(r.Text)
	case Speaking:
		return "Speaking."
	case Queued:
		return "Queued."
	case Spoken:
		return "Spoken."
	case Interrupted:
		return "Interrupted."
	case NotSpoken:
		return "Not spoken: " + oneLine(r.Text)
	}
	return ""
}

// next is advice for the outcomes after which agents tend to do the wrong thing.
func (r Result) next() string {
	switch {
	case r.Outcome == StillListening:
		return "Call listen now to go on waiting. Do not repeat your question."
	case r.Outcome == Stopped:
		return "The user stopped the voice. Go on in text until they ask for it again."
	case r.Outcome == NotListening && r.Text == reasonMicMuted:
		return "Go on in text. The user can run `voice-mcp unmute`."
	case r.Outcome == NoSpeech && r.UserAdded == "":
		return "Do not listen again until the user asks."
	case r.Outcome == UserSaid && r.NotSpoken == reasonUserFirst:
		return "The user has not heard your text, so these words do not answer it. Reply with them in mind."
	}
	return ""
}

// Reasons that the advice depends on.
const (
	reasonMicMuted  = "the microphone is muted"
	reasonUserFirst = "the user spoke first"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
