package project

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"overtalk/overlap"
	"overtalk/store"
	"overtalk/store/corpus"
)

// windows is what has been sampled from one recording.
type windows struct {
	id      string
	all     []overlap.Span // of every sample, so that a new one discards no labelled window
	current []overlap.Span // of the latest, in time order
}

func spansOf(sample store.Sample, part store.Sampled) []overlap.Span {
	spans := make([]overlap.Span, len(part.StartsMS))
	for i, start := range part.StartsMS {
		spans[i] = overlap.Span{Start: overlap.Millis(start), End: overlap.Millis(start + sample.LengthMS)}
	}
	return spans
}

func describeSampled(r *corpus.Recording) store.Sampled {
	part := store.Sampled{Name: r.Name, Sound: r.Sound, LengthMS: lengthOf(r).Milliseconds()}
	if len(r.Conversation.Utterances) > 0 {
		part.Revision = r.Conversation.Revision
	}
	return part
}

// lengthOf is that of the audio, or without any, of the transcript.
func lengthOf(r *corpus.Recording) time.Duration { return cmp.Or(r.Length, r.Conversation.End) }

// findWindows gives each sampled recording its windows. A recording is known by its content, and failing
// that by its name and length, unless its sound is known to differ.
func findWindows(samples []store.Sample, recordings []*corpus.Recording) map[*corpus.Recording]*windows {
	if len(samples) == 0 {
		return nil
	}
	byID, latest := map[string]*windows{}, map[string]store.Sampled{}
	for i, sample := range samples {
		for _, part := range sample.Recordings {
			if latest[part.ID] = part; byID[part.ID] == nil {
				byID[part.ID] = &windows{id: part.ID}
			}
			w := byID[part.ID]
			if w.all = append(w.all, spansOf(sample, part)...); i == len(samples)-1 {
				w.current = spansOf(sample, part)
			}
		}
	}
	found := map[*corpus.Recording]*windows{}
	match := func(key func(store.Sampled) string, fits func(then, now store.Sampled) bool) {
		waiting := map[string][]store.Sampled{}
		for _, id := range slices.Sorted(maps.Keys(latest)) {
			waiting[key(latest[id])] = append(waiting[key(latest[id])], latest[id])
		}
		for _, r := range recordings {
			now := describeSampled(r)
			for _, then := range waiting[key(now)] {
				if _, free := latest[then.ID]; free && key(now) != "" && found[r] == nil && fits(then, now) {
					found[r] = byID[then.ID]
					delete(latest, then.ID)
				}
			}
		}
	}
	name, always := func(s store.Sampled) string { return s.Name }, func(_, _ store.Sampled) bool { return true }
	match(name, func(then, now store.Sampled) bool { return then.Sound != "" && then.Sound == now.Sound })
	match(func(s store.Sampled) string { return s.Sound }, always)
	match(func(s store.Sampled) string { return s.Revision }, func(then, now store.Sampled) bool {
		return then.Sound == "" || now.Sound == "" || asLong(then, now)
	})
	match(name, func(then, now store.Sampled) bool { return (then.Sound == "" || now.Sound == "") && asLong(then, now) })
	return found
}

// asLong allows for the padding that a conversion adds to audio, and for more where a length is a transcript's.
func asLong(then, now store.Sampled) bool {
	const paddingMS = 250
	difference := max(then.LengthMS-now.LengthMS, now.LengthMS-then.LengthMS)
	if then.Sound != "" && now.Sound != "" {
		return difference <= paddingMS
	}
	return 100*difference <= then.LengthMS
}

func (w *windows) conversation() *overlap.Conversation {
	if w == nil {
		return overlap.WindowsOf(nil, "")
	}
	all := slices.Clone(w.all)
	slices.SortFunc(all, func(a, b overlap.Span) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) })
	return overlap.WindowsOf(slices.Compact(all), w.id)
}

// holding is the place of the current window in which a time lies, or -1.
func (w *windows) holding(t time.Duration) int {
	if w == nil {
		return -1
	}
	at, _ := slices.BinarySearchFunc(w.current, t+1, func(s overlap.Span, t time.Duration) int { return cmp.Compare(s.End, t) })
	if at < len(w.current) && w.current[at].Contains(t) {
		return at
	}
	return -1
}

// isSampled reports whether an item begins in a window of the latest sample. A window must be one.
func (p *Project) isSampled(item *Item) bool {
	at := item.Recording.windows.holding(item.Utterance().Start)
	return at >= 0 && (p.Task != overlap.Windows || item.Recording.windows.current[at] == item.Utterance().Span)
}

// SampledRegions gives the windows of the latest sample by recording, for the transcripts at a path.
func SampledRegions(ctx context.Context, path, storeDir string) (map[string][]overlap.Span, error) {
	p, err := Open(Options{Target: path, Store: storeDir, Task: overlap.Windows})
	if err != nil {
		return nil, err
	}
	defer p.Close()
	if err := p.Load(ctx); err != nil {
		return nil, err
	}
	regions := map[string][]overlap.Span{}
	for _, r := range p.Recordings {
		if r.windows != nil && len(r.windows.current) > 0 {
			regions[r.Name] = r.windows.current
		}
	}
	if len(regions) == 0 {
		return nil, fmt.Errorf("nothing in %s has been sampled: run overtalk sample on it first, or name the store with --store", path)
	}
	return regions, nil
}
