package tui_test

import (
	"slices"
	"testing"
	"time"

	"overtalk/tui"
)

func TestStrokes(t *testing.T) {
	const p, r, b = tui.Press, tui.Repeat, tui.BurstBegins
	for name, c := range map[string]struct {
		reported bool
		keys     string
		gapsMS   []int
		want     []tui.Stroke
	}{
		"held":                    {false, "11111", []int{0, 500, 30, 30, 30}, []tui.Stroke{p, p, b, r, r}},
		"fast presses":            {false, "1111", []int{0, 130, 110, 100}, []tui.Stroke{p, p, p, p}},
		"a roll over two keys":    {false, "1212", []int{0, 20, 20, 20}, []tui.Stroke{p, p, p, p}},
		"a bounce after a pause":  {false, "111", []int{0, 3000, 20}, []tui.Stroke{p, p, r}},
		"a bounce of another key": {false, "211", []int{0, 400, 20}, []tui.Stroke{p, p, r}},
		"reported":                {true, "111", []int{0, 500, 20}, []tui.Stroke{p, p, p}},
	} {
		strokes, now := tui.Strokes{Reported: c.reported}, time.Now()
		var got []tui.Stroke
		for i, key := range c.keys {
			now = now.Add(time.Duration(c.gapsMS[i]) * time.Millisecond)
			got = append(got, strokes.Classify(string(key), false, now))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
