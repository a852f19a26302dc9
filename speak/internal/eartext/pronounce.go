package eartext

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Pronounce replaces the user's own words and phrases with how they want them
// said. It matches whole words in any case, the longest first, and never
// rewrites a replacement.
func Pronounce(text string, pronunciations map[string]string) string {
	written := slices.DeleteFunc(slices.Collect(maps.Keys(pronunciations)), func(word string) bool {
		return strings.TrimSpace(word) == "" || !strings.Contains(strings.ToLower(text), strings.ToLower(word))
	})
	if len(written) == 0 {
		return text
	}
	slices.SortFunc(written, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	patterns := make([]string, len(written))
	for i, word := range written {
		patterns[i] = regexp.QuoteMeta(strings.ToValidUTF8(word, ""))
	}
	return replaceWhole(text, regexp.MustCompile("(?i)"+strings.Join(patterns, "|")), written, pronunciations)
}

// replaceWhole tries the words in order at each place that pattern finds.
func replaceWhole(text string, pattern *regexp.Regexp, written []string, pronunciations map[string]string) string {
	var out strings.Builder
	done := 0
	for from := 0; from < len(text); {
		at := pattern.FindStringIndex(text[from:])
		if at == nil {
			break
		}
		start := from + at[0]
		from = start + len(string(firstRune(text[start:])))
		for _, word := range written {
			end := min(start+len(word), len(text))
			if found := text[start:end]; strings.EqualFold(found, word) && isWhole(text[:start], found, text[end:]) {
				said, exact := pronunciations[found]
				out.WriteString(text[done:start] + pick(exact, said, pronunciations[word]))
				done, from = end, end
				break
			}
		}
	}
	return out.String() + text[done:]
}

func isWhole(before, word, after string) bool {
	joinsBefore := isWordRune(lastRune(before)) && isWordRune(firstRune(word))
	joinsAfter := isWordRune(lastRune(word)) && isWordRune(firstRune(after))
	return !joinsBefore && !joinsAfter
}
