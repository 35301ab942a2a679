package sample

import (
	"cmp"
	"slices"
	"time"
)

const quantiles = 10

// Quantile describes the windows whose energy is at or above a quantile of their recording's.
type Quantile struct {
	Quantile   float64 `json:"quantile"`
	Windows    int     `json:"windows"`
	WithSpeech float64 `json:"with_speech"` // the share of them in which the class speaks
	SpeechMS   float64 `json:"speech_ms"`   // its mean speech time in one
}

func (c *class) byEnergy(window time.Duration) []Quantile {
	sums := make([]Quantile, quantiles)
	for _, p := range c.parts {
		g := newGrid(Plan{Length: window}, p.Length)
		ranked := make([]int, min(g.cells, len(p.Energies)))
		for i := range ranked {
			ranked[i] = i
		}
		slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(p.Energies[a], p.Energies[b]) })
		seconds := g.seconds(p.clock)
		for q := range sums {
			for _, cell := range ranked[q*len(ranked)/quantiles:] {
				sums[q].add(seconds[cell])
			}
		}
	}
	if sums[0].Windows == 0 {
		return nil
	}
	for q, sum := range sums {
		sums[q] = Quantile{float64(q) / quantiles, sum.Windows, sum.WithSpeech / float64(sum.Windows), sum.SpeechMS / float64(sum.Windows)}
	}
	return sums
}

func (q *Quantile) add(seconds float64) {
	q.Windows++
	q.SpeechMS += 1000 * seconds
	if seconds > 0 {
		q.WithSpeech++
	}
}
