package screens

import (
	"slices"

	"overtalk/overlap"
	"overtalk/store/project"
	"overtalk/tui"
	"overtalk/tui/report"
)

const widestMessage = 66

// viewWithoutItem is the review screen while it loads, when it is empty, and when all is done.
func (r *review) viewWithoutItem(width, height int) []string {
	inner := min(width, widestMessage)
	var body []string
	switch corpus := r.project.Corpus; {
	case r.finished != nil:
		body = r.finished(inner)
	case !corpus.Done && corpus.Total == 0:
		return nil // the first batch is moments away, and a message would only flash
	case !corpus.Done:
		body = []string{"Reading the folder…", "", r.theme.Bar(corpus.Loaded, corpus.Total, inner), "",
			r.theme.Muted.Render(overlap.Number(corpus.Loaded) + " of " + overlap.Count(corpus.Total, "file"))}
	case r.queue.Unranked():
		body = []string{"Training a model to order the queue…"}
		if percent := int(r.adviser.percent.Load()); percent > 0 {
			body = append(body, "", r.theme.Bar(percent, 100, inner))
		}
	case r.queue.Pass() != nil && r.queue.Pass().Order == project.Doubt && r.adviser.opinion != nil && r.adviser.opinion.Err != nil:
		body = append([]string{r.theme.Title.Render("No model yet"), ""}, tui.Wrap(problemOf(r.adviser.opinion.Err), inner)...)
	case r.queue.Pass() != nil && len(r.project.Items) > 0:
		body = []string{r.theme.Title.Render("No item matches this pass"), "", tui.Clip(passName(r.queue.Pass()), inner)}
		if _, err := r.project.Select(*r.queue.Pass()); err != nil {
			body = append(append(body, ""), tui.Wrap(problemOf(err), inner)...)
		}
	default:
		headline, advice := r.project.WhyEmpty()
		body = append([]string{r.theme.Title.Render(headline), ""}, tui.Wrap(overlap.Printable(advice), inner)...)
	}
	header := r.header(tui.ClipLeft(overlap.Printable(r.project.Target()), width/2), r.source(), width)
	return append([]string{header}, tui.Centre(body, width, height-1)...)
}

func (r *review) allDone() func(width int) []string {
	classes := r.project.Classes(r.queue.Items)
	return func(width int) []string {
		return slices.Concat(
			[]string{r.theme.Good.Bold(true).Render("✓ All " + overlap.Count(len(r.queue.Items), "item") + " labelled"), ""},
			report.Balance(r.theme, classes, width),
			[]string{"", "Press " + r.theme.Strong.Render("e") + " to export a dataset, or " + r.theme.Strong.Render("s") + " for statistics.",
				r.theme.Muted.Render("Labels are in " + tui.ClipLeft(overlap.Printable(r.project.JournalPath()), width-len("Labels are in ")))})
	}
}
