package project

import (
	"cmp"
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
var Orders = []string{"time", "random", "duration", "text", Uncertain, Doubt}

// Select gives the items that a pass would have if it began now. For the order of a model,
// they are all that it would choose among.
func (p *Project) Select(pass store.Pass) ([]*Item, error) {
	items, err := p.selectAt(pass, present)
	if err == nil && len(items) == 0 && p.Corpus.Done {
		err = p.checkNames(pass.Only)
	}
	return items, misuse(err)
}

func (p *Project) selectAt(pass store.Pass, at time.Time) ([]*Item, error) {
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
	for _, item := range p.Items {
		if (item.ByRule || at.IsZero() || marked(item.entries, at)) && match(item) {
			items = append(items, item)
		}
	}
	switch pass.Order {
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
	if pass.Order != "random" && pass.Order != Uncertain {
		pass.Seed = 0
	}
	if pass.Order == Orders[0] {
		pass.Order = ""
	}
	if pass.Only = strings.TrimSpace(pass.Only); pass == (store.Pass{}) {
		return nil, nil
	}
	pass.Scope = p.relativeScope()
	if open := p.openPass(); open != nil && *open.Pass == pass {
		return nil, nil
	}
	_, err := p.Select(pass)
	return p.recording(store.Event{Kind: store.KindPass, Scheme: p.Scheme.ID, Pass: &pass}), err
}

// Ending ends the pass that is under way.
func (p *Project) Ending() *Change { return p.recording(store.Event{Kind: store.KindPass}) }

// openPass is nil unless the pass belongs to this scheme and this part of the corpus.
func (p *Project) openPass() *store.Event {
	if pass := p.history.pass; pass != nil && pass.Scheme == p.Scheme.ID && pass.Pass.Scope == p.relativeScope() {
		return pass
	}
	return nil
}

// passItems reads the history as it stood when the pass began. So the queue is the same after
// any re-labelling, and after a restart, without being stored. Items added by hand since join it.
func (p *Project) passItems(pass *store.Event) []*Item {
	if !p.Corpus.Done && (pass.Pass.Order != "" || pass.Pass.Limit > 0) {
		return nil
	}
	items, _ := p.selectAt(*pass.Pass, pass.Time) // checked when it began; should its label be gone, it is empty
	for _, item := range p.Items {
		if !item.ByRule && last(item.entries, store.KindAdd, "", present) != nil && !marked(item.entries, pass.Time) {
			items = append(items, item)
		}
	}
	return items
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
		to, _ := q.project.Label(item)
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
