package screens

import (
	"errors"
	"fmt"
	"io/fs"

	tea "charm.land/bubbletea/v2"

	"overtalk/overlap"
	"overtalk/store/project"
	"overtalk/tui"
)

// job starts work that must be allowed to end before the program does.
func (a *app) job(work func() then) tea.Cmd {
	done := make(chan then, 1)
	a.jobs.Go(func() { done <- work() })
	return func() tea.Msg { return <-done }
}

// inTurn holds back whatever arrives during a save, so that a fast annotator's next key
// meets the item that it was meant for.
func (a *app) inTurn(step then) tea.Cmd {
	if a.saving {
		a.waiting = append(a.waiting, step)
		return nil
	}
	return step()
}

// keyInTurn drops the keys typed ahead of a save that then fails: they were meant for the next item.
func (a *app) keyInTurn(step then) tea.Cmd {
	failures := a.failures
	return a.inTurn(func() tea.Cmd {
		if a.failures != failures {
			return nil
		}
		return step()
	})
}

// write runs a write to the store off the screen's goroutine, and saved only once it is on the disk.
func (a *app) write(what string, work func() error, saved then) tea.Cmd {
	a.saving = true
	return a.job(func() then {
		err := work()
		return func() tea.Cmd {
			var cmds []tea.Cmd
			if a.saving, a.status.unsaved = false, err != nil; err != nil {
				a.failures++
				a.status.fail(fmt.Errorf("%s not saved: %w. Put that right, then press the key again%s", what, err,
					either(errors.Is(err, fs.ErrPermission), ", or restart with --store FOLDER", "")))
			} else {
				if !a.status.saved { // some warnings hold only until the first write
					a.status.warn(a.project.Warnings())
				}
				a.status.failure, a.status.saved = "", true
				cmds = append(cmds, saved(), a.consult())
			}
			for len(a.waiting) > 0 && !a.saving {
				step := a.waiting[0]
				a.waiting = a.waiting[1:]
				cmds = append(cmds, step())
			}
			return tea.Batch(cmds...)
		}
	})
}

func (a *app) save(what string, change *project.Change, saved then) tea.Cmd {
	return a.write(what, change.Save, func() tea.Cmd {
		for _, item := range change.Items {
			delete(a.review.side.rows, item)
		}
		if a.queue.Apply(change); saved == nil {
			return nil
		}
		return saved()
	})
}

func (a *app) undoActions() []tui.Action {
	undo := tui.Bind("u", "u U", "undo, redo", func() tea.Cmd { return a.toggle("Undo", "Undone", a.queue.Within(a.project.Undoing())) })
	undo.Once = true // or a finger left on it would take back a whole sitting
	return []tui.Action{
		undo.Hinted("undo"),
		tui.Bind("U ctrl+r", "", "", func() tea.Cmd { return a.toggle("Redo", "Redone", a.queue.Within(a.project.Redoing())) }),
	}
}

func (a *app) retract() tea.Cmd {
	return a.toggle("Undo", "A held key acts once. Taken back", a.project.Retracting())
}

// toggle shows the item that an undo or redo was about.
func (a *app) toggle(what, done string, change *project.Change) tea.Cmd {
	if change == nil {
		a.status.note = what + ": nothing left."
		return nil
	}
	return a.save(what, change, func() tea.Cmd {
		a.status.note = done + ": " + change.Describe() + "."
		if change.ResolvesOrphan() {
			a.status.warn(a.project.Warnings())
		}
		var item *project.Item
		if len(change.Items) > 0 {
			item = change.Items[0]
		}
		a.wandered = item == nil || !a.queue.MoveTo(item)
		if f, ok := a.top().(follower); ok {
			f.follow(item)
		}
		return a.review.arrive()
	})
}

// nameOf is how notes refer to an item.
func nameOf(item *project.Item) string {
	return overlap.Who(item.Utterance().Speaker, item.Utterance().Start)
}
