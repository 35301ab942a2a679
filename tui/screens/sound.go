package screens

import (
	"context"
	"fmt"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"overtalk/audio"
	"overtalk/overlap"
)

// excerpt names a stretch of a sound file.
type excerpt struct {
	files   string
	channel int // counted from 1; 0, or one that the file lacks, is all of them
	overlap.Span
}

// sound is an excerpt, levelled for listening and drawing.
type sound struct {
	excerpt
	source   audio.Source
	ready    bool
	clip     audio.Clip
	channels int // in the file
	err      error
	percent  atomic.Int32 // of a slow first reading of the file, plus one; zero if there is none
}

func (s *sound) load(ctx context.Context, loaded func(*sound) tea.Cmd) tea.Cmd {
	if s.source == nil {
		return nil
	}
	return func() tea.Msg {
		clip, err := s.read(ctx)
		channels := len(clip.Channels)
		if s.channel > 0 && s.channel <= channels {
			clip = clip.Channel(s.channel - 1)
		}
		clip = clip.Levelled()
		return then(func() tea.Cmd {
			s.clip, s.channels, s.err, s.ready = clip, channels, err, err == nil
			return loaded(s)
		})
	}
}

func (s *sound) read(ctx context.Context) (audio.Clip, error) {
	defer s.percent.Store(0)
	if err := s.source.Prepare(ctx, func(fraction float64) { s.percent.Store(1 + int32(100*fraction)) }); err != nil {
		return audio.Clip{}, err
	}
	recording, err := s.source.Open()
	if err != nil {
		return audio.Clip{}, err
	}
	defer recording.Close()
	if s.Start >= recording.Duration() {
		return audio.Clip{}, fmt.Errorf("it ends at %s, before this item", overlap.Clock(recording.Duration()))
	}
	return recording.Read(s.Start, s.End)
}
