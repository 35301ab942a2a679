package agree

import (
	"cmp"
	"math"
	"slices"
)

const (
	// BlockSize is how many reference items make one check.
	BlockSize = 5
	// MaxDrift is the mean Δθ, in degrees, above which a block fails.
	MaxDrift = 25.0
)

// Drift is Δθ, in degrees, of one more vote on an item with these counts per class.
// It is positive for a vote that pulls away from the others. One earlier vote has θ 0.
func Drift(earlier []int, class int) float64 {
	counts := make([]int, max(len(earlier), class+1))
	copy(counts, earlier)
	counts[class]++
	item := tallyOf(counts)
	return item.theta() - item.thetaWithout(class)
}

// theta is the mean angle, in degrees, between each vote and the vector of the other votes.
func (t tally) theta() float64 {
	squares, sum := 0, 0.0
	for _, s := range t {
		squares += s.count * s.count
	}
	for _, s := range t {
		if across := squares - s.count*s.count; across > 0 {
			sum += float64(s.count) * math.Atan2(math.Sqrt(float64(across)), float64(s.count-1))
		}
	}
	return sum / float64(max(1, t.votes())) * 180 / math.Pi
}

func (t tally) thetaWithout(class int) float64 {
	i := slices.IndexFunc(t, func(s share) bool { return s.class == class })
	t[i].count--
	theta := t.theta()
	t[i].count++
	return theta
}

// raters gives each rater's mean Δθ over the items that they share, in the table's order.
func (t Table) raters(groups [][]Vote, items []tally) []Rater {
	raters, sums, drifts := make([]Rater, len(t.Raters)), make([]float64, len(t.Raters)), make([]float64, len(t.Classes))
	for i, item := range items {
		theta := item.theta()
		for _, s := range item {
			drifts[s.class] = theta - item.thetaWithout(s.class)
		}
		for _, v := range groups[i] {
			raters[v.Rater].Votes++
			if len(groups[i]) > 1 {
				raters[v.Rater].Shared++
				sums[v.Rater] += drifts[v.Class]
			}
		}
	}
	for i := range raters {
		raters[i].Name = t.Raters[i]
		if shared := raters[i].Shared; shared > 0 {
			raters[i].Drift = figure(sums[i] / float64(shared))
		}
	}
	return raters
}

// worstFirst leaves out raters with no vote, and puts last those who share no item.
func worstFirst(raters []Rater) []Rater {
	raters = slices.DeleteFunc(raters, func(r Rater) bool { return r.Votes == 0 })
	drift := func(r Rater) float64 {
		if r.Drift == nil {
			return math.Inf(-1)
		}
		return *r.Drift
	}
	slices.SortFunc(raters, func(a, b Rater) int {
		return cmp.Or(cmp.Compare(drift(b), drift(a)), cmp.Compare(a.Name, b.Name))
	})
	return raters
}
