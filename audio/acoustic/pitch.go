package acoustic

import (
	"math"
	"slices"
	"time"

	"overtalk/audio"
)

const (
	pitchStep                = 10 * time.Millisecond
	pitchFloor, pitchCeiling = 75, 600 // hertz

	// The usual settings of Boersma's autocorrelation method.
	periodsPerWindow = 3
	silenceThreshold = 0.03
	voicingThreshold = 0.45
	octaveCost       = 0.01
	octaveJumpCost   = 0.35
	voicingCost      = 0.14
)

// Pitch is a voice's fundamental frequency through time.
type Pitch struct {
	Start, Step time.Duration // the middle of the first frame, in the recording, and the time to the next
	Hertz       []float64     // 0 where unvoiced
}

// TrackPitch follows the pitch of the mean of a clip's channels, within 75–600 Hz. The gain does not
// matter: silence is judged against the clip's own peak.
func TrackPitch(clip audio.Clip) Pitch { return newVoice(clip).pitch() }

func (p Pitch) time(frame int) time.Duration { return p.Start + time.Duration(frame)*p.Step }

// frame is the first frame at or after a time, or the number of frames if there is none.
func (p Pitch) frame(t time.Duration) int {
	return min(max(0, int((t-p.Start+p.Step-1)/p.Step)), len(p.Hertz))
}

// candidate is one reading of a frame, and the end of the best path that leads to it.
type candidate struct {
	hertz, octave float64 // 0 if unvoiced
	score         float64
	previous      int
}

// pitch finds the path through all frames' candidates that is strongest, less the cost of its changes.
func (v voice) pitch() Pitch {
	frames := int(float64(len(v.samples)) / v.rate / pitchStep.Seconds())
	p := Pitch{v.start, pitchStep, make([]float64, frames)}
	finder := newPeriodicity(v)
	all, last := make([]candidate, 1, 1+3*frames), 0
	for frame := range frames {
		first := len(all)
		all = finder.appendCandidates(all, p.time(frame))
		for i := first; i < len(all); i++ {
			all[i].follow(all[:first], last)
		}
		last = first
	}
	best := last
	for i := last; i < len(all); i++ {
		if all[i].score > all[best].score {
			best = i
		}
	}
	for frame := range slices.Backward(p.Hertz) {
		p.Hertz[frame], best = all[best].hertz, all[best].previous
	}
	return p
}

// follow joins the candidate to the best of the frame before, which are the earlier ones from first on.
func (c *candidate) follow(earlier []candidate, first int) {
	best := math.Inf(-1)
	for i, before := range earlier[first:] {
		cost := octaveJumpCost * math.Abs(c.octave-before.octave)
		if (c.hertz == 0) != (before.hertz == 0) {
			cost = voicingCost
		}
		if before.score-cost > best {
			best, c.previous = before.score-cost, first+i
		}
	}
	c.score += best
}

// periodicity finds the periods that a frame may have.
type periodicity struct {
	voice  voice
	low    signal
	window []float32
	taper  []float32 // the window's own autocorrelation, at every half lag
	frame  []float32 // with silence after it
	lags   []float32 // from -sincReach on
	fine   []float32 // at every half lag
}

func newPeriodicity(v voice) *periodicity {
	p := &periodicity{voice: v, low: v.thinned(pitchRate)}
	longest := int(p.low.rate/pitchFloor) + 2
	p.window = hann(int(periodsPerWindow * p.low.rate / pitchFloor))
	p.lags, p.fine = make([]float32, longest+2*sincReach), make([]float32, 2*longest)
	p.frame = make([]float32, len(p.window)+len(p.lags))
	copy(p.frame, p.window)
	p.autocorrelate()
	p.taper = slices.Clone(p.fine)
	return p
}

// autocorrelate fills fine from frame.
func (p *periodicity) autocorrelate() {
	const lagsPerPass = 16 // after which the products with the silence are dropped
	whole := p.lags[sincReach:]
	for lag := 0; lag < len(whole); lag += lagsPerPass {
		correlate(whole[lag:min(lag+lagsPerPass, len(whole))], p.frame[:max(0, len(p.window)-lag)], p.frame[lag:])
	}
	for lag := range sincReach {
		p.lags[sincReach-1-lag] = whole[lag+1]
	}
	halveLags(p.fine, p.lags)
}

// appendCandidates adds the unvoiced reading of the frame around a time, and then the voiced ones.
func (p *periodicity) appendCandidates(all []candidate, t time.Duration) []candidate {
	first := int(math.Round(p.low.at(t))) - len(p.window)/2
	if first < 0 || first+len(p.window) > len(p.low.samples) || p.voice.peak == 0 {
		return append(all, candidate{score: 1})
	}
	loudness := p.load(first)
	unvoiced := voicingThreshold + max(0, 2-loudness*(1+voicingThreshold)/silenceThreshold)
	all = append(all, candidate{score: unvoiced})
	if unvoiced > 1+2*voicingCost { // no path would take a voiced reading
		return all
	}
	p.autocorrelate()
	power := p.fine[0] + p.powerAbove(first)
	for i, taper := range p.taper {
		p.fine[i] *= p.taper[0] / (taper * power)
	}
	for i := 2; i < len(p.fine)-1; i++ {
		if r := p.fine[i]; r > voicingThreshold/2 && r > p.fine[i-1] && r >= p.fine[i+1] {
			offset, strength := summit(p.fine[i-1], r, p.fine[i+1])
			if hertz := 2 * p.low.rate / (float64(i) + offset); hertz >= pitchFloor && hertz <= pitchCeiling {
				octave := math.Log2(hertz / pitchCeiling)
				all = append(all, candidate{hertz: hertz, octave: octave, score: min(strength, 1/strength) + octaveCost*octave})
			}
		}
	}
	return all
}

// load windows a frame, and gives the peak of its middle as a share of the voice's.
func (p *periodicity) load(first int) float64 {
	samples := p.low.samples[first:][:len(p.window)]
	third := len(samples) / periodsPerWindow
	var mean float32 // over the longest period on each side of the middle
	for _, sample := range samples[third/2:][:2*third] {
		mean += sample
	}
	mean /= float32(2 * third)
	for i, sample := range samples {
		p.frame[i] = (sample - mean) * p.window[i]
	}
	return float64(largest(p.frame[third:2*third]) / p.voice.peak)
}

// powerAbove is what thinning took from a frame. Without it, the hum under a hiss would pass for a voice.
func (p *periodicity) powerAbove(first int) float32 {
	if p.voice.rate == p.low.rate {
		return 0
	}
	step := int(math.Round(p.voice.rate / p.low.rate))
	full, low := p.voice.samples[first*step:], p.low.samples[first:][:len(p.window)]
	var power float32
	for i, weight := range p.window {
		above := (full[i*step] - low[i]) * weight
		power += above * above
	}
	return power
}
