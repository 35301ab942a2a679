package transcript

import (
	"cmp"
	"slices"
	"sort"

	"overtalk/overlap"
)

// unknownSpeaker stands for whoever says what a file gives to no one.
const unknownSpeaker = "unknown"

// attributeToUnknown names the utterances that have no speaker. Any of the named speakers may have
// said one, so it is cut back, if need be to an instant, until it overlaps none of theirs.
func attributeToUnknown(utterances []overlap.Utterance) {
	if !slices.ContainsFunc(utterances, func(u overlap.Utterance) bool { return u.Speaker == "" }) {
		return
	}
	taken := attributedStretches(utterances)
	for i := range utterances {
		u := &utterances[i]
		if u.Speaker != "" {
			continue
		}
		u.Speaker = unknownSpeaker
		next := sort.Search(len(taken), func(i int) bool { return taken[i].End > u.Start })
		if next < len(taken) && taken[next].Start <= u.Start {
			u.Start, u.End = taken[next].End, max(u.End, taken[next].End)
			next++
		}
		if next < len(taken) {
			u.End = min(u.End, taken[next].Start)
		}
	}
}

// attributedStretches lists, in order, the times in which some named speaker talks.
func attributedStretches(utterances []overlap.Utterance) []overlap.Span {
	spans := make([]overlap.Span, 0, len(utterances))
	for _, u := range utterances {
		if u.Speaker != "" {
			spans = append(spans, u.Span)
		}
	}
	slices.SortFunc(spans, func(a, b overlap.Span) int { return cmp.Compare(a.Start, b.Start) })
	merged := spans[:0]
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// addPartlyAttributed adds a recording's utterances, of which some or all may have no speaker.
func (c *collector) addPartlyAttributed(id string, utterances []overlap.Utterance) error {
	attributeToUnknown(utterances)
	c.expected = len(utterances)
	for _, u := range utterances {
		if err := c.add(id, u); err != nil {
			return err
		}
	}
	return nil
}
