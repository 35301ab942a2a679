package dataset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"overtalk/overlap"
	"overtalk/overlap/transcript"
)

// drawn is a label on a tier.
type drawn struct {
	transcript.Annotation
	tier, column, lane string
}

// votes reads the label tiers of a file that may have been edited since it was exported.
func (t *tool) votes(text string) ([]Vote, error) {
	tiers, err := t.tiers(text)
	if err != nil {
		return nil, err
	}
	labels, targets := ownEntries(tiers)
	if len(labels) == 0 {
		return nil, nil
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("it lacks the tier %q, which says what each label is about: restore it, or export again", laneName(itemsTier, 0))
	}
	file := targets[0].itemKey
	targets = append(targets, unlabelled(t.speech(text, targets), targets)...)
	votes := make([]Vote, len(labels))
	for i, place := range placeAll(labels, targets) {
		label := labels[i]
		votes[i] = Vote{
			Where:     fmt.Sprintf("tier %q at %s", label.tier, overlap.Clock(label.Start)),
			Recording: file.Recording, Annotator: file.Annotator, Start: label.Start,
			Column: label.column, Label: strings.TrimSpace(label.Text), Unplaced: place.problem,
		}
		if v, key := &votes[i], place.target; key != nil {
			v.Recording, v.Annotator = cmp.Or(key.Recording, v.Recording), cmp.Or(key.Annotator, v.Annotator)
			v.Speaker, v.Text, v.Start, v.End = key.Speaker, key.Text, overlap.Millis(key.StartMS), overlap.Millis(key.EndMS)
		}
	}
	return votes, nil
}

// speech gives nothing if it cannot be read: exported labels still find their items, and added ones are unplaced.
func (t *tool) speech(text string, exported []*target) []overlap.Utterance {
	var choice transcript.TierChoice
	for _, item := range exported {
		if !slices.Contains(choice.Speech, item.Speaker) {
			choice.Speech = append(choice.Speech, item.Speaker)
		}
	}
	named, _ := transcript.Parse(t.extension, []byte(text), choice)
	if len(named) == 0 {
		return nil
	}
	return named[0].Conversation.Utterances
}

func ownEntries(tiers []transcript.RawTier) (labels []drawn, targets []*target) {
	for _, tier := range tiers {
		name := ownTier.FindStringSubmatch(tier.Name)
		if name == nil {
			continue
		}
		kind, lane := strings.ToLower(name[1]), strings.TrimSpace(name[2])
		for _, entry := range tier.Annotations {
			var key itemKey
			switch {
			case blank(entry.Text):
			case kind == onlyScheme:
				labels = append(labels, drawn{entry, tier.Name, "", lane})
			case kind != itemsTier:
				labels = append(labels, drawn{entry, tier.Name, kind, lane})
			case json.Unmarshal([]byte(entry.Text), &key) == nil:
				targets = append(targets, &target{itemKey: key, Span: entry.Span, lane: lane, exported: true})
			}
		}
	}
	return labels, targets
}

// unlabelled lists the utterances that no tier of items names.
func unlabelled(speech []overlap.Utterance, exported []*target) []*target {
	bySpan := map[overlap.Span][]*target{}
	for _, t := range exported {
		own := overlap.Span{Start: overlap.Millis(t.StartMS), End: overlap.Millis(t.EndMS)}
		bySpan[own] = append(bySpan[own], t)
		if t.Span != own { // the speech may have been moved along with it
			bySpan[t.Span] = append(bySpan[t.Span], t)
		}
	}
	var others []*target
	for _, u := range speech {
		u.Speaker, _, _ = strings.Cut(u.Speaker, transcript.SelfOverlap)
		if !slices.ContainsFunc(bySpan[u.Span], func(t *target) bool { return strings.EqualFold(t.Speaker, u.Speaker) }) {
			key := itemKey{Speaker: u.Speaker, Text: u.Text, StartMS: u.Start.Milliseconds(), EndMS: u.End.Milliseconds()}
			others = append(others, &target{itemKey: key, Span: u.Span})
		}
	}
	return others
}
