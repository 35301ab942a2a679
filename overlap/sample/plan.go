// Package sample chooses which windows of a long recording to annotate, estimates the whole from
// their labels, and replays those choices on a full annotation to show how far off they would be.
package sample

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"overtalk/overlap"
)

// The methods.
const (
	Periodic = "periodic"
	Random   = "random"
	Energy   = "energy"
	Speech   = "speech"
)

const (
	shortestWindow = time.Second
	longestWindow  = time.Hour
)

// Methods lists the ways to choose windows, the default first.
func Methods() []string { return []string{Periodic, Random, Energy, Speech} }

// Measures lists what the speech method can rank windows by, the default first.
func Measures() []string { return []string{bySpeech, byTurns, byOverlaps} }

// Plan says how to choose windows. The budget is for each recording.
type Plan struct {
	Method         string
	Length, Budget time.Duration
	By             string // one of Measures; only the speech method reads it
	Seed           uint64
}

// Validate says what is wrong with the plan, if anything.
func (p Plan) Validate() error {
	switch {
	case !slices.Contains(Methods(), p.Method):
		return fmt.Errorf("there is no sampling method %q; use one of %s", p.Method, strings.Join(Methods(), ", "))
	case p.Method == Speech && !slices.Contains(Measures(), p.By):
		return fmt.Errorf("windows cannot be ranked by %q; use one of %s", p.By, strings.Join(Measures(), ", "))
	case p.Length < shortestWindow || p.Length > longestWindow || p.Length%time.Millisecond != 0:
		return fmt.Errorf("a window cannot last %v; give a length from 1s to 1h in whole milliseconds, such as 30s", p.Length)
	case p.Budget < p.Length:
		return fmt.Errorf("a budget of %v holds no window of %v; raise the budget or shorten the windows", p.Budget, p.Length)
	}
	return nil
}

// Unbiased reports whether the windows stand for the whole recording, so that it can be estimated from them.
func (p Plan) Unbiased() bool { return p.Method == Periodic || p.Method == Random }

// Recording is what the methods know of one recording.
type Recording struct {
	Name     string
	Length   time.Duration
	Talk     *overlap.Conversation // nil or empty without a transcript
	Energies []float64             // of each whole window from time 0; only the energy method needs them
}

func (r Recording) utterances() []overlap.Utterance {
	if r.Talk == nil {
		return nil
	}
	return r.Talk.Utterances
}
