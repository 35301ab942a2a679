package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"overtalk/audio/acoustic"
	"overtalk/overlap"
	"overtalk/overlap/sample"
	"overtalk/store"
)

// Drawn is one recording's windows.
type Drawn struct {
	Recording string
	File      string // its audio, relative to the corpus folder; without any, its name as a WAV file
	Length    time.Duration
	Windows   []overlap.Span
}

// Sample draws windows from every recording, and stores them as the latest sample.
// Notes name the recordings from which none could be drawn.
func (p *Project) Sample(ctx context.Context, plan sample.Plan, progress func(done, total int)) (all []Drawn, notes []string, err error) {
	stored := store.Sample{Method: plan.Method, Seed: plan.Seed, LengthMS: plan.Length.Milliseconds(), BudgetMS: plan.Budget.Milliseconds()}
	if plan.Method == "speech" {
		stored.By = plan.By
	}
	sources, err := p.sampleSources(ctx, plan.Length, plan.Method == "energy", progress)
	if err != nil {
		return nil, nil, err
	}
	for i, r := range p.Recordings {
		spans, err := sample.Draw(plan, sources[i])
		if err == nil && len(spans) == 0 {
			err = fmt.Errorf("%s: it is shorter than one window of %v; to include it, give a shorter --length", r.Name, plan.Length)
		}
		if err != nil {
			notes = append(notes, "left out "+err.Error())
			continue
		}
		stored.Recordings = append(stored.Recordings, r.sampledAt(spans))
		drawn := Drawn{Recording: r.Name, File: r.Name + ".wav", Length: sources[i].Length, Windows: spans}
		if r.Audio != nil {
			drawn.File = filepath.ToSlash(p.Relative(r.Audio)[0].Path)
		}
		all = append(all, drawn)
	}
	if len(all) == 0 {
		return nil, notes, errors.New("no window could be drawn, so nothing was stored")
	}
	return all, notes, p.Store.Update(func(settings *store.Settings) {
		settings.Samples = append(slices.DeleteFunc(settings.Samples, func(old store.Sample) bool { return reflect.DeepEqual(old, stored) }), stored)
	})
}

// LatestPlan is how the sample in use was drawn, or the given plan if there is none.
func (p *Project) LatestPlan(otherwise sample.Plan) sample.Plan {
	if len(p.Settings.Samples) == 0 {
		return otherwise
	}
	latest := p.Settings.Samples[len(p.Settings.Samples)-1]
	return sample.Plan{
		Method: latest.Method, By: cmp.Or(latest.By, otherwise.By), Seed: latest.Seed,
		Length: overlap.Millis(latest.LengthMS), Budget: overlap.Millis(latest.BudgetMS),
	}
}

func (r *Recording) sampledAt(spans []overlap.Span) store.Sampled {
	part := describeSampled(r.Recording)
	if part.ID = store.NewID(); r.windows != nil {
		part.ID = r.windows.id
	}
	for _, span := range spans {
		part.StartsMS = append(part.StartsMS, span.Start.Milliseconds())
	}
	return part
}

// sampleSources describes each recording to the samplers. Progress is in windows, over all of them.
func (p *Project) sampleSources(ctx context.Context, window time.Duration, listen bool, progress func(done, total int)) ([]sample.Recording, error) {
	sources, total, before := make([]sample.Recording, len(p.Recordings)), 0, 0
	for i, r := range p.Recordings {
		sources[i] = sample.Recording{Name: r.Name, Length: lengthOf(r.Recording), Talk: r.Talk()}
		total += int(r.Length / window)
	}
	for i, r := range p.Recordings {
		if !listen || r.Audio == nil {
			continue
		}
		if err := r.Audio.Prepare(ctx, nil); err != nil {
			return nil, err
		}
		recording, err := r.Audio.Open()
		if err != nil {
			return nil, err
		}
		sources[i].Length = recording.Duration() // a header's can be a little out
		sources[i].Energies, err = acoustic.Energies(ctx, recording, window, func(done, _ int) { progress(before+done, total) })
		if err := errors.Join(err, recording.Close()); err != nil {
			return nil, err
		}
		before += len(sources[i].Energies)
	}
	return sources, nil
}

// Simulate replays ways of sampling on the transcripts. It stores nothing.
func (p *Project) Simulate(ctx context.Context, study sample.Study, progress func(done, total int)) (sample.Simulation, error) {
	sources, err := p.sampleSources(ctx, study.Length, true, progress)
	if err != nil {
		return sample.Simulation{}, err
	}
	return sample.Simulate(ctx, sources, study)
}
