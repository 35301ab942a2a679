package screens

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"overtalk/overlap"
	"overtalk/store"
	"overtalk/tui"
)

var (
	speeds   = []int{50, 60, 75, 90, 100, 125, 150, 175, 200}
	contexts = []int{500, 1000, 2000, 3000, 5000, 8000, 15000}
	volumes  = []int{-30, -24, -18, -15, -12, -9, -6, -3, 0, 3, 6, 9, 12}
	zooms    = []int{1, 2, 4, 8, 16}
)

const (
	usualSpeed   = 100
	usualContext = 2000
	seekStep     = time.Second
)

// listening is how the annotator has chosen to hear and see clips. It stays from item to item,
// and the part that is stored, from sitting to sitting.
type listening struct {
	store.Listening
	zoom int
	solo int // as in an excerpt
}

func (l listening) speed() int {
	return max(speeds[0], min(speeds[len(speeds)-1], cmp.Or(l.SpeedPercent, usualSpeed)))
}

func (l listening) leadIn() time.Duration {
	return overlap.Millis(int64(max(contexts[0], min(contexts[len(contexts)-1], cmp.Or(l.ContextMS, usualContext)))))
}

func (l listening) speedText() string { return fmt.Sprintf("%g×", float64(l.speed())/100) }

func (l listening) volumeText() string { return fmt.Sprintf("%+d dB", l.VolumeDB) }

func (l *listening) stepSpeed(by int) { l.SpeedPercent = tui.Nudge(speeds, l.speed(), by) }

func (l *listening) stepContext(by int) {
	l.ContextMS = tui.Nudge(contexts, int(l.leadIn().Milliseconds()), by)
}

func (e *ear) stepVolume(by int) {
	e.VolumeDB = tui.Nudge(volumes, e.VolumeDB, by)
	e.player.SetVolume(e.VolumeDB)
}

var drawings = []string{"waveform", "spectrogram", "pitch"}

func (e *ear) drawing() string {
	return cmp.Or(e.Drawing, either(e.task == overlap.Fragments, "pitch", drawings[0]))
}

// stepDrawing stores no choice where it is the task's own, so that each task opens with its own.
func (e *ear) stepDrawing(by int) {
	next := tui.Cycle(drawings, e.drawing(), by)
	if e.Drawing = ""; next != e.drawing() {
		e.Drawing = next
	}
}

// unusual names the settings that would otherwise puzzle someone who forgot them.
func (e *ear) unusual() string {
	var parts []string
	add := func(on bool, text string) {
		if on {
			parts = append(parts, text)
		}
	}
	add(e.speed() != usualSpeed, "speed "+e.speedText())
	add(e.Loop, "loop")
	add(e.VolumeDB != 0, e.volumeText())
	if solos := e.current.solos; e.solo > 0 && e.solo <= len(solos) {
		add(true, solos[e.solo-1].name+" alone")
	}
	add(e.zoom > 1, fmt.Sprint("zoom ", e.zoom, "×"))
	return strings.Join(parts, " · ")
}

// listenActions work wherever one item is drawn.
func (r *review) listenActions() []tui.Action {
	e := r.ear
	part := partOf(e.task)
	apart := e.item != nil && len(e.item.Recording.Channels) > 1
	// Each changes a setting, and then lets the annotator hear the result if it can be heard.
	set := func(change func(by int), by int, then func() tea.Cmd) func() tea.Cmd {
		return func() tea.Cmd {
			change(by)
			return then()
		}
	}
	quietly := func() tea.Cmd { return nil }
	zoom := func(by int) { e.zoom = tui.Nudge(zooms, e.zoom, by) }
	return []tui.Action{
		tui.Bind("o", "o", "only the "+part, e.playOverlap).Hinted(either(apart || e.task == overlap.Windows, "", part+" only")),
		tui.Bind("x", "x", "stop the sound", func() tea.Cmd { e.stop(); return nil }),
		tui.Bind(",", ", .", "a second back, on", func() tea.Cmd { return e.seek(-seekStep) }),
		tui.Bind(".", "", "", func() tea.Cmd { return e.seek(seekStep) }),
		tui.Bind("- _", "- +", "quieter, louder", set(e.stepVolume, -1, quietly)), tui.Bind("+ =", "", "", set(e.stepVolume, 1, quietly)),
		tui.Bind("[", "[ ]", "slower, faster", set(e.stepSpeed, -1, e.resume)), tui.Bind("]", "", "", set(e.stepSpeed, 1, e.resume)),
		tui.Bind("<", "< >", "less, more context", set(e.stepContext, -1, r.replay)), tui.Bind(">", "", "", set(e.stepContext, 1, r.replay)),
		tui.Bind("z", "z Z", "zoom in, out", set(zoom, 1, quietly)), tui.Bind("Z", "", "", set(zoom, -1, quietly)),
		tui.Bind("r", "r", "loop", func() tea.Cmd {
			if e.Loop = !e.Loop; e.Loop {
				return e.play(e.last)
			}
			e.stop()
			return nil
		}),
		tui.Bind("v", "v", "one voice alone", r.nextChannel).Hinted(either(apart, "one voice", "")),
		tui.Bind("w", "w", "spectrogram, pitch", set(e.stepDrawing, 1, quietly)),
	}
}

func (r *review) nextChannel() tea.Cmd {
	solos := len(r.ear.current.solos)
	if solos == 0 {
		r.status.note = either(r.ear.current.ready, "This recording has only one channel.", "")
		return nil
	}
	r.ear.solo = (min(r.ear.solo, solos) + 1) % (solos + 1)
	return r.replay()
}
