package screens

import (
	tea "charm.land/bubbletea/v2"

	"overtalk/store/project"
)

// receive takes in the corpus as it loads.
func (a *app) receive(batches <-chan project.Batch) tea.Cmd {
	return func() tea.Msg {
		batch, ok := <-batches
		if !ok {
			return nil
		}
		return then(func() tea.Cmd {
			if a.reloads > 0 { // it was read under settings that have changed since
				return nil
			}
			return a.inTurn(func() tea.Cmd { return tea.Batch(a.take(batch), a.consult(), a.receive(batches)) })
		})
	}
}

func (a *app) take(batch project.Batch) tea.Cmd {
	if batch.Err != nil {
		a.fatal = batch.Err
		return tea.Quit
	}
	before := a.queue.Current()
	a.project.Add(batch)
	a.review.side.rows = nil
	a.queue.Refresh()
	return a.show(before)
}

// show brings the screen into line with the corpus, given the item that it had before.
func (a *app) show(before *project.Item) tea.Cmd {
	a.status.warn(a.project.Warnings())
	a.askTiers()
	if f, ok := a.top().(follower); ok {
		f.follow(nil)
	}
	switch {
	case before == nil:
		return a.review.begin()
	case a.review.finished == nil && (a.queue.Current() != before || !a.ear.has(before)):
		return a.review.arrive()
	}
	return nil
}

// reload reads the corpus again, after a change in how it is to be read.
func (a *app) reload() tea.Cmd {
	a.status.note = "Reading the folder again…"
	a.reloads++
	reload, work := a.reloads, a.project.Reloading(a.ctx)
	return func() tea.Msg {
		batch := work()
		return then(func() tea.Cmd {
			return a.inTurn(func() tea.Cmd {
				if reload != a.reloads {
					return nil
				}
				a.status.note = ""
				return tea.Batch(a.take(batch), a.consult())
			})
		})
	}
}

// loaded says so if the annotator must wait for the rest of the corpus.
func (a *app) loaded(inOrderTo string) bool {
	if !a.project.Corpus.Done {
		a.status.note = "The folder is still loading. You can " + inOrderTo + " once it is in."
	}
	return a.project.Corpus.Done
}
