package system

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/child"
)

const (
	espeakName    = "espeak-ng"
	femaleVariant = "+f3"
	// brokenMandarin reads the pinyin of most characters as English, tone digits
	// included. cmn-latn-pinyin reads them properly.
	brokenMandarin = "cmn"
)

// listEspeak reads rows of priority, language, gender, name and file.
func listEspeak(ctx context.Context) ([]Voice, error) {
	output, err := child.Run(ctx, listTimeout, nil, espeakName, "--voices")
	var rows [][]string
	for line := range strings.Lines(string(output)) {
		if row := strings.Fields(line); len(row) >= 5 && row[0] != "Pty" && row[1] != brokenMandarin {
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b []string) int { return cmp.Compare(a[0], b[0]) })
	var voices []Voice
	for _, row := range rows {
		voices = append(voices, Voice{Name: row[3], Language: row[1], Program: espeakName, ID: row[4]})
	}
	return voices, err
}

func speakEspeak(ctx context.Context, text, voiceID, gender string, speed float64) ([]float32, error) {
	if gender == "f" {
		voiceID += femaleVariant
	}
	return record(ctx, withoutCommands(text), espeakName, "--stdin", "-b", "1", "-v", voiceID, "-s", wordsPerMinute(speed), "-w")
}
