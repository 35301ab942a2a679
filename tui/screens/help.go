package screens

import (
	"cmp"
	"slices"
	"strings"

	"overtalk/tui"
)

// helpFor lists a screen's keys, from the same actions that make them work.
func (a *app) helpFor(s screen) screen {
	actions := a.withCommon(s)
	help := &page{app: a, title: "Keys", extra: []tui.Action{tui.Bind("?", "", "", a.back)}}
	help.text = func(width int) []string {
		if s == screen(a.review) {
			return append(append(a.guide(width), ""), a.keyColumns(actions, width)...)
		}
		if _, filters := s.(*list); filters {
			return slices.Concat(a.keyColumns(actions, width), []string{""}, a.filterGuide())
		}
		return a.keyColumns(actions, width)
	}
	return help
}

func (a *app) guide(width int) []string {
	scheme, nameWidth := a.project.Scheme, 0
	for _, label := range scheme.Offered() {
		nameWidth = max(nameWidth, min(width/3, tui.Width(label.Name)))
	}
	lines := []string{a.theme.Strong.Render(cmp.Or(scheme.Question, scheme.Name))}
	for _, label := range scheme.Offered() {
		lead := a.theme.Strong.Render(label.Key) + " " + a.theme.Colour(label.Colour).Render(tui.Fit(label.Name, nameWidth)) + "  "
		lines = append(lines, hanging(lead, label.Definition, width)...)
	}
	return lines
}

func (a *app) keyColumns(actions []tui.Action, width int) []string {
	const mostColumns, gap = 4, 2
	var entries []string
	keyWidth, columnWidth := 0, 1
	for _, action := range actions {
		keyWidth = max(keyWidth, tui.Width(action.Shown))
	}
	for _, action := range actions {
		if action.Help != "" {
			entries = append(entries, a.theme.Title.Render(tui.Fit(action.Shown, keyWidth))+" "+action.Help)
			columnWidth = max(columnWidth, keyWidth+1+tui.Width(action.Help)+gap)
		}
	}
	columns := max(1, min(mostColumns, (width+gap)/columnWidth))
	lines := make([]string, (len(entries)+columns-1)/columns)
	for i, entry := range entries {
		lines[i%len(lines)] += tui.Fit(entry, columnWidth)
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}
