package project

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"overtalk/overlap"
	"overtalk/overlap/agree"
	"overtalk/store"
)

// ConsensusName stands for the annotator in an export of the consensus. It has no vote of its own.
const ConsensusName = "consensus"

// Ballot is one annotator's label for an item.
type Ballot struct {
	Annotator string
	Label     overlap.Label
}

// Panel is every annotator's labels, on this project's items.
type Panel struct {
	Annotators []string
	Items      []*Item // those with any vote or ruling, in time order; some may lie outside the rule
	Suspect    int     // labels left out for lying next to a failed block of checks
	Orphans    int     // of the other annotators

	ballots map[question][]Ballot
	rulings map[question]*entry
}

// Annotators lists everyone whose labels the store holds.
func (p *Project) Annotators() []string {
	return slices.DeleteFunc(p.Store.Annotators(), func(name string) bool { return name == ConsensusName || !p.Store.HasLabels(name) })
}

// Panel reads the other journals. With a maxDrift above zero, it leaves out suspect work.
func (p *Project) Panel(maxDrift float64) (*Panel, error) {
	panel := &Panel{ballots: map[question][]Ballot{}, rulings: map[question]*entry{}}
	for _, name := range p.Annotators() {
		theirs := p
		if name != p.Annotator || maxDrift > 0 {
			var err error
			if theirs, err = p.as(name, false); err != nil {
				return nil, err
			}
			panel.Suspect += theirs.hideSuspect(maxDrift)
		}
		if err := theirs.damage(); err != nil {
			return nil, err
		}
		if name != p.Annotator {
			panel.Orphans += len(theirs.Orphans())
		}
		panel.count(p, theirs)
	}
	place := make(map[*Recording]int, len(p.Recordings))
	for i, r := range p.Recordings {
		place[r] = i
	}
	slices.SortFunc(panel.Items, func(a, b *Item) int { return cmp.Or(place[a.Recording]-place[b.Recording], a.Index-b.Index) })
	panel.Items = slices.Compact(panel.Items)
	return panel, nil
}

// count relies on both projects being of one snapshot, so that their recordings correspond.
func (panel *Panel) count(p, theirs *Project) {
	voted := false
	for i, r := range theirs.Recordings {
		for _, item := range r.Items {
			for _, scheme := range p.Schemes {
				label, labelled := labelIn(item.entries, scheme, present)
				ruling := last(item.entries, store.KindRuling, scheme.ID, present)
				if !labelled && ruling == nil {
					continue
				}
				q := question{p.Recordings[i].ItemAt(item.Index), scheme.ID}
				panel.Items = append(panel.Items, q.item)
				if labelled {
					panel.ballots[q], voted = append(panel.ballots[q], Ballot{theirs.Annotator, label}), true
				}
				if earlier := panel.rulings[q]; ruling != nil && (earlier == nil || ruling.Time.After(earlier.Time)) {
					panel.rulings[q] = ruling
				}
			}
		}
	}
	if voted {
		panel.Annotators = append(panel.Annotators, theirs.Annotator)
	}
}

// countBallots counts ballots by label.
func countBallots(ballots []Ballot) (labels []overlap.Label, counts []int) {
	for _, ballot := range ballots {
		at := slices.IndexFunc(labels, func(l overlap.Label) bool { return l.ID == ballot.Label.ID })
		if at < 0 {
			at, labels, counts = len(labels), append(labels, ballot.Label), append(counts, 0)
		}
		counts[at]++
	}
	return labels, counts
}

// disputed lists the items on which votes differed, and no ruling had been made by a time.
func (panel *Panel) disputed(scheme string, at time.Time) []*Item {
	return slices.DeleteFunc(slices.Clone(panel.Items), func(item *Item) bool {
		labels, _ := countBallots(panel.ballots[question{item, scheme}])
		ruling := panel.rulings[question{item, scheme}]
		return len(labels) < 2 || ruling != nil && ruling.stood(at)
	})
}

// decide gives an item's label by the latest ruling, or else by the most votes. It is empty for a tie.
func (panel *Panel) decide(q question) (label string, source store.Source) {
	if ruling := panel.rulings[q]; ruling != nil {
		return ruling.Label, store.Adjudicated
	}
	labels, counts := countBallots(panel.ballots[q])
	if len(labels) == 0 {
		return "", ""
	}
	if winner, tied := agree.Consensus(counts); !tied {
		return labels[winner].ID, store.Voted
	}
	return "", store.Voted
}

func (panel *Panel) notes() []string {
	var notes []string
	if panel.Suspect > 0 {
		notes = append(notes, fmt.Sprintf("%s next to a failed block of checks left out.", overlap.Count(panel.Suspect, "label")))
	}
	if panel.Orphans > 0 {
		notes = append(notes, fmt.Sprintf("%s of other annotators left out: labelled, but not found in these transcripts.", overlap.Count(panel.Orphans, "orphan")))
	}
	return notes
}
