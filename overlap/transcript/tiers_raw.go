package transcript

import (
	"fmt"
	"strings"

	"overtalk/overlap"
)

// RawTier is a tier as its file has it, whether or not it is speech.
type RawTier struct {
	Name        string
	Participant string // in ELAN; it may be empty
	Parent      string // in ELAN, the name of the tier on which this one depends
	Points      bool   // a Praat point tier, whose annotations have no length
	Annotations []Annotation

	kind     string // ELAN's linguistic type
	coded    bool   // its text comes from a controlled vocabulary
	symbolic bool   // its annotations borrow the times of their parents
}

// Annotation is a stretch of a tier. Its text is as the file has it, and may not be printable.
type Annotation struct {
	overlap.Span
	Text string

	line      int
	estimated bool // the file gives no time for its start or its end
}

// isLabelTier reports whether a tier of that name holds labels that overtalk exported.
func isLabelTier(name string) bool {
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(name)), "overtalk")
}

// maxTiers is far beyond real use: a richly annotated file has a hundred or two.
const maxTiers = 2000

var errManyTiers = fmt.Errorf("there are more tiers than the limit of %d; delete those that are not speech from a copy", maxTiers)
