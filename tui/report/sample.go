package report

import (
	"fmt"
	"strings"
	"time"

	"overtalk/overlap"
	"overtalk/tui"
)

// Timeline draws where windows fall in a recording. The more of a column is sampled, the taller it is.
//
//	day.wav                  4 windows · 2 min of 16 h
//	··▂···········▂···········▂···········▂···········
//	0                      8:00:00            16:00:00
func Timeline(t tui.Theme, name string, length time.Duration, windows []overlap.Span, width int) []string {
	width = max(1, min(width, widest))
	var sampled time.Duration
	for _, w := range windows {
		sampled += w.Duration()
	}
	summary := fmt.Sprintf("%s · %s of %s", overlap.Count(len(windows), "window"), spoken(sampled), spoken(length))
	name = tui.ClipLeft(overlap.Printable(name), max(1, width-tui.Width(summary)-2))
	var strip strings.Builder
	for _, share := range coverage(length, windows, width) {
		if share == 0 {
			strip.WriteString(t.Faint.Render("·"))
		} else {
			strip.WriteString(t.Accent.Render(block(0.25 + 0.75*share)))
		}
	}
	return []string{tui.Clip(tui.Spread(t.Strong.Render(name), t.Muted.Render(summary), width), width), strip.String(), t.Muted.Render(ruler(length, width))}
}

// coverage is the sampled share of each column. A window narrower than a column goes whole into
// the one that holds its middle, so that it is one mark.
func coverage(length time.Duration, windows []overlap.Span, columns int) []float64 {
	shares, step := make([]float64, columns), max(1, length/time.Duration(columns))
	column := func(t time.Duration) int { return min(columns-1, int(t/step)) }
	for _, w := range windows {
		if w.Duration() < step/2 {
			shares[column(w.Start+w.Duration()/2)] += float64(w.Duration()) / float64(step)
			continue
		}
		for i := column(w.Start); i <= column(w.End); i++ {
			part := w.Intersect(overlap.Span{Start: time.Duration(i) * step, End: time.Duration(i+1) * step})
			shares[i] += float64(part.Duration()) / float64(step)
		}
	}
	return shares
}

func ruler(length time.Duration, width int) string {
	const room = 18
	clock := func(t time.Duration) string {
		whole, _, _ := strings.Cut(overlap.Clock(t), ".")
		return whole
	}
	line, marks := "0", max(1, width/room)
	for i := 1; i < marks; i++ {
		label := clock(length / time.Duration(marks) * time.Duration(i))
		line = tui.Fit(line, i*width/marks-len(label)/2) + label
	}
	return tui.Clip(tui.Spread(line, clock(length), width), width)
}

// block is a column filled to a share of its height.
func block(share float64) string {
	return string([]rune(" ▁▂▃▄▅▆▇█")[max(0, min(8, int(8*share+0.5)))])
}

// spoken writes a length of time in the unit that suits it.
func spoken(d time.Duration) string {
	switch {
	case d >= time.Hour:
		return fmt.Sprintf("%.3g h", d.Hours())
	case d >= time.Minute:
		return fmt.Sprintf("%.3g min", d.Minutes())
	}
	return fmt.Sprintf("%.3g s", d.Seconds())
}
