package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/room"
)

// clip is a recording and what is said in it.
type clip struct {
	name, text string
	samples    []float32
}

func (c clip) length() time.Duration { return room.Duration(len(c.samples)) }

func isBrief(c clip) bool { return c.length() <= 5*time.Second }

// corpus lists the clips of each set, without their samples.
type corpus map[string][]clip

func readCorpus(folder string) (corpus, error) {
	path := filepath.Join(folder, "manifest.tsv")
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; docs/benchmark.md describes the folder of recordings", err)
	}
	c, err := parseManifest(string(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func parseManifest(text string) (corpus, error) {
	lines := strings.Split(text, "\n")
	header := cells(strings.ToLower(lines[0]))
	for _, name := range []string{"file", "set", "text"} {
		if !slices.Contains(header, name) {
			return nil, fmt.Errorf("the first line has no column %q; it must name file, set and text, with tabs between", name)
		}
	}
	c := corpus{}
	for i, line := range lines[1:] {
		if strings.TrimSpace(line) == "" {
			continue
		}
		row := append(cells(line), make([]string, len(header))...) // editors drop empty cells at the end
		cell := func(name string) string { return row[slices.Index(header, name)] }
		if cell("file") == "" || cell("set") == "" {
			return nil, fmt.Errorf("line %d needs a file and a set, with tabs between", i+2)
		}
		c[cell("set")] = append(c[cell("set")], clip{name: cell("file"), text: cell("text")})
	}
	return c, nil
}

func cells(line string) []string {
	row := strings.Split(line, "\t")
	for i := range row {
		row[i] = strings.TrimSpace(row[i])
	}
	return row
}

// withLead returns speech whose words begin after exactly lead, keeping
// as much of the recording's own start as fits.
func withLead(samples []float32, lead time.Duration) []float32 {
	from, _ := spokenPart(samples)
	excess := from - room.Samples(lead)
	return slices.Concat(make([]float32, max(0, -excess)), samples[max(0, excess):])
}

// withoutLongPauses shortens every pause to the given length at most.
func withoutLongPauses(samples []float32, longest time.Duration) []float32 {
	const step = 10 * time.Millisecond
	const quiet = 0.006 // 18 dB under room.Normal
	var kept []float32
	var pause time.Duration
	for block := range slices.Chunk(room.AtLevel(samples, room.Normal), room.Samples(step)) {
		if pause += step; audio.RMS(block) > quiet {
			pause = 0
		}
		if pause <= longest {
			kept = append(kept, block...)
		}
	}
	return kept
}
