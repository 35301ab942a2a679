package project

import (
	"context"
	"fmt"
	"math"
	"slices"

	"overtalk/audio/acoustic"
	"overtalk/overlap"
	"overtalk/overlap/suggest"
	"overtalk/store"
	"overtalk/store/corpus"
)

// asksFragments reports whether the question is the one that a transcript's cut-off marks answer.
func (p *Project) asksFragments() bool {
	return p.Task == overlap.Fragments && p.Scheme.ID == overlap.Fragment
}

// Known is an item's label for training and export: the annotator's, or else that of the transcript's own mark.
func (p *Project) Known(item *Item) (overlap.Label, store.Source, bool) {
	if label, ok := p.Label(item); ok {
		return label, p.Source(item), true
	}
	if p.asksFragments() && overlap.CutOff(item.Utterance().Text) {
		return labelNamed(p.Scheme, overlap.Fragment), store.Marked, true
	}
	return overlap.Label{}, "", false
}

// presumed is the label that training takes for a word that nobody has labelled. Fragments being
// under 1% of words, an unmarked one is taken as complete, as a transcriber would have left it.
func (p *Project) presumed(item *Item) string {
	switch {
	case !p.asksFragments():
		return ""
	case overlap.CutOff(item.Utterance().Text):
		return overlap.Fragment
	}
	return overlap.Complete
}

// Trainable keeps the items that training has a label for, and says where labels other than the annotator's come from.
func (p *Project) Trainable(items []*Item) (trainable []*Item, note string) {
	if !p.asksFragments() {
		return p.Labelled(items), ""
	}
	counts := map[store.Source]int{}
	for _, item := range items {
		_, source, _ := p.Known(item)
		counts[source]++
	}
	return items, fmt.Sprintf("Besides %s, %s are fragments by the transcript's marks, and %s are taken as complete.",
		overlap.Count(len(items)-counts[store.Marked]-counts[""], "label"), overlap.Count(counts[store.Marked], "word"), overlap.Count(counts[""], "unmarked word"))
}

// voice measures each word's end. The word's spelling plays no part.
func (s *Study) voice(ctx context.Context, progress func(done, total int)) (suggest.Measured, error) {
	measured := suggest.Measured{Group: Voice, Names: append(slices.Clone(acoustic.WordNames), "turn_position", "pause_s"), Rows: make([][]float64, len(s.plain))}
	heard := make([][]float64, len(s.plain))
	for from, to := 0, 0; from < len(s.plain); from = to {
		for to < len(s.plain) && s.recordings[to] == s.recordings[from] {
			to++
		}
		places := overlap.PlacesOf(s.plain[from].Conversation)
		rows, err := hearWords(ctx, s.recordings[from], s.plain[from:to], places, func(done int) { progress(from+done, len(s.plain)) })
		if err != nil {
			return measured, err
		}
		copy(heard[from:to], rows)
		for i, word := range s.plain[from:to] {
			row := heard[from+i]
			if row == nil {
				row = slices.Repeat([]float64{math.NaN()}, len(acoustic.WordNames))
			}
			place, pause := places[word.Index], math.NaN()
			if place.Next >= 0 {
				pause = max(0, word.Conversation.Utterances[place.Next].Start-word.End).Seconds()
			}
			measured.Rows[from+i] = append(slices.Clip(row), float64(place.InTurn), pause)
		}
	}
	s.noteMissing("acoustic", heard, "no audio")
	return measured, nil
}

// hearWords is nil for a recording without audio.
func hearWords(ctx context.Context, r *corpus.Recording, items []overlap.Item, places []overlap.Place, progress func(done int)) ([][]float64, error) {
	recording, sides, err := listenTo(ctx, r)
	if recording == nil {
		return nil, err
	}
	defer recording.Close()
	words := make([]acoustic.Word, len(items))
	for i, item := range items {
		words[i] = acoustic.Word{Start: item.Utterance().Start, End: max(item.Utterance().Start, item.End)}
		if channel, known := sides[item.Utterance().Speaker]; known {
			words[i].Channel = channel + 1
		}
		if next := places[item.Index].Next; next >= 0 {
			following := item.Conversation.Utterances[next]
			words[i].Next = &acoustic.Word{Start: following.Start, End: following.End, Channel: words[i].Channel}
		}
	}
	return acoustic.MeasureWords(ctx, recording, words, progress)
}
