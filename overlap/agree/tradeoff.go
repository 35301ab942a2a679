package agree

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
)

// Cases sets the quality of raters against their number: the loosest filter first, and within it the most raters.
type Cases []Case

// Case is what is left with one filter and one number of raters for each item.
type Case struct {
	Threshold            *float64 `json:"max_delta_theta_deg"` // nil for no filter
	Pool                 int      `json:"raters_kept"`
	Raters               int      `json:"raters_per_item,omitzero"` // 0 for every vote that is left
	Items                int      `json:"items"`
	Kappa                *float64 `json:"fleiss_kappa"`
	EffectiveReliability *float64 `json:"effective_reliability"`
	Changed              int      `json:"labels_changed"` // items whose consensus is not that of the whole table
	Tied                 int      `json:"ties"`
	FScore               *float64 `json:"f_score,omitzero"`
}

// thresholds go below the published 5°, as one vote among many moves θ little.
var thresholds = []float64{40, 35, 30, 25, 20, 15, 10, 5, 2, 1, 0.5, 0}

// Tradeoff drops the raters whose mean Δθ is above each threshold, and then draws fewer and fewer votes for each item.
// If score is not nil, it is called once for each distinct consensus, which has a class or -1 for each item.
func Tradeoff(t Table, seed uint64, score func(consensus []int) (f float64, ok bool)) Cases {
	groups := t.byItem()
	whole := t.tallies(groups)
	raters, steps, scoreOnce := t.raters(groups, whole), raterSteps(groups), remembered(score)
	baseline := make([]int, len(whole))
	for i, item := range whole {
		baseline[i], _ = item.consensus()
	}
	var cases Cases
	for _, filter := range filters(raters) {
		kept := t
		kept.Votes = slices.DeleteFunc(slices.Clone(t.Votes), func(v Vote) bool { return !filter.keeps(raters[v.Rater]) })
		items := kept.tallies(kept.byItem())
		drawn := t.shuffled(items, baseline, seed)
		for _, n := range steps {
			c := filter
			c.Raters = n
			if c.rate(newSample(items, len(t.Classes), max(1, n))); c.Items > 0 {
				c.FScore = scoreOnce(c.vote(drawn, baseline, len(t.Classes)))
				cases = append(cases, c)
			}
		}
	}
	return cases
}

func (c *Case) keeps(r Rater) bool {
	return r.Votes > 0 && (c.Threshold == nil || r.Drift == nil || *r.Drift <= *c.Threshold)
}

// filters are no filter, and each threshold that drops a further rater and leaves two.
func filters(raters []Rater) []Case {
	filter := func(threshold *float64) Case {
		c := Case{Threshold: threshold}
		for _, r := range raters {
			if c.keeps(r) {
				c.Pool++
			}
		}
		return c
	}
	cases := []Case{filter(nil)}
	for _, threshold := range thresholds {
		if c := filter(&threshold); c.Pool >= 2 && c.Pool < cases[len(cases)-1].Pool {
			cases = append(cases, c)
		}
	}
	return cases
}

// raterSteps starts with 0, for every vote. It leaves out a step that would say the same.
func raterSteps(groups [][]Vote) []int {
	most := 0
	for _, votes := range groups {
		most = max(most, len(votes))
	}
	uneven := slices.ContainsFunc(groups, func(votes []Vote) bool { return len(votes) > 0 && len(votes) < most })
	steps := []int{0}
	for _, n := range []int{25, 20, 15, 10, 5, 4, 3, 2} {
		if (n < most || n == most && uneven) && (n != 4 || most < 10) {
			steps = append(steps, n)
		}
	}
	return steps
}

// rate takes κ from all the votes on the items left. A draw would only estimate that, with noise.
func (c *Case) rate(s sample) {
	if c.Items = len(s.all); s.varied() {
		c.Kappa = figure(s.fleiss().value())
		c.EffectiveReliability = effectiveReliability(*c.Kappa, cmp.Or(float64(c.Raters), s.votesPerItem()))
	}
}

// vote finds the consensus of the first votes drawn, and counts changes and ties.
func (c *Case) vote(drawn [][]int, baseline []int, classes int) []int {
	consensus, counts := slices.Repeat([]int{-1}, len(drawn)), make([]int, classes)
	for i, votes := range drawn {
		if len(votes) < max(1, c.Raters) {
			continue
		}
		clear(counts)
		for _, class := range votes[:cmp.Or(c.Raters, len(votes))] {
			counts[class]++
		}
		class, tied := Consensus(counts)
		if consensus[i] = class; tied {
			c.Tied++
		} else if class != baseline[i] {
			c.Changed++
		}
	}
	return consensus
}

// shuffled gives each item's votes, as classes, in a random order. Items and classes meet the random numbers in
// the order of their counts. Names only settle the order of those that are alike, which changes no count of changes or ties.
func (t Table) shuffled(items []tally, baseline []int, seed uint64) [][]int {
	weight := func(item int, s share) int {
		if s.class == baseline[item] {
			return -s.count
		}
		return s.count
	}
	order, shapes := make([]int, len(items)), make([][]int, len(items))
	for i, item := range items {
		slices.SortFunc(item, func(a, b share) int {
			return cmp.Or(weight(i, a)-weight(i, b), cmp.Compare(t.Classes[a.class], t.Classes[b.class]))
		})
		order[i] = i
		for _, s := range item {
			shapes[i] = append(shapes[i], weight(i, s))
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(slices.Compare(shapes[a], shapes[b]), cmp.Compare(t.Items[a], t.Items[b]))
	})
	drawn, random := make([][]int, len(items)), rand.New(rand.NewPCG(seed, 0))
	for _, i := range order {
		votes := make([]int, 0, items[i].votes())
		for _, s := range items[i] {
			for range s.count {
				votes = append(votes, s.class)
			}
		}
		random.Shuffle(len(votes), func(a, b int) { votes[a], votes[b] = votes[b], votes[a] })
		drawn[i] = votes
	}
	return drawn
}

// remembered spares the training of a classifier on labels that it has had.
func remembered(score func([]int) (float64, bool)) func([]int) *float64 {
	if score == nil {
		return func([]int) *float64 { return nil }
	}
	known := map[string]*float64{}
	return func(consensus []int) *float64 {
		key := fmt.Sprint(consensus)
		if _, seen := known[key]; !seen {
			known[key] = nil
			if f, ok := score(consensus); ok {
				known[key] = &f
			}
		}
		return known[key]
	}
}
