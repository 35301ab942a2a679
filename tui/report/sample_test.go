package report

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"overtalk/overlap"
	"overtalk/overlap/sample"
	"overtalk/tui"
)

func plainWithin(t *testing.T, lines []string, width int) string {
	t.Helper()
	for _, line := range lines {
		if tui.Width(line) > width {
			t.Errorf("wider than %d: %q", width, line)
		}
	}
	return ansi.Strip(strings.Join(lines, "\n"))
}

func TestTimelineMarksEachWindow(t *testing.T) {
	theme := tui.NewTheme(tui.Dark)
	windows := []overlap.Span{{End: 6 * time.Minute}, {Start: 20 * time.Minute, End: 20*time.Minute + 5*time.Second}}
	want := "day           2 windows · 6.08 min of 40 min\n" +
		"██████▆···············▃·····················\n" +
		"0                   20:00              40:00"
	if got := plainWithin(t, Timeline(theme, "day", 40*time.Minute, windows, 44), 44); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	for width := 1; width < 120; width++ {
		plainWithin(t, Timeline(theme, strings.Repeat("録", 60), 40*time.Minute, windows, width), width)
		plainWithin(t, Timeline(theme, "empty", 0, nil, width), width)
	}
}

func TestSimulationShowsItsFigures(t *testing.T) {
	trials := []sample.Trial{{LengthMS: 30000, BudgetMS: 600000, Periodic: 0.25, Random: 0.5}}
	s := sample.Simulation{Recordings: 1, Draws: 3000, LengthMS: 30000, BudgetMS: 600000, Classes: []sample.Class{
		{ByLength: trials, ByBudget: trials},
		{Speaker: "FEM", ByLength: trials, ByEnergy: []sample.Quantile{{Quantile: 0.8, Windows: 4, WithSpeech: 0.75, SpeechMS: 12300}}},
	}}
	got := plainWithin(t, Simulation(tui.NewTheme(tui.Dark), s, 42), 42)
	for _, want := range []string{"30 s  periodic  0.25  " + strings.Repeat("▇", 10) + "\n", "0.50  " + strings.Repeat("░", 20), "FEM  .25/.50", " 75", "12.3"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
