package tui

import (
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// List is a cursor over any number of rows, of which only those in view are ever drawn.
type List struct {
	Cursor int

	top, rows int
}

// Move goes so many rows on or back, stopping at either end.
func (l *List) Move(by, total int) { l.Cursor = max(0, min(total-1, l.Cursor+by)) }

// Actions are the keys that move the cursor.
func (l *List) Actions(total int) []Action {
	move := func(by int) func() tea.Cmd {
		return func() tea.Cmd {
			l.Move(by, total)
			return nil
		}
	}
	return []Action{
		Bind("up k", "↑/↓", "previous, next", move(-1)), Bind("down j", "", "", move(1)),
		Bind("pgup", "pgup/pgdn", "a page at a time", move(-l.rows)), Bind("pgdown", "", "", move(l.rows)),
		Bind("g home", "g/G", "first, last", move(-total)), Bind("G end", "", "", move(total)),
	}
}

// View keeps a few rows in sight beyond the cursor. A row has two cells less than the width.
func (l *List) View(t Theme, total, width, height int, row func(i int) string) []string {
	l.Move(0, total)
	if l.rows == 0 {
		l.top = l.Cursor - height/2
	}
	beyond := min(3, (height-1)/2)
	l.rows, l.top = height, Scroll(Scroll(l.top, l.Cursor+beyond, height, total), l.Cursor-beyond, height, total)
	var lines []string
	for i := l.top; i < min(total, l.top+height); i++ {
		if i == l.Cursor {
			lines = append(lines, t.Selected.Render("▸ "+Fit(ansi.Strip(row(i)), width-2)))
		} else {
			lines = append(lines, "  "+Clip(row(i), width-2))
		}
	}
	return lines
}
