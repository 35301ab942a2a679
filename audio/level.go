package audio

import (
	"math"
	"slices"
)

const (
	comfortableRMS = 0.1  // -20 dBFS
	maxGain        = 1000 // 60 dB

	// Loudness is judged over blocks of 20 ms.
	blocksPerSecond = 50
	coughBlocks     = 20
	clickBlocks     = 3

	activeRange = 30 // blocks within this ratio of power (15 dB) of the loudest speech are speech too
	steadyRange = 4  // sound that varies by less than this (6 dB) is background
)

// Levelled is a copy for listening and drawing, with one gain that brings its speech to about -20 dBFS RMS.
// A click or cough is left out of the reckoning, so it can exceed full scale. Every sample is finite.
func (c Clip) Levelled() Clip {
	out := newClip(c.Rate, c.Start, len(c.Channels), c.Frames())
	for channel, samples := range out.Channels {
		for i, sample := range c.Channels[channel] {
			samples[i] = usable(sample)
		}
		removeOffset(samples)
	}
	powers := out.blockPowers()
	if len(powers) == 0 {
		return out
	}
	gain := float32(min(comfortableRMS/math.Sqrt(speechPower(powers)), maxGain))
	for _, samples := range out.Channels {
		for i := range samples {
			samples[i] *= gain
		}
	}
	return out
}

// usable silences NaN, infinities and the absurd values of a damaged float file.
func usable(sample float32) float32 {
	const absurd = 1e12
	if sample > -absurd && sample < absurd {
		return sample
	}
	return 0
}

// removeOffset centres the samples, since a recorder's constant offset would be amplified with the speech.
// The silence that pads a clip at either end of its recording has no offset.
func removeOffset(samples []float32) {
	for len(samples) > 0 && samples[0] == 0 {
		samples = samples[1:]
	}
	for len(samples) > 0 && samples[len(samples)-1] == 0 {
		samples = samples[:len(samples)-1]
	}
	var sum float64
	for _, sample := range samples {
		sum += float64(sample)
	}
	mean := float32(sum / float64(len(samples)))
	for i := range samples {
		samples[i] -= mean
	}
}

// blockPowers lists the power of the loudest channel in each block that is not silent, quietest first.
func (c Clip) blockPowers() []float64 {
	var powers []float64
	size := max(1, c.Rate/blocksPerSecond)
	for from := 0; from < c.Frames(); from += size {
		var loudest float64
		for _, samples := range c.Channels {
			loudest = max(loudest, power(samples[from:min(from+size, len(samples))]))
		}
		if loudest > 0 {
			powers = append(powers, loudest)
		}
	}
	slices.Sort(powers)
	return powers
}

func power(samples []float32) float64 {
	var sum float64
	for _, sample := range samples {
		sum += float64(sample) * float64(sample)
	}
	return sum / float64(len(samples))
}

// speechPower is the mean of the sorted powers, without the pauses and without a brief sound far above the rest.
func speechPower(powers []float64) float64 {
	below := func(blocks int) float64 { return powers[len(powers)-1-min(blocks, len(powers)/4)] }
	loud := below(coughBlocks)
	if background := powers[len(powers)/4]; loud < background*steadyRange {
		loud = below(clickBlocks) // there is no other speech, so the brief sound is the word to be heard
	}
	from, _ := slices.BinarySearch(powers, loud/activeRange)
	to, _ := slices.BinarySearch(powers, loud*activeRange)
	var sum float64
	for _, power := range powers[from:to] {
		sum += power
	}
	return sum / float64(to-from)
}
