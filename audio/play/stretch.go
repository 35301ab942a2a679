package play

import (
	"math"
	"time"

	"github.com/gopxl/beep/v2"

	"overtalk/audio"
)

const (
	// spliceLength is about two pitch periods: longer pieces echo when slowed, and lose consonants when hurried.
	spliceLength = 15 * time.Millisecond
	// spliceReach is how far a piece may move each way to fall in step. It covers a period of the deepest voice.
	spliceReach = 10 * time.Millisecond
	// compareRate is enough to line up voices, so higher rates are compared at intervals.
	compareRate = 8000
)

// A stretcher changes speed but not pitch, by waveform-similarity overlap-add (WSOLA). It fades from one short piece
// of the clip to the next, and takes each from near where the speed says, at the place most like what is sounding.
type stretcher struct {
	channels             [][]float32 // one or two, spliced at the same places
	speed                float64
	piece, reach, stride int
	length, made         int // frames of output
	fading, rising       int // where in the clip the two pieces that are sounding begin
}

// stretch streams a mono or stereo clip at a speed. It works only as far ahead as it is read.
func stretch(clip audio.Clip, speed float64) beep.Streamer {
	if speed == 1 {
		return streamClip(clip)
	}
	rate := beep.SampleRate(clip.Rate)
	return &stretcher{
		channels: clip.Channels, speed: speed, length: stretchedFrames(clip, speed),
		piece: rate.N(spliceLength), reach: rate.N(spliceReach), stride: max(1, clip.Rate/compareRate),
	}
}

func stretchedFrames(clip audio.Clip, speed float64) int {
	return int(math.Ceil(float64(clip.Frames()) / speed))
}

func (s *stretcher) Stream(frames [][2]float64) (int, bool) {
	n := min(len(frames), s.length-s.made)
	left, right := s.channels[0], s.channels[len(s.channels)-1]
	for i := range n {
		offset := s.made % s.piece
		if offset == 0 && s.made > 0 {
			s.fading = s.rising + s.piece
			s.rising = s.nextPiece()
		}
		share := (1 - math.Cos(math.Pi*float64(offset)/float64(s.piece))) / 2
		for side, samples := range [2][]float32{left, right} {
			frames[i][side] = (1-share)*sampleAt(samples, s.fading+offset) + share*sampleAt(samples, s.rising+offset)
		}
		s.made++
	}
	return n, n > 0
}

func (*stretcher) Err() error { return nil }

// nextPiece searches coarsely and then finely, and keeps the piece inside the clip for as long as it will sound.
func (s *stretcher) nextPiece() int {
	latest := max(0, len(s.channels[0])-min(2*s.piece, s.length-s.made))
	last := min(int(float64(s.made)*s.speed)+s.reach, latest)
	first := max(0, last-2*s.reach)
	near := s.mostAlike(first, last, s.stride)
	return s.mostAlike(max(first, near-s.stride), min(last, near+s.stride), 1)
}

func (s *stretcher) mostAlike(first, last, step int) (place int) {
	best := math.Inf(-1)
	for candidate := first; candidate <= last; candidate += step {
		if likeness := s.likeness(candidate); likeness > best {
			best, place = likeness, candidate
		}
	}
	return place
}

// likeness is the correlation of a piece with the fading one, scaled so that being loud is no advantage.
func (s *stretcher) likeness(candidate int) float64 {
	product, energy := 0.0, math.SmallestNonzeroFloat32
	for _, samples := range s.channels {
		for i := 0; i < s.piece; i += s.stride {
			sample := sampleAt(samples, candidate+i)
			product += sample * sampleAt(samples, s.fading+i)
			energy += sample * sample
		}
	}
	return product / math.Sqrt(energy)
}

// sampleAt is silent past the end, which only a clip shorter than a few pieces reaches.
func sampleAt(samples []float32, i int) float64 {
	if i >= len(samples) {
		return 0
	}
	return float64(samples[i])
}
