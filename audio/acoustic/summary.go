package acoustic

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"overtalk/audio"
)

// SummaryNames names the values of Summarise, in order.
var SummaryNames = []string{
	"level_over_lead_in", // dB, of the item against the second before it
	"level_spread",       // dB, standard deviation
	"level_peak",         // dB, over the mean
	"level_trend",        // dB, of the second half against the first
	"loud_share",         // of the item that is within loudRange of its peak
	"centroid",           // Hz
	"centroid_spread",    // Hz, standard deviation, weighted by power
	"band_300_500",       // dB, the band's share of the power
	"band_500_1000",
	"band_1000_2000",
	"band_2000_3400",
	"onset_level_change",    // dB, from just before the onset to just after
	"onset_centroid_change", // Hz
	"onset_shape_change",    // dB, the root mean square change in the bands' shares
}

const (
	leadIn    = time.Second
	nearOnset = 250 * time.Millisecond
	// A fixed number of windows bounds the work however long the item is.
	itemWindows, sideWindows = 32, 12
	shortestSpan             = 10 * time.Millisecond
	loudRange                = 15 // dB
	// deepest is the least ratio of two powers, so that digital silence is no outlier.
	deepest = 1e-6
)

// bandEdges keep within what a telephone passes, so that every common sample rate holds the same sound.
var bandEdges = [...]float64{300, 500, 1000, 2000, 3400}

// Summarise measures an item, and the change at its onset, in a clip that starts about a second earlier.
// The times are in the recording. No value depends on the gain. One is NaN if its sound is missing or silent.
func Summarise(clip audio.Clip, onset, end time.Duration) []float64 {
	m := newBandMeter(clip)
	item := m.measure(onset, end, itemWindows)
	before := pool(m.measure(onset-nearOnset, onset, sideWindows))
	after := pool(m.measure(onset, min(end, onset+nearOnset), sideWindows))
	whole, earlier := pool(item), pool(m.measure(onset-leadIn, onset, sideWindows))
	var levels, powers, centroids []float64
	for _, window := range item {
		levels, powers = append(levels, contrast(window.power, whole.power)), append(powers, window.power)
		centroids = append(centroids, window.moment/max(window.power, math.SmallestNonzeroFloat64))
	}
	peak := floats.Max(levels)
	loud := floats.Count(func(level float64) bool { return level > peak-loudRange }, levels)
	summary := slices.Concat([]float64{
		contrast(whole.power, earlier.power), stat.StdDev(levels, nil), peak,
		contrast(pool(item[itemWindows/2:]).power, pool(item[:itemWindows/2]).power),
		float64(loud) / itemWindows, whole.centroid(), stat.PopStdDev(centroids, powers),
	}, whole.shares(), []float64{
		contrast(after.power, before.power), after.centroid() - before.centroid(),
		floats.Distance(after.shares(), before.shares(), 2) / math.Sqrt(float64(len(after.bands))),
	})
	if !(whole.power > 0) {
		return slices.Repeat([]float64{math.NaN()}, len(summary))
	}
	return summary
}

// contrast is a ratio of powers in dB, and NaN if both are 0.
func contrast(power, reference float64) float64 {
	return 10 * math.Log10(min(max(power/reference, deepest), 1/deepest))
}

// bandPower is the sound of one window, or the mean of several.
type bandPower struct {
	bands         [len(bandEdges) - 1]float64
	power, moment float64 // over all bands; the moment is power times frequency
}

func pool(windows []bandPower) (mean bandPower) {
	weight := 1 / float64(len(windows))
	for _, w := range windows {
		floats.AddScaled(mean.bands[:], weight, w.bands[:])
		mean.power, mean.moment = mean.power+weight*w.power, mean.moment+weight*w.moment
	}
	return mean
}

func (p bandPower) centroid() float64 { return p.moment / p.power }

func (p bandPower) shares() []float64 {
	shares := make([]float64, len(p.bands))
	for band, power := range p.bands {
		shares[band] = contrast(power, p.power)
	}
	return shares
}

type bandMeter struct {
	*analyser
	parts []binPart
}

// binPart is the part of a bin that lies in one band.
type binPart struct {
	bin, band     int
	hertz, weight float64
}

func newBandMeter(clip audio.Clip) bandMeter {
	m := bandMeter{analyser: newAnalyser(clip)}
	width, step := m.rate/fftSize, float64(m.step)
	for bin := 1; bin <= fftSize/2 && (float64(bin)-0.5)*width < bandEdges[len(bandEdges)-1]; bin++ {
		// The analyser's pre-emphasis and averaging differ with the rate, so both are undone.
		angle := math.Pi * float64(bin) / fftSize
		droop := math.Sin(angle) / (step * math.Sin(angle/step))
		gain := (1 + m.emphasis*m.emphasis - 2*m.emphasis*math.Cos(2*angle)) * droop * droop
		for band := range len(bandEdges) - 1 {
			low, high := max(bandEdges[band], (float64(bin)-0.5)*width), min(bandEdges[band+1], (float64(bin)+0.5)*width)
			if high > low {
				m.parts = append(m.parts, binPart{bin, band, (low + high) / 2, (high - low) / gain})
			}
		}
	}
	return m
}

// measure spreads windows evenly inside a span. Their power is NaN if the clip holds too little of it.
func (m bandMeter) measure(start, end time.Duration, count int) []bandPower {
	if m.clip.Frames() > 0 {
		start, end = max(start, m.clip.Start), min(end, m.clip.End())
	}
	if m.clip.Frames() == 0 || end-start < shortestSpan {
		return slices.Repeat([]bandPower{{power: math.NaN()}}, count)
	}
	windows := make([]bandPower, count)
	for i := range windows {
		centre := start + shortestSpan/2 + (end-start-shortestSpan)*time.Duration(i)/time.Duration(count-1)
		spectrum, w := m.spectrum(int(audio.SampleIndex(centre-m.clip.Start, m.clip.Rate))), &windows[i]
		for _, part := range m.parts {
			c := spectrum[part.bin]
			power := part.weight * (real(c)*real(c) + imag(c)*imag(c))
			w.bands[part.band] += power
			w.power, w.moment = w.power+power, w.moment+power*part.hertz
		}
	}
	return windows
}
