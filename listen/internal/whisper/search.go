package whisper

import (
	"bytes"
	"context"
	"math"
	"slices"
)

const (
	// endSlack is how many positions before the audio's end a timestamp still counts as the end.
	endSlack = 25
	// The boosts are added to the logits of terms. Much more puts a term in the place of a like word.
	beginBoost, continueBoost = 4, 7
	// leastRival is the probability from which a word counts as one that may have been said.
	leastRival = 0.01
	// A bare window is unsure of a phrase, which has phraseTokens or more, below sureConfidence.
	// Single words score lower though they are right, and the full window hears them no better.
	phraseTokens, sureConfidence = 5, 0.75
	// banned is a logit that never wins.
	banned = -math.MaxFloat32
)

// search is one greedy pass over a window.
type search struct {
	*Vocabulary
	window    Window
	positions int // that the audio fills
	terms     [][]int

	past     int
	said     []int
	logProbs []float64 // of each token said
	rivals   []string  // of the latest word
	time     int       // the latest timestamp, in positions
	closure  float64
	looped   bool
}

// opening returns the tokens to feed before the text. The start token has been fed already.
func (s *search) opening(language, prompt string) []int {
	var tokens []int
	s.past = 1
	if context := s.encode(prompt); len(context) > 0 {
		s.past = 0
		tokens = slices.Concat([]int{s.previous}, context[max(0, len(context)-maxTokens):], []int{s.start})
	}
	if len(s.languages) > 0 {
		tokens = append(tokens, s.languageToken(language), s.transcribe)
	}
	if s.window.Bare() {
		return append(tokens, s.firstTimestamp)
	}
	return append(tokens, s.noTimestamps)
}

func (s *search) run(ctx context.Context, feed []int) error {
	// Nobody says more than 15 tokens a second, though some scripts take 25 to write it.
	limit := s.past + len(feed) + min(maxTokens, 16+s.positions/2)
	afterText := false
	for s.past+len(feed) < limit {
		logits, err := s.window.Next(ctx, s.past, feed)
		if err != nil {
			return err
		}
		s.past += len(feed)
		token, logProb := s.choose(logits, afterText)
		switch afterText = token < s.end; {
		case token == s.end:
			return nil
		case afterText:
			s.said, s.logProbs, feed = append(s.said, token), append(s.logProbs, logProb), []int{token}
			if s.cutLoop() {
				return nil
			}
		default:
			// One timestamp closes a segment, and the same one opens the next.
			if s.time, feed = token-s.firstTimestamp, []int{token, token}; s.time >= s.positions-endSlack {
				return nil
			}
		}
	}
	s.looped = true
	return nil
}

// choose picks the next token. Its probability is reckoned before tags are
// banned, so that words forced in the place of "[music]" count as unlikely.
func (s *search) choose(logits []float32, afterText bool) (token int, logProb float64) {
	total := logSumExp(logits)
	for _, mark := range s.tagMarks {
		logits[mark] = banned
	}
	if len(s.said) == 0 {
		logits[s.end], logits[s.ids[" "]] = banned, banned
	}
	s.favourTerms(logits)
	token = argMax(logits[:s.end+1])
	if later := s.firstTimestamp + s.time + 1; s.window.Bare() && afterText && later < len(logits) {
		if logSumExp(logits[later:]) > float64(logits[token]) {
			token = later + argMax(logits[later:])
		}
	}
	if token < s.end {
		s.noteEnding(token, logits, total)
	}
	return token, float64(logits[token]) - total
}

// noteEnding records how else the text might end, should this token be its last.
func (s *search) noteEnding(token int, logits []float32, total float64) {
	probability := func(token int) float64 { return math.Exp(float64(logits[token]) - total) }
	s.closure = 0
	for _, mark := range s.endMarks {
		s.closure += probability(mark)
	}
	s.closure = max(s.closure, probability(token))
	if !bytes.HasPrefix(s.tokens[token], []byte(" ")) {
		return
	}
	s.rivals = nil
	least := float32(total + math.Log(leastRival))
	for rival, logit := range logits[:s.end] {
		if logit >= least {
			s.rivals = append(s.rivals, s.text([]int{rival}))
		}
	}
}

// favourTerms raises the tokens that begin a term, and more so those that go on with one.
func (s *search) favourTerms(logits []float32) {
	boosts := map[int]float32{}
	for _, term := range s.terms {
		for begun, token := range term {
			if begun == 0 {
				boosts[token] = max(boosts[token], beginBoost)
			} else if begun <= len(s.said) && slices.Equal(s.said[len(s.said)-begun:], term[:begun]) {
				boosts[token] = continueBoost
			}
		}
	}
	for token, boost := range boosts {
		logits[token] += boost
	}
}

// cutLoop reports whether the text ends in more copies of a phrase than people
// say, and if so keeps only the first.
func (s *search) cutLoop() bool {
	const leastCopies, leastTokens = 4, 24
	for period := 1; period*leastCopies <= len(s.said); period++ {
		span := period * max(leastCopies, leastTokens/period)
		if from := len(s.said) - span; from >= 0 && slices.Equal(s.said[from+period:], s.said[from:len(s.said)-period]) {
			s.said, s.logProbs, s.looped = s.said[:from+period], s.logProbs[:from+period], true
			return true
		}
	}
	return false
}

func (s *search) result() Result {
	if len(s.said) == 0 {
		return Result{}
	}
	var sum float64
	for _, logProb := range s.logProbs {
		sum += logProb
	}
	confidence := math.Exp(sum / float64(len(s.said)))
	saidTwice := slices.Equal(s.said[:len(s.said)/2], s.said[len(s.said)/2:])
	return Result{
		Text:       s.text(s.said),
		Confidence: confidence,
		Closure:    s.closure,
		Rivals:     s.rivals,
		looped:     s.looped,
		unsure:     s.window.Bare() && len(s.said) >= phraseTokens && (confidence < sureConfidence || saidTwice),
	}
}
