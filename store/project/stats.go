package project

import (
	"slices"
	"time"

	"overtalk/overlap"
	"overtalk/store"
)

// DurationBins are the upper edges of the histogram's bins. One more bin holds all that is longer.
var DurationBins = []time.Duration{300 * time.Millisecond, 600 * time.Millisecond, time.Second, 2 * time.Second, 4 * time.Second}

// Stats describes a set of items under the current scheme.
type Stats struct {
	Task       overlap.Task   `json:"task"`
	Scheme     string         `json:"scheme"`
	Items      int            `json:"items"`
	Labelled   int            `json:"labelled"`
	Labels     map[string]int `json:"labels"`
	Orphans    int            `json:"orphans"`
	Unheard    int            `json:"unheard"`
	Flagged    int            `json:"flagged"`
	TalkMS     int64          `json:"fully_labelled_talk_ms"` // what the rates rest on
	Classes    []Class        `json:"classes"`                // in the scheme's order
	Recordings []Progress     `json:"recordings"`
	Estimate   *Extrapolation `json:"estimate,omitzero"`
	Speakers   []*Speaker     `json:"speakers"`
}

// Class is one label's share of the items.
type Class struct {
	Label     overlap.Label `json:"-"`
	Name      string        `json:"label"`
	Count     int           `json:"count"`
	Durations []int         `json:"durations"`  // by DurationBins
	PerMinute *float64      `json:"per_minute"` // of talk; nil without a fully labelled recording
}

// Progress is how far one recording has been labelled.
type Progress struct {
	Recording string `json:"recording"`
	Items     int    `json:"items"`
	Labelled  int    `json:"labelled"`
}

// Stats takes items in time order.
func (p *Project) Stats(items []*Item) Stats {
	stats := Stats{Task: p.Task, Scheme: p.Scheme.Name, Items: len(items), Labels: map[string]int{}, Orphans: len(p.Orphans()), Classes: p.Classes(items)}
	people := newCensus(p, items)
	for i, item := range items {
		if i == 0 || item.Recording != items[i-1].Recording {
			stats.Recordings = append(stats.Recordings, Progress{Recording: item.Recording.Name})
		}
		progress := &stats.Recordings[len(stats.Recordings)-1]
		progress.Items++
		if item.Flagged() {
			stats.Flagged++
		}
		if label, ok := p.Label(item); ok {
			progress.Labelled++
			stats.Labelled++
			people.count(item, label.Name)
		}
		if p.Source(item) == store.Unheard {
			stats.Unheard++
		}
	}
	stats.Speakers, stats.TalkMS = people.finish(stats.Classes)
	stats.Estimate = p.extrapolate(stats.Classes)
	for _, class := range stats.Classes {
		stats.Labels[class.Name] = class.Count
	}
	return stats
}

// Classes counts items by label. A label that was removed is listed only while items have it.
func (p *Project) Classes(items []*Item) []Class {
	var classes []Class
	add := func(label overlap.Label) {
		classes = append(classes, Class{Label: label, Name: label.Name, Durations: make([]int, len(DurationBins)+1)})
	}
	for _, label := range p.Scheme.Labels {
		add(label)
	}
	for _, item := range items {
		label, ok := p.Label(item)
		if !ok {
			continue
		}
		at := slices.IndexFunc(classes, func(c Class) bool { return c.Label.ID == label.ID })
		if at < 0 {
			at = len(classes)
			add(label)
		}
		bin, _ := slices.BinarySearch(DurationBins, item.Duration())
		classes[at].Count++
		classes[at].Durations[bin]++
	}
	return slices.DeleteFunc(classes, func(c Class) bool { return c.Label.Removed && c.Count == 0 })
}
