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
	Conversation *overlap.Conversation // whose utterances are the task's items; see Talk
	Items        []*Item               // in time order

	task    overlap.Task
	windows *windows      // nil unless it has been sampled
	rule    overlap.Rule  // the one that Items were found by
	stale   bool          // Items may lack a marked utterance, or hold one that is no longer marked
	lost    []*thread     // that belong here, and whose utterances are gone
	others  map[int]*Item // by utterance: those that are not in Items but have been asked for
}

func newRecording(source *corpus.Recording, task overlap.Task, rule overlap.Rule, sampled *windows) *Recording {
	r := &Recording{Recording: source, Conversation: source.Conversation, task: task, windows: sampled, stale: true}
	switch task {
	case overlap.Windows:
		r.Conversation = sampled.conversation()
	case overlap.Fragments:
		r.Conversation = overlap.WordsOf(source.Conversation)
	}
	r.refresh(rule)
	return r
}

// Talk is the conversation as its transcript has it, whatever the task.
func (r *Recording) Talk() *overlap.Conversation { return r.Recording.Conversation }

// find gives the task's own items: the rule's overlaps, the latest sample's windows, or every word.
func (r *Recording) find(rule overlap.Rule) []overlap.Item {
	if r.task == overlap.Overlaps {
		return rule.Find(r.Conversation)
	}
	var items []overlap.Item
	for i, u := range r.Conversation.Utterances {
		if at := r.windows.holding(u.Start); r.task == overlap.Fragments || at >= 0 && r.windows.current[at] == u.Span {
			items = append(items, r.plainItem(i))
		}
	}
	return items
}

func (r *Recording) plainItem(index int) overlap.Item {
	if r.task == overlap.Overlaps {
		return overlap.ItemAt(r.Conversation, index)
	}
	return overlap.Item{Span: r.Conversation.Utterances[index].Span, Conversation: r.Conversation, Index: index, Holder: overlap.NoHolder}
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
	found := r.find(rule)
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
		left := item.ByRule
		if item.ByRule = false; item.pinned || marked(item.entries, present) {
			if left { // its holder was the old rule's
				item.Holder = r.plainItem(index).Holder
			}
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
		r.others[index] = &Item{Item: r.plainItem(index), Recording: r}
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
	for _, t := range r.lost {
		t.lost = false
	}
	r.stale, r.lost = true, nil
	for _, item := range r.Items {
		item.detach()
	}
	for _, item := range r.others {
		item.detach()
	}
}
