package project

import (
	"fmt"

	"overtalk/overlap"
	"overtalk/store"
)

// Change is one action on its way to the journal. It is made, then saved, then applied:
// the project shows nothing that is not on the disk.
type Change struct {
	Items []*Item // those that it is about

	journal *store.Journal
	events  []*store.Event
	target  *action // of an undo or redo
}

func (p *Project) newChange() *Change { return &Change{journal: p.journal} }

func (c *Change) add(item *Item, event store.Event) *Change {
	event.Item = item.subject()
	c.Items, c.events = append(c.Items, item), append(c.events, &event)
	return c
}

// Labelling gives items a label in the current scheme.
func (p *Project) Labelling(label overlap.Label, source store.Source, items ...*Item) *Change {
	c := p.newChange()
	for _, item := range items {
		c.add(item, store.Event{Kind: store.KindLabel, Scheme: p.Scheme.ID, Label: label.ID, Source: source})
	}
	return c
}

// Undoing takes back the last action, even one from an earlier sitting. It is nil if there is none.
func (p *Project) Undoing() *Change { return p.toggling(store.KindUndo, p.history.undo) }

// Redoing restores the action that was undone last. It is nil if there is none.
func (p *Project) Redoing() *Change { return p.toggling(store.KindRedo, p.history.redo) }

// Retracting takes back the last action for good, because a held-down key made it.
func (p *Project) Retracting() *Change {
	c := p.Undoing()
	if c != nil {
		c.events[0].Source = store.Repeat
	}
	return c
}

func (p *Project) toggling(kind store.Kind, stack []*action) *Change {
	if len(stack) == 0 {
		return nil
	}
	c := p.newChange()
	c.target = stack[len(stack)-1]
	c.events = []*store.Event{{Kind: kind, Target: c.target.entries[0].Batch}}
	for _, e := range c.target.entries {
		if e.thread.item != nil {
			c.Items = append(c.Items, e.thread.item)
		}
	}
	return c
}

// Visiting records where the annotator stops.
func (p *Project) Visiting(item *Item) *Change {
	return p.newChange().add(item, store.Event{Kind: store.KindVisit})
}

// Save writes the change to the disk. Any goroutine may call it.
func (c *Change) Save() error { return c.journal.Append(c.events) }

// Commit saves a change and applies it.
func (p *Project) Commit(c *Change) error {
	if err := c.Save(); err != nil {
		return err
	}
	p.apply(c)
	return nil
}

// apply shows a saved change, and reports whether the list of items has changed with it.
func (p *Project) apply(c *Change) (relisted bool) {
	p.torn = false
	for i, event := range c.events {
		if e := p.history.add(event); e != nil {
			item := c.Items[i]
			e.thread.item, item.entries = item, append(item.entries, e)
		}
	}
	for _, item := range c.Items {
		item.pinned = item.pinned || c.target != nil
		if r := item.Recording; !item.ByRule && r.Listed(item.Index) == nil {
			r.stale, relisted = true, true
		}
	}
	if relisted {
		p.listItems()
	}
	return relisted
}

// Describe says what an undo or redo is about.
func (c *Change) Describe() string {
	entries := c.target.entries
	if len(entries) > 1 {
		return overlap.Count(len(entries), string(entries[0].Kind))
	}
	e := entries[0]
	return overlap.Printable(fmt.Sprintf("the %s of %s at %s", e.Kind, e.Item.Speaker, overlap.Clock(e.Item.Span().Start)))
}
