package acoustic

import (
	"math"
	"math/cmplx"
	"time"
)

const (
	harmonicPeriods = 4 // in a window, which then parts each harmonic from the next
	// Fant's rule: the source's first harmonic is fantOffset + fantScale·exp(fantGrowth·quotient) dB above its second.
	fantOffset, fantScale, fantGrowth = -6, 0.27, 5.5
)

// openQuotient estimates the share of the glottal cycle around a time for which the folds are apart.
// It uses no phase, which a room or a telephone would spoil. It is NaN if no share explains the sound.
func (v voice) openQuotient(t time.Duration, hertz float64) float64 {
	length := int(harmonicPeriods * v.rate / hertz)
	first := int(v.at(t)) - length/2
	if first < 1 || first+length > len(v.samples) {
		return math.NaN()
	}
	frame, emphasised := hann(length), make([]float32, length)
	for i, weight := range frame {
		sample := v.samples[first+i]
		frame[i], emphasised[i] = weight*sample, weight*(sample-v.samples[first+i-1])
	}
	inverse := inverseFilter(emphasised, int(v.rate/1000)+2) // two poles for each formant, and two spare
	source := func(hertz float64) float64 { return amplitude(frame, hertz/v.rate) * amplitude(inverse, hertz/v.rate) }
	difference := 20 * math.Log10(source(hertz)/source(2*hertz))
	quotient := math.Log((difference-fantOffset)/fantScale) / fantGrowth
	if !(quotient > 0) {
		return math.NaN()
	}
	return min(1, quotient)
}

// inverseFilter undoes a frame's formants. It is found by linear prediction, with Levinson's recursion.
func inverseFilter(frame []float32, order int) []float32 {
	const noiseFloor = 1e-4 // keeps the recursion stable on a pure tone
	lags, filter := make([]float32, order+1), make([]float32, order+1)
	for lag := range min(len(lags), len(frame)) {
		lags[lag] = dot(frame, frame[lag:])
	}
	filter[0] = 1
	residue := lags[0] * (1 + noiseFloor)
	for n := 1; n <= order; n++ {
		var reflection float32
		for i := range n {
			reflection -= filter[i] * lags[n-i] / residue
		}
		for i := 0; i <= n/2; i++ {
			filter[i], filter[n-i] = filter[i]+reflection*filter[n-i], filter[n-i]+reflection*filter[i]
		}
		residue *= 1 - reflection*reflection
	}
	return filter
}

// amplitude is the spectrum's size at one frequency, in cycles per sample, by Goertzel's recursion.
func amplitude(samples []float32, frequency float64) float64 {
	turn := cmplx.Rect(1, 2*math.Pi*frequency)
	var last, before float64
	for _, sample := range samples {
		last, before = float64(sample)-before+2*real(turn)*last, last
	}
	return cmplx.Abs(complex(last, 0) - turn*complex(before, 0))
}
