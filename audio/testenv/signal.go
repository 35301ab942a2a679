package testenv

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"
)

// Match is the best normalised cross-correlation of a clip with any part of a recording at the same rate:
// near 1 if the clip is there whole, at any volume, and near 0 if it is not.
func Match(recording, clip []float32) float64 {
	products, clipEnergy := correlate(recording, clip), energy(clip)
	var best, windowEnergy float64
	for end := range recording {
		windowEnergy += energy(recording[end : end+1])
		start := end + 1 - len(clip)
		if start < 0 {
			continue
		}
		if windowEnergy > audible*audible { // in silence there is only rounding error to divide by
			best = max(best, products[start]/math.Sqrt(windowEnergy*clipEnergy))
		}
		windowEnergy -= energy(recording[start : start+1])
	}
	return best
}

// correlate is the dot product of the clip with the recording at each offset.
func correlate(recording, clip []float32) []float64 {
	size := 2
	for size < max(len(recording), len(clip)) {
		size *= 2
	}
	fft := fourier.NewFFT(size)
	spectrum := func(samples []float32) []complex128 {
		padded := make([]float64, size)
		for i, sample := range samples {
			padded[i] = float64(sample)
		}
		return fft.Coefficients(nil, padded)
	}
	cross := spectrum(recording)
	for i, c := range spectrum(clip) {
		cross[i] *= complex(real(c)/float64(size), -imag(c)/float64(size))
	}
	return fft.Sequence(nil, cross)
}

// Level is the RMS of the samples in dBFS.
func Level(samples []float32) float64 {
	return 10 * math.Log10(energy(samples)/float64(len(samples)))
}

// Tone is a sine wave.
func Tone(hertz, amplitude float64, rate, frames int) []float32 {
	samples := make([]float32, frames)
	for i := range samples {
		samples[i] = float32(amplitude * math.Sin(2*math.Pi*hertz*float64(i)/float64(rate)))
	}
	return samples
}

func energy(samples []float32) (sum float64) {
	for _, sample := range samples {
		sum += float64(sample) * float64(sample)
	}
	return sum
}
