package acoustic

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"overtalk/audio"
)

const (
	// Blocks lie on the recording's own grid, so that a word is measured alike whatever else is asked for.
	wordBlock = 30 * time.Second
	// Only the end of a longer word is measured, and a next word after a longer pause is no neighbour.
	longestWord, longestPause = 2 * time.Second, 2 * time.Second
	blockRunUp                = 250 * time.Millisecond // for the pitch's path to settle
)

// Word is where a word lies in a recording.
type Word struct {
	Start, End time.Duration
	Next       *Word // the same speaker's next word, or nil
	Channel    int   // counted from 1; 0 is the mean of all
}

// block is a part of one channel, which holds the words that end in it.
type block struct {
	start   time.Duration
	channel int
}

// MeasureWords gives each word's values in the order of WordNames, with NaN for one that cannot be measured.
// progress may be nil. It counts words, one call at a time, but from any goroutine.
func MeasureWords(ctx context.Context, recording *audio.Recording, words []Word, progress func(done int)) ([][]float64, error) {
	blocks := map[block][]int{}
	for i, word := range words {
		if word.Channel < 0 || word.Channel > recording.Channels {
			return nil, fmt.Errorf("the word at %v is on channel %d, but the recording has %d; check that it is the right recording", word.Start, word.Channel, recording.Channels)
		}
		b := block{min(max(0, word.End-1), recording.Duration()).Truncate(wordBlock), word.Channel}
		blocks[b] = append(blocks[b], i)
	}
	rows := make([][]float64, len(words))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	clips := sync.Pool{New: func() any { return new(audio.Clip) }}
	var reporting sync.Mutex
	done := 0
	for b, members := range blocks {
		group.Go(func() error {
			clip := clips.Get().(*audio.Clip)
			defer clips.Put(clip)
			sound, err := b.read(ctx, recording, clip)
			if err != nil {
				return err
			}
			meter := newWordMeter(sound)
			for _, i := range members {
				rows[i] = meter.measure(words[i])
			}
			reporting.Lock()
			defer reporting.Unlock()
			if done += len(members); progress != nil {
				progress(done)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return rows, nil
}

// read gives the block, and as much on each side as its words can need. It uses the clip's memory.
func (b block) read(ctx context.Context, recording *audio.Recording, clip *audio.Clip) (voice, error) {
	if err := ctx.Err(); err != nil {
		return voice{}, err
	}
	start := max(0, b.start-longestWord-blockRunUp)
	end := min(recording.Duration(), b.start+wordBlock+longestPause+boundaryWindow+blockRunUp)
	if err := recording.ReadInto(clip, start, end); err != nil {
		return voice{}, err
	}
	if b.channel > 0 {
		return newVoice(clip.Channel(b.channel - 1)), nil
	}
	return newVoice(*clip), nil
}
