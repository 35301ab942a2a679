package sample

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"overtalk/overlap"
)

const (
	topPart = 5  // the targeted methods draw among the best one in so many windows
	sparse  = 20 // a sparse sample has at most one in so many
)

// Draw chooses a recording's windows, in time order. They never overlap or pass the end, and depend
// only on the plan and the recording. A budget that covers the recording gives all its whole windows.
func Draw(plan Plan, r Recording) ([]overlap.Span, error) {
	if err := plan.Validate(); err != nil {
		return nil, err
	}
	g, random := newGrid(plan, r.Length), newRandom(plan.Seed, r.Name)
	if plan.Unbiased() || g.census() {
		return g.unbiased(plan.Method, random), nil
	}
	scores, err := g.scores(plan, r)
	if err != nil {
		return nil, err
	}
	return g.spans(drawTop(scores, g.wanted, random), 0), nil
}

// newRandom mixes in the name, so that recordings of one length do not share their windows.
func newRandom(seed uint64, name string) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, name))))
}

// grid divides a recording into whole windows from time 0, of which some are wanted.
type grid struct {
	length, window time.Duration
	cells, wanted  int
}

func newGrid(plan Plan, length time.Duration) grid {
	cells := int(max(0, length) / plan.Length)
	return grid{length, plan.Length, cells, min(cells, int(plan.Budget/plan.Length))}
}

func (g grid) census() bool { return g.wanted == g.cells }

func (g grid) at(start time.Duration) overlap.Span {
	return overlap.Span{Start: start, End: start + g.window}
}

func (g grid) cell(i int) overlap.Span { return g.at(time.Duration(i) * g.window) }

func (g grid) spans(cells []int, shift time.Duration) []overlap.Span {
	slices.Sort(cells)
	spans := make([]overlap.Span, len(cells))
	for i, cell := range cells {
		spans[i] = g.at(g.cell(cell).Start + shift)
	}
	return spans
}

func (g grid) unbiased(method string, random *rand.Rand) []overlap.Span {
	switch {
	case g.census():
		return g.evenly(0, g.window)
	case method == Periodic:
		return g.periodic(random)
	}
	// The shift gives a chance to the end of the recording, which fills no whole cell.
	return g.spans(choose(g.wanted, g.cells, random), upTo(g.length%g.window, random))
}

// periodic puts one window in each equal part of the recording, which slights the moments where
// parts meet. Unless the sample is sparse that is too much of it, so the range of starts is divided instead.
func (g grid) periodic(random *rand.Rand) []overlap.Span {
	part := func(d time.Duration) time.Duration { return (d / time.Duration(g.wanted)).Truncate(time.Millisecond) }
	if period := part(g.length); period >= sparse*g.window {
		return g.evenly(upTo(period-g.window, random), period)
	}
	period := part(g.length - g.window)
	return g.evenly(upTo(period, random), period)
}

func (g grid) evenly(offset, period time.Duration) []overlap.Span {
	spans := make([]overlap.Span, g.wanted)
	for i := range spans {
		spans[i] = g.at(offset + time.Duration(i)*period)
	}
	return spans
}

func upTo(most time.Duration, random *rand.Rand) time.Duration {
	return overlap.Millis(random.Int64N(most.Milliseconds() + 1))
}

// choose picks so many different numbers below a limit, by Floyd's method.
func choose(count, limit int, random *rand.Rand) []int {
	chosen, taken := make([]int, 0, count), make([]bool, limit)
	for top := limit - count; top < limit; top++ {
		pick := random.IntN(top + 1)
		if taken[pick] {
			pick = top
		}
		chosen, taken[pick] = append(chosen, pick), true
	}
	return chosen
}

// drawTop picks among the cells that score highest. One that scores nothing serves only to fill the budget.
func drawTop(scores []float64, count int, random *rand.Rand) []int {
	ranked := random.Perm(len(scores)) // so that ties do not favour the start
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	pool := max(count, (len(scores)+topPart-1)/topPart)
	for pool > count && scores[ranked[pool-1]] == 0 {
		pool--
	}
	cells := choose(count, pool, random)
	for i, rank := range cells {
		cells[i] = ranked[rank]
	}
	return cells
}
