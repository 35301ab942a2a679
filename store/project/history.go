package project

import (
	"slices"

	"overtalk/store"
)

// entry is an event about an item, as replayed.
type entry struct {
	*store.Event
	thread *thread
	action *action
}

// thread is the events about one item. It outlives edits, since the events share the item's id.
type thread struct {
	id      string
	entries []*entry
	item    *Item // nil until its utterance is found
}

// action is a batch: what one undo takes back.
type action struct {
	entries []*entry
	undone  bool
}

// history is a journal, replayed.
type history struct {
	threads  []*thread // in order of their first events
	threadOf map[string]*thread
	actionOf map[string]*action
	undo     []*action
	redo     []*action
	place    *entry // the item that the annotator dealt with last
	movedOn  bool   // and whether they were done with it
}

func replay(events []*store.Event) *history {
	h := &history{threadOf: make(map[string]*thread, len(events)), actionOf: make(map[string]*action, len(events))}
	for _, event := range events {
		h.add(event)
	}
	return h
}

// add gives the event's entry, or nil if the event is not about an item.
func (h *history) add(event *store.Event) *entry {
	if event.Kind == store.KindUndo || event.Kind == store.KindRedo {
		h.toggle(event)
	}
	if event.Item == nil {
		return nil
	}
	e := &entry{Event: event, thread: h.thread(event.Item.ID), action: h.action(event)}
	e.thread.entries = append(e.thread.entries, e)
	e.action.entries = append(e.action.entries, e)
	if event.File == "" {
		h.place, h.movedOn = e, event.Kind == store.KindLabel
	}
	return e
}

func (h *history) thread(id string) *thread {
	t := h.threadOf[id]
	if t == nil {
		t = &thread{id: id}
		h.threadOf[id], h.threads = t, append(h.threads, t)
	}
	return t
}

func (h *history) action(event *store.Event) *action {
	a := h.actionOf[event.Batch]
	if a == nil {
		a = &action{}
		h.actionOf[event.Batch] = a
		if event.Kind != store.KindVisit {
			h.undo, h.redo = append(h.undo, a), nil
		}
	}
	return a
}

func (h *history) toggle(event *store.Event) {
	a, undone := h.actionOf[event.Target], event.Kind == store.KindUndo
	if a == nil || a.undone == undone {
		return
	}
	a.undone = undone
	if undone {
		h.undo = without(h.undo, a)
		if event.Source != store.Repeat {
			h.redo = append(h.redo, a)
		}
	} else {
		h.undo, h.redo = append(h.undo, a), without(h.redo, a)
	}
	h.place, h.movedOn = a.entries[0], false
}

// without searches from the top of the stack, where the action is unless journals were merged.
func without(stack []*action, a *action) []*action {
	for i, other := range slices.Backward(stack) {
		if other == a {
			return slices.Delete(stack, i, i+1)
		}
	}
	return stack
}

// last is the newest entry that has not been undone and that matches, or nil.
func last(entries []*entry, match func(*entry) bool) *entry {
	for _, e := range slices.Backward(entries) {
		if !e.action.undone && match(e) {
			return e
		}
	}
	return nil
}

func lastLabel(entries []*entry, scheme string) *entry {
	return last(entries, func(e *entry) bool { return e.Kind == store.KindLabel && e.Scheme == scheme })
}

// marked reports whether the entries hold any work that must not be lost.
func marked(entries []*entry) bool {
	return last(entries, func(e *entry) bool { return e.Kind != store.KindVisit }) != nil
}

// subject is the newest description of the thread's item.
func (t *thread) subject() *store.Subject {
	if e := last(t.entries, func(*entry) bool { return true }); e != nil {
		return e.Item
	}
	return t.entries[len(t.entries)-1].Item
}
