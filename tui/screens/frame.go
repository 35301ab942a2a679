package screens

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"overtalk/tui"
)

const (
	minWidth   = 60
	minHeight  = 20
	margin     = 1
	statusRows = 2
	footerRows = statusRows + 1
)

func (a *app) tooSmall() bool { return a.width > 0 && (a.width < minWidth || a.height < minHeight) }

func (a *app) View() tea.View {
	view := tea.NewView(strings.Join(a.frame(), "\n"))
	view.AltScreen, view.WindowTitle = true, "overtalk"
	// Terminals mark the repeats of a key that types text only when all keys are sent as codes.
	view.KeyboardEnhancements = tea.KeyboardEnhancements{
		ReportEventTypes: true, ReportAllKeysAsEscapeCodes: true, ReportAssociatedText: true, ReportAlternateKeys: true,
	}
	return view
}

func (a *app) frame() []string {
	if a.width == 0 {
		return nil
	}
	if a.tooSmall() {
		text := fmt.Sprintf("This window is too small: %d×%d.\novertalk needs %d×%d.\nEnlarge it, or press q to quit.", a.width, a.height, minWidth, minHeight)
		return tui.Centre(tui.Wrap(text, a.width), a.width, a.height)
	}
	width, height := a.width-2*margin, a.height-footerRows
	status := a.statusLines(width)
	status = status[:min(len(status), height/2)] // a long error covers the foot of the screen
	lines := append(tui.Rows(a.top().view(width, height), height+statusRows-len(status)), status...)
	lines = append(lines, a.theme.Hints(a.actions(), width))
	for i, line := range lines {
		lines[i] = tui.Spaces(margin) + tui.Clip(line, width)
	}
	return lines
}

// header is every screen's first line: where the annotator is, and whether their work is safe.
func (a *app) header(title, detail string, width int) string {
	t := a.theme
	state := ""
	switch {
	case a.status.unsaved:
		state = "  " + t.Error.Render("✗ not saved")
	case a.saving:
		state = "  " + t.Muted.Render("… saving")
	case a.status.saved:
		state = "   " + t.Good.Render("✓ saved")
	}
	return tui.Spread(t.Title.Render("overtalk")+t.Muted.Render(" · ")+title, t.Muted.Render(detail)+state, width)
}
