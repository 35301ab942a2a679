package sample

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"overtalk/overlap"
)

const (
	draws = 3000 // at least, for each figure, shared among the recordings

	// A sample of fewer windows than this varies more and costs less, so it is drawn more often.
	steadyWindows = 80
)

var (
	studiedLengths = []time.Duration{15 * time.Second, 30 * time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute}
	studiedBudgets = []time.Duration{5 * time.Minute, 10 * time.Minute, 20 * time.Minute, 40 * time.Minute, time.Hour, 2 * time.Hour}
)

// Study is the plan around which a simulation varies the length and the budget.
type Study struct {
	Length, Budget time.Duration
	Speaker        string // empty for all speakers together, and then each
	Seed           uint64
}

// Simulation is how far estimates of speech time would be from a full annotation's.
type Simulation struct {
	Recordings int     `json:"recordings"` // that have speech
	Draws      int     `json:"draws"`
	LengthMS   int64   `json:"length_ms"`
	BudgetMS   int64   `json:"budget_ms"`
	Classes    []Class `json:"classes"` // the one with most speech first
}

// Class is the result for one speaker's name, over the recordings in which it speaks.
type Class struct {
	Speaker  string     `json:"speaker"` // empty for all speakers together
	SpeechMS int64      `json:"speech_ms"`
	ByLength []Trial    `json:"by_length"`
	ByBudget []Trial    `json:"by_budget"`
	ByEnergy []Quantile `json:"by_energy"` // empty without audio
}

// Trial is the mean relative error of each unbiased method at one length and budget.
type Trial struct {
	LengthMS int64   `json:"length_ms"`
	BudgetMS int64   `json:"budget_ms"`
	Periodic float64 `json:"periodic"`
	Random   float64 `json:"random"`
}

// Simulate replays the unbiased methods on recordings that are annotated throughout.
// Their Energies, if any, are for windows of the study's length.
func Simulate(ctx context.Context, recordings []Recording, s Study) (Simulation, error) {
	if err := (Plan{Method: Periodic, Length: s.Length, Budget: s.Budget}).Validate(); err != nil {
		return Simulation{}, err
	}
	recordings = slices.DeleteFunc(slices.Clone(recordings), func(r Recording) bool { return len(r.utterances()) == 0 })
	classes, err := findClasses(recordings, s.Speaker)
	if err != nil {
		return Simulation{}, err
	}
	result := Simulation{len(recordings), draws, s.Length.Milliseconds(), s.Budget.Milliseconds(), make([]Class, len(classes))}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range classes {
		group.Go(func() error {
			result.Classes[i] = c.study(ctx, s)
			return ctx.Err()
		})
	}
	return result, group.Wait()
}

// class is one speaker's part in each recording.
type class struct {
	speaker string
	said    time.Duration
	parts   []part
}

type part struct {
	Recording
	clock speechClock
}

func findClasses(recordings []Recording, only string) ([]*class, error) {
	var classes []*class
	named := map[string]*class{}
	add := func(speaker string, r Recording, utterances []overlap.Utterance) {
		p := part{r, newSpeechClock(utterances)}
		if said := p.clock.saidBy(r.Length); said > 0 {
			if named[speaker] == nil {
				named[speaker] = &class{speaker: speaker}
				classes = append(classes, named[speaker])
			}
			c := named[speaker]
			c.said, c.parts = c.said+said, append(c.parts, p)
		}
	}
	for _, r := range recordings {
		add("", r, r.Talk.Utterances)
		bySpeaker := map[string][]overlap.Utterance{}
		for _, u := range r.Talk.Utterances {
			bySpeaker[u.Speaker] = append(bySpeaker[u.Speaker], u)
		}
		for _, speaker := range r.Talk.Speakers {
			add(speaker, r, bySpeaker[speaker])
		}
	}
	if len(classes) == 0 {
		return nil, errors.New("there is no speech to simulate on; add a transcript of a whole recording, such as a diarizer's")
	}
	slices.SortStableFunc(classes, func(a, b *class) int { return cmp.Compare(b.said, a.said) })
	return keepSpeaker(classes, only)
}

func keepSpeaker(classes []*class, only string) ([]*class, error) {
	if only == "" {
		return classes, nil
	}
	var names []string
	for _, c := range classes[1:] {
		if strings.EqualFold(c.speaker, only) {
			return []*class{c}, nil
		}
		names = append(names, overlap.Printable(c.speaker))
	}
	return nil, fmt.Errorf("no speaker is called %q; use one of %s", only, strings.Join(names, ", "))
}

func (c *class) study(ctx context.Context, s Study) Class {
	result := Class{Speaker: c.speaker, SpeechMS: c.said.Milliseconds(), ByEnergy: c.byEnergy(s.Length)}
	for _, length := range including(studiedLengths, s.Length) {
		if length <= s.Budget && ctx.Err() == nil {
			result.ByLength = c.addTrial(result.ByLength, Plan{Length: length, Budget: s.Budget, Seed: s.Seed})
		}
	}
	for _, budget := range including(studiedBudgets, s.Budget) {
		if s.Length <= budget && ctx.Err() == nil {
			result.ByBudget = c.addTrial(result.ByBudget, Plan{Length: s.Length, Budget: budget, Seed: s.Seed})
		}
	}
	return result
}

func including(steps []time.Duration, step time.Duration) []time.Duration {
	return slices.Compact(slices.Sorted(slices.Values(append([]time.Duration{step}, steps...))))
}

// addTrial adds nothing if no recording is as long as a window.
func (c *class) addTrial(trials []Trial, plan Plan) []Trial {
	var periodic, random, counted float64
	each := (draws + len(c.parts) - 1) / len(c.parts)
	for _, p := range c.parts {
		if g := newGrid(plan, p.Length); g.cells > 0 {
			source := newRandom(plan.Seed, p.Name)
			periodic += p.meanError(g, Periodic, each, source)
			random += p.meanError(g, Random, each, source)
			counted++
		}
	}
	if counted == 0 {
		return trials
	}
	return append(trials, Trial{plan.Length.Milliseconds(), plan.Budget.Milliseconds(), periodic / counted, random / counted})
}

func (p *part) meanError(g grid, method string, times int, random *rand.Rand) float64 {
	if times *= max(1, steadyWindows/g.wanted); g.census() {
		times = 1
	}
	truth, total := p.clock.saidBy(p.Length).Seconds()/p.Length.Seconds(), 0.0
	for range times {
		var said time.Duration
		for _, span := range g.unbiased(method, random) {
			said += p.clock.during(span)
		}
		total += math.Abs(said.Seconds()/(float64(g.wanted)*g.window.Seconds())/truth - 1)
	}
	return total / float64(times)
}
