package screens

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"overtalk/overlap"
	"overtalk/tui"
)

// status is what the two lines above the keys have to say.
type status struct {
	failure  string   // stays until it is put right or dismissed
	note     string   // lasts until the next key
	warnings []string // about the files; they stay until read
	read     bool
	saved    bool
	unsaved  bool
}

func (s *status) fail(err error) { s.failure = problemOf(err) + "." }

func (s *status) warn(warnings []string) {
	for i, warning := range warnings {
		warnings[i] = overlap.Printable(warning)
	}
	s.read = s.read && !slices.ContainsFunc(warnings, func(w string) bool { return !slices.Contains(s.warnings, w) })
	s.warnings = warnings
}

func (s *status) dismiss() tea.Cmd {
	s.read = s.read || s.failure == ""
	s.failure = ""
	return nil
}

func (a *app) statusLines(width int) []string {
	t, s := a.theme, a.status
	if a.prompt != nil {
		return a.prompt.view(width)
	}
	if s.failure != "" {
		return wrapStyled("✗ "+s.failure, width, statusRows, t.Error)
	}
	var note, warnings, sound []string
	if s.note != "" {
		note = []string{t.Muted.Render(s.note)}
	}
	reviewing := a.top() == screen(a.review)
	if silence := a.ear.silence(); silence != "" && reviewing && a.review.item() != nil {
		sound = []string{a.alert(silence, 0, width)}
	} else if silence != "" && !reviewing && a.ear.previewed {
		sound = []string{t.Warning.Render("⚠ " + silence)}
	}
	if reviewing && !s.read {
		shown := min(len(s.warnings), statusRows-len(note)-len(sound))
		for i, warning := range s.warnings[:shown] {
			warnings = append(warnings, a.alert(warning, (i+1)/shown*(len(s.warnings)-shown), width))
		}
	}
	lines := slices.Concat(make([]string, statusRows), note, warnings, sound)
	return lines[len(lines)-statusRows:]
}

// alert fits a warning on one line, and points to the rest of it.
func (a *app) alert(text string, others, width int) string {
	t, text := a.theme, "⚠ "+text
	switch {
	case others > 0:
		return tui.Spread(t.Warning.Render(text), t.Strong.Render("!")+t.Muted.Render(fmt.Sprintf(" %d more", others)), width)
	case tui.Width(text) > width:
		return tui.Spread(t.Warning.Render(text), t.Strong.Render("!")+t.Muted.Render(" more"), width)
	}
	return t.Warning.Render(text)
}

// wrapStyled gives at least so many lines, with the text at the bottom.
func wrapStyled(text string, width, least int, style lipgloss.Style) []string {
	lines := tui.Wrap(text, width)
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return append(tui.Rows(nil, least-len(lines)), lines...)
}

// notices shows every warning in full.
func (a *app) notices() tea.Cmd {
	notices := slices.Clone(a.status.warnings)
	if silence := a.ear.silence(); silence != "" {
		notices = append(notices, silence)
	}
	if a.status.failure != "" {
		notices = append(notices, a.status.failure)
	}
	a.status.read = true
	return a.open(&page{app: a, title: "Notices", text: func(width int) []string {
		if len(notices) == 0 {
			return []string{"Nothing is wrong."}
		}
		var lines []string
		for _, notice := range notices {
			lines = append(append(lines, hanging(a.theme.Warning.Render("⚠ "), notice, width)...), "")
		}
		return lines
	}})
}

// hanging wraps text beside a lead, such as a bullet or a name.
func hanging(lead, text string, width int) []string {
	lines := tui.Wrap(text, width-tui.Width(lead))
	for i := range lines {
		lines[i] = lead + lines[i]
		lead = tui.Spaces(tui.Width(lead))
	}
	return lines
}
