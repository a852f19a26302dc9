package mandarin

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
)

// longestWord is in characters. Longer entries are sayings, whose parts read the same.
const longestWord = 4

type entry struct {
	pinyin    string  // one syllable for each character, with spaces between
	logChance float32 // how common the word is
}

type dictionary struct {
	entries map[string]entry
}

var loaded struct {
	sync.Mutex
	path string
	*dictionary
}

// open keeps the last dictionary that it loaded.
func open(path string) (*dictionary, error) {
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.dictionary == nil || loaded.path != path {
		d, err := load(path)
		if err != nil {
			return nil, fmt.Errorf("load the Mandarin dictionary: %w; run `voice-mcp setup-models`", err)
		}
		loaded.path, loaded.dictionary = path, d
	}
	return loaded.dictionary, nil
}

func load(path string) (*dictionary, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	entries, err := readEntries(bufio.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	addLoneCharacters(entries)
	for line := range strings.SplitSeq(corrections, ",") {
		word, pinyin, _ := strings.Cut(strings.TrimSpace(line), " ")
		chance := float32(correctionLogChance)
		if known, listed := entries[word]; listed {
			chance = max(chance, known.logChance)
		}
		entries[word] = entry{pinyin, chance}
	}
	return &dictionary{entries}, nil
}

// addLoneCharacters gives a character that is listed only within words its reading in the commonest of them.
func addLoneCharacters(entries map[string]entry) {
	best := map[string]string{}
	for text, e := range entries {
		for _, r := range text {
			character := string(r)
			if _, listed := entries[character]; listed {
				continue
			}
			rival, found := best[character]
			if !found || cmp.Or(cmp.Compare(e.logChance, entries[rival].logChance), cmp.Compare(text, rival)) > 0 {
				best[character] = text
			}
		}
	}
	for character, text := range best {
		position := slices.Index(strings.Split(text, ""), character)
		entries[character] = entry{strings.Fields(entries[text].pinyin)[position], entries[text].logChance - 1}
	}
}

// readEntries streams {"word": ["pin yin", probability], …}, so that the file is never in memory whole.
func readEntries(r io.Reader) (map[string]entry, error) {
	decoder := json.NewDecoder(r)
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	entries := map[string]entry{}
	var pinyin string
	var chance float64
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		if err := decoder.Decode(&[2]any{&pinyin, &chance}); err != nil {
			return nil, err
		}
		if word, _ := key.(string); len([]rune(word)) <= longestWord && len([]rune(word)) == strings.Count(pinyin, " ")+1 {
			entries[word] = entry{pinyin, float32(math.Log(chance))}
		}
	}
	_, err := decoder.Token()
	return entries, err
}

// A word has a syllable for each character, or none if it is one character that the dictionary lacks.
type word struct {
	text      string
	syllables []string
}

// The dictionary's probabilities add up to far less than one, which would make
// any rare compound beat two common words; wordBonus makes up for that.
const (
	wordBonus        = 9.5
	unknownLogChance = -40
)

// segment splits Han characters into their likeliest words.
func (d *dictionary) segment(characters []rune) []word {
	score := make([]float32, len(characters)+1)
	length := make([]int, len(characters)+1)
	for end := 1; end <= len(characters); end++ {
		score[end], length[end] = score[end-1]+unknownLogChance, 1
		for n := 1; n <= min(longestWord, end); n++ {
			e, listed := d.entries[string(characters[end-n:end])]
			if total := score[end-n] + e.logChance + wordBonus; listed && total > score[end] {
				score[end], length[end] = total, n
			}
		}
	}
	var words []word
	for end := len(characters); end > 0; end -= length[end] {
		text := string(characters[end-length[end] : end])
		words = append(words, word{text, strings.Fields(d.entries[text].pinyin)})
	}
	slices.Reverse(words)
	return words
}
