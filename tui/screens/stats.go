package screens

import (
	tea "charm.land/bubbletea/v2"

	"overtalk/overlap"
	"overtalk/tui"
	"overtalk/tui/report"
)

// manySpeakers have tables that take longer to lay out than a key should wait.
const manySpeakers = 1000

func (a *app) openStats() tea.Cmd {
	if !a.loaded("see the statistics") {
		return nil
	}
	stats := a.project.Stats(a.project.Items)
	class := report.MainClass(stats)
	var lines []string // laid out once for each width and class, since there may be thousands
	laidOut := 0
	layOut := func() tea.Cmd {
		if laidOut = 0; len(stats.Speakers) < manySpeakers {
			return nil
		}
		theme, asked, width := a.theme, class, a.width-2*margin
		lines, laidOut = []string{theme.Muted.Render("Laying out the tables of " + overlap.Count(len(stats.Speakers), "speaker") + "…")}, width
		return func() tea.Msg {
			text := report.Stats(theme, stats, asked, width)
			return then(func() tea.Cmd {
				if asked == class && width == laidOut {
					lines = text
				}
				return nil
			})
		}
	}
	turn := func(by int) func() tea.Cmd {
		return func() tea.Cmd {
			class = (class + by + len(stats.Classes)) % len(stats.Classes)
			a.status.note = "The speakers' tables are now for " + stats.Classes[class].Name + "."
			return layOut()
		}
	}
	return tea.Batch(layOut(), a.open(&page{
		app: a, title: "Statistics",
		text: func(width int) []string {
			if laidOut != width {
				lines, laidOut = report.Stats(a.theme, stats, class, width), width
			}
			return lines
		},
		extra: []tui.Action{
			tui.Bind("left h", "←/→", "another label in the speakers' tables", turn(-1)).Hinted("label"), tui.Bind("right l", "", "", turn(1)),
			tui.Bind("s", "", "", a.back),
		},
	}))
}
