package voices

import (
	"context"
	"errors"
	"math"
	"time"

	"overtalk/audio"
)

const (
	framesPerRead = 200  // few enough to stay in the processor's cache
	bandRate      = 4000 // voiced speech lies below half of this, and most hiss above
	humCutoff     = 120  // hertz
)

// readPowers gives each channel's mean square in the band of the voice, for each frame in a range.
func readPowers(ctx context.Context, recording *audio.Recording, from, to int) ([][]float32, error) {
	powers, filters := make([][]float32, recording.Channels), make([]bandFilter, recording.Channels)
	for i := range powers {
		powers[i], filters[i] = make([]float32, 0, to-from), newBandFilter(recording.Rate)
	}
	at := func(frame int) time.Duration { return time.Duration(frame) * frameLength }
	var clip audio.Clip
	for first := from; first < to; first += framesPerRead {
		last := min(to, first+framesPerRead)
		if err := errors.Join(ctx.Err(), recording.ReadInto(&clip, at(first), at(last))); err != nil {
			return nil, err
		}
		for i, samples := range clip.Channels {
			for frame, frames := 0, last-first; frame < frames; frame++ {
				powers[i] = append(powers[i], filters[i].power(samples[frame*len(samples)/frames:(frame+1)*len(samples)/frames]))
			}
		}
	}
	return powers, nil
}

// bandFilter averages runs of samples down to about bandRate, then takes out hum and offset.
type bandFilter struct {
	run        int
	keep, slow float32
}

func newBandFilter(rate int) bandFilter {
	run := max(1, rate/bandRate)
	return bandFilter{run: run, keep: float32(math.Exp(-2 * math.Pi * humCutoff * float64(run) / float64(rate)))}
}

func (f *bandFilter) power(samples []float32) float32 {
	const subnormalGuard = 1e-12 // or digital silence would decay into numbers that are slow to multiply
	var total float32
	slow, keep, run, runs := f.slow, f.keep, f.run, len(samples)/f.run
	for ; len(samples) >= run; samples = samples[run:] {
		sum := samples[0] + subnormalGuard
		for _, sample := range samples[1:run] {
			sum += sample
		}
		fast := sum - slow
		slow = slow*keep + sum*(1-keep)
		total += fast * fast
	}
	if !(total < math.MaxFloat32) { // a damaged sample must not poison the rest
		f.slow = 0
		return 0
	}
	f.slow = slow
	return total / float32(max(1, runs)*run*run)
}

// ratio turns decibels into a ratio of powers.
func ratio(decibels float64) float32 { return float32(math.Pow(10, decibels/10)) }

func decibels(power float32) float64 { return 10 * math.Log10(float64(power)) }
