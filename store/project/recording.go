package project

import (
	"cmp"
	"slices"

	"overtalk/overlap"
	"overtalk/store/corpus"
)

// Recording is one conversation with its items.
type Recording struct {
	*corpus.Recording
	Items []*Item // in time order

	rule   overlap.Rule  // the one that Items were found by
	stale  bool          // Items may lack a marked utterance, or hold one that is no longer marked
	others map[int]*Item // by utterance: those that are not in Items but have been asked for
}

func newRecording(source *corpus.Recording, rule overlap.Rule) *Recording {
	r := &Recording{Recording: source, stale: true}
	r.refresh(rule)
	return r
}

// refresh lists the items that the rule finds, and the utterances that the annotator has marked.
// An utterance keeps its Item, so that queues and labels can point to it.
func (r *Recording) refresh(rule overlap.Rule) {
	if !r.stale && r.rule == rule {
		return
	}
	old := r.others
	if old == nil && len(r.Items) > 0 {
		old = make(map[int]*Item, len(r.Items))
	}
	for _, item := range r.Items {
		old[item.Index] = item
	}
	found := rule.Find(r.Conversation)
	items := make([]*Item, len(found))
	for i, f := range found {
		item := old[f.Index]
		if item == nil {
			item = &Item{Item: f, Recording: r}
		}
		delete(old, f.Index)
		item.Holder, item.ByRule, items[i] = f.Holder, true, item
	}
	for index, item := range old {
		if item.ByRule = false; item.pinned || marked(item.entries, present) {
			items = append(items, item)
			delete(old, index)
		}
	}
	slices.SortFunc(items, func(a, b *Item) int { return cmp.Compare(a.Index, b.Index) })
	r.Items, r.others, r.rule, r.stale = items, old, rule, false
}

// ItemAt is the item for an utterance. One that the rule does not find joins Items once it is marked.
func (r *Recording) ItemAt(index int) *Item {
	if item := r.Listed(index); item != nil {
		return item
	}
	if r.others == nil {
		r.others = map[int]*Item{}
	}
	if r.others[index] == nil {
		r.others[index] = &Item{Item: overlap.ItemAt(r.Conversation, index), Recording: r}
	}
	return r.others[index]
}

// Listed is the entry of Items for an utterance, or nil.
func (r *Recording) Listed(index int) *Item {
	if at, ok := slices.BinarySearchFunc(r.Items, index, func(item *Item, index int) int { return item.Index - index }); ok {
		return r.Items[at]
	}
	return nil
}

// detach frees the recording's labels to be attached elsewhere.
func (r *Recording) detach() {
	r.stale = true
	for _, item := range r.Items {
		item.detach()
	}
	for _, item := range r.others {
		item.detach()
	}
}
