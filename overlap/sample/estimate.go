package sample

import (
	"slices"
	"time"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

const (
	tail = 0.025 // on each side of a 95% interval

	// A window that was missed is feared to hold an event this often, however few were seen.
	burstPace = 10 * time.Second
)

// Stratum is one recording's part of an unbiased sample. One with no values is left out.
type Stratum struct {
	Length time.Duration // of the recording
	Values []float64     // one for each sampled window
}

// Estimate is a value for the whole, with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Share estimates the share of all windows whose value is 1, not 0. The interval is Clopper and
// Pearson's at the effective sample size (Korn and Graubard, 1998), so it holds for rare labels too.
func Share(window time.Duration, strata []Stratum) Estimate {
	return extrapolate(window, strata, func(m moments) (low, high float64) {
		size := 1 / m.leverage
		if m.variance > 0 {
			size = min(size, m.mean*(1-m.mean)/m.variance)
		}
		return lowestShare(m.mean, size), 1 - lowestShare(1-m.mean, size)
	})
}

func lowestShare(share, size float64) float64 {
	if hits := share * size; hits > 1e-9 {
		return mathext.InvRegIncBeta(hits, size-hits+1, tail)
	}
	return 0
}

// PerHour estimates a rate from each window's count. The interval is a gamma one (Fay and Feuer, 1997).
// Talk comes in bursts that a sample can miss, so its top allows for one more window like the busiest.
func PerHour(window time.Duration, strata []Stratum) Estimate {
	e := extrapolate(window, strata, func(m moments) (low, high float64) {
		variance := max(m.variance, m.mean*m.leverage) // never steadier than independent events
		return gammaQuantile(m.mean, variance, tail), gammaQuantile(m.mean+m.burst, variance+m.burst*m.burst, 1-tail)
	})
	windows := float64(time.Hour) / float64(window)
	return Estimate{e.Value * windows, e.Low * windows, e.High * windows}
}

func gammaQuantile(mean, variance, p float64) float64 {
	if mean == 0 {
		return 0
	}
	return mathext.GammaIncRegInv(mean*mean/variance, p) * variance / mean
}

// extrapolate gives the mean of all windows. Recordings that were seen whole add nothing to the interval.
func extrapolate(window time.Duration, strata []Stratum, interval func(moments) (low, high float64)) Estimate {
	var partial []Stratum
	var known, hours, partialHours float64
	for _, s := range strata {
		if len(s.Values) == 0 {
			continue
		}
		hours += s.Length.Hours()
		if len(s.Values) >= int(s.Length/window) {
			known += s.Length.Hours() * stat.Mean(s.Values, nil)
		} else {
			partial, partialHours = append(partial, s), partialHours+s.Length.Hours()
		}
	}
	if hours == 0 {
		return Estimate{}
	}
	whole := func(mean float64) float64 { return (known + partialHours*mean) / hours }
	if len(partial) == 0 {
		return Estimate{whole(0), whole(0), whole(0)}
	}
	m := pool(window, partial, partialHours)
	low, high := interval(m)
	return Estimate{whole(m.mean), whole(min(low, m.mean)), whole(max(high, m.mean))}
}

// moments describes the mean of several strata, weighted by their lengths.
type moments struct {
	mean, variance float64
	leverage       float64 // what the variance would be if that of single windows were 1
	burst          float64 // the most that one more busy window would add to the mean
}

// pool makes no finite-population correction: another offset would cut the recording into other
// windows, so having seen most of these settles less than it seems to.
func pool(window time.Duration, strata []Stratum, hours float64) moments {
	var m moments
	for _, s := range strata {
		weight, n := s.Length.Hours()/hours, float64(len(s.Values))
		leverage := weight * weight / n
		m.mean += s.Length.Hours() * stat.Mean(s.Values, nil)
		m.leverage += leverage
		m.burst = max(m.burst, weight/n*max(1, float64(window)/float64(burstPace), slices.Max(s.Values)))
		if n > 1 {
			m.variance += leverage * stat.Variance(s.Values, nil)
		} else { // one window shows no spread, so assume a wide one
			m.variance += leverage * s.Values[0] * s.Values[0]
		}
	}
	m.mean /= hours
	return m
}
