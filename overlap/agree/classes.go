package agree

// perClass also gives each class's place among those listed. Classes that no shared item has are left out.
func (s sample) perClass(names []string) (classes []Class, places []int) {
	votes, same, pairs, allPairs := make([]int, s.classes), make([]int, s.classes), make([]int, s.classes), 2*s.pairs
	for _, item := range s.shared {
		n := item.votes()
		for _, share := range item {
			votes[share.class] += share.count
			same[share.class] += share.count * (share.count - 1)
			pairs[share.class] += share.count * (n - 1)
		}
	}
	for i, name := range names {
		if places = append(places, len(classes)); votes[i] == 0 {
			continue
		}
		c := coefficient{observed: float64(same[i]) / float64(pairs[i]), chance: float64(pairs[i]) / allPairs}
		class := Class{Name: name, Votes: votes[i], Percent: tidy(100 * c.observed)}
		if c.chance < 1 {
			class.Kappa = figure(c.value())
		}
		classes = append(classes, class)
	}
	return classes, places
}

func newConfusion(classes []Class) (c Confusion) {
	for _, class := range classes {
		c.Classes, c.Counts = append(c.Classes, class.Name), append(c.Counts, make([]int, len(classes)))
	}
	return c
}

// countTwo puts the rater who is first in the table in the rows.
func (c *Confusion) countTwo(t Table, groups [][]Vote, places []int) {
	for _, votes := range groups {
		if len(votes) == 2 {
			a, b := votes[0], votes[1]
			if a.Rater > b.Rater {
				a, b = b, a
			}
			c.Rows, c.Columns = t.Raters[a.Rater], t.Raters[b.Rater]
			c.Counts[places[a.Class]][places[b.Class]]++
		}
	}
}

func (c *Confusion) countPairs(items []tally, places []int) {
	for _, item := range items {
		for _, a := range item {
			for _, b := range item {
				pairs := a.count * b.count
				if a.class == b.class {
					pairs = a.count * (a.count - 1) / 2
				}
				c.Counts[places[a.class]][places[b.class]] += pairs
			}
		}
	}
}
