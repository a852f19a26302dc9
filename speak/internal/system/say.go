package system

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/child"
)

const sayName = "say"

// say does not list genders, and its alphabetical list starts with novelties
// such as Albert and Bad News. These are each language's standard voices.
const (
	sayWomen = "Samantha Karen Moira Tessa Kyoko Yuna Tingting Meijia Sinji Anna Amélie Mónica Paulina Alice " +
		"Luciana Joana Lekha Milena Zosia Yelda Ellen Alva Sara Nora Satu Zuzana Laura Ioana Melina Carmit Kanya Damayanti Linh Lesya"
	sayMen = "Alex Daniel Rishi Otoya Thomas Jorge Juan Diego Luca Xander Yuri Majed Maged"
)

// listSay reads rows such as "Eddy (Korean (South Korea)) ko_KR    # a sample sentence".
func listSay(ctx context.Context) ([]Voice, error) {
	output, err := child.Run(ctx, listTimeout, nil, sayName, "-v", "?")
	var standard, others []Voice
	for line := range strings.Lines(string(output)) {
		described, _, _ := strings.Cut(line, "#")
		words := strings.Fields(described)
		if len(words) < 2 {
			continue
		}
		last := len(words) - 1
		name := strings.Join(words[:last], " ")
		voice := Voice{Name: name, Language: strings.ReplaceAll(words[last], "_", "-"), Gender: sayGender(words[0]), Program: sayName, ID: name}
		if voice.Gender != "" {
			standard = append(standard, voice)
		} else {
			others = append(others, voice)
		}
	}
	return append(standard, others...), err
}

func sayGender(name string) string {
	switch {
	case slices.Contains(strings.Fields(sayWomen), name):
		return "f"
	case slices.Contains(strings.Fields(sayMen), name):
		return "m"
	}
	return ""
}

func speakSay(ctx context.Context, text, voiceID, _ string, speed float64) ([]float32, error) {
	return record(ctx, withoutCommands(text), sayName, "-v", voiceID, "-r", wordsPerMinute(speed), "-f", "-",
		"--file-format=WAVE", fmt.Sprintf("--data-format=LEI16@%d", sampleRate), "-o")
}
