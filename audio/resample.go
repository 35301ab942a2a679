package audio

import (
	"math"
	"time"
)

const (
	// A Blackman-windowed sinc this long is flat to 82% of the lower Nyquist frequency, and over 70 dB down from it on.
	filterHalfWidth = 32    // in samples at the lower rate
	filterCutoff    = 0.455 // as a share of the lower rate
	maxPhases       = 4096  // per sample at the lower rate; common pairs of rates need fewer, and are exact

	// filterReach is enough sound on each side of a span for its edges to be filtered like its middle.
	filterReach = 2 * filterHalfWidth * time.Second / minRate
)

// Resample converts the clip to another rate without aliasing or delay.
// New samples lie on the recording's own time grid, so neighbouring clips line up.
func (c Clip) Resample(rate int) Clip {
	if rate == c.Rate {
		return c
	}
	first := SampleIndex(c.Start, rate)
	out := newClip(rate, c.Start, len(c.Channels), int(SampleIndex(c.End(), rate)-first))
	if out.Frames() == 0 {
		return out
	}
	phases := filterPhases(c.Rate, rate)
	taps, from, to := int64(len(phases[0])), int64(c.Rate), int64(rate)
	// Positions count in 1/to of a source sample, from the start of the padding.
	origin := first*from - (SampleIndex(c.Start, c.Rate)-taps)*to
	padded := make([]float32, int64(c.Frames())+2*taps)
	for channel, samples := range out.Channels {
		copy(padded[taps:], c.Channels[channel])
		for i := range samples {
			position := origin + int64(i)*from
			phase := phases[position%to*int64(len(phases))/to]
			samples[i] = dot(phase, padded[position/to-taps/2+1:])
		}
	}
	return out
}

// filterPhases is the low-pass filter, sampled once for each place between two source samples where a new one can fall.
func filterPhases(from, to int) [][]float32 {
	stretch := max(1, float64(from)/float64(to))
	half := 2 * int(math.Ceil(filterHalfWidth*stretch/2))
	cutoff := filterCutoff / stretch
	phases := make([][]float32, min(to/gcd(from, to), int(maxPhases/stretch)))
	for p := range phases {
		phases[p] = make([]float32, 2*half)
		for tap := range phases[p] {
			distance := float64(tap-half+1) - float64(p)/float64(len(phases))
			phases[p][tap] = float32(2 * cutoff * sinc(2*cutoff*distance) * blackman(distance/float64(half)))
		}
	}
	return phases
}

// dot needs a multiple of four taps: four separate sums keep the processor from waiting on one.
func dot(taps, samples []float32) float32 {
	var a, b, c, d float32
	for ; len(taps) >= 4 && len(samples) >= 4; taps, samples = taps[4:], samples[4:] {
		a += taps[0] * samples[0]
		b += taps[1] * samples[1]
		c += taps[2] * samples[2]
		d += taps[3] * samples[3]
	}
	return a + b + c + d
}

func sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(math.Pi*x) / (math.Pi * x)
}

// blackman is the window over -1 to 1.
func blackman(x float64) float64 {
	return 0.42 + 0.5*math.Cos(math.Pi*x) + 0.08*math.Cos(2*math.Pi*x)
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
