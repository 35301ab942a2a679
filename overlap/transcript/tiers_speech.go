package transcript

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"overtalk/overlap"
)

// A tierCandidate is a tier that could be speech, with what has been decided about it.
type tierCandidate struct {
	RawTier
	role    tierRole
	owner   string       // its name without the role
	words   []Annotation // from another tier
	speech  bool
	unclear bool
	chosen  bool // by the user, either way
}

// newTierCandidate takes over the tier's annotations, and puts them in order without the pauses.
func newTierCandidate(tier RawTier) *tierCandidate {
	c := &tierCandidate{RawTier: tier}
	c.Participant = printableCopy(tier.Participant)
	c.role, c.owner = tierNameRole(printableCopy(tier.Name))
	if kind, _ := tierNameRole(tier.kind); c.role == tierPlain && (kind == tierOther || tier.Parent != "") {
		c.role = kind
	}
	for i := range c.Annotations {
		c.Annotations[i].Text = printableCopy(c.Annotations[i].Text)
	}
	c.Annotations = slices.DeleteFunc(c.Annotations, func(a Annotation) bool {
		return tierPause(a.Text) || c.role == tierWords && slices.Contains([]string{"", "#", "+", "_"}, a.Text)
	})
	slices.SortStableFunc(c.Annotations, func(a, b Annotation) int { return cmp.Compare(a.Start, b.Start) })
	return c
}

// whose is the same for all the tiers of one person.
func (c *tierCandidate) whose() string { return strings.ToLower(cmp.Or(c.Participant, c.owner)) }

func (c *tierCandidate) speaker() string {
	if c.role == tierWords && c.Participant == "" && strings.ContainsFunc(c.owner, unicode.IsLetter) {
		return c.owner
	}
	return cmp.Or(c.Participant, c.Name)
}

// guess decides by name where that is plain, and otherwise by content, which is always unclear.
func (c *tierCandidate) guess(earlier tierStarts) (speech, unclear bool) {
	switch {
	case c.role == tierOther:
		return false, false
	case c.role == tierPhones && (tierStates(c.Annotations) || earlier.echoes(c)):
		return false, false
	case c.role == tierPhones: // or someone on the phone, or called Kan
		return tierPhrases(c.Annotations), true
	case c.role == tierDoubtful:
		return strings.EqualFold(c.Name, "default") && !earlier.echoes(c), true
	case c.coded || earlier.echoes(c):
		return false, true
	case c.role == tierWords:
		return true, false
	case tierRepetitive(c.Annotations):
		return c.role == tierSpeech || !tierStates(c.Annotations), true
	}
	return true, c.Annotations[0].Text != "" && tierOnlyIDs(c.Annotations)
}

func (c *tierCandidate) addTo(out *collector) error {
	if c.role == tierWords && !tierPhrases(c.Annotations) {
		return c.addJoinedWords(out)
	}
	for i, words := range tierDeal(c.Annotations, c.words) {
		a := c.Annotations[i]
		if err := out.add("", overlap.Utterance{Span: a.Span, Speaker: c.speaker(), Text: a.Text, Words: tierTimedWords(words)}); err != nil {
			return atLine(a.line, err)
		}
	}
	return nil
}

func (c *tierCandidate) addJoinedWords(out *collector) error {
	words := make([]overlap.Word, len(c.Annotations))
	for i, a := range c.Annotations {
		if words[i] = (overlap.Word{Span: a.Span, Text: a.Text}); a.End < a.Start {
			return atLine(a.line, errTierWordBackwards)
		}
	}
	for _, u := range overlap.JoinWords(c.speaker(), words) {
		if err := out.add("", u); err != nil {
			return atLine(c.Annotations[0].line, err)
		}
	}
	return nil
}

var errTierWordBackwards = errors.New("the word ends before it starts; correct the times")

// tierTimedWords gives none if any time is an estimate, so that word times can always be trusted.
func tierTimedWords(annotations []Annotation) (words []overlap.Word) {
	for _, a := range annotations {
		if a.estimated {
			return nil
		}
		words = append(words, overlap.Word{Span: a.Span, Text: a.Text})
	}
	return words
}
