package eartext

// Expand writes out what a phonemiser would misread.
func Expand(text, _ string, pronunciations map[string]string) string {
	return Pronounce(text, pronunciations)
}
