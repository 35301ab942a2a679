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
