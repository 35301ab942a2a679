package project

import (
	"errors"
	"slices"
	"strings"
	"time"

	"overtalk/overlap"
	"overtalk/store"
)

// Passing begins a pass. It is nil if there is no need to: the pass asks for nothing, or is under way.
func (p *Project) Passing(pass store.Pass) (*Change, error) {
	if pass = plainest(pass); pass == (store.Pass{}) {
		return nil, nil
	}
	pass.Scope = p.relativeScope()
	if open := p.openPass(); open != nil && *open.Pass == pass {
		return nil, nil
	}
	change := p.recording(store.Event{Kind: store.KindPass, Task: p.Task, Scheme: p.Scheme.ID, Pass: &pass})
	if !NeedsCorpus(pass) {
		_, err := p.Select(pass)
		return change, err
	}
	if pass.Reference != "" && byModel(pass.Order) {
		return nil, misuse(errors.New("checks cannot be mixed into a queue that a model orders: choose another order"))
	}
	if terms, _ := parseFilter(pass.Only); pass.Mode == store.Retest && slices.ContainsFunc(terms, func(t term) bool { return t.field == "label" }) {
		return nil, misuse(errors.New("a retest of one label would not be blind: choose its items by something else"))
	}
	trial := Queue{project: p}
	items, err := trial.choose(pass, present)
	if _, mistaken := errors.AsType[FilterError](err); mistaken {
		return nil, misuse(err)
	}
	if err == nil && len(items) == 0 {
		err = errors.New(map[store.Mode]string{
			store.Retest: "there is no labelled item to retest", store.Adjudicate: "there is no disagreement left to settle", "": "there is no item left to label",
		}[pass.Mode])
	}
	return change, err
}

// NeedsCorpus reports whether the corpus must be loaded before the pass can begin.
func NeedsCorpus(pass store.Pass) bool { return pass.Mode != "" || pass.Reference != "" }

// plainest drops what makes no difference, so that the same pass is always written the same way.
func plainest(pass store.Pass) store.Pass {
	if pass.Order == Orders[0] {
		pass.Order = ""
	}
	if pass.Mode == store.Retest || pass.Reference != "" && pass.Order == "" { // in time order, checks would stand out
		pass.Order = "random"
	}
	if pass.Order != "random" && pass.Order != Uncertain && pass.Reference == "" {
		pass.Seed = 0
	}
	pass.Only = strings.TrimSpace(pass.Only)
	return pass
}

// FreshSeed differs from that of every earlier pass, so that a second retest draws other items.
// While a retest is under way it is that one's, so that the same command resumes it.
func (p *Project) FreshSeed() uint64 {
	if open := p.openPass(); open != nil && open.Pass.Mode == store.Retest {
		return open.Pass.Seed
	}
	return uint64(len(p.history.turns)) + 1
}

// Ending ends the pass that is under way.
func (p *Project) Ending() *Change {
	return p.recording(store.Event{Kind: store.KindPass, Task: p.Task})
}

// openPass is nil unless the pass belongs to this scheme and this part of the corpus.
func (p *Project) openPass() *store.Event {
	if pass := p.history.pass; pass != nil && pass.Scheme == p.Scheme.ID && pass.Pass.Scope == p.relativeScope() {
		return pass
	}
	return nil
}

// passItems reads the history as it stood when the pass began. So the queue is the same after
// any re-labelling, and after a restart, without being stored. Items added by hand since join it.
func (q *Queue) passItems() []*Item {
	p, pass := q.project, *q.pass.Pass
	if !p.Corpus.Done && (pass.Order != "" || pass.Limit > 0 || NeedsCorpus(pass)) {
		return nil
	}
	items, _ := q.choose(pass, q.pass.Time) // checked when it began; should its label be gone, it is empty
	for _, item := range p.Items {
		if pass.Mode == "" && !item.ByRule && last(item.entries, store.KindAdd, "", present) != nil && !marked(item.entries, q.pass.Time) {
			items = append(items, item)
		}
	}
	return items
}

func (q *Queue) choose(pass store.Pass, at time.Time) (items []*Item, err error) {
	p := q.project
	if pass.Mode == store.Adjudicate || pass.Reference != "" {
		if q.panel, err = p.Panel(0); err != nil {
			return nil, err
		}
	}
	var reference []*Item
	if pass.Reference != "" {
		if reference, err = p.referenceItems(q.panel, pass, at); err != nil {
			return nil, err
		}
	}
	if pass.Mode == store.Adjudicate {
		return p.selectAt(q.panel.disputed(p.Scheme.ID, at), pass, at)
	}
	isReference := map[*Item]bool{}
	for _, item := range reference {
		isReference[item] = true
	}
	from := slices.DeleteFunc(slices.Clone(p.Items), func(item *Item) bool {
		labelled := last(item.entries, store.KindLabel, p.Scheme.ID, at) != nil
		return !item.ByRule && !marked(item.entries, at) || isReference[item] ||
			pass.Mode == store.Retest && !labelled || reference != nil && pass.Only == "" && labelled
	})
	if items, err = p.selectAt(from, pass, at); reference != nil {
		items, q.checks = mixChecks(items, reference)
	}
	return items, err
}

// Pass is nil when the queue is simply every item.
func (q *Queue) Pass() *store.Pass {
	if q.pass == nil {
		return nil
	}
	return q.pass.Pass
}

// Move is a number of items that went from one label to another in a pass.
type Move struct {
	From, To overlap.Label // the zero Label stands for none
	Count    int
}

// Outcome lists what a pass has changed, commonest first, and counts the items left as they were.
func (q *Queue) Outcome() (moves []Move, kept int) {
	for _, item := range q.Items {
		from, _ := labelIn(item.entries, q.project.Scheme, q.pass.Time)
		if q.checks[item] { // no label is at stake
			continue
		}
		if !q.Labels(item) {
			from = overlap.Label{}
		}
		to, _ := q.Given(item)
		if from.ID == to.ID {
			kept += q.countDone([]*Item{item})
			continue
		}
		at := slices.IndexFunc(moves, func(m Move) bool { return m.From.ID == from.ID && m.To.ID == to.ID })
		if at < 0 {
			at, moves = len(moves), append(moves, Move{From: from, To: to})
		}
		moves[at].Count++
	}
	slices.SortStableFunc(moves, func(a, b Move) int { return b.Count - a.Count })
	return moves, kept
}
