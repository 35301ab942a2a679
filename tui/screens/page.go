package screens

import (
	tea "charm.land/bubbletea/v2"

	"overtalk/tui"
)

// page is a screen of text to read, which scrolls if it must.
type page struct {
	*app
	title string
	text  func(width int) []string
	extra []tui.Action

	first, rows, total int
}

func (p *page) scroll(by int) func() tea.Cmd {
	return func() tea.Cmd {
		p.first = max(0, min(p.first+by, p.total-p.rows))
		return nil
	}
}

func (p *page) actions() []tui.Action {
	up := tui.Bind("up k", "↑/↓", "scroll", p.scroll(-1))
	if p.total > p.rows {
		up = up.Hinted("scroll")
	}
	return append([]tui.Action{
		up, tui.Bind("down j", "", "", p.scroll(1)),
		tui.Bind("pgup", "pgup/pgdn", "a page at a time", p.scroll(-p.rows)), tui.Bind("pgdown space", "", "", p.scroll(p.rows)),
		tui.Bind("g home", "g/G", "top, bottom", p.scroll(-p.total)), tui.Bind("G end", "", "", p.scroll(p.total)),
	}, p.extra...)
}

func (p *page) view(width, height int) []string {
	text := p.text(width)
	p.rows, p.total = height-2, len(text)
	p.scroll(0)()
	more := ""
	if p.first+p.rows < p.total {
		more = "↓ more"
	}
	return append([]string{p.header(p.title, more, width), ""}, text[p.first:]...)
}
