package project

import (
	"context"
	"slices"

	"overtalk/overlap/suggest"
	"overtalk/store"
)

// The orders that a model gives.
const (
	Uncertain = "uncertain" // unlabelled items, the most informative first
	Doubt     = "doubt"     // labelled items, the likeliest to be wrong first
)

func byModel(order string) bool { return order == Uncertain || order == Doubt }

// Opinion is what a model, trained on the labels at some moment, makes of every item.
// It is only ever shown: no part of it is stored as a label.
type Opinion struct {
	Err error // why there is no model, such as too few labels

	study  *Study
	advice *suggest.Advice
	scheme string
	pass   *store.Event
	ranked []*Item // the items of that pass, in its order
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
// one at a time. The features are measured only the first time.
func (q *Queue) Consulting() func(context.Context) *Opinion {
	p := q.project
	if p.study == nil {
		p.study = NewStudy(p.Items)
	}
	opinion, at, pool, order := &Opinion{study: p.study, scheme: p.Scheme.ID}, present, q.pool, ""
	if q.Unranked() || q.pass != nil && q.pass.Pass.Order == Uncertain {
		opinion.pass, order = q.pass, q.pass.Pass.Order
	}
	if order == Doubt { // so that the queue is the same after a restart
		at = q.pass.Time
	}
	labels := p.labelsAt(p.study, at)
	return func(ctx context.Context) *Opinion {
		opinion.form(ctx, labels)
		if opinion.pass != nil {
			opinion.ranked = opinion.rank(pool, order)
		}
		return opinion
	}
}

func (o *Opinion) form(ctx context.Context, labels suggest.Labels) {
	if o.study.Features == nil {
		o.study.measure(UsualMeasures().Groups)
	}
	o.advice, o.Err = suggest.Advise(ctx, o.study.Features, labels, suggest.Options{Seed: 1})
}

// rank leaves unlabelled items in the order of the pool, which is random, until there are enough labels to learn from.
func (o *Opinion) rank(pool []*Item, order string) []*Item {
	if o.Err != nil && order == Doubt {
		return nil
	}
	ranked := slices.Clone(pool)
	if o.Err == nil {
		sortBy(ranked, func(item *Item) float64 {
			suggestion := o.advice.Of(o.study.place[item])
			if order == Doubt {
				return -suggestion.Doubt
			}
			return -suggestion.Uncertainty
		})
	}
	return ranked
}

// Unranked reports whether the queue is waiting for its first Opinion.
func (q *Queue) Unranked() bool { return q.pass != nil && byModel(q.pass.Pass.Order) && !q.ranked }

// Learning reports whether the queue's order follows each new label.
func (q *Queue) Learning() bool { return q.pass != nil && q.pass.Pass.Order == Uncertain }

// Follow takes up an opinion, and reports whether it is still about this queue's items. What has been
// reached stays where it is, and so does the next item, whose sound is already loaded.
func (q *Queue) Follow(o *Opinion) bool {
	if o.study != q.project.study || o.scheme != q.project.Scheme.ID {
		return false
	}
	if o.pass == nil || o.pass != q.pass {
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
	if limit := q.pass.Pass.Limit; limit > 0 {
		rest = rest[:max(0, min(len(rest), limit-len(items)))]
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
	opinion := &Opinion{study: NewStudy(p.Items)}
	if opinion.form(ctx, p.Labels(opinion.study)); opinion.Err != nil {
		return nil, opinion.Err
	}
	return limited(opinion.rank(pool, pass.Order), pass.Limit), nil
}
