package screens

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"overtalk/audio"
	"overtalk/audio/play"
	"overtalk/overlap"
	"overtalk/store"
	"overtalk/store/project"
)

const (
	leadIn       = 2 * time.Second
	longestHeard = time.Minute // of one item; the overlap is at its start
	overlapEdge  = 100 * time.Millisecond
	playheadTick = time.Second / 30
	idleTick     = time.Second // notices a sound server that has come or gone
	volumeStep   = 3
	quietest     = -30
	loudest      = 12
)

// excerpt names a stretch of a sound file.
type excerpt struct {
	path string
	overlap.Span
}

// sound is an excerpt, levelled for listening and drawing.
type sound struct {
	excerpt
	ready bool
	clip  audio.Clip
	err   error
}

// ear plays the current item, and keeps the next ones loaded.
type ear struct {
	player  *play.Player
	state   play.Status
	volume  int
	sounds  map[excerpt]*sound
	item    *project.Item
	current *sound
	wanted  *overlap.Span // to be played as soon as current is ready
	asked   bool          // the player's state is about item
	heard   bool
	watches int
}

func newEar(player *play.Player) *ear {
	return &ear{player: player, current: &sound{}}
}

// window is the item with a lead-in and a tail, so that the holder is heard.
func (e *ear) window(item *project.Item) overlap.Span {
	return overlap.Span{Start: max(0, item.Start-leadIn), End: min(item.End, item.Start+longestHeard) + leadIn/2}
}

func (e *ear) excerptOf(item *project.Item) excerpt {
	return excerpt{item.Recording.Audio, e.window(item)}
}

// has reports whether the ear is on this item, with the audio that it is now paired with.
func (e *ear) has(item *project.Item) bool {
	return item == nil || item == e.item && e.current.excerpt == e.excerptOf(item)
}

// turnTo plays an item from its lead-in, and loads the ones that may come next.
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
			loads = append(loads, e.load(s))
		}
		kept[s.excerpt] = s
	}
	e.sounds, e.current = kept, kept[e.excerptOf(item)]
	return tea.Batch(e.play(e.current.Span), tea.Sequence(loads...))
}

func (e *ear) load(s *sound) tea.Cmd {
	if s.path == "" {
		return nil
	}
	return func() tea.Msg {
		clip, err := readLevelled(s.excerpt)
		return then(func() tea.Cmd {
			s.clip, s.err, s.ready = clip, err, err == nil
			if s == e.current && e.wanted != nil {
				return e.play(*e.wanted)
			}
			return nil
		})
	}
}

func readLevelled(x excerpt) (audio.Clip, error) {
	recording, err := audio.Open(x.path)
	if err != nil {
		return audio.Clip{}, err
	}
	defer recording.Close()
	if x.Start >= recording.Duration() {
		return audio.Clip{}, fmt.Errorf("the audio ends at %s, before this item", overlap.Clock(recording.Duration()))
	}
	clip, err := recording.Read(x.Start, x.End)
	return clip.Levelled(), err
}

func (e *ear) play(span overlap.Span) tea.Cmd {
	if !e.current.ready {
		e.wanted = &span
		return nil
	}
	e.poll()
	e.player.Play(e.current.clip.Slice(span.Start, span.End))
	e.wanted, e.asked = nil, true
	return e.watch()
}

func (e *ear) playOverlap() tea.Cmd {
	both := e.item.Overlap()
	return e.play(overlap.Span{Start: both.Start - overlapEdge, End: both.End + overlapEdge}.Intersect(e.current.Span))
}

func (e *ear) stop() {
	e.poll()
	e.player.Stop()
	e.wanted, e.state.Playing = nil, false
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
	if e.state.Playing || watch == 1 {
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

func (e *ear) changeVolume(steps int) {
	e.volume = max(quietest, min(loudest, e.volume+steps*volumeStep))
	e.player.SetVolume(e.volume)
}
