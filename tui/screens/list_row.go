package screens

import (
	"overtalk/overlap"
	"overtalk/store/project"
	"overtalk/tui"
)

// columns are the widths of a table of items. The text takes what is left.
type columns struct {
	*app
	recording, clock, speaker, label int
}

func (a *app) columnsFor(width int) columns {
	c := columns{app: a, clock: len("00:00.0"), speaker: 8, label: len("label")}
	for _, label := range a.project.Scheme.Offered() {
		c.label = max(c.label, min(width*3/10, tui.Width(label.Name)))
	}
	if item := a.queue.Current(); item != nil {
		c.clock = len(overlap.Clock(item.Conversation.End))
		for _, name := range item.Recording.Talk().Speakers {
			c.speaker = max(c.speaker, min(width/7, tui.Width(name)))
		}
	}
	if len(a.project.Recordings) > 1 && width >= 70 {
		c.recording = min(34, width/7)
	}
	return c
}

func (c columns) line(recording, clock, speaker, label, marks, text string) string {
	if c.recording > 0 {
		recording = tui.Fit(recording, c.recording) + " "
	} else {
		recording = ""
	}
	return recording + tui.Right(clock, c.clock) + " " + tui.Fit(speaker, c.speaker) + " " + tui.Fit(label, c.label) + " " + tui.Fit(marks, 2) + " " + text
}

func (c columns) headings() string {
	return c.theme.Muted.Render(c.line("recording", "start", "speaker", "label", "", "text"))
}

func (c columns) row(item *project.Item) string {
	t, u := c.theme, item.Utterance()
	given := t.Muted.Render("·")
	if label, ok := c.queue.Given(item); ok {
		given = t.Colour(label.Colour).Render(label.Name)
	}
	marks := either(item.Flagged(), t.Warning.Render("⚑"), "") + either(item.Note() != "", t.Accent.Render("✎"), "")
	if c.queue.Hides(item) {
		marks = ""
	}
	if c.ear.state.Playing && c.ear.item == item && c.top() != screen(c.review) {
		marks = "♪" + marks
	}
	return c.line(t.Muted.Render(shortName(item.Recording.Name, c.recording)), overlap.Clock(u.Start),
		t.Speaker(u.Speaker, item.Recording.Talk().Speakers).Render(u.Speaker), given, marks, wording(*u))
}

const (
	sideListFrom  = 150 // columns; below this they are better spent on the timeline
	sideListWidth = 60
)

// sideList keeps its rows, since styling them all again would cost more than the rest of a frame.
type sideList struct {
	tui.List
	rows map[*project.Item]string
}

// besideList sets the queue to the right of the review screen's lines.
func (r *review) besideList(lines []string, width int) []string {
	const mostKept = 1000
	if len(r.side.rows) > mostKept || r.side.rows == nil {
		r.side.rows = map[*project.Item]string{}
	}
	columns := r.columnsFor(sideListWidth - 2)
	columns.clock, columns.speaker = len("0:00:00.0"), nameColumn // the same for every recording
	r.side.Cursor = r.queue.Cursor
	side := tui.Rows(r.side.View(r.theme, len(r.queue.Items), sideListWidth, len(lines), func(i int) string {
		item := r.queue.Items[i]
		if r.side.rows[item] == "" {
			r.side.rows[item] = tui.Clip(columns.row(item), sideListWidth-2)
		}
		return r.side.rows[item]
	}), len(lines))
	rule := r.theme.Faint.Render("  │ ")
	for i := range lines {
		lines[i] = tui.Fit(lines[i], width) + rule + side[i]
	}
	return lines
}
