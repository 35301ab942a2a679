// Package overlap holds the nouns of overtalk and the rule that finds overlapping speech.
// Everything in it is a function of values: it reads no file and draws nothing.
package overlap

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"time"
)

// Word is one word of an utterance, with its own times.
type Word struct {
	Span
	Text string
}

// Utterance is one stretch of one speaker's talk.
type Utterance struct {
	Span
	Speaker string
	Text    string // empty where the source has only times
	Words   []Word // nil where the source has no word times
}

// Conversation is one recording's utterances. It is never changed once made,
// so any goroutine may read it.
type Conversation struct {
	Utterances []Utterance // by start; ties keep the order of the source
	Speakers   []string    // in order of first appearance
	End        time.Duration
	Revision   string // a digest of the utterances: any edit changes it
}

// NewConversation takes over utterances, which may be in any order.
func NewConversation(utterances []Utterance) *Conversation {
	slices.SortStableFunc(utterances, func(a, b Utterance) int { return cmp.Compare(a.Start, b.Start) })
	c := &Conversation{Utterances: utterances, Revision: revision(utterances)}
	seen := map[string]bool{}
	for _, u := range utterances {
		c.End = max(c.End, u.End)
		if !seen[u.Speaker] {
			seen[u.Speaker] = true
			c.Speakers = append(c.Speakers, u.Speaker)
		}
	}
	return c
}

func revision(utterances []Utterance) string {
	digest := sha256.New()
	var row []byte
	for _, u := range utterances {
		row = binary.AppendVarint(row[:0], u.Start.Milliseconds())
		row = binary.AppendVarint(row, u.End.Milliseconds())
		row = append(append(row, u.Speaker...), 0)
		row = append(append(row, u.Text...), 0)
		digest.Write(row)
	}
	return hex.EncodeToString(digest.Sum(nil)[:8])
}

// FirstFrom is the index of the first utterance that starts at or after t.
func (c *Conversation) FirstFrom(t time.Duration) int {
	i, _ := slices.BinarySearchFunc(c.Utterances, t, func(u Utterance, t time.Duration) int {
		return cmp.Compare(u.Start, t)
	})
	return i
}
