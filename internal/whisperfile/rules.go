package whisperfile

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Rules is what the ONNX engine must know besides its graphs.
type Rules struct {
	MelBins       int `json:"mel_bins"`
	Heads         int `json:"heads"`
	EncoderLayers int `json:"encoder_layers"`
	DecoderLayers int `json:"decoder_layers"`
	// Size counts every token, the special ones too.
	Size int `json:"size"`
	// Languages are in the order of their tokens.
	Languages []string `json:"languages"`
	// Tokens holds the bytes of each text token.
	Tokens [][]byte `json:"tokens"`
}

// ReadRules loads what Convert wrote to Targets.Rules.
func ReadRules(path string) (Rules, error) {
	var rules Rules
	err := readJSON(path, &rules)
	return rules, err
}

func rulesOf(dir string, model shape) (Rules, error) {
	rules := Rules{MelBins: model.MelBins, Heads: model.Heads, EncoderLayers: model.EncoderLayers, DecoderLayers: model.DecoderLayers, Size: model.Vocabulary}
	var generation struct {
		Languages map[string]int `json:"lang_to_id"`
	}
	if err := readJSON(filepath.Join(dir, generationFile), &generation); err != nil {
		return rules, err
	}
	for _, token := range inOrderOfID(generation.Languages) {
		rules.Languages = append(rules.Languages, strings.Trim(token, "<|>"))
	}
	var vocabulary map[string]int
	if err := readJSON(filepath.Join(dir, vocabularyFile), &vocabulary); err != nil {
		return rules, err
	}
	byteOf := bytesByCharacter()
	for id, token := range inOrderOfID(vocabulary) {
		if vocabulary[token] != id {
			return rules, fmt.Errorf("%s has no token %d", vocabularyFile, id)
		}
		var raw []byte
		for _, character := range token {
			raw = append(raw, byteOf[character])
		}
		rules.Tokens = append(rules.Tokens, raw)
	}
	return rules, nil
}

func inOrderOfID(ids map[string]int) []string {
	return slices.SortedFunc(maps.Keys(ids), func(a, b string) int { return cmp.Compare(ids[a], ids[b]) })
}

// bytesByCharacter undoes GPT-2's spelling of bytes: a visible Latin-1 character
// stands for itself, and the other bytes take the code points from 256 on.
func bytesByCharacter() map[rune]byte {
	byteOf, spare := map[rune]byte{}, rune(256)
	for b := range rune(256) {
		if visible := '!' <= b && b <= '~' || '¡' <= b && b != 0xAD; visible {
			byteOf[b] = byte(b)
		} else {
			byteOf[spare] = byte(b)
			spare++
		}
	}
	return byteOf
}
