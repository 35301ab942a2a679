package overlap

import (
	"strings"
	"unicode"
)

// noiseMarks are the signs that GAP transcripts write for sounds that are not speech.
var noiseMarks = map[rune]string{'$': "(laughs)", '%': "(coughs)", '#': "(noise)"}

// OnlyNoise reports whether text is nothing but laughter, coughs and other noise.
// No text at all is speech: the source simply did not write it down.
func OnlyNoise(text string) bool {
	marked := false
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return false
		}
		marked = marked || noiseMarks[r] != ""
	}
	return marked
}

// Readable spells out free-standing noise marks, so that "$" reads "(laughs)" and "$5" stays.
func Readable(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if mark := strings.TrimRight(word, ".,?!"); len(mark) == 1 && noiseMarks[rune(mark[0])] != "" {
			words[i] = noiseMarks[rune(mark[0])] + word[1:]
		}
	}
	return strings.Join(words, " ")
}

// Printable makes text safe to show on one line of a terminal: line breaks and tabs become
// spaces, and characters that would steer the terminal or reorder the line are dropped.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < unicode.MaxASCII:
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)
}
