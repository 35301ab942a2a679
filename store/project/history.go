package project

import (
	"cmp"
	"slices"
	"time"

	"overtalk/overlap"
	"overtalk/store"
)

// entry is an event about an item, as replayed.
type entry struct {
	*store.Event
	thread *thread
	action *action
	hidden bool // from a view of the project
}

// thread is the events about one item. It outlives edits, since the events share the item's id.
type thread struct {
	id      string
	entries []*entry
	item    *Item // nil until its utterance is found
	lost    bool  // its own recording was found, and the utterance is not in it
}

// action is a batch: what one undo takes back.
type action struct {
	entries []*entry
	toggles []time.Time // undone, redone, undone…
}

// present stands for now wherever the history can be read as of some time.
var present time.Time

// stood reports whether the entry had been made, and not taken back, by a time.
func (e *entry) stood(at time.Time) bool {
	if e.hidden {
		return false
	}
	toggles := len(e.action.toggles)
	if at.IsZero() {
		return toggles%2 == 0
	}
	for toggles > 0 && e.action.toggles[toggles-1].After(at) {
		toggles--
	}
	return toggles%2 == 0 && !e.Time.After(at)
}

// stop is where the annotator is.
type stop struct {
	place   *entry // the item that they dealt with last
	movedOn bool   // and whether they were done with it
}

// history is a journal, replayed.
type history struct {
	threads  []*thread // in order of their first events
	threadOf map[string]*thread
	actionOf map[string]*action
	undo     []*action
	redo     []*action
	stop
	beforePass stop
	pass       *store.Event              // the one that is under way
	turns      []*store.Event            // each beginning and end of a pass
	checks     map[*store.Event][]*entry // by pass
	listening  store.Listening
}

// replay passes over the other tasks, each of which has its own undo, pass and place.
func replay(events []*store.Event, task overlap.Task) *history {
	h := &history{checks: map[*store.Event][]*entry{}, threadOf: make(map[string]*thread, len(events)), actionOf: make(map[string]*action, len(events))}
	for _, event := range events {
		if event.Item != nil && event.Item.Task != task || event.Kind == store.KindPass && cmp.Or(event.Task, overlap.Overlaps) != task {
			continue
		}
		h.add(event)
	}
	return h
}

// add gives the event's entry, or nil if the event is not about an item.
func (h *history) add(event *store.Event) *entry {
	switch event.Kind {
	case store.KindUndo, store.KindRedo:
		h.toggle(event)
	case store.KindPass:
		h.turnPass(event)
	case store.KindListening:
		h.listening = *cmp.Or(event.Listening, &store.Listening{})
	}
	if event.Item == nil {
		return nil
	}
	e := &entry{Event: event, thread: h.thread(event.Item.ID), action: h.action(event)}
	e.thread.entries = append(e.thread.entries, e)
	e.action.entries = append(e.action.entries, e)
	if event.Kind == store.KindCheck {
		h.checks[h.pass] = append(h.checks[h.pass], e)
	}
	if event.File == "" && len(e.action.entries) == 1 && !event.More {
		h.place, h.movedOn = e, event.Scheme != "" // only answers have one
	}
	return e
}

// turnPass keeps the annotator's place in the whole queue for when the pass is over.
func (h *history) turnPass(event *store.Event) {
	h.turns = append(h.turns, event)
	if h.pass == nil {
		h.beforePass = h.stop
	}
	if h.pass, h.stop = event, (stop{}); event.Pass == nil {
		h.pass, h.stop = nil, h.beforePass
	}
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
	if a == nil || a.entries[0].stood(present) != undone {
		return
	}
	a.toggles = append(a.toggles, event.Time)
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

// last is the newest entry of a kind that stood at a time, or nil. Only answers have a scheme.
func last(entries []*entry, kind store.Kind, scheme string, at time.Time) *entry {
	for _, e := range slices.Backward(entries) {
		if e.Kind == kind && e.Scheme == scheme && e.stood(at) {
			return e
		}
	}
	return nil
}

// marked reports whether the entries held any work that must not be lost.
func marked(entries []*entry, at time.Time) bool {
	if len(entries) == 0 {
		return false
	}
	return noteOf(entries, at) != "" || flagged(entries, at) || slices.ContainsFunc(entries, func(e *entry) bool {
		return (e.Kind == store.KindLabel || e.Kind == store.KindRuling || e.Kind == store.KindAdd || e.Kind == store.KindClip) && e.stood(at)
	})
}

func noteOf(entries []*entry, at time.Time) string {
	if e := last(entries, store.KindNote, "", at); e != nil {
		return overlap.Printable(e.Note)
	}
	return ""
}

func flagged(entries []*entry, at time.Time) bool {
	e := last(entries, store.KindFlag, "", at)
	return e != nil && e.Flagged
}

// sourceOf counts a label as heard once it has been kept with its clip playing.
func sourceOf(entries []*entry, scheme string, at time.Time) store.Source {
	label := last(entries, store.KindLabel, scheme, at)
	if label == nil {
		return ""
	}
	if label.Source == store.Unheard && slices.ContainsFunc(entries, func(e *entry) bool {
		return e.Kind == store.KindKeep && e.Scheme == scheme && e.Source == store.Heard && e.Time.After(label.Time) && e.stood(at)
	}) {
		return store.Heard
	}
	return label.Source
}

// subject is the newest description of the thread's item. What was said while it was attached
// to an item by hand does not count once that has been undone.
func (t *thread) subject() *store.Subject {
	subject := t.entries[0].Item
	var undoneAt time.Time
	for _, e := range t.entries[1:] {
		if e.Kind == store.KindAttach && !e.stood(present) && len(e.action.toggles) > 0 {
			undoneAt = e.action.toggles[len(e.action.toggles)-1]
		} else if e.Time.After(undoneAt) {
			subject = e.Item
		}
	}
	return subject
}
