package project

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"overtalk/overlap"
	"overtalk/overlap/suggest"
	"overtalk/store"
	"overtalk/store/corpus"
)

// The groups of features.
const (
	Timing     = suggest.Timing
	Text       = suggest.Text
	Sound      = "sound"
	Embeddings = "embeddings"
	Voice      = suggest.Voice // pitch, voice quality and pauses at a word's end
)

// Measures says which features to measure.
type Measures struct {
	Groups     []string // nil for the task's usual ones; embeddings are added by either of the next two
	Encoder    string   // an ONNX model
	Embeddings string   // a file of vectors
}

// groupsOf lists a task's groups of features, and those that are used unless others are named.
func groupsOf(task overlap.Task) (all, usual []string) {
	switch task {
	case overlap.Windows:
		return []string{Sound, Embeddings}, []string{Sound}
	case overlap.Fragments:
		return []string{Voice, Sound, Embeddings}, []string{Voice}
	}
	return []string{Timing, Text, Sound, Embeddings}, []string{Timing, Text} // these need no audio
}

// UsualModel is the kind that the task's paper uses, or that does best.
func (p *Project) UsualModel() string {
	if p.Task == overlap.Fragments {
		return suggest.TreeModel
	}
	return suggest.Models()[0]
}

func (m *Measures) settle(task overlap.Task) error {
	all, usual := groupsOf(task)
	if m.Groups == nil {
		m.Groups = usual
	}
	for _, group := range m.Groups {
		if !slices.Contains(all, group) {
			return fmt.Errorf("the task %s has no group of features %q: choose from %s", task, group, strings.Join(all, ", "))
		}
	}
	switch embedded := m.Encoder != "" || m.Embeddings != ""; {
	case m.Encoder != "" && m.Embeddings != "":
		return errors.New("embeddings come from --encoder or from --embeddings: give only one")
	case slices.Contains(m.Groups, Embeddings) && !embedded:
		return errors.New("the embeddings need --encoder MODEL.onnx, or --embeddings FILE")
	case len(m.Groups) == 0 && !embedded:
		return errors.New("there are no features: name at least one group")
	}
	return nil
}

// Study is a set of items to learn from and advise on. It holds its own copy of what it needs,
// so that it can be measured on another goroutine while labelling goes on.
type Study struct {
	Items    []*Item
	Features *suggest.Features // once measured
	Notes    []string          // about items that could not be measured

	task       overlap.Task
	corpus     []*Recording
	plain      []overlap.Item
	recordings []*corpus.Recording // of each item
	place      map[*Item]int
}

// NewStudy takes items in time order.
func (p *Project) NewStudy(items []*Item) *Study {
	s := &Study{Items: items, task: p.Task, corpus: p.Recordings, plain: make([]overlap.Item, len(items)), recordings: make([]*corpus.Recording, len(items))}
	for i, item := range items {
		s.plain[i], s.recordings[i] = item.Item, item.Recording.Recording
	}
	return s
}

// Measure works out the features. Reading a file of embeddings must be done on the project's goroutine.
func (s *Study) Measure(ctx context.Context, m Measures, progress func(done, total int)) error {
	if err := m.settle(s.task); err != nil {
		return misuse(err)
	}
	var more []suggest.Measured
	add := func(measured suggest.Measured, err error) error {
		more = append(more, measured)
		return err
	}
	var err error
	if slices.Contains(m.Groups, Voice) {
		err = add(s.voice(ctx, progress))
	}
	if err == nil && slices.Contains(m.Groups, Sound) {
		err = add(s.summarise(ctx, progress))
	}
	if err == nil && m.Encoder != "" {
		err = add(s.encode(ctx, m.Encoder, progress))
	}
	if err == nil && m.Embeddings != "" {
		err = add(s.readEmbeddings(s.corpus, m.Embeddings))
	}
	if err != nil {
		return err
	}
	s.Features = suggest.Measure(s.plain, m.Groups, more...)
	s.place = make(map[*Item]int, len(s.Items))
	for i, item := range s.Items {
		s.place[item] = i
	}
	return nil
}

// Labels gives the study's labels in the current scheme.
func (p *Project) Labels(s *Study) suggest.Labels { return p.labelsAt(s, present) }

func (p *Project) labelsAt(s *Study, at time.Time) suggest.Labels {
	labels := suggest.Labels{Classes: p.Scheme.Names(), Of: make([]int, len(s.Items))}
	for _, label := range p.Scheme.Labels {
		labels.LeftOut = append(labels.LeftOut, label.LeftOut)
	}
	for i, item := range s.Items {
		id := p.presumed(item)
		if e := last(item.entries, store.KindLabel, p.Scheme.ID, at); e != nil {
			id = e.Label
		}
		if labels.Of[i] = slices.IndexFunc(p.Scheme.Labels, func(l overlap.Label) bool { return l.ID == id && !l.Removed }); labels.Of[i] < 0 {
			labels.Of[i] = suggest.Unlabelled
		}
	}
	return labels
}

// Labelled keeps the items that have a label.
func (p *Project) Labelled(items []*Item) []*Item {
	return slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { _, ok := p.Label(item); return !ok })
}
