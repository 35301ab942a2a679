package project

import (
	"slices"

	"overtalk/overlap"
	"overtalk/store"
)

// Item is an item with all that the annotator has said about it.
type Item struct {
	overlap.Item
	Recording *Recording
	ByRule    bool // if not, it is listed because the annotator marked it

	pinned  bool     // an undo led here, so it stays listed for this sitting
	place   int32    // in the queue that listed it last
	entries []*entry // in order of time
}

// labelEvent is the event that gave the item its present label in a scheme, or nil.
func (i *Item) labelEvent(scheme string) *entry { return lastLabel(i.entries, scheme) }

// Label is the item's label in the current scheme.
func (p *Project) Label(item *Item) (overlap.Label, bool) {
	if e := item.labelEvent(p.Scheme.ID); e != nil {
		return labelNamed(p.Scheme, e.Label), true
	}
	return overlap.Label{}, false
}

// Source says how the item's label was given, if it has one.
func (p *Project) Source(item *Item) store.Source {
	if e := item.labelEvent(p.Scheme.ID); e != nil {
		return e.Source
	}
	return ""
}

// labelNamed still shows a label that the scheme has lost, as when two copies of a store were merged.
func labelNamed(scheme overlap.Scheme, id string) overlap.Label {
	if label, ok := scheme.ByID(id); ok {
		return label
	}
	return overlap.Label{ID: id, Name: overlap.Printable(id)}
}

// attach gives the item a thread's events. Several threads can lead to one item, as when it was
// first labelled in two copies of a journal.
func (i *Item) attach(t *thread) {
	t.item = i
	i.entries = append(i.entries, t.entries...)
	if len(i.entries) > len(t.entries) {
		slices.SortStableFunc(i.entries, func(a, b *entry) int { return a.Time.Compare(b.Time) })
	}
	i.Recording.stale = i.Recording.stale || !i.ByRule
}

func (i *Item) detach() {
	for _, e := range i.entries {
		e.thread.item = nil
	}
	i.entries = nil
}

// subject describes the item for a new event.
func (i *Item) subject() *store.Subject {
	id := store.NewID()
	if len(i.entries) > 0 {
		id = i.entries[len(i.entries)-1].thread.id
	}
	return &store.Subject{
		ID: id, Task: overlapsTask, Recording: i.Recording.Name, Path: i.Recording.Path,
		Revision: i.Conversation.Revision, Anchor: i.Conversation.AnchorAt(i.Index),
	}
}

const overlapsTask = "overlaps"
