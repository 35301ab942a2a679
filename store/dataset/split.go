package dataset

import (
	"fmt"
	"slices"

	"overtalk/overlap"
)

const (
	splitByRecording = "recording"
	splitByItem      = "item"
	splitNone        = "none"
)

// SplitModes lists what can be kept whole when splitting, the default first.
func SplitModes() []string { return []string{splitByRecording, splitByItem, splitNone} }

const (
	splitCount = 3
	train      = 0
	unassigned = -1
)

var (
	splitNames  = [splitCount]string{"train", "validation", "test"}
	splitShares = [splitCount]float64{0.70, 0.15, 0.15}
)

// unit is what goes to one split as a whole: a recording, or an item with all its clips.
type unit struct {
	entries []*Entry
	classes []int // items per label
	split   int
}

// split sets every entry's Split.
func (p *Plan) split() error {
	units, err := p.units()
	if err != nil {
		return err
	}
	free := slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return u.split != unassigned })
	switch {
	case p.options.Split == splitNone:
		allToTrain(free)
	case len(free) == len(units) && len(units) < splitCount:
		allToTrain(free)
		p.note("Too few %ss to split: three splits need three, and this export has %s. Everything is in train, and stays there.",
			p.options.Split, overlap.Count(len(units), p.options.Split))
		p.remember(free)
	default:
		balance(units, p.options.Seed)
		p.remember(free)
	}
	for _, u := range units {
		for _, e := range u.entries {
			e.Split = splitNames[u.split]
		}
	}
	return nil
}

func allToTrain(units []*unit) {
	for _, u := range units {
		u.split = train
	}
}

func (p *Plan) remember(assigned []*unit) {
	if p.options.Split == splitByItem {
		p.note("Split by item: one meeting's voices are in several splits, which flatters test scores.")
		return
	}
	for _, u := range assigned {
		p.NewSplits = append(p.NewSplits, RecordingSplit{u.entries[0].Recording, splitNames[u.split]})
	}
}

func (p *Plan) units() ([]*unit, error) {
	var units []*unit
	byRecording := map[string]*unit{}
	for i := range p.source.Entries {
		e := &p.source.Entries[i]
		u := byRecording[e.Recording]
		if u == nil || p.options.Split == splitByItem {
			u = &unit{classes: make([]int, len(p.labels)), split: unassigned}
			units, byRecording[e.Recording] = append(units, u), u
		}
		u.entries = append(u.entries, e)
		u.classes[p.class(e)]++
		if p.options.Split == splitByRecording && e.Split != "" {
			if err := oneOf("split", e.Split, splitNames[:]); err != nil {
				return nil, fmt.Errorf("correct the split of %q in project.json: %w", e.Recording, err)
			}
			u.split = slices.Index(splitNames[:], e.Split)
		}
	}
	return units, nil
}
