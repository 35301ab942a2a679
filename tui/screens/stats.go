package screens

import (
	tea "charm.land/bubbletea/v2"

	"overtalk/tui"
	"overtalk/tui/report"
)

func (a *app) openStats() tea.Cmd {
	if !a.loaded("see the statistics") {
		return nil
	}
	stats := a.project.Stats(a.project.Items)
	class := report.MainClass(stats)
	var lines []string // laid out once for each width and class, since there may be thousands
	laidOut := 0
	turn := func(by int) func() tea.Cmd {
		return func() tea.Cmd {
			class, laidOut = (class+by+len(stats.Classes))%len(stats.Classes), 0
			a.status.note = "The speakers' tables are now for " + stats.Classes[class].Name + "."
			return nil
		}
	}
	return a.open(&page{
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
	})
}
