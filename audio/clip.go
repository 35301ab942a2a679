// Package audio opens recordings, reads spans of them as clips, and levels, resamples and writes those.
package audio

import "time"

// SampleIndex is the sample at which time t falls, with halves rounded up.
// Every span is cut with it, so that neighbouring spans neither share nor lose a sample.
func SampleIndex(t time.Duration, rate int) int64 {
	seconds, rest := int64(t/time.Second), int64(t%time.Second)
	if rest < 0 {
		seconds, rest = seconds-1, rest+int64(time.Second)
	}
	return seconds*int64(rate) + (rest*int64(rate)+int64(time.Second/2))/int64(time.Second)
}

// sampleTime is the inverse of SampleIndex.
func sampleTime(index int64, rate int) time.Duration {
	if rate == 0 {
		return 0
	}
	samples, perSecond := time.Duration(index), time.Duration(rate)
	return samples/perSecond*time.Second + samples%perSecond*time.Second/perSecond
}

// Clip is a decoded span of a recording. Full scale is ±1, and all channels have one length.
// Its methods never change the samples that they are given.
type Clip struct {
	Rate     int
	Start    time.Duration // in the recording
	Channels [][]float32
}

// Frames is the number of samples in each channel.
func (c Clip) Frames() int {
	if len(c.Channels) == 0 {
		return 0
	}
	return len(c.Channels[0])
}

// End is the time in the recording at which the clip ends, to the nearest sample.
func (c Clip) End() time.Duration {
	return max(c.Start, sampleTime(SampleIndex(c.Start, c.Rate)+int64(c.Frames()), c.Rate))
}

// Slice is the part of the clip between two times in the recording. It shares the clip's samples.
func (c Clip) Slice(start, end time.Duration) Clip {
	start = min(max(start, c.Start), c.End())
	from, to := c.offset(start), c.offset(max(start, end))
	part := Clip{Rate: c.Rate, Start: start, Channels: make([][]float32, len(c.Channels))}
	for i, samples := range c.Channels {
		part.Channels[i] = samples[from:to:to]
	}
	return part
}

func (c Clip) offset(t time.Duration) int64 {
	return min(SampleIndex(t, c.Rate)-SampleIndex(c.Start, c.Rate), int64(c.Frames()))
}

// Channel is one channel alone, counted from 0. It shares the clip's samples.
func (c Clip) Channel(i int) Clip {
	c.Channels = c.Channels[i : i+1 : i+1]
	return c
}

// Mono is the mean of the channels.
func (c Clip) Mono() Clip {
	if len(c.Channels) <= 1 {
		return c
	}
	mono := newClip(c.Rate, c.Start, 1, c.Frames())
	mean, share := mono.Channels[0], 1/float32(len(c.Channels))
	for _, samples := range c.Channels {
		for i, sample := range samples {
			mean[i] += sample * share
		}
	}
	return mono
}

// newClip is a silent clip.
func newClip(rate int, start time.Duration, channels, frames int) Clip {
	clip := Clip{Rate: rate, Start: start, Channels: make([][]float32, channels)}
	for i := range clip.Channels {
		clip.Channels[i] = make([]float32, frames)
	}
	return clip
}
