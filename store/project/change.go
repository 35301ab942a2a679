package project

import (
	"overtalk/overlap"
	"overtalk/store"
)

// Change is one action on its way to the journal. It is made, then saved, then applied:
// the project shows nothing that is not on the disk.
type Change struct {
	Items []*Item // those that it is about

	journal *store.Journal
	settle  func() error // a write that must come first
	events  []*store.Event
	aside   string  // names the target's scheme, if that is not the one on show
	target  *action // of an undo or redo
}

func (p *Project) newChange() *Change { return &Change{journal: p.journal, settle: p.settleRule()} }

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

// Assisted records that the annotator had seen a model's suggestion for some of the items.
func (c *Change) Assisted(seen func(*Item) bool) *Change {
	for i, item := range c.Items {
		c.events[i].Assisted = seen(item)
	}
	return c
}

// Keeping records that an item was looked at in a pass and left as it was.
func (p *Project) Keeping(item *Item, source store.Source) *Change {
	return p.newChange().add(item, store.Event{Kind: store.KindKeep, Scheme: p.Scheme.ID, Source: source})
}

// Noting sets an item's note, or with no text removes it.
func (p *Project) Noting(item *Item, note string) *Change {
	return p.newChange().add(item, store.Event{Kind: store.KindNote, Note: note})
}

// Flagging sets or clears an item's flag.
func (p *Project) Flagging(item *Item) *Change {
	return p.newChange().add(item, store.Event{Kind: store.KindFlag, Flagged: !item.Flagged()})
}

// Clipping moves the ends of an item's clip.
func (p *Project) Clipping(item *Item, span overlap.Span) *Change {
	return p.newChange().add(item, store.Event{Kind: store.KindClip, Clip: &store.Clip{StartMS: span.Start.Milliseconds(), EndMS: span.End.Milliseconds()}})
}

// Adding makes an item of an utterance that the rule missed.
func (p *Project) Adding(item *Item) *Change {
	return p.newChange().add(item, store.Event{Kind: store.KindAdd})
}

// Listening is how the annotator last chose to listen.
func (p *Project) Listening() store.Listening { return p.history.listening }

// Preferring records how the annotator listens.
func (p *Project) Preferring(listening store.Listening) *Change {
	return p.recording(store.Event{Kind: store.KindListening, Listening: &listening})
}

// recording is a change that is about no listed item.
func (p *Project) recording(event store.Event) *Change {
	return &Change{journal: p.journal, events: []*store.Event{&event}}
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
	target := stack[len(stack)-1]
	c := p.recording(store.Event{Kind: kind, Target: target.entries[0].Batch})
	c.target = target
	for _, scheme := range p.Schemes {
		if scheme.ID == target.entries[0].Scheme && scheme.ID != p.Scheme.ID {
			c.aside = ", in the scheme " + scheme.Name
		}
	}
	for _, e := range c.target.entries {
		if e.thread.item != nil {
			c.Items = append(c.Items, e.thread.item)
		}
	}
	return c
}

// Visiting records where the annotator stops.
func (p *Project) Visiting(item *Item) *Change {
	return p.recording(store.Event{Kind: store.KindVisit, Item: item.subject()})
}

// Save writes the change to the disk. Any goroutine may call it.
func (c *Change) Save() error {
	if c.settle != nil {
		if err := c.settle(); err != nil {
			return err
		}
	}
	return c.journal.Append(c.events)
}

// Commit saves a change and applies it.
func (p *Project) Commit(c *Change) error {
	if err := c.Save(); err != nil {
		return err
	}
	p.apply(c)
	return nil
}

// kind is that of the work which the change does, or takes back.
func (c *Change) kind() store.Kind {
	if c.target != nil {
		return c.target.entries[0].Kind
	}
	return c.events[0].Kind
}

// ResolvesOrphan reports whether the change does that, or takes it back.
func (c *Change) ResolvesOrphan() bool {
	return c.kind() == store.KindAttach || c.kind() == store.KindDismiss
}

// apply shows a saved change, and reports whether the list of items has changed with it.
func (p *Project) apply(c *Change) (relisted bool) {
	p.torn, p.ruleOpen = false, p.ruleOpen && c.settle == nil
	for i, event := range c.events {
		if e := p.history.add(event); e != nil && i < len(c.Items) {
			item := c.Items[i]
			e.thread.item, item.entries = item, append(item.entries, e)
		}
	}
	if c.kind() == store.KindAttach {
		p.attachAgain()
		return true
	}
	for _, item := range c.Items {
		item.fitClip()
		item.pinned = c.kind() != store.KindAdd && (item.pinned || !item.ByRule && c.kind() != store.KindCheck)
		if r := item.Recording; !item.ByRule && (item.pinned || marked(item.entries, present)) != (r.Listed(item.Index) != nil) {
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
		return overlap.Count(len(entries), string(entries[0].Kind)) + c.aside
	}
	e, kind := entries[0], entries[0].Kind
	if kind == store.KindCheck { // checks are not announced
		kind = store.KindLabel
	}
	return overlap.Printable(string(kind)) + ", for " + overlap.Who(e.Item.Speaker, e.Item.Span().Start) + c.aside
}
