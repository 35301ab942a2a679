package screens

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"overtalk/overlap"
	"overtalk/store/project"
	"overtalk/tui"
)

// markActions are what can be said about an item besides its label.
func (a *app) markActions(item *project.Item) []tui.Action {
	return []tui.Action{
		{Keys: []string{"f"}, Shown: "f", Help: "flag, unflag", Once: true, Do: func() tea.Cmd {
			return a.save("Flag", a.project.Flagging(item), func() tea.Cmd { a.keyActed = true; return nil })
		}},
		tui.Bind("m", "m", "make a note", func() tea.Cmd { return a.askNote(item) }),
		tui.Bind("H", "H", "its history", func() tea.Cmd { return a.open(a.story(item)) }),
	}
}

// draft is a note that could not be saved, kept so that it need not be typed again.
type draft struct {
	item *project.Item
	note string
}

func (a *app) askNote(item *project.Item) tea.Cmd {
	return a.ask("Note", either(a.unsavedNote.item == item, a.unsavedNote.note, item.Note()), "On "+nameOf(item)+". An empty note removes it.", func(note string) (tea.Cmd, error) {
		if note = strings.TrimSpace(note); note == item.Note() {
			return nil, nil
		}
		a.unsavedNote = draft{item, note}
		return a.save("Note", a.project.Noting(item, note), func() tea.Cmd { a.unsavedNote = draft{}; return nil }), nil
	})
}

func (a *app) story(item *project.Item) screen {
	return &page{app: a, title: "History of " + nameOf(item), text: func(width int) []string {
		lines := append(hanging("", wording(*item.Utterance()), width), "")
		steps := a.project.Story(item)
		if a.queue.Hides(item) {
			steps = nil
		}
		for _, step := range steps {
			text := step.What
			if step.Undone {
				text = a.theme.Muted.Render("undone: " + text)
			}
			lines = append(lines, hanging(a.theme.Muted.Render(step.Time.Format("2006-01-02 15:04:05  ")), text, width)...)
		}
		if len(steps) == 0 {
			return append(lines, a.theme.Muted.Render("Nothing has been done to this item yet."))
		}
		return lines
	}}
}

// marks shows all that sets an item apart, on one line.
func (a *app) marks(item *project.Item) string {
	var parts []string
	if word, ok := item.HolderBrokeOff(); ok {
		parts = append(parts, a.theme.Accent.Render("✂ ")+item.Held().Speaker+" breaks off at “"+word.Text+"”")
	}
	if a.queue.Hides(item) {
		return strings.Join(parts, "")
	}
	if label, differs := a.project.SecondThought(item); differs {
		parts = append(parts, a.theme.Accent.Render("in the retest: ")+label.Name)
	}
	if item.Flagged() {
		parts = append(parts, a.theme.Warning.Render("⚑ flagged"))
	}
	if label, ok := a.project.Label(item); ok && label.Key == "" || label.Removed {
		parts = append(parts, "labelled "+label.Name+", which the scheme no longer has")
	}
	if !item.ByRule && !a.queue.Adjudicating() {
		parts = append(parts, a.theme.Muted.Render(either(a.project.Task == overlap.Windows, "from an earlier sample", "outside the rule")))
	}
	if item.Span != item.Utterance().Span {
		parts = append(parts, a.theme.Muted.Render("nudged"))
	}
	if note := item.Note(); note != "" {
		parts = append(parts, a.theme.Accent.Render("✎ ")+note)
	}
	return strings.Join(parts, a.theme.Muted.Render(" · "))
}
