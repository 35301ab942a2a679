package voices

import (
	"cmp"
	"slices"
)

const (
	longestDelay = 50 // frames
	echoSamples  = 1000
	leastLoud    = 10 // frames of a speaker, before their echo can be measured

	// Echo varies about its usual strength. In decibels:
	leastMargin, mostMargin = 3, 10
	echoDecay               = 1.5 // for each frame, as a room's does

	// With a speaker to a channel, sound that crosses over and back loses at least this many decibels,
	// however the channels' gains are set. In ordinary stereo it loses next to none.
	leastLoopLoss = 16
)

// verdict is what a block says of how the recording was made.
type verdict int

const (
	undecided verdict = iota // at most one channel has any sound
	copied                   // the others have only what the loudest has
	mixed                    // each has sound of its own, but hears the others nearly as well
	apart
)

// separate measures every channel's echo in every other. The loudest goes first, so that its echo is not
// taken for a quiet side's speech. A few bangs can make the wrong one the loudest, so the other way is tried too.
func separate(channels []*channel) verdict {
	order := make([]int, len(channels))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(channels[b].total, channels[a].total) })
	result := separateInOrder(channels, order)
	if result == mixed {
		slices.Reverse(order)
		result = max(mixed, separateInOrder(channels, order))
	}
	return result
}

func separateInOrder(channels []*channel, order []int) verdict {
	gains := make([][]float32, len(channels)) // by source, then by where it is heard; nil if the source is silent
	for _, c := range channels {
		c.echo = make([][]float32, len(channels))
	}
	for _, from := range order {
		source := channels[from]
		loud := source.loudFrames()
		if len(loud) < leastLoud {
			continue
		}
		gains[from] = make([]float32, len(channels))
		for to, target := range channels {
			if to != from {
				gains[from][to], target.echo[from] = measureEcho(source, target, loud)
			}
		}
	}
	return judge(channels, order, gains)
}

func judge(channels []*channel, order []int, gains [][]float32) verdict {
	first, result := order[0], undecided
	if gains[first] == nil {
		return undecided
	}
	for _, other := range order[1:] {
		switch {
		case gains[other] != nil && decibels(gains[first][other]*gains[other][first]) <= -leastLoopLoss:
			return apart
		case gains[other] != nil:
			result = mixed
		case result == undecided && decibels(gains[first][other]) > -leastLoopLoss:
			result = copied
		}
	}
	return result
}

// loudFrames samples the frames in which the channel's own speaker is at full voice.
func (c *channel) loudFrames() []int {
	clear := c.own(clearOfNoise, clearOfEcho)
	least := c.voice(clear) / ratio(6)
	for t := range clear {
		clear[t] = clear[t] && c.power[t] >= least
	}
	return spread(clear, echoSamples)
}

// measureEcho gives the usual share of the source's power that reaches the target, and for each frame the
// most that it could account for there. Where both talk the target is louder, so only the low ratios are echo.
func measureEcho(source, target *channel, loud []int) (gain float32, echo []float32) {
	delay := bestDelay(source, target, loud)
	ratios := make([]float32, len(loud))
	for i, t := range loud {
		ratios[i] = target.power[min(t+delay, len(target.power)-1)] / source.power[t]
	}
	gain = quantile(ratios, 0.3)
	scatter := decibels(gain / quantile(ratios, 0.05))
	most := gain * ratio(min(mostMargin, leastMargin+2*scatter))

	echo = make([]float32, len(source.power))
	decay, last := ratio(-echoDecay), len(echo)-1
	var ringing float32
	for t := range echo {
		ringing *= decay
		if at := t - delay + 1; at >= 0 && source.power[min(at, last)] > ringing { // a frame early, for a delay between frames
			ringing = source.power[min(at, last)]
		}
		echo[t] = most * ringing
	}
	return gain, echo
}

// bestDelay is the lag at which the target's level rises and falls with the source's.
func bestDelay(source, target *channel, loud []int) int {
	const step = 3 // frames, over which a change is measured
	change := func(power []float32, t int) float32 { return (power[t] - power[t-step]) / (power[t] + power[t-step]) }
	var scores [longestDelay + 1]float32
	for _, t := range loud {
		if t < step || t+longestDelay >= len(source.power) {
			continue
		}
		rise := change(source.power, t)
		for delay := range scores {
			scores[delay] += rise * change(target.power, t+delay)
		}
	}
	return slices.Index(scores[:], slices.Max(scores[:]))
}
