package project

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"overtalk/overlap"
	"overtalk/store"
)

// Orders lists the orders of a pass, the default first.
var Orders = []string{"time", "random", "duration", "text", Uncertain, Doubt, Likely}

// Select gives the items that a pass would have if it began now. For the order of a model,
// they are all that it would choose among.
func (p *Project) Select(pass store.Pass) ([]*Item, error) {
	items, err := p.selectAt(p.Items, pass, present)
	if err == nil && len(items) == 0 && p.Corpus.Done {
		err = p.checkNames(pass.Only)
	}
	return items, misuse(err)
}

func (p *Project) selectAt(from []*Item, pass store.Pass, at time.Time) ([]*Item, error) {
	if pass.Order != "" && !slices.Contains(Orders, pass.Order) {
		return nil, fmt.Errorf("there is no order %q: choose %s", pass.Order, strings.Join(Orders, ", "))
	}
	if pass.Limit < 0 {
		return nil, fmt.Errorf("a limit of %d is below zero: give how many items the pass may have", pass.Limit)
	}
	match, err := p.compile(pass.Only, at)
	if err != nil {
		return nil, err
	}
	var items []*Item
	for _, item := range from {
		if match(item) {
			items = append(items, item)
		}
	}
	switch pass.Order {
	case Likely:
		return items, nil
	case Uncertain, Doubt:
		items = slices.DeleteFunc(items, func(item *Item) bool {
			return (last(item.entries, store.KindLabel, p.Scheme.ID, at) != nil) != (pass.Order == Doubt)
		})
		sortBy(items, func(item *Item) uint64 { return lot(item, pass.Seed) })
		return items, nil
	case "random":
		sortBy(items, func(item *Item) uint64 { return lot(item, pass.Seed) })
	case "duration":
		sortBy(items, func(item *Item) time.Duration { return item.Utterance().Duration() })
	case "text":
		sortBy(items, func(item *Item) string { return overlap.Words(overlap.Readable(item.Utterance().Text)) })
	}
	return limited(items, pass.Limit), nil
}

func limited(items []*Item, limit int) []*Item {
	return items[:min(len(items), cmp.Or(limit, len(items)))]
}

// sortBy works each key out once, and leaves ties in time order.
func sortBy[Key cmp.Ordered](items []*Item, keyOf func(*Item) Key) {
	type keyed struct {
		key   Key
		place int
		item  *Item
	}
	all := make([]keyed, len(items))
	for i, item := range items {
		all[i] = keyed{keyOf(item), i, item}
	}
	slices.SortFunc(all, func(a, b keyed) int { return cmp.Or(cmp.Compare(a.key, b.key), a.place-b.place) })
	for i, k := range all {
		items[i] = k.item
	}
}

// lot is an item's place in a random order. It depends on no other item, so that adding a
// recording does not reshuffle a pass that is under way.
func lot(item *Item, seed uint64) uint64 {
	name := fnv.New64a()
	name.Write([]byte(item.Recording.Name))
	return rand.NewPCG(name.Sum64()^seed*0x9e3779b97f4a7c15, uint64(item.Utterance().Start)+uint64(item.Index)).Uint64()
}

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
func (p *Project) FreshSeed() uint64 { return uint64(len(p.history.turns)) + 1 }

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
