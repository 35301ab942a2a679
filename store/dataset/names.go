package dataset

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"overtalk/overlap"
)

// longestNamePart, in bytes, keeps a clip's whole path within the 260 characters of Windows.
const longestNamePart = 48

// splitWord matches the words from which Hugging Face guesses a file's split.
var splitWord = regexp.MustCompile(`(^|[_\d])(train|training|validation|valid|val|dev|test|testing|eval|evaluation)($|[_\d])`)

// namer gives clips names that are legal everywhere and differ even where letter case does not count.
type namer struct {
	parts map[string]string // recordings and speakers recur, so each is cleaned once
	uses  map[string]int
	fold  cases.Caser
}

func newNamer() *namer {
	return &namer{parts: map[string]string{}, uses: map[string]int{}, fold: cases.Fold()}
}

// name is RECORDING_START-END_SPEAKER.wav. The times keep it from being a device name such as CON.
func (n *namer) name(e *Entry, span overlap.Span) string {
	stem := fmt.Sprintf("%s_%07d-%07d_%s", n.part(e.Recording),
		max(0, span.Start.Milliseconds()), span.End.Milliseconds(), n.part(e.Item.Utterance().Speaker))
	// Windows compares names in upper case, and macOS by folding.
	key := n.fold.String(strings.ToUpper(stem))
	if n.uses[key]++; n.uses[key] > 1 {
		stem += fmt.Sprintf("-%d", n.uses[key]) // no speaker part has a hyphen, so this is free
	}
	return stem + ".wav"
}

func (n *namer) part(text string) string {
	if _, ok := n.parts[text]; !ok {
		n.parts[text] = namePart(text)
	}
	return n.parts[text]
}

func namePart(text string) string {
	words := strings.FieldsFunc(norm.NFC.String(text), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
	part := strings.Join(words, "_")
	part = strings.ToValidUTF8(part[:min(len(part), longestNamePart)], "")
	for splitWord.MatchString(part) {
		part = splitWord.ReplaceAllString(part, "${1}${2}x${3}")
	}
	if part == "" {
		return "unnamed"
	}
	return part
}
