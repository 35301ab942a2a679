package transcript

import (
	"errors"
	"fmt"
	"time"
)

// eafMaxDepth limits a chain of annotations that refer to each other. Interlinear text needs about six.
const eafMaxDepth = 64

// resolve gives every annotation its times.
func (d *eafDocument) resolve() error {
	for _, links := range d.links {
		d.spreadSubdivisions(links)
	}
	d.spreadRemaining()
	byID := map[string]*eafLink{}
	for _, links := range d.links {
		for i := range links {
			byID[links[i].id] = &links[i]
		}
	}
	for t, links := range d.links {
		tier := &d.tiers[t]
		tier.coded, tier.symbolic = d.coded[tier.kind], len(links) > 0 && links[0].parent != ""
		for i := range links {
			if err := d.place(&tier.Annotations[i], &links[i], byID); err != nil {
				return atLine(tier.Annotations[i].line, err)
			}
		}
	}
	return nil
}

func (d *eafDocument) place(a *Annotation, link *eafLink, byID map[string]*eafLink) error {
	for depth := 0; link.parent != ""; depth++ {
		parent := byID[link.parent]
		if parent == nil {
			return fmt.Errorf("the annotation refers to %.40q, which is missing; save the file again from ELAN", link.parent)
		} else if depth == eafMaxDepth {
			return fmt.Errorf("annotations refer to each other past the limit of %d deep; save the file again from ELAN", eafMaxDepth)
		}
		link = parent
	}
	from, hasFrom := d.slot[link.from]
	to, hasTo := d.slot[link.to]
	if !hasFrom || !hasTo {
		return errors.New("the annotation's time slot is missing from TIME_ORDER; save the file again from ELAN")
	}
	start, end := d.slots[from], d.slots[to]
	a.Start, a.End = start.time.Round(time.Millisecond), end.time.Round(time.Millisecond)
	if a.estimated = !start.aligned || !end.aligned; a.estimated {
		a.End = max(a.Start, a.End)
	}
	return nil
}

// spreadSubdivisions times the unaligned slots in each run of a tier's annotations that follow on
// from each other, such as the words of an utterance.
func (d *eafDocument) spreadSubdivisions(links []eafLink) {
	next := map[int]int{}
	var starts []int
	for _, link := range links {
		from, hasFrom := d.slot[link.from]
		to, hasTo := d.slot[link.to]
		if !hasFrom || !hasTo || d.slots[from].known && d.slots[to].known {
			continue
		}
		if d.slots[from].known {
			starts = append(starts, from)
		}
		next[from] = to
	}
	for _, at := range starts {
		run := []int{at}
		for to, ok := next[at]; ok; to, ok = next[at] {
			delete(next, at)
			if at, run = to, append(run, to); d.slots[to].known {
				d.spread(run)
				break
			}
		}
	}
}

// spreadRemaining times the slots that are left by their place in TIME_ORDER.
func (d *eafDocument) spreadRemaining() {
	var run []int
	for i, slot := range d.slots {
		if run = append(run, i); slot.known {
			d.spread(run)
			run = append(run[:0], i)
		}
	}
	for _, i := range run {
		d.slots[i].time = d.slots[run[0]].time
	}
}

// spread spaces slots evenly between the first and the last.
func (d *eafDocument) spread(run []int) {
	last := len(run) - 1
	start, end := d.slots[run[0]].time, d.slots[run[last]].time
	for i := 1; i < last; i++ {
		d.slots[run[i]] = eafSlot{time: start + (end-start)/time.Duration(last)*time.Duration(i), known: true}
	}
}
