package screens

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"overtalk/overlap"
	"overtalk/store/project"
	"overtalk/tui"
	"overtalk/tui/plot"
)

// review is the screen at the bottom of the stack: one item, and the keys that label it.
type review struct {
	*app
	finished func(width int) []string // what is shown in place of an item, once the work is done
	pace     project.Pace
	pictures map[picture][]plot.Row
	side     sideList
}

func (r *review) item() *project.Item {
	if r.finished != nil {
		return nil
	}
	return r.queue.Current()
}

func (r *review) actions() []tui.Action {
	var actions []tui.Action
	switch {
	case r.item() != nil:
		actions = append(r.labelActions(r.label), r.itemActions(r.item())...)
	case r.queue.Pass() != nil && r.project.Corpus.Done && !r.queue.Unranked():
		actions = []tui.Action{{Keys: []string{"enter"}, Shown: "enter", Help: "end the pass", Hint: "end the pass", Once: true, Do: r.endPass}}
	}
	if r.queue.Blind() && r.finished != nil && r.queue.Finished() { // answers cannot be changed once the figure is known
		return append(actions, r.afterRetest()...)
	}
	if r.finished != nil {
		actions = append(actions, tui.Bind("left h up k esc", "←", "back to the items", r.arrive).Hinted("back to the items"))
		actions = append(actions, r.jumpActions()...)
	}
	if r.queue.Blind() { // every other screen would show something earlier
		return slices.Concat(actions, r.passActions()[1:], r.undoActions(), []tui.Action{tui.Bind("!", "!", "notices", r.notices)})
	}
	return slices.Concat(actions, r.passActions(), r.projectActions())
}

func (r *review) itemActions(item *project.Item) []tui.Action {
	keep := tui.Action{Keys: []string{"enter"}, Shown: "enter", Help: "keep, and move on", Once: true, Do: r.keep}
	if r.queue.Pass() != nil && !r.queue.Blind() && !r.queue.Adjudicating() {
		keep.Hint = "keep"
	}
	actions := slices.Concat(
		[]tui.Action{keep, tui.Bind("space", "space", "replay", r.replay).Hinted("replay")},
		r.listenActions(), r.moveActions(), r.jumpActions())
	if r.queue.Blind() && item != nil {
		return actions
	}
	return slices.Concat(actions, r.markActions(item),
		[]tui.Action{tui.Bind("M", "M", "model's suggestion", r.reveal), tui.Bind("N", "N", "nudge its ends", r.openNudge)})
}

func (r *review) passActions() []tui.Action {
	actions := []tui.Action{tui.Bind("/", "/", "begin a pass", r.askPass)}
	if r.queue.Pass() != nil && r.item() != nil && r.status.failure == "" {
		actions = append(actions, tui.Bind("esc", "esc", "end the pass", r.finish))
	}
	return actions
}

// projectActions work with or without an item.
func (r *review) projectActions() []tui.Action {
	export, transcript, settings := tui.Bind("e", "e", "export a dataset", r.openExport), tui.Bind("t", "t", "add an overlap", r.openTranscript), tui.Bind("S", "S", "settings", r.openSettings)
	undo := r.undoActions()
	if len(r.project.Items) == 0 {
		undo[0].Hint, settings.Hint = "", "settings"
	} else if r.item() == nil || r.queue.Pass() == nil {
		export.Hint = "export"
	}
	if r.project.Task != overlap.Overlaps {
		transcript.Help = ""
	}
	return append(undo, export, tui.Bind("L", "L", "list of items", r.openList), transcript,
		tui.Bind("s", "s", "statistics", r.openStats), tui.Bind("R", "R", "reliability", r.openReliability), settings,
		tui.Bind("O", "O", "orphans", r.openOrphans), tui.Bind("!", "!", "notices", r.notices))
}

func (a *app) labelActions(give func(overlap.Label) tea.Cmd) []tui.Action {
	var actions []tui.Action
	for _, label := range a.project.Scheme.Offered() {
		actions = append(actions, tui.Action{Keys: []string{label.Key}, Once: true, Do: func() tea.Cmd { return give(label) }})
	}
	return actions
}

func (r *review) moveActions() []tui.Action {
	return []tui.Action{
		tui.Bind("left h up k", "←/→", "previous, next", func() tea.Cmd { return r.moved(r.queue.Move(-1), "This is the first item.") }).Hinted("move"),
		tui.Bind("right l down j", "", "", r.forward),
		tui.Bind("n", "n", either(r.queue.Pass() == nil, "next unlabelled", "next not reached"), func() tea.Cmd { return r.moved(r.queue.NextOpen(), "No other item is left to label.") }),
	}
}

func (r *review) jumpActions() []tui.Action {
	jump := func(by int) func() tea.Cmd {
		return func() tea.Cmd { return r.moved(r.queue.Move(by) || r.finished != nil, "") }
	}
	return []tui.Action{
		tui.Bind("g home", "g/G", "first, last", jump(-len(r.queue.Items))), tui.Bind("G end", "", "", jump(len(r.queue.Items))),
	}
}

func (r *review) forward() tea.Cmd {
	moved := r.queue.Move(1)
	if !moved && r.queue.Finished() {
		return r.finish()
	}
	return r.moved(moved, "This is the last item.")
}

func (r *review) moved(moved bool, otherwise string) tea.Cmd {
	if !moved {
		r.status.note = otherwise
		return nil
	}
	r.wandered = true
	return r.arrive()
}

// begin opens a queue where the annotator left it.
func (r *review) begin() tea.Cmd {
	if r.queue.Finished() && !r.queue.Visited() {
		return r.finish()
	}
	return r.arrive()
}

// resume comes back from another screen, which may have changed anything. It plays nothing.
func (r *review) resume() tea.Cmd {
	if r.finished != nil && r.queue.Finished() {
		return r.finish()
	}
	r.finished = nil
	return r.load()
}

func (r *review) load() tea.Cmd {
	item, q := r.queue.Current(), r.queue
	if item == nil {
		return nil
	}
	return r.ear.turnTo(item, q.Upcoming(), q.Items[min(q.Cursor+1, len(q.Items)-1)], q.Items[max(q.Cursor-1, 0)])
}

func (r *review) replay() tea.Cmd {
	load := r.load()
	return tea.Batch(load, r.ear.play(r.ear.current.Span))
}

// arrive shows the item under the cursor, and plays it.
func (r *review) arrive() tea.Cmd {
	if r.finished = nil; r.adviser.shown != r.queue.Current() {
		r.adviser.shown = nil
	}
	switch {
	case r.queue.Current() == nil || r.top() != screen(r):
		return nil
	case r.ear.Manual:
		return r.load()
	}
	return r.replay()
}

// finish sums up a pass, or the whole queue.
func (r *review) finish() tea.Cmd {
	r.ear.stop()
	r.finished = r.allDone()
	if r.queue.Blind() {
		r.finished = r.retestSummary()
	} else if r.queue.Pass() != nil {
		r.finished = r.passSummary
	}
	return nil
}

// keep is recorded only in a pass, which must know what has been reached.
func (r *review) keep() tea.Cmd {
	item := r.item()
	if r.queue.Pass() == nil || !r.queue.Labels(item) {
		return r.forward()
	}
	wasDone := r.queue.IsDone(item)
	return r.save("Progress", r.project.Keeping(item, r.ear.source(item)), func() tea.Cmd {
		r.status.note = nameOf(item) + ": kept"
		return r.moveOn(wasDone)
	})
}

func (r *review) label(label overlap.Label) tea.Cmd {
	item := r.item()
	wasDone, blocks := r.queue.IsDone(item), len(r.queue.Blocks())
	return r.save("Label", r.queue.Answering(label, r.ear.source(item), item).Assisted(r.adviser.hasSeen), func() tea.Cmd {
		r.status.note = nameOf(item) + ": " + label.Name
		r.suggestBreak(blocks)
		return r.moveOn(wasDone)
	})
}

func (r *review) moveOn(wasDone bool) tea.Cmd {
	r.keyActed, r.wandered = true, false
	r.pace.Tick(time.Now())
	if r.queue.Advance(wasDone) {
		return r.arrive()
	}
	if r.queue.Finished() {
		return r.finish()
	}
	return nil
}
