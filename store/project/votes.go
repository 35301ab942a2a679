package project

import (
	"cmp"
	"context"
	"slices"
	"time"

	"overtalk/overlap"
	"overtalk/overlap/agree"
	"overtalk/overlap/suggest"
	"overtalk/store"
)

// Votes is the table that agreement is measured on, with the item of each of its rows.
type Votes struct {
	agree.Table
	Rows   []*Item
	Retest bool // the two raters are one annotator, twice
	Notes  []string

	rulings map[int]string // the label that adjudication gave a row
}

// Settle puts adjudication first in the consensus of each row, as an export does.
func (v *Votes) Settle(rows []agree.Item) {
	for row, label := range v.rulings {
		rows[row].Consensus, rows[row].Tied = label, false
	}
}

func (v *Votes) add(item *Item, ballots []Ballot) {
	index := func(names *[]string, name string) int32 {
		if !slices.Contains(*names, name) {
			*names = append(*names, name)
		}
		return int32(slices.Index(*names, name))
	}
	for _, ballot := range ballots {
		v.Votes = append(v.Votes, agree.Vote{Item: int32(len(v.Rows)), Rater: index(&v.Raters, ballot.Annotator), Class: index(&v.Classes, ballot.Label.Name)})
	}
	if len(ballots) > 0 {
		v.Rows, v.Items = append(v.Rows, item), append(v.Items, item.Name())
	}
}

func (p *Project) newVotes(retest bool) *Votes {
	return &Votes{Table: agree.Table{Classes: overlap.Scheme{Labels: p.Scheme.Offered()}.Names()}, Retest: retest}
}

// Votes compares the annotators or, if asked or if there is only one, the annotator's labels with their retest.
func (p *Project) Votes(only string, retest bool, maxDrift float64) (*Votes, error) {
	match, err := p.compile(only, present)
	if err = cmp.Or(err, checkDrift(maxDrift)); err != nil {
		return nil, misuse(err)
	}
	panel, err := p.Panel(maxDrift)
	if err != nil {
		return nil, err
	}
	retested := p.retestVotes(slices.DeleteFunc(slices.Clone(p.Items), func(item *Item) bool { return !match(item) }), time.Time{})
	if retest && len(retested.Rows) == 0 {
		retested.Notes = []string{"None of these items has been retested. Begin with review --retest 50."}
	}
	if retest || len(panel.Annotators) < 2 && len(retested.Rows) > 0 {
		return retested, nil
	}
	votes := p.newVotes(false)
	votes.rulings = map[int]string{}
	for _, item := range panel.Items {
		q := question{item, p.Scheme.ID}
		if !match(item) || panel.ballots[q] == nil {
			continue
		}
		if ruling := panel.rulings[q]; ruling != nil {
			votes.rulings[len(votes.Rows)] = labelNamed(p.Scheme, ruling.Label).Name
		}
		votes.add(item, panel.ballots[q])
	}
	if votes.Notes = panel.notes(); len(votes.rulings) > 0 {
		votes.Notes = append(votes.Notes, overlap.Count(len(votes.rulings), "item")+" adjudicated. The figures are of the votes, which that does not change.")
	}
	if len(panel.Annotators) < 2 {
		votes.Notes = append(votes.Notes, "There is only one opinion so far. Check yourself with review --retest 50, or import a colleague's journal.")
	}
	return votes, nil
}

// retestVotes sets each answer since a time against the label as it was then, so that
// correcting a label afterwards does not flatter the figure.
func (p *Project) retestVotes(items []*Item, since time.Time) *Votes {
	votes := p.newVotes(true)
	for _, item := range items {
		if again := last(item.entries, store.KindRetest, p.Scheme.ID, present); again != nil && again.Time.After(since) {
			if first, ok := labelIn(item.entries, p.Scheme, again.Time); ok {
				votes.add(item, []Ballot{{p.Annotator, first}, {p.Annotator + ", retest", labelNamed(p.Scheme, again.Label)}})
			}
		}
	}
	return votes
}

// Scorer gives a classifier's macro F-score on a consensus of the votes, leaving out whole recordings.
func (p *Project) Scorer(ctx context.Context, v *Votes) func(consensus []int) (float64, bool) {
	study := p.NewStudy(v.Rows)
	if study.Measure(ctx, Measures{}, func(int, int) {}) != nil {
		return nil
	}
	return func(consensus []int) (float64, bool) {
		labels := suggest.Labels{Classes: v.Classes, LeftOut: make([]bool, len(v.Classes)), Of: consensus}
		evaluation, err := suggest.Evaluate(ctx, study.Features, labels, suggest.Options{Model: p.UsualModel(), Seed: 1}, func(int, int) {})
		return evaluation.All.MacroF1, err == nil
	}
}
