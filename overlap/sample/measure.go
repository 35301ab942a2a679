package sample

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"overtalk/overlap"
)

const (
	bySpeech   = "speech"
	byTurns    = "turns"
	byOverlaps = "overlaps"
)

// scores rates each cell for a targeted method.
func (g grid) scores(plan Plan, r Recording) ([]float64, error) {
	switch {
	case plan.Method == Energy && len(r.Energies) < g.cells:
		return nil, fmt.Errorf("%s: the energy method needs audio for the whole recording; add it, or use another method", r.Name)
	case plan.Method == Energy:
		return r.Energies[:g.cells], nil
	case len(r.utterances()) == 0:
		return nil, fmt.Errorf("%s: the speech method needs a transcript; add one, or use the energy method", r.Name)
	case plan.By == byTurns:
		return g.count(turnStarts(r.Talk)), nil
	case plan.By == byOverlaps:
		return g.count(overlapStarts(r.Talk)), nil
	}
	return g.seconds(newSpeechClock(r.Talk.Utterances)), nil
}

func (g grid) count(times []time.Duration) []float64 {
	counts := make([]float64, g.cells)
	for _, t := range times {
		if cell := int(t / g.window); cell >= 0 && cell < g.cells {
			counts[cell]++
		}
	}
	return counts
}

func (g grid) seconds(clock speechClock) []float64 {
	seconds := make([]float64, g.cells)
	for i := range seconds {
		seconds[i] = clock.during(g.cell(i)).Seconds()
	}
	return seconds
}

// turnStarts lists when one speaker follows another without a long gap.
func turnStarts(talk *overlap.Conversation) []time.Duration {
	var starts []time.Duration
	for i, u := range talk.Utterances {
		if talk.TakesTurn(i) {
			starts = append(starts, u.Start)
		}
	}
	return starts
}

func overlapStarts(talk *overlap.Conversation) []time.Duration {
	var starts []time.Duration
	for _, item := range overlap.DefaultRule().Find(talk) {
		starts = append(starts, item.Start)
	}
	return starts
}

// speechClock tells how much was said in any span, counting each utterance, without a search:
// a simulation asks millions of times.
type speechClock struct {
	changes []change
	step    time.Duration
	index   []int // the last change at or before each multiple of step
}

// change is a moment at which an utterance starts or ends.
type change struct {
	at, said time.Duration // said is all speech before it
	voices   int           // that sound after it
}

func newSpeechClock(utterances []overlap.Utterance) speechClock {
	changes := make([]change, 1, 1+2*len(utterances))
	for _, u := range utterances {
		changes = append(changes, change{at: max(0, u.Start), voices: 1}, change{at: max(0, u.End), voices: -1})
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	for i := 1; i < len(changes); i++ {
		changes[i].said = changes[i-1].saidBy(changes[i].at)
		changes[i].voices += changes[i-1].voices
	}
	c := speechClock{changes: changes, index: make([]int, 2*len(changes))}
	c.step = changes[len(changes)-1].at/time.Duration(len(c.index)) + 1
	for i := range c.index {
		c.index[i] = c.advance(c.index[max(0, i-1)], time.Duration(i)*c.step)
	}
	return c
}

func (c change) saidBy(t time.Duration) time.Duration {
	return c.said + time.Duration(c.voices)*(t-c.at)
}

func (c *speechClock) advance(i int, t time.Duration) int {
	for i+1 < len(c.changes) && c.changes[i+1].at <= t {
		i++
	}
	return i
}

func (c *speechClock) saidBy(t time.Duration) time.Duration {
	return c.changes[c.advance(c.index[min(int(t/c.step), len(c.index)-1)], t)].saidBy(t)
}

func (c *speechClock) during(span overlap.Span) time.Duration {
	return c.saidBy(span.End) - c.saidBy(span.Start)
}
