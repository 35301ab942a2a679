package project

import (
	"fmt"

	"overtalk/overlap"
	"overtalk/overlap/sample"
)

// Extrapolation carries the latest sample over to the whole of its recordings, or says why it cannot.
type Extrapolation struct {
	Method    string                     `json:"method"`
	Windows   int                        `json:"windows"`
	LengthMS  int64                      `json:"recordings_ms"`
	Shares    map[string]sample.Estimate `json:"shares,omitzero"`   // of windows, by label
	PerHour   map[string]sample.Estimate `json:"per_hour,omitzero"` // of other items, by label
	WhyNot    string                     `json:"why_not,omitzero"`
	remaining int
}

// extrapolate is nil if nothing has been sampled. It never pools two samples.
func (p *Project) extrapolate(classes []Class) *Extrapolation {
	if len(p.Settings.Samples) == 0 {
		return nil
	}
	latest := p.Settings.Samples[len(p.Settings.Samples)-1]
	x := &Extrapolation{Method: latest.Method}
	strata := map[string][]sample.Stratum{}
	for _, r := range p.Recordings {
		if r.windows != nil && len(r.windows.current) > 0 {
			x.Windows, x.LengthMS = x.Windows+len(r.windows.current), x.LengthMS+lengthOf(r.Recording).Milliseconds()
			counts := x.countIn(p, r)
			for _, class := range classes {
				values := counts[class.Label.ID]
				if values == nil {
					values = make([]float64, len(r.windows.current))
				}
				strata[class.Name] = append(strata[class.Name], sample.Stratum{Length: lengthOf(r.Recording), Values: values})
			}
		}
	}
	switch {
	case x.Windows == 0:
		return nil
	case !sample.Plan{Method: latest.Method}.Unbiased():
		x.WhyNot = fmt.Sprintf("the %s method picks out unusual windows, which do not stand for the rest; draw a periodic or random sample", latest.Method)
	case x.remaining > 0:
		x.WhyNot = fmt.Sprintf("%s in the sample still to label, and those done so far may not be typical; label them with --task %s --only 'sampled unlabelled'",
			overlap.Count(x.remaining, "item"), p.Task)
	default:
		estimates, estimate := map[string]sample.Estimate{}, sample.PerHour
		if p.Task == overlap.Windows {
			x.Shares, estimate = estimates, sample.Share
		} else {
			x.PerHour = estimates
		}
		for name, s := range strata {
			estimates[name] = estimate(overlap.Millis(latest.LengthMS), s)
		}
	}
	return x
}

// countIn gives, for each label, how many items of each sampled window have it.
func (x *Extrapolation) countIn(p *Project, r *Recording) map[string][]float64 {
	counts := map[string][]float64{}
	for _, item := range r.Items {
		if !p.isSampled(item) {
			continue
		}
		label, ok := p.Label(item)
		if !ok {
			x.remaining++
			continue
		}
		if counts[label.ID] == nil {
			counts[label.ID] = make([]float64, len(r.windows.current))
		}
		counts[label.ID][r.windows.holding(item.Utterance().Start)]++
	}
	return counts
}
