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
)

// Measures says which features to measure.
type Measures struct {
	Groups     []string // embeddings are added by either of the next two
	Encoder    string   // an ONNX model
	Embeddings string   // a file of vectors
}

// UsualMeasures need no audio, and take a moment even for a large corpus.
func UsualMeasures() Measures { return Measures{Groups: []string{Timing, Text}} }

func (m Measures) validate() error {
	all := []string{Timing, Text, Sound, Embeddings}
	for _, group := range m.Groups {
		if !slices.Contains(all, group) {
			return fmt.Errorf("there is no group of features %q: choose from %s", group, strings.Join(all, ", "))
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

	plain      []overlap.Item
	recordings []*corpus.Recording // of each item
	place      map[*Item]int
}

// NewStudy takes items in time order.
func NewStudy(items []*Item) *Study {
	s := &Study{Items: items, plain: make([]overlap.Item, len(items)), recordings: make([]*corpus.Recording, len(items))}
	for i, item := range items {
		s.plain[i], s.recordings[i] = item.Item, item.Recording.Recording
	}
	return s
}

// Measure works out the features. Reading a file of embeddings must be done on the project's goroutine.
func (s *Study) Measure(ctx context.Context, p *Project, m Measures, progress func(done, total int)) error {
	if err := m.validate(); err != nil {
		return misuse(err)
	}
	var more []suggest.Measured
	add := func(measured suggest.Measured, err error) error {
		more = append(more, measured)
		return err
	}
	var err error
	if slices.Contains(m.Groups, Sound) {
		err = add(s.summarise(ctx, progress))
	}
	if err == nil && m.Encoder != "" {
		err = add(s.encode(ctx, m.Encoder, progress))
	}
	if err == nil && m.Embeddings != "" {
		err = add(s.readEmbeddings(p.Recordings, m.Embeddings))
	}
	if err == nil {
		s.measure(m.Groups, more...)
	}
	return err
}

func (s *Study) measure(groups []string, more ...suggest.Measured) {
	s.Features = suggest.Measure(s.plain, slices.DeleteFunc(slices.Clone(groups), func(g string) bool { return g != Timing && g != Text }), more...)
	s.place = make(map[*Item]int, len(s.Items))
	for i, item := range s.Items {
		s.place[item] = i
	}
}

// Labels gives the study's labels in the current scheme.
func (p *Project) Labels(s *Study) suggest.Labels { return p.labelsAt(s, present) }

func (p *Project) labelsAt(s *Study, at time.Time) suggest.Labels {
	labels := suggest.Labels{Classes: p.Scheme.Names(), Of: make([]int, len(s.Items))}
	for _, label := range p.Scheme.Labels {
		labels.LeftOut = append(labels.LeftOut, label.LeftOut)
	}
	for i, item := range s.Items {
		labels.Of[i] = suggest.Unlabelled
		if e := last(item.entries, store.KindLabel, p.Scheme.ID, at); e != nil {
			labels.Of[i] = slices.IndexFunc(p.Scheme.Labels, func(l overlap.Label) bool { return l.ID == e.Label && !l.Removed })
		}
	}
	return labels
}

// Labelled keeps the items that have a label.
func (p *Project) Labelled(items []*Item) []*Item {
	return slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { _, ok := p.Label(item); return !ok })
}
