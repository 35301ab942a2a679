package overlap

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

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
