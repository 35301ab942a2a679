package dataset

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"overtalk/overlap"
)

// How far an end of a label may lie from that of its utterance.
const (
	drawnWithin = 300 * time.Millisecond // for one that was added
	movedWithin = 2 * time.Second        // for one that still covers most of its exported span
)

// target is an utterance that a label could be about.
type target struct {
	itemKey
	overlap.Span // as the file has it
	exported     bool
	lane         string
	taken        []string // the columns in which it has found its label
}

// placement is a label's utterance, or why it has none.
type placement struct {
	target  *target
	problem string
}

// placeAll works from the surest labels to the least sure: untouched, moved, then added.
func placeAll(labels []drawn, targets []*target) []placement {
	slices.SortStableFunc(targets, func(a, b *target) int { return cmp.Compare(a.Start, b.Start) })
	places := make([]placement, len(labels))
	for _, place := range []func(drawn, []*target) placement{placeUntouched, placeMoved, placeAdded} {
		for i, label := range labels {
			if places[i] != (placement{}) {
				continue
			}
			from := sort.Search(len(targets), func(t int) bool { return targets[t].Start >= label.Start-movedWithin })
			to := sort.Search(len(targets), func(t int) bool { return targets[t].Start > label.Start+movedWithin })
			if places[i] = place(label, targets[from:to]); places[i].target != nil {
				places[i].target.taken = append(places[i].target.taken, label.column)
			}
		}
	}
	return places
}

func placeUntouched(label drawn, near []*target) placement {
	for _, t := range near {
		if label.sharesLane(t) && t.Span == label.Span {
			return placement{target: t}
		}
	}
	return placement{}
}

func placeMoved(label drawn, near []*target) placement {
	fits := label.nearest(near, func(t *target) bool {
		covers := 2*label.Intersect(t.Span).Duration() > max(label.Duration(), t.Duration()) && (label.End-t.End).Abs() <= movedWithin
		return label.sharesLane(t) && label.mayTake(t) && (covers || label.close(t))
	})
	if len(fits) == 0 {
		return placement{}
	}
	return label.unlessOutdone(fits[0], near)
}

func placeAdded(label drawn, near []*target) placement {
	fits := label.nearest(near, func(t *target) bool { return label.mayTake(t) && label.close(t) })
	switch {
	case len(fits) == 0:
		return placement{problem: "no utterance without a label has that span: give the label the ends of its utterance"}
	case len(fits) > 1 && label.distance(fits[1]) <= 2*label.distance(fits[0]):
		return ambiguous
	}
	return label.unlessOutdone(fits[0], near)
}

var ambiguous = placement{problem: "more than one utterance fits that span: give this label in the review screen"}

// unlessOutdone gives up a choice if another utterance fits far better, and so may be the one meant.
func (d drawn) unlessOutdone(choice *target, near []*target) placement {
	if slices.ContainsFunc(near, func(t *target) bool { return 2*d.distance(t) < d.distance(choice) }) {
		return ambiguous
	}
	return placement{target: choice}
}

func (d drawn) nearest(near []*target, fits func(*target) bool) []*target {
	found := slices.DeleteFunc(slices.Clone(near), func(t *target) bool { return !fits(t) })
	slices.SortStableFunc(found, func(a, b *target) int { return cmp.Compare(d.distance(a), d.distance(b)) })
	return found
}

func (d drawn) sharesLane(t *target) bool { return t.exported && t.lane == d.lane }

func (d drawn) mayTake(t *target) bool { return !slices.Contains(t.taken, d.column) }

func (d drawn) close(t *target) bool {
	return d.Intersect(t.Span).Duration() > 0 && max((d.Start-t.Start).Abs(), (d.End-t.End).Abs()) <= drawnWithin
}

func (d drawn) distance(t *target) time.Duration {
	return (d.Start - t.Start).Abs() + (d.End - t.End).Abs()
}
