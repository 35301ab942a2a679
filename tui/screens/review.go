package screens

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"overtalk/overlap"
	"overtalk/store/project"
	"overtalk/tui"
)

// review is the screen at the bottom of the stack: one item, and the keys that label it.
type review struct {
	*app
	finished bool
	pace     project.Pace
	drawing  drawing
}

func (r *review) item() *project.Item {
	if r.finished {
		return nil
	}
	return r.queue.Current()
}

func (r *review) actions() []tui.Action {
	var actions []tui.Action
	switch {
	case r.finished:
		actions = []tui.Action{tui.Bind("left h up k enter", "←", "go over the items", r.arrive).Hinted("go over the items")}
		actions = append(actions, r.jumpActions()...)
	case r.item() != nil:
		actions = slices.Concat(r.labelActions(r.label), r.listenActions(), r.moveActions(), r.jumpActions())
	}
	if len(r.queue.Items) > 0 {
		actions = append(actions,
			tui.Bind("u", "u", "undo", r.undo).Hinted("undo"),
			tui.Bind("U ctrl+r", "U", "redo", r.redo),
			tui.Bind("e", "e", "export a dataset", r.openExport).Hinted("export"))
	}
	return append(actions,
		tui.Bind("!", "!", "notices about files and sound", r.notices),
		tui.Bind("esc", "", "", r.status.dismiss))
}

func (a *app) labelActions(give func(overlap.Label) tea.Cmd) []tui.Action {
	var actions []tui.Action
	for _, label := range a.project.Scheme.Labels {
		actions = append(actions, tui.Action{Keys: []string{label.Key}, Once: true, Do: func() tea.Cmd { return give(label) }})
	}
	return actions
}

func (r *review) listenActions() []tui.Action {
	volume := func(steps int) func() tea.Cmd {
		return func() tea.Cmd {
			r.ear.changeVolume(steps)
			r.status.note = fmt.Sprintf("Volume %+d dB", r.ear.volume)
			return nil
		}
	}
	return []tui.Action{
		tui.Bind("space", "space", "replay", r.arrive).Hinted("replay"),
		tui.Bind("o", "o", "play only the overlap", r.ear.playOverlap).Hinted("overlap only"),
		tui.Bind("- _", "-/+", "quieter, louder", volume(-1)), tui.Bind("+ =", "", "", volume(1)),
	}
}

func (r *review) moveActions() []tui.Action {
	return []tui.Action{
		tui.Bind("left h up k", "←/→", "previous, next", func() tea.Cmd { return r.moved(r.queue.Move(-1), "This is the first item.") }).Hinted("move"),
		tui.Bind("right l down j", "", "", r.forward),
		tui.Bind("n tab", "n", "next unlabelled", func() tea.Cmd { return r.moved(r.queue.NextOpen(), "No other item is left to label.") }),
	}
}

func (r *review) jumpActions() []tui.Action {
	jump := func(by int) func() tea.Cmd {
		return func() tea.Cmd { return r.moved(r.queue.Move(by) || r.finished, "") }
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

// arrive plays the item under the cursor.
func (r *review) arrive() tea.Cmd {
	r.finished = false
	item, q := r.queue.Current(), r.queue
	if item == nil || r.top() != screen(r) {
		return nil
	}
	return r.ear.turnTo(item, q.Upcoming(), q.Items[min(q.Cursor+1, len(q.Items)-1)], q.Items[max(q.Cursor-1, 0)])
}

func (r *review) finish() tea.Cmd {
	r.ear.stop()
	r.finished = true
	return nil
}

func (r *review) label(label overlap.Label) tea.Cmd {
	item := r.item()
	wasDone := r.queue.IsDone(item)
	return r.save("Label", r.project.Labelling(label, r.ear.source(item), item), func() tea.Cmd {
		r.status.note = nameOf(item) + ": " + label.Name
		return r.moveOn(wasDone)
	})
}

func (r *review) moveOn(wasDone bool) tea.Cmd {
	r.keyLabelled, r.wandered = true, false
	r.pace.Tick(time.Now())
	if r.queue.Advance(wasDone) {
		return r.arrive()
	}
	if r.queue.Finished() {
		return r.finish()
	}
	return nil
}

// silence says why the item cannot be heard, or what is wrong with its audio.
func (r *review) silence() string {
	item := r.item()
	switch {
	case item == nil:
		return ""
	case item.Recording.Audio == "":
		return "No audio: " + item.Recording.Notice
	case r.ear.current.err != nil:
		return overlap.Printable("No audio: " + r.ear.current.err.Error())
	case r.ear.state.Err != nil:
		return overlap.Printable("No sound: " + r.ear.state.Err.Error() + ". Labels are saved as unheard.")
	}
	return item.Recording.Notice
}
