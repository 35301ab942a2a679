package relocate

import (
	"hash/maphash"
	"time"
	"unicode"

	"overtalk/overlap"
)

// Trace is a quick fingerprint of a line, by which a whole corpus can be swept for a recording
// that is worth a closer look: its first letters, or where it has too few, its times.
type Trace uint64

var traceSeed = maphash.MakeSeed()

// TraceOf does not depend on case or punctuation.
func TraceOf(span overlap.Span, text string) Trace {
	var letters [distinctiveLetters]rune
	n := 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			if letters[n], n = unicode.ToLower(r), n+1; n == len(letters) {
				return Trace(maphash.Comparable(traceSeed, letters))
			}
		}
	}
	return Trace(maphash.Comparable(traceSeed, [2]time.Duration{span.Start, span.End}))
}

// AnchorTraces are those of an anchor's line and its neighbours.
func AnchorTraces(anchor overlap.Anchor) []Trace {
	var traces []Trace
	for _, l := range anchor.Lines() {
		traces = append(traces, TraceOf(l.Span(), l.Text))
	}
	return traces
}
