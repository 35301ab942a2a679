// Package agree measures how far raters agree on nominal labels.
package agree

import "slices"

// Vote is one rater's class for one item, as indexes into a Table's names.
type Vote struct{ Item, Rater, Class int32 }

// Table holds votes in any order, at most one by each rater on each item.
// Items and raters without a vote count for nothing.
type Table struct {
	Items, Raters, Classes []string
	Votes                  []Vote
}

// share is the votes that one class has on one item.
type share struct{ class, count int }

// tally is one item's votes. It leaves out classes that have none, so its size never exceeds the votes.
type tally []share

// byItem groups the votes, by a counting sort.
func (t Table) byItem() [][]Vote {
	sizes := make([]int, len(t.Items))
	for _, v := range t.Votes {
		sizes[v.Item]++
	}
	groups, room := make([][]Vote, len(t.Items)), make([]Vote, len(t.Votes))
	for i, size := range sizes {
		groups[i], room = room[:0:size], room[size:]
	}
	for _, v := range t.Votes {
		groups[v.Item] = append(groups[v.Item], v)
	}
	return groups
}

// tallies counts the votes of each item.
func (t Table) tallies(groups [][]Vote) []tally {
	items, counts, room := make([]tally, len(groups)), make([]int, len(t.Classes)), make(tally, 0, len(t.Votes))
	for i, votes := range groups {
		for _, v := range votes {
			counts[v.Class]++
		}
		for _, v := range votes {
			if counts[v.Class] > 0 {
				room = append(room, share{int(v.Class), counts[v.Class]})
				counts[v.Class] = 0
			}
		}
		items[i], room = slices.Clip(room), room[len(room):]
	}
	return items
}

func tallyOf(counts []int) tally {
	var item tally
	for class, count := range counts {
		if count > 0 {
			item = append(item, share{class, count})
		}
	}
	return item
}

func (t tally) votes() (n int) {
	for _, s := range t {
		n += s.count
	}
	return n
}

// agreement is the part of the item's pairs of votes that agree. It needs two votes.
func (t tally) agreement() float64 {
	n, same := t.votes(), 0
	for _, s := range t {
		same += s.count * (s.count - 1)
	}
	return float64(same) / float64(n*(n-1))
}

// Consensus is the single most frequent class. It is -1 where there is a tie, or no vote.
func Consensus(counts []int) (class int, tied bool) { return tallyOf(counts).consensus() }

func (t tally) consensus() (class int, tied bool) {
	class, most := -1, 0
	for _, s := range t {
		switch {
		case s.count > most:
			class, most, tied = s.class, s.count, false
		case s.count == most:
			class, tied = -1, true
		}
	}
	return class, tied
}
