package project

import (
	"slices"
	"time"

	"overtalk/overlap"
	"overtalk/overlap/agree"
	"overtalk/store"
)

// answerKind is what a label key means for an item in this queue. Only KindLabel changes its label.
func (q *Queue) answerKind(item *Item) store.Kind {
	switch {
	case q.Blind():
		return store.KindRetest
	case q.Adjudicating():
		return store.KindRuling
	case q.checks[item]:
		return store.KindCheck
	}
	return store.KindLabel
}

// Blind reports whether the queue is a retest, during which nothing earlier may be shown.
func (q *Queue) Blind() bool { return q.pass != nil && q.pass.Pass.Mode == store.Retest }

// Adjudicating reports whether the queue is of disagreements to be settled.
func (q *Queue) Adjudicating() bool { return q.pass != nil && q.pass.Pass.Mode == store.Adjudicate }

// Hides reports whether what the annotator has said about an item before must stay out of sight.
func (q *Queue) Hides(item *Item) bool { return q.Blind() || q.checks[item] }

// Labels reports whether a label key gives the item a label, which can therefore also be kept.
func (q *Queue) Labels(item *Item) bool { return q.answerKind(item) == store.KindLabel }

// answer is the event that stood as the item's answer at a time, or nil.
func (q *Queue) answer(item *Item, at time.Time) *entry {
	kind := q.answerKind(item)
	if e := last(item.entries, kind, q.project.Scheme.ID, at); e != nil && (kind == store.KindLabel || e.Time.After(q.pass.Time)) {
		return e
	}
	return nil
}

// Given is the label to show for an item.
func (q *Queue) Given(item *Item) (overlap.Label, bool) {
	if e := q.answer(item, present); e != nil {
		return labelNamed(q.project.Scheme, e.Label), true
	}
	return overlap.Label{}, false
}

// Answering is what a label key does to items of this queue.
func (q *Queue) Answering(label overlap.Label, source store.Source, items ...*Item) *Change {
	c := q.project.Labelling(label, source, items...)
	for i, item := range items {
		if c.events[i].Kind = q.answerKind(item); q.checks[item] {
			labels, counts := countBallots(q.Ballots(item))
			at := slices.IndexFunc(labels, func(l overlap.Label) bool { return l.ID == label.ID })
			if at < 0 {
				at, counts = len(counts), append(counts, 0)
			}
			c.events[i].Drift = agree.Drift(counts, at)
		}
	}
	return c
}

// AnsweringAll gives many items a label, unheard. One that has it already keeps it, with how it was given.
// It is nil if that leaves nothing to do.
func (q *Queue) AnsweringAll(label overlap.Label, items []*Item) *Change {
	has := func(item *Item) bool { given, _ := q.Given(item); return given.ID == label.ID }
	c := q.Answering(label, store.Unheard, slices.DeleteFunc(slices.Clone(items), has)...)
	for _, item := range items {
		if has(item) && !q.IsDone(item) {
			c.add(item, store.Event{Kind: store.KindKeep, Scheme: q.project.Scheme.ID, Source: store.Unheard})
		}
	}
	if len(c.Items) == 0 {
		return nil
	}
	return c
}

// Ballots are the votes on an item, as they were when the queue was made.
func (q *Queue) Ballots(item *Item) []Ballot {
	return q.panel.ballots[question{item, q.project.Scheme.ID}]
}

// Within is the undo or redo, unless it would reach out of a retest and so give something away.
func (q *Queue) Within(c *Change) *Change {
	if c != nil && q.Blind() && !c.target.entries[0].Time.After(q.pass.Time) {
		return nil
	}
	return c
}

// Retested gives this retest's answers beside the first labels.
func (q *Queue) Retested() *Votes { return q.project.retestVotes(q.Items, q.pass.Time) }

// SecondThought is the answer of the last retest, if it differs from the item's label.
func (p *Project) SecondThought(item *Item) (overlap.Label, bool) {
	if id := secondThought(item, p.Scheme.ID, present); id != "" {
		return labelNamed(p.Scheme, id), true
	}
	return overlap.Label{}, false
}

func secondThought(item *Item, scheme string, at time.Time) string {
	label, again := last(item.entries, store.KindLabel, scheme, at), last(item.entries, store.KindRetest, scheme, at)
	if label == nil || again == nil || again.Label == label.Label || label.Time.After(again.Time) {
		return ""
	}
	return again.Label
}
