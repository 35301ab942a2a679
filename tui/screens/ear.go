package screens

import (
	"cmp"
	"context"
	"math"
	"time"

	tea "charm.land/bubbletea/v2"

	"overtalk/audio/play"
	"overtalk/overlap"
	"overtalk/store"
	"overtalk/store/project"
)

const (
	longestHeard  = time.Minute // of one item; the overlap is at its start
	longestWindow = 10 * time.Minute
	overlapEdge   = 100 * time.Millisecond
	playheadTick  = time.Second / 30
	idleTick      = time.Second // notices a sound server that has come or gone
)

// ear plays the current item, and keeps the next ones loaded.
type ear struct {
	listening
	ctx       context.Context
	task      overlap.Task
	player    *play.Player
	state     play.Status
	sounds    map[excerpt]*sound
	item      *project.Item
	current   *sound
	focus     time.Duration // what a zoomed view shows while nothing plays
	last      overlap.Span  // what was last asked for
	wanted    bool          // it is to be played as soon as current is ready
	asked     bool          // the player's state is about item
	heard     bool
	previewed bool // from the list that is open, which must then say why nothing is heard
	watches   int
}

func newEar(ctx context.Context, player *play.Player, stored store.Listening) *ear {
	e := &ear{listening: listening{Listening: stored, zoom: 1}, ctx: ctx, player: player, current: &sound{}}
	e.stepVolume(0)
	return e
}

// window is the item with a lead-in and a tail, so that the holder is heard.
func (e *ear) window(item *project.Item) overlap.Span {
	own := item.Utterance().Span
	start, end := min(own.Start, item.Start), max(own.End, item.End)
	if e.task == overlap.Windows { // it is judged by what is in it, and all of that
		return overlap.Span{Start: start, End: min(end, start+longestWindow)}
	}
	if e.task == overlap.Fragments { // what follows a word says as much as what came before
		return overlap.Span{Start: max(0, start-e.leadIn()/2), End: min(end, start+longestHeard) + e.leadIn()/2}
	}
	return overlap.Span{Start: max(0, start-e.leadIn()), End: min(end, start+longestHeard) + e.leadIn()/2}
}

// inView is the part of the window that is drawn. When zoomed, it turns pages to follow the playhead.
func (e *ear) inView(item *project.Item) overlap.Span {
	window := e.window(item)
	length := window.Duration() / time.Duration(e.zoom)
	start := e.focus - length/3
	if e.state.Playing {
		start += length * time.Duration(math.Floor(float64(e.state.Position-start)/float64(length)))
	}
	start = max(window.Start, min(start, window.End-length))
	return overlap.Span{Start: start, End: start + length}
}

func (e *ear) excerptOf(item *project.Item) excerpt {
	return excerpt{item, item.Recording.Audio.String(), e.solo, e.window(item)}
}

// has reports whether the ear is on this item, with the audio that it is now paired with.
func (e *ear) has(item *project.Item) bool {
	return item == nil || e.current.excerpt == e.excerptOf(item)
}

// turnTo loads an item, and the ones that may come next.
func (e *ear) turnTo(item *project.Item, ahead ...*project.Item) tea.Cmd {
	e.stop()
	if item != e.item {
		e.item, e.asked, e.heard = item, false, false
	}
	kept := map[excerpt]*sound{}
	var loads []tea.Cmd
	for _, item := range append([]*project.Item{item}, ahead...) {
		if item == nil || kept[e.excerptOf(item)] != nil {
			continue
		}
		s := e.sounds[e.excerptOf(item)]
		if s == nil || s.err != nil { // a file that was away may be back
			s = &sound{excerpt: e.excerptOf(item)}
			loads = append(loads, s.load(e.ctx, e.loaded))
		}
		kept[s.excerpt] = s
	}
	e.sounds, e.current = kept, kept[e.excerptOf(item)]
	e.focus, e.last = item.Start, e.current.Span
	return tea.Sequence(loads...)
}

func (e *ear) loaded(s *sound) tea.Cmd {
	if s == e.current && e.wanted {
		return e.play(e.last)
	}
	return nil
}

// preview plays an item from a list, or stops it if it is playing.
func (e *ear) preview(item *project.Item) tea.Cmd {
	if e.poll(); e.state.Playing && e.item == item {
		e.stop()
		return nil
	}
	load := e.turnTo(item)
	e.previewed = true
	return tea.Batch(load, e.play(e.current.Span))
}

func (e *ear) play(span overlap.Span) tea.Cmd {
	if e.last, e.wanted = span.Intersect(e.current.Span), !e.current.ready; e.wanted {
		return e.watch()
	}
	e.poll()
	e.player.Play(e.current.clip.Slice(e.last.Start, e.last.End), play.Manner{Speed: float64(e.speed()) / 100, Loop: e.Loop})
	e.asked = true
	return e.watch()
}

func (e *ear) playOverlap() tea.Cmd {
	both := e.item.Overlap()
	if both.Duration() == 0 {
		return e.play(e.item.Span) // exactly, since a word's last sound is the question
	}
	return e.play(overlap.Span{Start: both.Start - overlapEdge, End: both.End + overlapEdge})
}

// resume goes on with what is playing, in the manner now chosen. What is not, or is looping, starts again.
func (e *ear) resume() tea.Cmd {
	whole := e.last
	if e.poll(); !e.state.Playing || e.Loop {
		return e.play(whole)
	}
	cmd := e.play(overlap.Span{Start: e.state.Position, End: whole.End})
	e.last = whole
	return cmd
}

// seek plays on from a step away from the playhead, or from the onset if nothing is playing.
func (e *ear) seek(by time.Duration) tea.Cmd {
	if e.poll(); e.state.Playing {
		e.focus = e.state.Position
	}
	window := e.current.Span
	if e.task == overlap.Windows { // a second is too fine a step through half a minute
		by *= max(1, window.Duration()/(10*seekStep))
	}
	e.focus = max(window.Start, min(e.focus+by/time.Duration(e.zoom), window.End-overlapEdge))
	return e.play(overlap.Span{Start: e.focus, End: window.End})
}

func (e *ear) stop() {
	e.poll()
	e.player.Stop()
	e.wanted, e.previewed, e.state.Playing = false, false, false
}

func (e *ear) poll() {
	e.state = e.player.Status()
	e.heard = e.heard || e.asked && e.state.Sounded
}

// watch moves the playhead. Each call takes over from the one before, whose ticks are dropped.
func (e *ear) watch() tea.Cmd {
	e.poll()
	e.watches++
	watch, wait := e.watches, idleTick
	if loading := e.current.files != "" && !e.current.ready && e.current.err == nil; e.state.Playing || loading || watch == 1 {
		wait = playheadTick
	}
	return tea.Tick(wait, func(time.Time) tea.Msg {
		return then(func() tea.Cmd {
			if watch != e.watches {
				return nil
			}
			return e.watch()
		})
	})
}

// source says how a label given now would have been given.
func (e *ear) source(item *project.Item) store.Source {
	if e.poll(); e.heard && item == e.item {
		return store.Heard
	}
	return store.Unheard
}

// silence says why an item cannot be heard, or what is wrong with its audio.
func (e *ear) silence() string {
	switch {
	case e.item == nil:
		return ""
	case e.item.Recording.Audio == nil:
		return "No audio: " + cmp.Or(e.item.Recording.Notice, "none is paired; press S to choose it")
	case e.current.err != nil:
		return overlap.Printable("No audio: " + e.current.err.Error())
	case e.state.Err != nil:
		return overlap.Printable("No sound: " + e.state.Err.Error())
	}
	return e.item.Recording.Notice
}
