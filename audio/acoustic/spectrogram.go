// Package acoustic measures speech in clips.
package acoustic

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"

	"overtalk/audio"
)

const (
	topHertz = 5000
	// windowSeconds gives a bandwidth of 240 Hz, which shows formants and blurs harmonics.
	windowSeconds = 0.006
	// Higher rates are averaged down to between this and twice it, so that one small transform serves all.
	// What folds into the picture comes from above 9 kHz, where speech is weak.
	analysisRate = 14000
	fftSize      = 128
	// windowsPerColumn evens out the pulses of the voice, and bounds the work however long the clip is.
	windowsPerColumn = 2
	// emphasisHertz is where a rise of 6 dB an octave begins, to offset the fall in voiced speech.
	emphasisHertz = 50
	// silence is the level given to a band that holds nothing.
	silence = -200
)

// Spectrogram is a wide-band picture of the mean of a clip's channels, by column and then by band from the lowest.
// Equal bands run from 0 to 5 kHz, or to half the rate if that is less. Levels are in dB, after pre-emphasis:
// a tone at 1 kHz has about its level in dBFS.
func Spectrogram(clip audio.Clip, columns, bands int) [][]float64 {
	a := newAnalyser(clip)
	picture := make([][]float64, columns)
	for x := range picture {
		var power [fftSize/2 + 1]float64
		for i := range windowsPerColumn {
			place := (float64(x) + (float64(i)+0.5)/windowsPerColumn) / float64(columns)
			for bin, c := range a.spectrum(int(place * float64(clip.Frames()))) {
				power[bin] += (real(c)*real(c) + imag(c)*imag(c)) / windowsPerColumn
			}
		}
		picture[x] = a.levels(power[:], bands)
	}
	return picture
}

type analyser struct {
	clip         audio.Clip
	step         int     // samples of the clip to each one analysed
	rate         float64 // after that
	emphasis     float64
	window       []float64
	fft          *fourier.FFT
	frame        [fftSize]float64
	coefficients [fftSize/2 + 1]complex128
}

func newAnalyser(clip audio.Clip) *analyser {
	a := &analyser{clip: clip, step: max(1, clip.Rate/analysisRate), fft: fourier.NewFFT(fftSize)}
	a.rate = float64(max(1, clip.Rate) / a.step)
	a.emphasis = math.Exp(-2 * math.Pi * emphasisHertz / a.rate)
	a.window = make([]float64, min(fftSize, int(windowSeconds*a.rate)))
	// The window also undoes every gain on the way, so that levels do not depend on the rate or the channels.
	gainAt1kHz := 2 * math.Sin(math.Pi*1000/a.rate)
	scale := math.Sqrt(8) / gainAt1kHz / float64(len(a.window)*a.step*max(1, len(clip.Channels)))
	for i := range a.window {
		hann := (1 - math.Cos(2*math.Pi*(float64(i)+0.5)/float64(len(a.window)))) / 2
		a.window[i] = hann * scale
	}
	return a
}

// spectrum transforms the sound around a frame of the clip. The result lasts until the next call.
func (a *analyser) spectrum(centre int) []complex128 {
	// Hanging over an end of the clip would draw a click there.
	span := (len(a.window) + 1) * a.step
	at := max(0, min(centre-span/2, a.clip.Frames()-span))
	var sums [fftSize + 1]float32 // of each step, over all channels
	for _, samples := range a.clip.Channels {
		samples = samples[at:min(at+span, len(samples))]
		for first := range a.step {
			for i, from := 0, first; from < len(samples); i, from = i+1, from+a.step {
				sums[i] += samples[from]
			}
		}
	}
	for i, weight := range a.window {
		a.frame[i] = weight * (float64(sums[i+1]) - a.emphasis*float64(sums[i]))
	}
	return a.fft.Coefficients(a.coefficients[:], a.frame[:])
}

// levels gives each band its strongest bin, so that a formant is as dark in a wide band as in a narrow one.
func (a *analyser) levels(power []float64, bands int) []float64 {
	binsPerBand := min(topHertz/a.rate, 0.5) * fftSize / float64(bands)
	levels := make([]float64, bands)
	for band := range levels {
		low := float64(band) * binsPerBand
		strongest := power[int(low+binsPerBand/2+0.5)] // a narrow band may hold no bin
		for bin := int(math.Ceil(low)); float64(bin) < low+binsPerBand; bin++ {
			strongest = max(strongest, power[bin])
		}
		levels[band] = max(silence, 10*math.Log10(strongest))
	}
	return levels
}
