package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"overtalk/overlap"
	"overtalk/overlap/transcript"
)

// telling is how many utterances must agree before a shorter transcript counts as the start of a longer.
const telling = 5

// A source is one conversation as one file has it.
type source struct {
	*overlap.Conversation
	file      file
	name, key string
	alone     bool // its file holds no other
	pairs     bool // some audio has its name
	media     []transcript.Media
	tiers     []transcript.Tier
	id        string
	channels  map[string]int
	sides     sides
	detected  bool
	unclear   bool
	parts     []*source // if it was joined from a file for each speaker
	textBytes int
	timeSum   time.Duration // differs between most conversations of one length
}

func newSource(f file, named transcript.Named, alone bool) *source {
	s := &source{
		Conversation: named.Conversation, file: f, name: named.Name, key: f.key, alone: alone,
		media: named.Media, tiers: named.Tiers, unclear: named.TiersUnclear, id: named.Name, channels: named.Channels,
	}
	if s.name == "" {
		s.name = overlap.Printable(stem(f.path))
	} else {
		s.key = nameKey(s.name)
	}
	if len(s.channels) == len(s.Speakers) { // each side has the same lane and colour in every call
		slices.SortStableFunc(s.Speakers, func(a, b string) int { return s.channels[a] - s.channels[b] })
	}
	for _, u := range s.Utterances {
		s.textBytes, s.timeSum = s.textBytes+len(u.Text), s.timeSum+u.Start+3*u.End
	}
	return s
}

// A group is one recording with all the sources that hold it, the fullest first.
type group struct {
	Recording
	copies []*source
}

func newGroup(fullest *source) *group {
	g := &group{copies: []*source{fullest}, Recording: Recording{
		Name: fullest.name, Path: fullest.file.path, Conversation: fullest.Conversation, Tiers: fullest.tiers, TiersUnclear: fullest.unclear,
		ID: fullest.id, Detected: fullest.detected, Channels: fullest.channels, sides: &fullest.sides,
	}}
	for _, part := range fullest.parts {
		g.Parts = append(g.Parts, part.file.path)
		g.Tiers, g.TiersUnclear = slices.Concat(g.Tiers, part.tiers), g.TiersUnclear || part.unclear
	}
	return g
}

// groupCopies compares only sources that open at the same times, which keeps it near linear.
func groupCopies(sources []*source) []*group {
	alike := make(map[[telling]time.Duration][]*source, len(sources))
	for _, s := range sources {
		var opening [telling]time.Duration
		for i := range min(telling, len(s.Utterances)) {
			opening[i] = s.Utterances[i].Start
		}
		alike[opening] = append(alike[opening], s)
	}
	var groups []*group
	for _, candidates := range alike {
		if len(candidates) == 1 {
			groups = append(groups, newGroup(candidates[0]))
		} else {
			groups = append(groups, groupAlike(candidates)...)
		}
	}
	return groups
}

// groupAlike lets each source in turn, from the fullest, take those that end on one of its utterances and agree with it.
func groupAlike(sources []*source) []*group {
	slices.SortFunc(sources, compareFullness)
	endingOn := map[overlap.Span][]*source{}
	for _, s := range sources {
		last := s.Utterances[len(s.Utterances)-1].Span
		endingOn[last] = append(endingOn[last], s)
	}
	var groups []*group
	taken := map[*source]bool{}
	for _, fullest := range sources {
		if taken[fullest] {
			continue
		}
		g := newGroup(fullest)
		groups, taken[fullest] = append(groups, g), true
		for _, u := range fullest.Utterances {
			for _, s := range endingOn[u.Span] {
				if s.couldCopy(fullest) && !taken[s] && s.agreesWith(fullest) {
					g.copies, taken[s] = append(g.copies, s), true
				}
			}
		}
		slices.SortFunc(g.copies, compareFullness)
	}
	return groups
}

func compareFullness(a, b *source) int {
	first := func(x, y bool) int {
		switch {
		case x == y:
			return 0
		case x:
			return -1
		}
		return 1
	}
	if order := cmp.Or(len(b.Utterances)-len(a.Utterances), b.textBytes-a.textBytes, first(a.pairs, b.pairs)); order != 0 {
		return order
	}
	return cmp.Or(
		first(extension(a.file.path) == "txt", extension(b.file.path) == "txt"),
		first(a.alone, b.alone),
		len(a.name)-len(b.name), // "Group 2" before "Group 2 copy"
		CompareNatural(a.file.path, b.file.path),
		strings.Compare(a.name, b.name),
	)
}

// couldCopy is the quick part of the test. Recordings that one file keeps apart stay apart.
func (s *source) couldCopy(full *source) bool {
	if n := len(s.Utterances); n != len(full.Utterances) {
		return telling <= n && n < len(full.Utterances) && s.file.path != full.file.path
	}
	return s.timeSum == full.timeSum && s.file.path != full.file.path
}

// agreesWith reports whether s has the speakers and times of full, as far as it goes. Rows are not
// always in time order, so a file that was cut short may lack some that start among its last few.
func (s *source) agreesWith(full *source) bool {
	matched := make([]bool, len(full.Utterances))
	open := 0 // the first of full's utterances that could still be matched
	for i, u := range s.Utterances {
		for open < len(matched) && (matched[open] || full.Utterances[open].Start < u.Start) {
			if !matched[open] && i < len(s.Utterances)-telling {
				return false
			}
			open++
		}
		at := open
		for at < len(matched) && full.Utterances[at].Start == u.Start && (matched[at] || !sameTurn(u, full.Utterances[at])) {
			at++
		}
		if at == len(matched) || full.Utterances[at].Start != u.Start {
			return false
		}
		matched[at] = true
	}
	return true
}

func sameTurn(a, b overlap.Utterance) bool {
	return a.Span == b.Span && strings.EqualFold(a.Speaker, b.Speaker)
}

// leftOut lists the copies that are not queued.
func (g *group) leftOut() []Skipped {
	var skipped []Skipped
	for _, s := range g.copies[1:] {
		reason := "a copy of " + g.Path
		if have, all := len(s.Utterances), len(g.Conversation.Utterances); have < all {
			reason += fmt.Sprintf(" that stops after %s of its %s", overlap.Number(have), overlap.Count(all, "utterance"))
		}
		if !s.alone {
			reason = "its recording " + s.name + " is " + reason
		}
		skipped = append(skipped, skip(s.file.path, reason, false))
	}
	return skipped
}
