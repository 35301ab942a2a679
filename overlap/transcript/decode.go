package transcript

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding/htmlindex"
)

// escapeSequence matches a terminal's colour codes, titles and links. Unlike a terminal, it never reads on
// past the line, so that an unfinished one cannot swallow the rest of the file.
var escapeSequence = regexp.MustCompile(`\x1b(?:\[[0-?]*[@-~]|[\]P_^][^\a\x1b\n]*(?:\a|\x1b\\)|[()][0AB])`)

// Decode turns a file's bytes into text, without escape sequences.
func Decode(data []byte) (string, error) {
	text, err := toUTF8(data)
	return withoutEscapes(text), err
}

// withoutEscapes is needed again after a format's own escapes, such as JSON's \u001b, have been undone.
func withoutEscapes(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return escapeSequence.ReplaceAllString(text, "")
}

func toUTF8(data []byte) (string, error) {
	if utf8.Valid(data) {
		return string(data), nil
	}
	detected, err := chardet.NewTextDetector().DetectBest(data)
	if err != nil {
		return "", err
	}
	encoding, err := htmlindex.Get(detected.Charset)
	if err != nil {
		return "", err
	}
	return encoding.NewDecoder().String(string(data))
}
