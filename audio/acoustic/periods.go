package acoustic

import (
	"math"
	"slices"
	"time"
)

const (
	// The next pulse is looked for between these multiples of the period that the pitch gives.
	nearestPulse, furthestPulse = 0.8, 1.25
	// A pulse must be this like its neighbour, and this share of the voice's peak; more so past the voicing's edge.
	leastLikeness, leastLikenessOutside = 0.3, 0.7
	leastPulse, leastPulseOutside       = 0.01, 0.07 / 3

	// The usual limits on the periods that count towards jitter.
	longestPeriod      = 0.02 // seconds
	largestPeriodRatio = 1.3
)

// pulses gives the place of each glottal pulse among the samples, in order.
func (v voice) pulses(pitch Pitch) []float64 {
	var pulses []float64
	for first := 0; first < len(pitch.Hertz); first++ {
		end := first
		for end < len(pitch.Hertz) && pitch.Hertz[end] > 0 {
			end++
		}
		if end > first {
			run := voicedRun{v, v.at(pitch.time(first) - pitch.Step/2), pitch.Step.Seconds() * v.rate, pitch.Hertz[first:end]}
			pulses = run.appendPulses(pulses)
		}
		first = end
	}
	return pulses
}

// voicedRun is a series of voiced frames. Places and lengths are in samples.
type voicedRun struct {
	voice
	from, step float64
	hertz      []float64
}

func (r voicedRun) to() float64 { return r.from + r.step*float64(len(r.hertz)) }

func (r voicedRun) period(place float64) float64 {
	frame, part := math.Modf(min(max(0, (place-r.from)/r.step-0.5), float64(len(r.hertz)-1)))
	return r.rate / (r.hertz[int(frame)]*(1-part) + r.hertz[min(int(frame)+1, len(r.hertz)-1)]*part)
}

// appendPulses starts from the largest swing in the middle of the run, and works outwards.
func (r voicedRun) appendPulses(pulses []float64) []float64 {
	middle := (r.from + r.to()) / 2
	first := int(middle - r.period(middle)/2)
	cycle := r.samples[first : first+int(r.period(middle))+1]
	peak := largest(cycle)
	anchor := float64(first + slices.IndexFunc(cycle, func(sample float32) bool { return magnitude(sample) == peak }))
	for _, pulse := range slices.Backward(r.walk(anchor, -1)) {
		if len(pulses) == 0 || pulse-pulses[len(pulses)-1] > nearestPulse*r.period(pulse) { // or the run before has it
			pulses = append(pulses, pulse)
		}
	}
	return append(append(pulses, anchor), r.walk(anchor, 1)...)
}

func (r voicedRun) walk(place, direction float64) (pulses []float64) {
	for inside := true; inside; {
		var likeness, size float64
		place, likeness, size = r.neighbour(place, direction)
		inside = place >= r.from && place <= r.to()
		if inside && likeness > leastLikeness && size > leastPulse || likeness > leastLikenessOutside && size > leastPulseOutside {
			pulses = append(pulses, place)
		}
	}
	return pulses
}

// neighbour finds, about a period before or after a place, the cycle most like the one around it.
func (r voicedRun) neighbour(place, direction float64) (next, likeness, size float64) {
	period := r.period(place)
	near, far := direction*nearestPulse*period, direction*furthestPulse*period
	least := int(math.Floor(min(near, far)))
	count := int(math.Ceil(max(near, far))) - least + 1
	first, length := int(math.Round(place-period/2)), int(period)+1
	next = place + direction*period
	if min(first, first+least-sincReach) < 0 || max(first, first+least+count+sincReach+4)+length > len(r.samples) {
		return next, 0, 0
	}
	var room [2][2 * voiceRate / pitchFloor]float32
	whole, match := room[0][:count+2*sincReach], room[1][:2*count]
	compare(whole, r.samples[first:][:length], r.samples[first+least-sincReach:])
	halveLags(match, whole)
	best := 0
	for i := 1; i < len(match)-2; i++ {
		if match[i] >= match[i-1] && match[i] >= match[i+1] {
			if offset, height := summit(match[i-1], match[i], match[i+1]); height > likeness {
				next, likeness, best = place+float64(least)+(float64(i)+offset)/2, height, i/2
			}
		}
	}
	return next, likeness, float64(largest(r.samples[first+least+best:][:length]) / r.peak)
}

// compare is correlate with each sum scaled to lie within ±1.
func compare(match, cycle, others []float32) {
	correlate(match, cycle, others)
	own, other := float64(dot(cycle, cycle)), float64(dot(others[:len(cycle)], others))
	for i := range match {
		match[i] /= float32(math.Sqrt(own * other))
		gained, lost := others[i+len(cycle)], others[i]
		other += float64(gained*gained - lost*lost)
	}
}

// jitter is the mean difference between consecutive periods within a span, over the mean period.
func (v voice) jitter(pulses []float64, start, end time.Duration) float64 {
	first, _ := slices.BinarySearch(pulses, v.at(start))
	last, _ := slices.BinarySearch(pulses, v.at(end))
	var difference, period, pairs float64
	for i := first + 2; i < last; i++ {
		a, b := pulses[i-1]-pulses[i-2], pulses[i]-pulses[i-1]
		if max(a, b) <= min(longestPeriod*v.rate, largestPeriodRatio*min(a, b)) {
			difference, period, pairs = difference+math.Abs(a-b), period+(a+b)/2, pairs+1
		}
	}
	if pairs == 0 {
		return math.NaN()
	}
	return difference / period
}
