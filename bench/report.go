package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
)

// table is one section's results.
type table struct {
	Section string `json:"section"`
	Title   string `json:"title"`
	Machine string `json:"machine"`
	Peer    string `json:"peer,omitempty"`
	Partial bool   `json:"partial"` // the flags left clips out
	Busy    bool   `json:"busy"`    // other work was running just before or after a timed section
	Rows    []row  `json:"rows"`
}

type row struct {
	Measure string `json:"measure"`
	Ours    string `json:"ours"`
	Peer    string `json:"peer,omitempty"`
	Ratio   string `json:"ratio,omitempty"`
	Target  string `json:"target,omitempty"`
	Verdict string `json:"verdict,omitempty"`
}

func (t *trial) report(r row) { t.table.Rows = append(t.table.Rows, r) }

func (t table) write(w io.Writer, asJSON bool) error {
	if len(t.Rows) == 0 {
		return nil
	}
	if asJSON {
		return json.NewEncoder(w).Encode(t)
	}
	lines := []string{"## " + t.Title, "", t.Machine + ". Times are the median / the 95th percentile.", ""}
	if t.Partial {
		lines[2] += " **A trial on only some of the clips.**"
	}
	if t.Busy {
		lines[2] += " **The machine was busy, so the times are not to be trusted.**"
	}
	header := row{"Measure", "voice-mcp", t.Peer, "Ratio", "Target", "Result"}
	for _, r := range slices.Concat([]row{header, {"---", "---", "---", "---", "---", "---"}}, t.Rows) {
		columns := []string{r.Measure, r.Ours, r.Peer, r.Ratio, r.Target, r.Verdict}
		if t.Peer == "" {
			columns = slices.Delete(columns, 2, 4)
		}
		lines = append(lines, "| "+strings.Join(columns, " | ")+" |")
	}
	_, err := fmt.Fprint(w, strings.Join(lines, "\n"), "\n\n")
	return err
}

// atMost judges a figure. One that is not a number had no samples.
func atMost(value, limit float64) string {
	switch {
	case math.IsNaN(value) || math.IsNaN(limit):
		return "not measured"
	case value <= limit:
		return "met"
	default:
		return "**missed**"
	}
}

// count is so many out of a total.
type count struct{ some, all int }

func (c *count) add(counts bool) { *c = count{c.some + oneIf(counts), c.all + 1} }

func (c count) share() float64 { return float64(c.some) / float64(c.all) }

func (c count) String() string { return fmt.Sprintf("%d of %d", c.some, c.all) }

// atLeast is the row for a count that must reach the same share as the target.
func (c count) atLeast(measure string, target count) row {
	return row{Measure: measure, Ours: c.String(), Target: "at least " + target.String(), Verdict: atMost(target.share(), c.share())}
}

// atMost is the row for a count that must stay within the same share as the target.
func (c count) atMost(measure string, target count) row {
	return row{Measure: measure, Ours: c.String(), Target: "at most " + target.String(), Verdict: atMost(c.share(), target.share())}
}

// series holds repeated measurements; those of time are in milliseconds.
type series []float64

func (s *series) add(d time.Duration) { *s = append(*s, milliseconds(d)) }

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// quantile interpolates between neighbours. It is not a number for an empty series.
func (s series) quantile(q float64) float64 {
	if len(s) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(s))
	whole, part := math.Modf(q * float64(len(s)-1))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(s)-1)]
	return below + part*(above-below)
}

func (s series) median() float64 { return s.quantile(0.5) }

func (s series) String() string {
	if len(s) == 0 {
		return "no samples"
	}
	return fmt.Sprintf("%.0f / %.0f ms (n=%d)", s.median(), s.quantile(0.95), len(s))
}

// race is the row for our time as a share of the peer's, at the median.
func race(measure string, ours, peer series, share float64) row {
	ratio := ours.median() / peer.median()
	return row{measure, ours.String(), peer.String(), fmt.Sprintf("%.3f", ratio), fmt.Sprintf("at most %.2f", share), atMost(ratio, share)}
}

// accuracy is the row for our word errors against faster-whisper's.
func accuracy(measure string, ours, peer tally) row {
	const margin = 1.5
	excess := ours.rate() - peer.rate()
	return row{measure, fmt.Sprintf("%.1f%% of %d words", ours.rate(), ours.words), fmt.Sprintf("%.1f%%", peer.rate()),
		fmt.Sprintf("%+.2f points", excess), fmt.Sprintf("at most %+.1f", margin), atMost(excess, margin)}
}
