package overlap

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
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

// Count writes a number with its noun, as in "1 item" and "2,295 items".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number writes a count with commas between its thousands.
func Number(n int) string { return humanize.Comma(int64(n)) }

// Words is text without its case and punctuation, for comparing what was said.
func Words(text string) string {
	words := make([]byte, 0, len(text))
	gap := false
	for _, r := range text {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxLatin1 && unicode.IsMark(r):
			if gap && len(words) > 0 {
				words = append(words, ' ')
			}
			words, gap = utf8.AppendRune(words, unicode.ToLower(r)), false
		case r != '\'' && r != '’':
			gap = true
		}
	}
	return string(words)
}
