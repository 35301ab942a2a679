package project

import (
	"slices"

	"overtalk/overlap"
	"overtalk/store"
)

// Stats counts a set of items under the current scheme.
type Stats struct {
	Items, Labelled, Unheard int
	Classes                  []Class // in the scheme's order
	Recordings               []Progress
}

// Class is one label's share of the items.
type Class struct {
	Label overlap.Label
	Count int
}

// Progress is how far one recording has been labelled.
type Progress struct {
	Recording string `json:"recording"`
	Items     int    `json:"items"`
	Labelled  int    `json:"labelled"`
}

// Stats takes items in time order.
func (p *Project) Stats(items []*Item) Stats {
	stats := Stats{Items: len(items)}
	for _, label := range p.Scheme.Labels {
		stats.Classes = append(stats.Classes, Class{Label: label})
	}
	for i, item := range items {
		if i == 0 || item.Recording != items[i-1].Recording {
			stats.Recordings = append(stats.Recordings, Progress{Recording: item.Recording.Name})
		}
		progress := &stats.Recordings[len(stats.Recordings)-1]
		progress.Items++
		label, ok := p.Label(item)
		if !ok {
			continue
		}
		progress.Labelled++
		stats.Labelled++
		stats.class(label).Count++
		if p.Source(item) == store.Unheard {
			stats.Unheard++
		}
	}
	return stats
}

func (s *Stats) class(label overlap.Label) *Class {
	at := slices.IndexFunc(s.Classes, func(c Class) bool { return c.Label.ID == label.ID })
	if at < 0 {
		at, s.Classes = len(s.Classes), append(s.Classes, Class{Label: label})
	}
	return &s.Classes[at]
}
