package acoustic

import (
	"math"
	"slices"
	"time"

	"overtalk/audio"
)

const (
	voiceRate = 8000 // the least rate at which periods are measured, where the recording has more
	pitchRate = 4000 // and at which they are first looked for
	// thinningReach is half the length of the filter against aliasing, in samples at the lower rate.
	thinningReach = 4
	loudestSample = 1e6 // anything beyond is damage
)

// signal is one channel of sound. Thinning by a whole number can leave a rate that is not whole.
type signal struct {
	samples []float32
	rate    float64
	start   time.Duration
}

// at is the place of a time among the samples.
func (s signal) at(t time.Duration) float64 { return (t - s.start).Seconds() * s.rate }

// thinned keeps every so-manyth sample of the low-passed sound, so that at least a given rate is left.
func (s signal) thinned(least float64) signal {
	step := int(s.rate / least)
	if step < 2 {
		return s
	}
	reach := thinningReach * step
	taps := make([]float32, 2*reach)
	for i := range taps {
		taps[i] = float32(windowedSinc(float64(i-reach)/float64(step), thinningReach) / float64(step))
	}
	kept := make([]float32, len(s.samples)/step)
	for i := range kept {
		first := i*step - reach
		kept[i] = dot(taps[max(0, -first):], s.samples[max(0, first):])
	}
	return signal{kept, s.rate / float64(step), s.start}
}

// windowedSinc is a low-pass filter under a Hann window, at a distance in samples from its middle.
func windowedSinc(distance, reach float64) float64 {
	if distance == 0 {
		return 1
	}
	return math.Sin(math.Pi*distance) / (math.Pi * distance) * (1 + math.Cos(math.Pi*distance/reach)) / 2
}

// voice is a stretch of sound made ready for measuring.
type voice struct {
	signal
	peak float32 // against which silence is judged
}

// newVoice mixes a clip's channels, and removes any offset and damaged samples.
func newVoice(clip audio.Clip) voice {
	if clip.Frames() == 0 {
		return voice{signal: signal{rate: voiceRate, start: clip.Start}}
	}
	s := signal{clip.Mono().Channels[0], float64(clip.Rate), clip.Start}.thinned(voiceRate)
	if s.rate == float64(clip.Rate) {
		s.samples = slices.Clone(s.samples)
	}
	var sum float64
	for i, sample := range s.samples {
		if !(magnitude(sample) < loudestSample) {
			s.samples[i] = 0
		}
		sum += float64(s.samples[i])
	}
	mean := float32(sum / float64(len(s.samples)))
	for i := range s.samples {
		s.samples[i] -= mean
	}
	return voice{s, largest(s.samples)}
}

func magnitude(sample float32) float32 {
	return math.Float32frombits(math.Float32bits(sample) &^ (1 << 31))
}

// largest is the greatest magnitude. Magnitudes sort as their bits do, which are quicker to compare.
func largest(samples []float32) float32 {
	var bits uint32
	for _, sample := range samples {
		bits = max(bits, math.Float32bits(sample)&^(1<<31))
	}
	return math.Float32frombits(bits)
}

// dot multiplies as far as the shorter goes. Four separate sums keep the processor from waiting on one.
func dot(x, y []float32) float32 {
	n := min(len(x), len(y))
	x, y = x[:n], y[:n]
	var a, b, c, d float32
	i := 0
	for ; i < n-3; i += 4 {
		a += x[i] * y[i]
		b += x[i+1] * y[i+1]
		c += x[i+2] * y[i+2]
		d += x[i+3] * y[i+3]
	}
	for ; i < n; i++ {
		a += x[i] * y[i]
	}
	return a + b + c + d
}

// correlate multiplies x by y from each of its first samples on. It takes four lags in a pass, which
// share their loads, so y must be longer than x by the number of sums, rounded up to four.
func correlate(sums, x, y []float32) {
	for lag := 0; lag < len(sums); lag += 4 {
		var a, b, c, d float32
		y0, y1, y2, y3 := y[lag:][:len(x)], y[lag+1:][:len(x)], y[lag+2:][:len(x)], y[lag+3:][:len(x)]
		for i, sample := range x {
			a += sample * y0[i]
			b += sample * y1[i]
			c += sample * y2[i]
			d += sample * y3[i]
		}
		copy(sums[lag:], []float32{a, b, c, d})
	}
}

// sincReach is how many lags on each side give a correlation between two lags.
const sincReach = 6

var halfwaySinc = func() (taps [2 * sincReach]float32) {
	for i := range taps {
		taps[i] = float32(windowedSinc(float64(i-sincReach)+0.5, sincReach+0.5))
	}
	return taps
}()

// halveLags fills in a correlation at every half lag, since at these rates a peak can hide between
// two whole ones. It needs sincReach more lags at each end.
func halveLags(fine, lags []float32) {
	for lag := range len(fine) / 2 {
		fine[2*lag], fine[2*lag+1] = lags[sincReach+lag], dot(halfwaySinc[:], lags[lag+1:])
	}
}

// summit is the top of the parabola through a local maximum and its neighbours.
func summit(before, at, after float32) (offset, height float64) {
	slope, bend := float64(after-before)/2, float64(2*at-before-after)
	if bend <= 0 {
		return 0, float64(at)
	}
	return slope / bend, float64(at) + slope*slope/bend/2
}

func hann(length int) []float32 {
	window := make([]float32, length)
	for i := range window {
		window[i] = float32(1-math.Cos(2*math.Pi*(float64(i)+0.5)/float64(length))) / 2
	}
	return window
}
