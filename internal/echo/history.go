package echo

// history is the recent part of a stream, by position from its start.
type history struct {
	samples []float32
	start   int
}

func (h *history) end() int { return h.start + len(h.samples) }

func (h *history) add(samples []float32) {
	const kept = 4 * Rate
	if extra := len(h.samples) - kept; extra > 0 {
		h.samples, h.start = h.samples[extra:], h.start+extra
	}
	h.samples = append(h.samples, samples...)
}

// span copies a range, with silence for what lies outside the history.
func (h *history) span(from, to int) []float32 {
	samples := make([]float32, max(0, to-from))
	if first := max(from, h.start); first < min(to, h.end()) {
		copy(samples[first-from:], h.samples[first-h.start:])
	}
	return samples
}
