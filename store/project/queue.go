package project

import (
	"slices"
	"time"

	"overtalk/store"
)

// Queue is the items that the annotator works through, and their place among them:
// those of the pass that is under way, or else every item in time order.
type Queue struct {
	Items  []*Item
	Cursor int
	Done   int // how many of Items need no more work

	project *Project
	pass    *store.Event
	panel   *Panel         // if the pass needs other votes
	checks  map[*Item]bool // the reference items among Items
	pool    []*Item        // what a model chooses the items of the pass from
	ranked  bool           // and whether it has
	placed  bool           // the cursor is where the annotator stopped, or has been moved since
}

// NewQueue takes the place of any earlier queue.
func (p *Project) NewQueue() *Queue {
	q := &Queue{project: p, pass: p.openPass()}
	q.Refresh()
	return q
}

// Current is the item under the cursor. It is nil while the queue is empty, and while the
// place where the annotator stopped has yet to load.
func (q *Queue) Current() *Item {
	if !q.placed || len(q.Items) == 0 {
		return nil
	}
	return q.Items[q.Cursor]
}

// Refresh follows the project's items as they load or change. The cursor stays on its item.
func (q *Queue) Refresh() {
	items := q.project.Items
	if q.pass != nil {
		items = q.passItems()
	}
	if byModel(q.order()) {
		q.pool, q.ranked = items, false
		q.list(nil, nil)
	} else {
		q.list(items, q.Current())
	}
}

func (q *Queue) list(items []*Item, current *Item) {
	q.Items, q.Done = items, 0
	for i, item := range q.Items {
		item.place = int32(i)
		if len(item.entries) > 0 && q.IsDone(item) { // most have none, and keys wait for this loop
			q.Done++
		}
	}
	if current == nil || !q.MoveTo(current) && !q.moveNear(current) {
		q.resume()
	}
}

// moveNear finds the place of an item that has left the queue, or has been loaded anew.
func (q *Queue) moveNear(gone *Item) bool {
	at := slices.IndexFunc(q.Items, func(item *Item) bool { return item.Recording.Name == gone.Recording.Name && item.Index >= gone.Index })
	return at >= 0 && q.MoveTo(q.Items[at])
}

// resume goes to where the annotator stopped.
func (q *Queue) resume() {
	h, loaded := q.project.history, q.project.Corpus.Done
	q.Cursor, q.placed = 0, false
	switch {
	case h.place != nil && h.place.thread.item != nil && q.MoveTo(h.place.thread.item):
		if h.movedOn {
			q.Advance(q.doneAt(h.place.thread.item, h.place.Time.Add(-1)))
		}
	case len(q.Items) > 0 && (loaded || h.place == nil || h.place.thread.item != nil):
		q.placed = true
		if q.IsDone(q.Items[0]) {
			q.NextOpen()
		}
	}
}

// IsDone reports whether the item needs no more work in this queue.
func (q *Queue) IsDone(item *Item) bool { return q.doneAt(item, present) }

func (q *Queue) doneAt(item *Item, at time.Time) bool {
	answer := q.answer(item, at)
	if q.pass == nil {
		return answer != nil
	}
	inPass := func(e *entry) bool { return e != nil && e.Time.After(q.pass.Time) }
	return inPass(answer) || inPass(last(item.entries, store.KindKeep, q.project.Scheme.ID, at))
}

// Finished reports whether no work is left.
func (q *Queue) Finished() bool {
	return q.project.Corpus.Done && len(q.Items) > 0 && q.Done == len(q.Items)
}

func (q *Queue) holds(item *Item) bool {
	return int(item.place) < len(q.Items) && q.Items[item.place] == item
}

// MoveTo puts the cursor on an item, if the queue holds it.
func (q *Queue) MoveTo(item *Item) bool {
	if !q.holds(item) {
		return false
	}
	q.Cursor, q.placed = int(item.place), true
	return true
}

// Move goes so many items on or back, stopping at either end, and reports whether it moved.
func (q *Queue) Move(by int) bool {
	from := q.Cursor
	q.Cursor = max(0, min(len(q.Items)-1, q.Cursor+by))
	return q.Cursor != from
}

// NextOpen goes to the next item that needs work, round the end if need be.
func (q *Queue) NextOpen() bool {
	at := q.nextOpen()
	if at >= 0 {
		q.Cursor = at
	}
	return at >= 0
}

func (q *Queue) nextOpen() int {
	if q.Done == len(q.Items) {
		return -1
	}
	for step := 1; step < len(q.Items); step++ {
		if at := (q.Cursor + step) % len(q.Items); !q.IsDone(q.Items[at]) {
			return at
		}
	}
	return -1
}

// Upcoming is the item that labelling the current one will lead to, or nil.
func (q *Queue) Upcoming() *Item {
	if at := q.after(q.IsDone(q.Current())); at >= 0 {
		return q.Items[at]
	}
	return nil
}

// Advance moves on from an item that has just been dealt with. Someone who is going over
// finished items gets the very next one; otherwise it is the next that needs work.
func (q *Queue) Advance(wasDone bool) bool {
	at := q.after(wasDone)
	if at >= 0 {
		q.Cursor = at
	}
	return at >= 0
}

func (q *Queue) after(wasDone bool) int {
	if wasDone && q.Cursor+1 < len(q.Items) {
		return q.Cursor + 1
	}
	return q.nextOpen()
}

// Apply shows a saved change. Its cost depends on the change, not on the queue.
func (q *Queue) Apply(c *Change) {
	q.Done -= q.countDone(c.Items)
	relisted := q.project.apply(c)
	q.Done += q.countDone(c.Items)
	if relisted {
		q.Refresh()
	}
}

func (q *Queue) countDone(items []*Item) (done int) {
	for _, item := range items {
		if q.holds(item) && q.IsDone(item) {
			done++
		}
	}
	return done
}

// Visited reports whether the annotator stopped on an item, rather than after dealing with one.
func (q *Queue) Visited() bool {
	h := q.project.history
	return h.place != nil && !h.movedOn && h.place.thread.item == q.Current()
}
