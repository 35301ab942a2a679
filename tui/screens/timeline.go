package screens

import (
	"fmt"
	"slices"

	"overtalk/overlap"
	"overtalk/store/project"
	"overtalk/tui"
	"overtalk/tui/plot"
)

// drawing keeps the picture of a sound, which is too slow to make for every move of the playhead.
type drawing struct {
	sound       *sound
	axis        plot.Axis
	spectrogram bool
	rows        []plot.Row
}

// timeline draws the speakers' lanes and the sound on one time axis.
func (r *review) timeline(item *project.Item, clip overlap.Span, names, width, height int) []string {
	const leastSound, ruler = 2, 1
	t := &r.theme
	axis := plot.Axis{Span: r.ear.inView(item), Columns: width - names}
	both := clip.Intersect(item.Held().Span)
	speakers := laneSpeakers(item, r.ear.window(item), height-leastSound-ruler)

	var rows []plot.Row
	var lines []string
	for _, speaker := range speakers {
		rows = append(rows, r.lane(item, clip, speaker, axis))
		lines = append(lines, t.Speaker(speaker, item.Conversation.Speakers).Render(tui.Clip(speaker, names-1)))
	}
	rows = append(rows, r.soundRows(item, both, axis, height-len(speakers)-ruler)...)
	rows = append(rows, axis.Ruler(item.Utterance().Start, both, &t.Muted, &t.Accent))
	if r.ear.state.Playing && r.ear.item == item {
		axis.Playhead(rows, r.ear.state.Position, &t.Strong)
	}
	lines = tui.Rows(lines, len(rows))
	for i, row := range rows {
		lines[i] = tui.Fit(lines[i], names) + row.String()
	}
	return lines
}

// laneSpeakers keeps the recording's order. Where lanes are short, they go to those who matter.
func laneSpeakers(item *project.Item, window overlap.Span, most int) []string {
	all := item.Conversation.Speakers
	if len(all) <= most {
		return all
	}
	wanted := []string{item.Utterance().Speaker}
	candidates := append([]overlap.Utterance{item.Held()}, item.Conversation.During(window)...)
	for _, u := range candidates {
		if len(wanted) < most && u.Speaker != "" && !slices.Contains(wanted, u.Speaker) {
			wanted = append(wanted, u.Speaker)
		}
	}
	return tui.Rows(slices.DeleteFunc(slices.Clone(all), func(s string) bool { return !slices.Contains(wanted, s) }), most)
}

func (r *review) lane(item *project.Item, clip overlap.Span, speaker string, axis plot.Axis) plot.Row {
	row, style := axis.NewRow(), r.theme.Speaker(speaker, item.Conversation.Speakers)
	for _, u := range item.Conversation.During(axis.Span) {
		if u.Speaker == speaker && u.Span != item.Utterance().Span {
			axis.Stroke(row, u.Span, &style)
		}
	}
	if held := item.Held(); item.Holder != overlap.NoHolder && held.Speaker == speaker {
		axis.Block(row, held.Span, &style)
	}
	if item.Utterance().Speaker == speaker {
		axis.Block(row, clip, &style)
	}
	return row
}

func (r *review) soundRows(item *project.Item, both overlap.Span, axis plot.Axis, height int) []plot.Row {
	s, rows := r.ear.current, make([]plot.Row, height)
	if !s.ready || r.ear.item != item {
		for i := range rows {
			rows[i] = axis.NewRow()
		}
		words := ""
		if percent := s.percent.Load(); percent > 0 {
			words = fmt.Sprintf("reading this audio for the first time: %d%%", percent-1)
		} else if item.Recording.Audio == nil || s.err != nil {
			words = "· · ·  no audio  · · ·"
		}
		rows[height/2].Put((axis.Columns-tui.Width(words))/2, words, &r.theme.Muted)
		return rows
	}
	if d := &r.drawing; d.sound != s || d.axis != axis || d.spectrogram != r.ear.Spectrogram || len(d.rows) != height {
		draw := axis.Waveform
		if r.ear.Spectrogram {
			draw = axis.Spectrogram
		}
		*d = drawing{s, axis, r.ear.Spectrogram, draw(s.clip, height, &r.theme.Muted)}
	}
	for i, row := range r.drawing.rows {
		rows[i] = slices.Clone(row)
	}
	axis.Tint(rows, both, &r.theme.Accent)
	return rows
}
