package dataset

import "math/rand/v2"

const (
	// A fixed number of trials per unit keeps the search linear; the base lets a small corpus
	// try nearly every move.
	baseTrials, trialsPerUnit = 4000, 10
	// emptySplitCost outweighs any unevenness, so no split stays empty that could be filled.
	emptySplitCost = 1e9
)

// balance gives a split to every unit that has none, so that each label's items approach the
// splits' shares. It places them greedily in seeded order, then keeps those random moves and
// swaps that improve the fit.
func balance(units []*unit, seed uint64) {
	t := newTally(units)
	var free []*unit
	for _, u := range units {
		if u.split == unassigned {
			free = append(free, u)
		}
	}
	if len(free) == 0 {
		return
	}
	random := rand.New(rand.NewPCG(seed, 0))
	random.Shuffle(len(free), func(i, j int) { free[i], free[j] = free[j], free[i] })
	for _, u := range free {
		t.move(u, train)
		t.settle(u)
	}
	for range baseTrials + trialsPerUnit*len(free) {
		u := free[random.IntN(len(free))]
		t.trySwap(u, free[random.IntN(len(free))])
		t.settle(u)
	}
}

// tally counts what each split holds so far.
type tally struct {
	totals  []int // items per label, over all units
	classes [splitCount][]int
	units   [splitCount]int
}

func newTally(units []*unit) *tally {
	t := &tally{totals: make([]int, len(units[0].classes))}
	for s := range splitCount {
		t.classes[s] = make([]int, len(t.totals))
	}
	for _, u := range units {
		t.add(u, 1)
		for c, n := range u.classes {
			t.totals[c] += n
		}
	}
	return t
}

func (t *tally) add(u *unit, sign int) {
	if u.split == unassigned {
		return
	}
	t.units[u.split] += sign
	for c, n := range u.classes {
		t.classes[u.split][c] += sign * n
	}
}

func (t *tally) move(u *unit, split int) {
	t.add(u, -1)
	u.split = split
	t.add(u, 1)
}

// settle moves a unit to the split where it fits best.
func (t *tally) settle(u *unit) {
	best, least := u.split, t.cost()
	for s := range splitCount {
		t.move(u, s)
		if cost := t.cost(); cost < least {
			best, least = s, cost
		}
	}
	t.move(u, best)
}

func (t *tally) trySwap(a, b *unit) {
	if a.split == b.split {
		return
	}
	before := t.cost()
	if t.swap(a, b); t.cost() >= before {
		t.swap(a, b)
	}
}

func (t *tally) swap(a, b *unit) {
	split := a.split
	t.move(a, b.split)
	t.move(b, split)
}

// cost is the chi-squared distance from every label being shared out exactly.
func (t *tally) cost() float64 {
	cost := 0.0
	for s, share := range splitShares {
		if t.units[s] == 0 {
			cost += emptySplitCost
		}
		for c, total := range t.totals {
			// The conversion forbids a fused multiply-add, so a seed splits alike on every processor.
			if want := float64(share * float64(total)); want > 0 {
				off := float64(t.classes[s][c]) - want
				cost += off * off / want
			}
		}
	}
	return cost
}
