package screens

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"overtalk/overlap"
	"overtalk/store/dataset"
	"overtalk/tui"
)

var (
	exportRates   = []int{0, 8000, 16000, 22050, 24000, 44100, 48000}
	exportLengths = []time.Duration{0, 100, 200, 300, 500, 1000, 1500, 2000, 3000, 5000, 10000} // in milliseconds
)

func (e *export) fields() []tui.Field {
	o := &e.dataset
	fields := []tui.Field{
		{Name: "Folder", Value: tui.ClipLeft(overlap.Printable(o.Out), e.width-32), About: "Press → to type another.", Open: e.askFolder},
		e.choiceField("Layout", &o.Layout, dataset.Layouts()),
	}
	if o.ClipsOptional() {
		fields = append(fields, e.switchField("Clips", &o.NoClips, "with clips", "table only", "The table gives each item's times either way."))
	}
	if e.several {
		fields = append(fields,
			e.whoseField("Labels of", &e.whose.Consensus, e.project.Annotator, "the consensus", "The consensus is by adjudication, then by most votes. Ties are left out."),
			e.whoseField("Votes", &e.whose.Votes, "left out", "a column each", "Every annotator's label, beside the one that is chosen."))
	}
	for _, label := range e.exporter.Labels() {
		fields = append(fields, e.labelField(label))
	}
	if !o.MakesDataset() {
		return fields
	}
	if !o.NoClips {
		fields = append(fields, e.clipFields()...)
	}
	return append(fields, e.choiceField("Split by", &o.Split, dataset.SplitModes()))
}

func (e *export) clipFields() []tui.Field {
	o := &e.dataset
	fields := []tui.Field{e.choiceField("Slicing", &o.Slicing, dataset.Slicings())}
	switch o.Slicing {
	case "window":
		fields = append(fields, e.lengthField("  before", &o.Before, "Time before the onset."), e.lengthField("  after", &o.After, "Time after the onset."))
	case "prefixes":
		fields = append(fields, e.lengthField("  step", &o.Step, "Each prefix is this much longer than the last."))
	default:
		fields = append(fields, e.lengthField("  padding", &o.Pad, "Extra sound on each side of the utterance."))
	}
	rate := "as recorded"
	if o.Rate != 0 {
		rate = overlap.Number(o.Rate) + " Hz"
	}
	return append(fields,
		e.voiceField(),
		e.switchField("Mix", &o.Mono, "as recorded", "mono", "Mono is the mean of the channels that are kept."),
		tui.Field{Name: "Sample rate", Value: rate, About: "Most speech models take 16,000 Hz.", Step: func(by int) tea.Cmd {
			o.Rate = tui.Cycle(exportRates, o.Rate, by)
			return e.replan()
		}})
}

func (e *export) whoseField(name string, on *bool, ifOff, ifOn, about string) tui.Field {
	return tui.Field{Name: name, Value: either(*on, ifOn, ifOff), About: about, Step: func(int) tea.Cmd {
		*on = !*on
		if err := e.gather(); err != nil {
			*on = !*on
			e.status.fail(err)
		}
		return e.replan()
	}}
}

func (e *export) voiceField() tui.Field {
	field := e.choiceField("Channel", &e.dataset.Channel, append([]string{""}, dataset.Channels()...))
	field.Value = cmp.Or(field.Value, "speaker, where known")
	return field
}

func (e *export) choiceField(name string, value *string, values []string) tui.Field {
	return tui.Field{Name: name, Value: *value, About: aboutChoice(*value), Step: func(by int) tea.Cmd {
		was := e.dataset.MakesDataset()
		if *value = tui.Cycle(values, *value, by); e.dataset.MakesDataset() != was {
			e.resetLabels()
		}
		e.dataset.NoClips = e.dataset.NoClips && e.dataset.ClipsOptional()
		return e.replan()
	}}
}

func (e *export) switchField(name string, on *bool, ifOff, ifOn, about string) tui.Field {
	return tui.Field{Name: name, Value: either(*on, ifOn, ifOff), About: about, Step: func(int) tea.Cmd {
		*on = !*on
		return e.replan()
	}}
}

func (e *export) lengthField(name string, length *time.Duration, about string) tui.Field {
	return tui.Field{Name: name, Value: tui.Seconds(*length), About: about, Step: func(by int) tea.Cmd {
		*length = tui.Nudge(exportLengths, *length/time.Millisecond, by) * time.Millisecond
		return e.replan()
	}}
}

func (e *export) labelField(label overlap.Label) tui.Field {
	at := slices.Index(e.dataset.Labels, label.Name)
	return tui.Field{
		Name: label.Name, Value: either(at >= 0, "✓ included", "· left out"),
		About: fmt.Sprintf("Whether items labelled %s go into the dataset.", label.Name),
		Step: func(int) tea.Cmd {
			if at >= 0 {
				e.dataset.Labels = slices.Delete(slices.Clone(e.dataset.Labels), at, at+1)
			} else {
				e.dataset.Labels = append(e.dataset.Labels, label.Name)
			}
			return e.replan()
		},
	}
}
