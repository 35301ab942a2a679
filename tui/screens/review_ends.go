package screens

import (
	"fmt"
	"strings"

	"overtalk/overlap"
	"overtalk/store/project"
	"overtalk/tui"
)

const widestMessage = 66

// viewWithoutItem is the review screen while it loads, when it is empty, and when all is done.
func (r *review) viewWithoutItem(width, height int) []string {
	inner := min(width, widestMessage)
	var body []string
	switch corpus := r.project.Corpus; {
	case r.finished:
		body = r.finishedLines(inner)
	case !corpus.Done && corpus.Total == 0:
		return nil // the first batch is moments away, and a message would only flash
	case !corpus.Done:
		body = []string{"Reading transcripts…", "", r.theme.Bar(corpus.Loaded, corpus.Total, inner), "",
			r.theme.Muted.Render(overlap.Number(corpus.Loaded) + " of " + overlap.Count(corpus.Total, "file"))}
	default:
		headline, advice := r.project.WhyEmpty()
		body = append([]string{r.theme.Title.Render(headline), ""}, tui.Wrap(overlap.Printable(advice), inner)...)
	}
	header := r.header(tui.ClipLeft(overlap.Printable(r.project.Target()), width/2), "rule "+string(r.project.Settings.Rule.Name), width)
	return append([]string{header}, tui.Centre(body, width, height-1)...)
}

func (r *review) finishedLines(width int) []string {
	stats := r.project.Stats(r.queue.Items)
	lines := []string{r.theme.Good.Bold(true).Render("✓ All " + overlap.Count(stats.Items, "item") + " labelled"), ""}
	lines = append(lines, r.labelBars(stats, width)...)
	return append(lines, "", "Press "+r.theme.Strong.Render("e")+" to export a dataset.",
		r.theme.Muted.Render(tui.ClipLeft("Labels are in "+overlap.Printable(r.project.JournalPath()), width)))
}

// labelBars draws the balance of the classes.
func (a *app) labelBars(stats project.Stats, width int) []string {
	nameWidth, most := 0, 1
	for _, class := range stats.Classes {
		nameWidth, most = max(nameWidth, min(width/3, tui.Width(class.Label.Name))), max(most, class.Count)
	}
	const figures = 16
	var lines []string
	for _, class := range stats.Classes {
		style := a.theme.Colour(class.Label.Colour)
		bar := strings.Repeat("▇", (class.Count*(width-nameWidth-figures)+most-1)/most)
		lines = append(lines, fmt.Sprintf("%s %7s %s  %s", style.Render(tui.Fit(class.Label.Name, nameWidth)), overlap.Number(class.Count),
			a.theme.Muted.Render(fmt.Sprintf("%3.0f%%", 100*float64(class.Count)/float64(max(1, stats.Labelled)))), style.Render(bar)))
	}
	return lines
}
