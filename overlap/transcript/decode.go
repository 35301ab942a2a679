package transcript

import (
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding/htmlindex"
)

func decode(data []byte) (string, error) {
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
