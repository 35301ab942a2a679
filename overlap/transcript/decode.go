package transcript

import (
	"unicode/utf8"

	"overtalk/overlap"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding/htmlindex"
)

// Decode turns a file's bytes into text, without escape sequences.
func Decode(data []byte) (string, error) {
	text, err := toUTF8(data)
	return overlap.WithoutEscapes(text), err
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
