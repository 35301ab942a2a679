package transcript

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"overtalk/overlap"
)

// A collector gathers what a reader finds, and makes it hold to the same terms whatever the format:
// printable text, one spelling of each speaker, and times in order and in whole milliseconds.
type collector struct {
	drafts       []*draft
	byID         map[string]*draft
	speakers     map[string]string // from each spelling met, and its lower case, to the first
	choice       TierChoice
	channels     map[string]int
	media        []Media
	tiers        []Tier
	tiersUnclear bool
	expected     int // how many utterances the reader expects, so that they are allocated once
}

type draft struct {
	name       string
	utterances []overlap.Utterance
}

// add takes an utterance of the recording id. Its times may be finer than a millisecond.
func (c *collector) add(id string, u overlap.Utterance) error {
	u.Speaker, u.Text = c.speaker(u.Speaker), strings.TrimSpace(overlap.Printable(u.Text))
	if u.Speaker == "" {
		return errors.New("the speaker is missing; fill it in")
	}
	if err := checkOrder(u.Span); err != nil {
		return err
	}
	for i := range u.Words {
		word := &u.Words[i]
		word.Text, word.Start, word.End = printableCopy(word.Text), word.Start.Round(time.Millisecond), word.End.Round(time.Millisecond)
	}
	d := c.draft(id)
	d.utterances = append(d.utterances, u)
	return nil
}

func (c *collector) speaker(spelling string) string {
	if name, ok := c.speakers[spelling]; ok {
		return name
	}
	if c.speakers == nil {
		c.speakers = map[string]string{}
	}
	name := printableCopy(spelling)
	if first, ok := c.speakers[strings.ToLower(name)]; ok {
		name = first
	}
	c.speakers[spelling], c.speakers[strings.ToLower(name)] = name, name
	return name
}

// printableCopy copies a name, which would otherwise keep its whole file in memory.
func printableCopy(name string) string {
	return strings.Clone(strings.TrimSpace(overlap.Printable(name)))
}

func (c *collector) draft(id string) *draft {
	d := c.byID[id]
	if d == nil {
		d = &draft{name: printableCopy(id)}
		if c.byID == nil {
			c.byID, d.utterances = map[string]*draft{}, make([]overlap.Utterance, 0, c.expected)
		}
		c.byID[id], c.drafts = d, append(c.drafts, d)
	}
	return d
}

// expectLines prepares for an utterance on each line, short of trusting a file of empty lines.
func (c *collector) expectLines(text string) {
	const shortestRow = 16
	c.expected = min(strings.Count(text, "\n")+1, len(text)/shortestRow)
}

// spans visits the times of every utterance so far.
func (c *collector) spans(yield func(*overlap.Span) bool) {
	for _, d := range c.drafts {
		for i := range d.utterances {
			if !yield(&d.utterances[i].Span) {
				return
			}
		}
	}
}

func (c *collector) conversations() []Named {
	for span := range c.spans {
		span.Start, span.End = span.Start.Round(time.Millisecond), span.End.Round(time.Millisecond)
	}
	named := make([]Named, len(c.drafts))
	for i, d := range c.drafts {
		if cap(d.utterances) > len(d.utterances)*5/4 {
			d.utterances = append([]overlap.Utterance(nil), d.utterances...)
		}
		named[i] = Named{Name: d.name, Conversation: overlap.NewConversation(d.utterances), Media: c.media, Tiers: c.tiers, TiersUnclear: c.tiersUnclear, Channels: c.channels}
	}
	return named
}

// checkOrder refuses a span that runs backwards, while its line is still known.
func checkOrder(span overlap.Span) error {
	if span.End < span.Start {
		return fmt.Errorf("the utterance ends at %s, before its start at %s; correct the times",
			overlap.Clock(span.End), overlap.Clock(span.Start))
	}
	return nil
}
