package screens

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"overtalk/overlap"
	"overtalk/store"
	"overtalk/store/project"
	"overtalk/tui"
	"overtalk/tui/report"
)

// askPass starts a pass from the screen, with the filter language in view while it is typed.
func (a *app) askPass() tea.Cmd {
	if !a.loaded("start a pass") {
		return nil
	}
	pass, matching := store.Pass{Order: project.Orders[0], Seed: 1}, len(a.project.Items)
	recount := func() {
		counted := store.Pass{Only: pass.Only}
		if pass.Order == project.Uncertain || pass.Order == project.Doubt { // the others take every item
			counted.Order = pass.Order
		}
		if items, err := a.project.Select(counted); err == nil { // half a word is no mistake yet
			matching = len(items)
		}
	}
	a.open(&page{app: a, title: "New pass", text: func(int) []string {
		return slices.Concat([]string{"Go over the items that match. All the conditions must hold.", ""}, a.filterGuide(), []string{"",
			a.theme.Strong.Render(overlap.Count(matching, "item")) + " in " + a.theme.Strong.Render(pass.Order) + " order",
			a.theme.Muted.Render(aboutChoice(pass.Order))})
	}})
	a.ask("Only", "", "Leave it empty for every item.", func(string) (tea.Cmd, error) { return a.beginPass(pass) })
	a.prompt.typed = func(only string) error {
		pass.Only = only
		recount()
		return nil
	}
	a.prompt.cancelled = a.back
	a.prompt.extra = []tui.Action{tui.Bind("tab", "tab", "", func() tea.Cmd {
		pass.Order = tui.Cycle(project.Orders, pass.Order, 1)
		recount()
		return nil
	}).Hinted("order")}
	return nil
}

func (a *app) filterGuide() []string {
	var rows [][]string
	for _, row := range project.FilterGuide {
		rows = append(rows, []string{a.theme.Accent.Render(row[0]), a.theme.Muted.Render(row[1])})
	}
	return tui.Table(rows, 2)
}

func (a *app) beginPass(pass store.Pass) (tea.Cmd, error) {
	change, err := a.project.Passing(pass)
	if err != nil {
		return nil, err
	}
	if items, _ := a.project.Select(pass); len(items) == 0 && !project.NeedsCorpus(pass) { // Passing has checked it
		return nil, errors.New("no item matches that")
	}
	if a.stack = nil; change == nil {
		return a.review.arrive(), nil
	}
	return a.save("Pass", change, a.requeue), nil
}

// requeue follows a change of pass.
func (a *app) requeue() tea.Cmd {
	a.queue, a.wandered = a.project.NewQueue(), false
	a.review.side.rows, a.adviser.shown = nil, nil
	return a.review.begin()
}

// endPass goes back to every item, where the annotator was before the pass.
func (a *app) endPass() tea.Cmd {
	return a.save("End of pass", a.project.Ending(), func() tea.Cmd {
		a.status.note = "The pass is over. This is every item again."
		return a.requeue()
	})
}

// passName is short enough for the header.
func passName(pass *store.Pass) string {
	var parts []string
	switch pass.Mode {
	case store.Retest:
		return "blind retest"
	case store.Adjudicate:
		parts = append(parts, "adjudication")
	}
	if pass.Only != "" {
		parts = append(parts, overlap.Printable(pass.Only))
	}
	if pass.Order != "" {
		parts = append(parts, either(slices.Contains([]string{"random", project.Uncertain, project.Likely}, pass.Order), pass.Order+" order", "by "+pass.Order))
	}
	return cmp.Or(strings.Join(parts, ", "), fmt.Sprint("first ", pass.Limit))
}

func (r *review) passSummary(width int) []string {
	title := r.theme.Good.Bold(true).Render("✓ Pass finished")
	if !r.queue.Finished() {
		title = r.theme.Title.Render("The pass so far")
	}
	return slices.Concat([]string{title, r.theme.Muted.Render(tui.Clip(passName(r.queue.Pass()), width)), ""}, report.Pass(r.theme, r.queue))
}
