package transcript

import (
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding/htmlindex"
)

// Decode turns a file's bytes into text.
func Decode(data []byte) (string, error) {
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
