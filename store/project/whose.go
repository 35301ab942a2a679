package project

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"overtalk/overlap"
	"overtalk/overlap/agree"
	"overtalk/store"
	"overtalk/store/dataset"
)

// Whose says which labels a command works on. The zero value is all of the current annotator's.
type Whose struct {
	Consensus bool
	MaxDrift  float64 // above zero, work next to a block of checks that drifted further is left out
	Votes     bool    // an export carries every annotator's label too
}

// View gives the project with those labels in the place of the annotator's own, only to be read.
// Its Provenance says what was done. Nothing is deleted.
func (p *Project) View(whose Whose) (*Project, error) {
	if err := checkDrift(whose.MaxDrift); err != nil {
		return nil, misuse(err)
	}
	view := p
	if whose != (Whose{}) {
		var err error
		if view, err = p.as(p.Annotator, false); err != nil {
			return nil, err
		}
	}
	view.Provenance = nil
	if whose.Consensus || whose.Votes {
		panel, err := view.Panel(whose.MaxDrift)
		if err != nil {
			return nil, err
		}
		if whose.Votes {
			view.carried = panel
		}
		if whose.Consensus {
			view.adopt(panel)
			return view, nil
		}
	}
	view.Provenance = (&Panel{Suspect: view.hideSuspect(whose.MaxDrift)}).notes()
	if others := slices.DeleteFunc(p.Annotators(), func(name string) bool { return name == p.Annotator }); len(others) > 0 {
		view.Provenance = append(view.Provenance, fmt.Sprintf("These are the labels of %s alone. The store also has those of %s, which the consensus would take in.", p.Annotator, strings.Join(others, ", ")))
	}
	return view, nil
}

func checkDrift(degrees float64) error {
	if degrees >= 0 {
		return nil
	}
	return fmt.Errorf("a drift of %g° cannot be a limit: give degrees above zero, such as %g", degrees, agree.MaxDrift)
}

// adopt puts the consensus in the place of the annotator's labels, in memory.
func (p *Project) adopt(panel *Panel) {
	p.hide(func(e *entry) bool { return e.Kind == store.KindLabel })
	change, batch, now := &Change{}, store.NewID(), time.Now()
	var ties []string
	ruled, single := 0, 0
	for _, item := range panel.Items {
		for _, scheme := range p.Schemes {
			label, source := panel.decide(question{item, scheme.ID})
			if label != "" {
				change.add(item, store.Event{Kind: store.KindLabel, Batch: batch, Time: now, Scheme: scheme.ID, Label: label, Source: source})
			}
			switch {
			case scheme.ID != p.Scheme.ID || source == "":
			case label == "":
				ties = append(ties, item.Name())
			case source == store.Adjudicated:
				ruled++
			case len(panel.ballots[question{item, scheme.ID}]) == 1:
				single++
			}
		}
	}
	if len(change.Items) > 0 {
		p.apply(change)
	}
	p.Annotator = ConsensusName
	p.Provenance = append(panel.notes(), fmt.Sprintf("These are the consensus labels of %s: %s by adjudication, the rest by most votes (%s with only one).",
		strings.Join(panel.Annotators, ", "), overlap.Number(ruled), overlap.Number(single)))
	if len(ties) > 0 {
		p.Provenance = append(p.Provenance, fmt.Sprintf("%s left out, to be settled with review --adjudicate: %s.", overlap.Count(len(ties), "tie"), someOf(ties)))
	}
}

// hide makes entries count as if they had never been made, and says how many labels were among them.
func (p *Project) hide(match func(*entry) bool) (labels int) {
	for _, t := range p.history.threads {
		current := last(t.entries, store.KindLabel, p.Scheme.ID, present)
		for _, e := range t.entries {
			e.hidden = e.hidden || match(e)
		}
		if current != nil && current.hidden {
			labels++
		}
	}
	return labels
}

// votesOn gives a column for each annotator, if the export is to carry them.
func (p *Project) votesOn(item *Item) []dataset.Answer {
	if p.carried == nil {
		return nil
	}
	ballots := p.carried.ballots[question{item, p.Scheme.ID}]
	votes := make([]dataset.Answer, len(p.carried.Annotators))
	for i, name := range p.carried.Annotators {
		votes[i].Column = "vote_" + name
		if at := slices.IndexFunc(ballots, func(b Ballot) bool { return b.Annotator == name }); at >= 0 {
			votes[i].Label = ballots[at].Label.Name
		}
	}
	return votes
}
