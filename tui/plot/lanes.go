package plot

import (
	"fmt"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"overtalk/overlap"
)

// Block draws one of the two utterances that the item is about.
func (a Axis) Block(row Row, span overlap.Span, style *lipgloss.Style) {
	from, to := a.columns(span)
	row.Put(from, strings.Repeat("▇", max(0, to-from)), style)
}

// Stroke draws any other utterance. Its end is notched, so that two in a row stay two.
func (a Axis) Stroke(row Row, span overlap.Span, style *lipgloss.Style) {
	if from, to := a.columns(span); to > from {
		row.Put(from, strings.Repeat("━", to-from-1)+"╸", style)
	}
}

// Ruler gives the axis's ends in seconds from the onset, and brackets the overlap.
//
//	-2.0 s        ┗━━ overlap ━━┛        +3.3 s
func (a Axis) Ruler(onset time.Duration, both overlap.Span, name string, muted, accent *lipgloss.Style) Row {
	row := a.NewRow()
	from, to := a.columns(both)
	left, right := fmt.Sprintf("%+.1f s", (a.Start-onset).Seconds()), fmt.Sprintf("%+.1f s", (a.End-onset).Seconds())
	if from > len(left) || to <= 0 {
		row.Put(0, left, muted)
	}
	if to < a.Columns-len(right) || from >= a.Columns {
		row.Put(a.Columns-len(right), right, muted)
	}
	word := " " + name + " "
	switch inner := to - from - 2; {
	case inner >= len(word):
		spare := inner - len(word)
		row.Put(from, "┗"+strings.Repeat("━", spare/2)+word+strings.Repeat("━", spare-spare/2)+"┛", accent)
	case inner >= 0:
		row.Put(from, "┗"+strings.Repeat("━", inner)+"┛", accent)
	case to > from:
		row.Put(from, "╹", accent)
	}
	return row
}

// Tint restyles the part of some rows that lies over a span.
func (a Axis) Tint(rows []Row, span overlap.Span, style *lipgloss.Style) {
	from, to := a.columns(span)
	for _, row := range rows {
		for column := from; column < to; column++ {
			row[column].style = style
		}
	}
}

// Playhead draws a line through rows, down to a pointer on the last.
func (a Axis) Playhead(rows []Row, t time.Duration, style *lipgloss.Style) {
	column, ruler := a.Column(t), rows[len(rows)-1]
	for _, row := range rows[:len(rows)-1] {
		row.Put(column, "│", style)
	}
	if column >= 0 && column < len(ruler) && !strings.ContainsRune("+-.0123456789", ruler[column].glyph) { // a time stays readable
		ruler.Put(column, "▲", style)
	}
}
