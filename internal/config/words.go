package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/lang"
)

func text() format[string] {
	return scalar(func(text string) (string, error) { return text, nil }, nil)
}

func phrases() format[[]string] {
	return listOf(func(item string) ([]string, error) { return []string{item}, nil })
}

func boolean() format[bool] {
	return scalar(func(text string) (bool, error) {
		on := isWord(text, "true", "yes", "y", "on", "1", "enabled")
		if !on && !meansOff(text) {
			return false, fmt.Errorf("%.40q is not true or false", text)
		}
		return on, nil
	}, nil, "true", "false")
}

func choice(valid ...string) format[string] {
	return scalar(func(text string) (string, error) {
		if meansOff(text) && slices.Contains(valid, "off") {
			return "off", nil
		}
		return pick(text, valid)
	}, nil, valid...)
}

func gender() format[string] {
	valid := []string{"female", "male", "any"}
	return scalar(func(text string) (string, error) {
		if isWord(text, "f", "m", "") {
			return strings.ToLower(text), nil
		}
		word, err := pick(text, valid)
		return map[string]string{"female": "f", "male": "m"}[word], err
	}, func(g string) any { return map[string]string{"f": "female", "m": "male", "": "any"}[g] }, valid...)
}

// wordList is a list of valid words, or of aliases that each stand for some of them.
func wordList(valid []string, aliases map[string][]string) format[[]string] {
	return listOf(func(item string) (words []string, err error) {
		for word := range strings.FieldsSeq(item) {
			if meant, ok := aliases[strings.ToLower(word)]; ok {
				words = append(words, meant...)
			} else if word, err = pick(word, valid); err != nil {
				return nil, err
			} else {
				words = append(words, word)
			}
		}
		return words, nil
	}, valid...)
}

func notEmpty(f format[[]string]) format[[]string] {
	parse := f.parse
	f.parse = func(w written) ([]string, error) {
		words, err := parse(w)
		if err == nil && len(words) == 0 {
			err = fmt.Errorf("needs at least one of %s", strings.Join(f.choices, ", "))
		}
		return words, err
	}
	return f
}

func engines() format[[]string] {
	return notEmpty(wordList([]string{"kokoro", "piper", "system", "edge", "openai", "elevenlabs", "bridge"},
		map[string][]string{"sapi5": {"system"}, "edge-tts": {"edge"}}))
}

func tools() format[[]string] {
	return notEmpty(wordList(AllTools(), map[string][]string{"default": DefaultTools(), "all": AllTools()}))
}

func kinds() format[[]string] {
	return wordList([]string{"reply", "completion", "status", "question", "alert"},
		map[string][]string{"custom": {"reply"}, "none": nil})
}

func spokenLanguage() format[string] {
	return scalar(func(text string) (string, error) {
		if isWord(text, "system", "") {
			return "", nil
		}
		tag, err := lang.Parse(text)
		return tag.String(), err
	}, func(language string) any { return cmp.Or(language, "system") }, "system", "auto")
}

func heardLanguages() format[[]string] {
	tags := listOf(heardLanguage)
	return format[[]string]{
		choices: []string{"system", "auto"},
		parse: func(w written) ([]string, error) {
			languages, err := tags.parse(w)
			if !slices.Contains(languages, "auto") {
				return languages, err
			}
			if len(languages) > 1 {
				return nil, errors.New(`takes "auto" or a list of languages, not both`)
			}
			return nil, nil
		},
		show: func(languages []string) any {
			if len(languages) == 0 {
				return "auto"
			}
			return languages
		},
	}
}

func heardLanguage(item string) ([]string, error) {
	if isWord(item, "system") {
		if tag := lang.System(); tag.Transcribable() {
			return []string{tag.String()}, nil
		}
		return nil, nil
	}
	// "en es" is two languages, though it would also pass for English in Spain.
	if codes := strings.Fields(item); len(codes) > 1 && len(item) == 3*len(codes)-1 && item == strings.ToLower(item) {
		return listOf(heardLanguage).parse(written{raw: strings.Join(codes, ",")})
	}
	tag, err := lang.Parse(item)
	if err == nil && tag != (lang.Tag{}) && !tag.Transcribable() {
		err = fmt.Errorf("%.40q is not a language that Whisper hears", item)
	}
	return []string{tag.String()}, err
}

func pronunciations() format[map[string]string] {
	return format[map[string]string]{
		parse: func(w written) (map[string]string, error) {
			if entries, ok := w.raw.(map[string]any); ok {
				return pronunciationTable(entries)
			}
			pairs, err := w.list()
			var sounds map[string]string
			for _, pair := range pairs {
				word, sound, _ := strings.Cut(pair, "=")
				if word, sound = unquote(word), unquote(sound); word == "" || sound == "" || word[0] == '{' {
					return nil, fmt.Errorf("%.40q is not a pair such as nginx=engine x", pair)
				}
				if sounds == nil {
					sounds = map[string]string{}
				}
				sounds[word] = sound
			}
			return sounds, err
		},
		show: func(sounds map[string]string) any {
			shown := map[string]string{}
			maps.Copy(shown, sounds)
			return shown
		},
	}
}

func pronunciationTable(entries map[string]any) (map[string]string, error) {
	sounds := map[string]string{}
	for _, word := range slices.Sorted(maps.Keys(entries)) {
		// In TOML, a line added at the end of the file lands in the last table.
		if isKey(word) {
			return nil, fmt.Errorf("%q is a setting; move its line above [pronunciations]", word)
		}
		sound, ok := entries[word].(string)
		if !ok {
			return nil, fmt.Errorf(`%.40q needs its sound in quotes, and a word with a dot needs them too: "node.js" = "node jay ess"`, word)
		}
		sounds[word] = sound
	}
	return sounds, nil
}
