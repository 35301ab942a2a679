package acoustic

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"overtalk/audio"
)

const (
	energyJob   = time.Minute // of sound for a core at a time
	energyRead  = time.Second // little enough to stay in the processor's cache
	energyRunUp = time.Second // in which the filters settle
)

// Energies gives the mean power within 50–3,000 Hz of each whole window from time 0, summed over the
// channels. progress may be nil. It counts windows, one call at a time, but from any goroutine.
func Energies(ctx context.Context, recording *audio.Recording, window time.Duration, progress func(done, total int)) ([]float64, error) {
	if window < time.Millisecond {
		return nil, fmt.Errorf("a window of %v is too short to measure; give a longer one", window)
	}
	energies := make([]float64, recording.Duration()/window)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var reporting sync.Mutex
	done, perJob := 0, max(1, int(energyJob/window))
	for first := 0; first < len(energies); first += perJob {
		group.Go(func() error {
			job := energies[first:min(first+perJob, len(energies))]
			err := measureWindows(ctx, recording, time.Duration(first)*window, window, job)
			reporting.Lock()
			defer reporting.Unlock()
			if done += len(job); err == nil && progress != nil {
				progress(done, len(energies))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return energies, nil
}

func measureWindows(ctx context.Context, recording *audio.Recording, start, window time.Duration, energies []float64) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	filters := make([]speechBand, recording.Channels)
	for i := range filters {
		filters[i] = newSpeechBand(recording.Rate)
	}
	var clip audio.Clip
	measure := func(from, to time.Duration) (power float64, err error) {
		for at := from; at < to; at += energyRead {
			if err := errors.Join(ctx.Err(), recording.ReadInto(&clip, at, min(to, at+energyRead))); err != nil {
				return 0, err
			}
			for i, samples := range clip.Channels {
				power += filters[i].energy(samples)
			}
		}
		return power / (to - from).Seconds(), nil
	}
	_, err := measure(start-energyRunUp, start)
	for i := 0; i < len(energies) && err == nil; i, start = i+1, start+window {
		energies[i], err = measure(start, start+window)
	}
	return err
}
