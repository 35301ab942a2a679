package screens

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"overtalk/overlap"
	"overtalk/overlap/agree"
	"overtalk/store"
	"overtalk/store/project"
	"overtalk/tui"
	"overtalk/tui/report"
)

const usualRetest = "50"

// openReliability shows how far the labels can be trusted. It gives away no item's votes.
func (a *app) openReliability() tea.Cmd {
	if !a.loaded("see the reliability") {
		return nil
	}
	votes, err := a.project.Votes("", false, 0)
	if err != nil {
		a.status.fail(err)
		return nil
	}
	figures := agree.Measure(votes.Table, agree.Options{Retest: votes.Retest})
	actions := []tui.Action{tui.Bind("b", "b", "begin a blind retest", a.askRetest).Hinted("blind retest"), tui.Bind("R", "", "", a.back)}
	if len(a.project.Annotators()) > 1 {
		actions = append(actions, tui.Bind("a", "a", "settle the disagreements", func() tea.Cmd {
			return a.tryPass(store.Pass{Mode: store.Adjudicate})
		}).Hinted("adjudicate"))
	}
	return a.open(&page{app: a, title: "Reliability", extra: actions, text: func(width int) []string {
		if len(votes.Raters) < 2 {
			return tui.Wrap("There is only one opinion of each item so far.\n\nPress b to label some of them again, blind, and see how well you agree with yourself.\n\n"+
				"For a second opinion, have a colleague label a copy of this folder with --annotator NAME, and import their journal.", min(width, widestMessage))
		}
		var notes []string
		for _, note := range votes.Notes {
			notes = append(notes, hanging(a.theme.Warning.Render("⚠ "), note, width)...)
		}
		return append(notes, report.Agreement(a.theme, figures, width)...)
	}})
}

func (a *app) askRetest() tea.Cmd {
	return a.ask("Items", usualRetest, "How many of your labelled items to answer again. The answers replace nothing.", func(typed string) (tea.Cmd, error) {
		n, err := strconv.Atoi(strings.TrimSpace(typed))
		if err != nil || n < 1 {
			return nil, errors.New("type a number of items, such as " + usualRetest)
		}
		return a.beginPass(store.Pass{Mode: store.Retest, Limit: n, Seed: a.project.FreshSeed()})
	})
}

// tryPass is beginPass for a key, which has no prompt to show a refusal in.
func (a *app) tryPass(pass store.Pass) tea.Cmd {
	cmd, err := a.beginPass(pass)
	if err != nil {
		a.status.note = problemOf(err) + "."
	}
	return cmd
}

// retestSummary holds the figures back until every answer is in.
func (r *review) retestSummary() func(width int) []string {
	if !r.queue.Finished() {
		return func(int) []string {
			return []string{r.theme.Title.Render("The retest so far"), "", overlap.Number(r.queue.Done) + " of " + overlap.Count(len(r.queue.Items), "item") + " answered"}
		}
	}
	figures := agree.Measure(r.queue.Retested().Table, agree.Options{Retest: true})
	next := "You gave the same label every time."
	if n := r.secondThoughts(); n > 0 {
		next = fmt.Sprintf("Press %s to go over the %s.", r.theme.Strong.Render("d"), overlap.Count(n, "disagreement"))
	}
	return func(width int) []string {
		return slices.Concat([]string{r.theme.Good.Bold(true).Render("✓ Retest finished"), ""}, report.AgreementBrief(r.theme, figures, width), []string{"", next})
	}
}

func (r *review) secondThoughts() int {
	items, _ := r.project.Select(store.Pass{Only: project.Inconsistent}) // a filter of our own
	return len(items)
}

// afterRetest offers a pass over the disagreements.
func (r *review) afterRetest() []tui.Action {
	return []tui.Action{tui.Bind("d", "d", "go over the disagreements", func() tea.Cmd {
		return r.tryPass(store.Pass{Only: project.Inconsistent})
	}).Hinted("disagreements")}
}

// ballots shows all of an item's votes, while its disagreement is being settled.
func (r *review) ballots(item *project.Item, width int) []string {
	var labels []overlap.Label
	voters := map[string][]string{}
	for _, ballot := range r.queue.Ballots(item) {
		if voters[ballot.Label.ID] == nil {
			labels = append(labels, ballot.Label)
		}
		voters[ballot.Label.ID] = append(voters[ballot.Label.ID], ballot.Annotator)
	}
	parts := make([]string, len(labels))
	for i, label := range labels {
		parts[i] = r.theme.Colour(label.Colour).Bold(true).Render(label.Name) + " " + overlap.Printable(strings.Join(voters[label.ID], ", "))
	}
	return hanging(r.theme.Accent.Render("Votes: "), strings.Join(parts, r.theme.Muted.Render(" · ")), width)
}

// suggestBreak interrupts once for each block of checks that fails. Its page takes no label keys.
func (r *review) suggestBreak(blocksBefore int) {
	blocks := r.queue.Blocks()
	if len(blocks) <= blocksBefore || !blocks[len(blocks)-1].Failed() {
		return
	}
	text := fmt.Sprintf("Some of your last answers were on items that had been labelled before, and pulled away from those votes (Δθ %.0f°, against a limit of %.0f°). "+
		"That often means tiredness. Take a break, or read the definitions again.", blocks[len(blocks)-1].Drift, agree.MaxDrift)
	r.open(&page{app: r.app, title: "Time for a break?", extra: []tui.Action{tui.Bind("enter", "enter", "go on", r.back).Hinted("go on")},
		text: func(width int) []string { return slices.Concat(tui.Wrap(text, width), []string{""}, r.guide(width)) }})
}
