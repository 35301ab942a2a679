package score

import (
	"slices"
	"time"
)

// A cast is the speakers of both sides, and who is who.
type cast struct {
	reference, hypothesis []string
	partner               []int // of each reference speaker
	byName                bool
}

// hypothesisNames calls each speaker of the hypothesis by their partner's name.
func (c cast) hypothesisNames() []string {
	names := slices.Clone(c.hypothesis)
	if !c.byName { // a name means nothing, and may be that of somebody else in the reference
		for h := range names {
			names[h] += " (extra)"
		}
	}
	for r, h := range c.partner {
		if h != nobody {
			names[h] = c.reference[r]
		}
	}
	return names
}

// A ledger books one recording's stretches.
type ledger struct {
	cast
	errors        Errors
	said, heard   []Seconds         // by each speaker of the reference, and of the hypothesis
	cells         [][]time.Duration // the last row and column are nobody's
	lost, strange []int             // the speakers of a stretch whose partners are silent
}

func newLedger(c cast) *ledger {
	return &ledger{
		cast: c, said: make([]Seconds, len(c.reference)), heard: make([]Seconds, len(c.hypothesis)),
		cells: grid(len(c.reference)+1, len(c.hypothesis)+1),
	}
}

func (l *ledger) add(d time.Duration, reference, hypothesis []int) {
	l.lost, l.strange = l.lost[:0], append(l.strange[:0], hypothesis...)
	for _, h := range hypothesis {
		l.heard[h] += Seconds(d)
	}
	for _, r := range reference {
		l.said[r] += Seconds(d)
		if at := slices.Index(l.strange, l.partner[r]); at >= 0 {
			l.cells[r][l.partner[r]] += d
			l.strange = slices.Delete(l.strange, at, at+1)
		} else {
			l.lost = append(l.lost, r)
		}
	}
	l.errors.Total += Seconds(d) * Seconds(len(reference))
	l.addErrors(d)
}

// addErrors shares a stretch evenly among the cells that it could belong to, since nothing says who was taken for whom.
func (l *ledger) addErrors(d time.Duration) {
	lost, strange := time.Duration(len(l.lost)), time.Duration(len(l.strange))
	confused := min(lost, strange)
	l.errors.Miss += Seconds(d * (lost - confused))
	l.errors.FalseAlarm += Seconds(d * (strange - confused))
	l.errors.Confusion += Seconds(d * confused)
	for _, r := range l.lost {
		l.cells[r][len(l.hypothesis)] += d * (lost - confused) / lost
		for _, h := range l.strange {
			l.cells[r][h] += d / max(lost, strange)
		}
	}
	for _, h := range l.strange {
		l.cells[len(l.reference)][h] += d * (strange - confused) / strange
	}
}

func (l *ledger) tally() Tally {
	t := Tally{Errors: l.errors}
	rows, columns := slices.Concat(l.reference, []string{""}), append(l.hypothesisNames(), "")
	for r, said := range l.said {
		speaker := Speaker{Name: rows[r], Hits: Hits{Reference: said}}
		if h := l.partner[r]; h != nobody {
			speaker.Matched, speaker.Hypothesis, speaker.Correct = []string{l.hypothesis[h]}, l.heard[h], Seconds(l.cells[r][h])
		}
		t.Speakers = append(t.Speakers, speaker)
	}
	for h, heard := range l.heard {
		if !slices.Contains(l.partner, h) {
			t.Speakers = append(t.Speakers, Speaker{Name: columns[h], Hits: Hits{Hypothesis: heard}})
		}
	}
	t.Speakers = slices.DeleteFunc(t.Speakers, func(s Speaker) bool { return s.Reference+s.Hypothesis == 0 })
	for r, row := range l.cells {
		for h, d := range row {
			if d > 0 {
				t.Matrix = append(t.Matrix, Cell{Pair{rows[r], columns[h]}, Seconds(d)})
			}
		}
	}
	return pool(t)
}
