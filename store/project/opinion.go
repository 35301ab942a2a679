package project

import (
	"context"
	"slices"

	"overtalk/overlap"
	"overtalk/overlap/suggest"
	"overtalk/store"
)

// The orders that a model gives.
const (
	Uncertain = "uncertain" // unlabelled items, the most informative first
	Doubt     = "doubt"     // labelled items, the likeliest to be wrong first
	Likely    = "likely"    // the likeliest to have the scheme's first label first
)

func byModel(order string) bool { return order == Uncertain || order == Doubt || order == Likely }

// Opinion is what a model, trained on the labels at some moment, makes of every item.
// It is only ever shown: no part of it is stored as a label.
type Opinion struct {
	Err error // why there is no model, such as too few labels

	study  *Study
	advice *suggest.Advice
	scheme overlap.Scheme
	queue  *Queue // the one that was ranked, if any
	ranked []*Item
}

// Of gives the suggestion for an item, if the model knows the item.
func (o *Opinion) Of(item *Item) (suggest.Suggestion, bool) {
	at, known := o.study.place[item]
	if o.Err != nil || !known {
		return suggest.Suggestion{}, false
	}
	return o.advice.Of(at), true
}

// Reasons are the main ones for the suggestion that Of gives.
func (o *Opinion) Reasons(item *Item) []string {
	if _, ok := o.Of(item); !ok {
		return nil
	}
	return o.advice.Reasons(o.study.place[item])
}

// Consulting gives the work of training a model and ranking the queue by it, for any goroutine to do,
// one at a time. The features are kept for the next time.
func (q *Queue) Consulting(progress func(done, total int)) func(context.Context) *Opinion {
	p := q.project
	switch ranking := q.Unranked() || q.Learning(); {
	case !ranking && len(p.Items) > mostStudied && !p.asksFragments():
		p.study = p.NewStudy(q.nearOrLabelled())
	case p.study == nil || len(p.study.Items) < len(p.Items):
		p.study = p.NewStudy(p.Items)
	}
	opinion, at, pool, order, model := &Opinion{study: p.study, scheme: p.Scheme}, present, q.pool, q.order(), p.UsualModel()
	if q.Unranked() || q.Learning() {
		opinion.queue = q
	}
	if q.Unranked() && order == Doubt { // so that the queue is the same after a restart
		at = q.pass.Time
	}
	labels := p.labelsAt(p.study, at)
	return func(ctx context.Context) *Opinion {
		if opinion.form(ctx, labels, model, progress); opinion.queue != nil {
			opinion.ranked = opinion.rank(pool, order)
		}
		return opinion
	}
}

// mostStudied is how many items are measured all at once just to show suggestions. Beyond it, that would take a gigabyte.
const mostStudied = 50_000

// nearOrLabelled is what is needed to advise on the current recording.
func (q *Queue) nearOrLabelled() []*Item {
	var items []*Item
	current := q.Current()
	for _, r := range q.project.Recordings {
		if current != nil && r == current.Recording {
			items = append(items, r.Items...)
		} else {
			items = append(items, q.project.Labelled(r.Items)...)
		}
	}
	return items
}

func (o *Opinion) form(ctx context.Context, labels suggest.Labels, model string, progress func(done, total int)) {
	if o.study.Features == nil {
		if o.Err = o.study.Measure(ctx, Measures{}, progress); o.Err != nil {
			return
		}
	}
	o.advice, o.Err = suggest.Advise(ctx, o.study.Features, labels, suggest.Options{Model: model, Seed: 1})
}

// rank leaves unlabelled items in the order of the pool until there are enough labels to learn from.
func (o *Opinion) rank(pool []*Item, order string) []*Item {
	if o.Err != nil && order == Doubt {
		return nil
	}
	ranked := slices.Clone(pool)
	sortBy(ranked, func(item *Item) float64 {
		at, known := o.study.place[item]
		switch {
		case order == Likely && o.scheme.ID == overlap.Fragment && overlap.CutOff(item.Conversation.Utterances[item.Index].Text):
			return -2 // surer than any model
		case o.Err != nil || !known:
			return 0
		case order == Likely:
			return -o.advice.Chance(at, o.scheme.Offered()[0].Name)
		case order == Doubt:
			return -o.advice.Of(at).Doubt
		}
		return -o.advice.Of(at).Uncertainty
	})
	return ranked
}

// order is the pass's. Without one, words come likeliest first, since so few of them are fragments.
func (q *Queue) order() string {
	switch {
	case q.pass != nil:
		return q.pass.Pass.Order
	case q.project.asksFragments() && len(q.project.Items) > 0:
		return Likely
	}
	return ""
}

// Unranked reports whether the queue is waiting for its first Opinion.
func (q *Queue) Unranked() bool { return byModel(q.order()) && !q.ranked }

// Learning reports whether the queue's order follows each new label.
func (q *Queue) Learning() bool { return q.order() == Uncertain || q.order() == Likely }

// Follow takes up an opinion, and reports whether it is still about this queue's items. What has been
// reached stays where it is, and so does the next item, whose sound is already loaded.
func (q *Queue) Follow(o *Opinion) bool {
	if o.study != q.project.study || o.scheme.ID != q.project.Scheme.ID {
		return false
	}
	if o.queue != q {
		return true
	}
	current, fixed := q.Current(), min(len(q.Items), q.Cursor+2)
	items, rest := slices.Clone(q.Items[:fixed]), make([]*Item, 0, len(o.ranked))
	for _, item := range o.ranked {
		switch {
		case q.holds(item) && int(item.place) < fixed:
		case q.Learning() && q.IsDone(item):
			items = append(items, item)
		default:
			rest = append(rest, item)
		}
	}
	if q.pass != nil && q.pass.Pass.Limit > 0 {
		rest = rest[:max(0, min(len(rest), q.pass.Pass.Limit-len(items)))]
	}
	q.ranked = true
	q.list(append(items, rest...), current)
	return true
}

// Ranked is Select for any order, those of a model too. It may take a moment.
func (p *Project) Ranked(ctx context.Context, pass store.Pass) ([]*Item, error) {
	pool, err := p.Select(pass)
	if err != nil || !byModel(pass.Order) {
		return pool, err
	}
	opinion := &Opinion{study: p.NewStudy(p.Items), scheme: p.Scheme}
	opinion.form(ctx, p.Labels(opinion.study), p.UsualModel(), func(int, int) {})
	if opinion.Err != nil && (pass.Order != Likely || !p.asksFragments()) {
		return nil, opinion.Err
	}
	return limited(opinion.rank(pool, pass.Order), pass.Limit), nil
}
