package transcript

import (
	"fmt"
	"slices"
	"strings"
)

// Tier is a tier of a file that could be someone's speech.
type Tier struct {
	Name   string `json:"name"`
	Count  int    `json:"count"`  // of its annotations
	Sample string `json:"sample"` // some of their text, on one printable line
	Speech bool   `json:"speech"` // it was read as speech
}

// TierChoice is the user's word on tiers, by name in any letter case. It wins over any guess.
type TierChoice struct {
	Speech []string `json:"speech"`
	Other  []string `json:"other"`
	Only   bool     `json:"-"` // in a file that has a tier of Speech, every other tier is Other
}

func tierNamed(names []string, name string) bool {
	name = printableCopy(name)
	return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(strings.TrimSpace(n), name) })
}

// addTiers decides which of a file's tiers are speech, adds their utterances and records the decision.
func (c *collector) addTiers(tiers []*tierCandidate) error {
	tiers = slices.DeleteFunc(tiers, func(t *tierCandidate) bool { return len(t.Annotations) == 0 || isLabelTier(t.Name) })
	c.choice.apply(tiers)
	tiers = guessTiers(tiers)
	for _, t := range tiers {
		c.tiers = append(c.tiers, Tier{Name: printableCopy(t.Name), Count: len(t.Annotations), Sample: tierSample(t.Annotations), Speech: t.speech})
		c.tiersUnclear = c.tiersUnclear || t.unclear && !t.chosen
		if t.speech {
			if err := t.addTo(c); err != nil {
				return err
			}
		}
	}
	if len(tiers) > 0 && len(c.drafts) == 0 {
		return noSpeechTier(c.tiers)
	}
	return nil
}

func (choice TierChoice) apply(tiers []*tierCandidate) {
	only := choice.Only && slices.ContainsFunc(tiers, func(t *tierCandidate) bool { return tierNamed(choice.Speech, t.Name) })
	for _, t := range tiers {
		t.speech = tierNamed(choice.Speech, t.Name)
		t.chosen = t.speech || only || tierNamed(choice.Other, t.Name)
	}
}

// guessTiers decides the tiers that the user has not. It leaves out those that only time the words of another.
func guessTiers(tiers []*tierCandidate) []*tierCandidate {
	starts, speaking := tierStarts{}, map[string]bool{}
	decide := func(t *tierCandidate) {
		if !t.chosen {
			speech, unclear := t.guess(starts)
			t.speech, t.unclear = speech, t.unclear || unclear || speech && speaking[t.whose()]
		}
		if t.speech {
			starts.add(t)
			speaking[t.whose()] = true
		}
	}
	var utterances []*tierCandidate
	for _, t := range tiers {
		if t.role != tierWords {
			decide(t)
			if t.speech || t.chosen && t.role.utterances() {
				utterances = append(utterances, t)
			}
		}
	}
	return slices.DeleteFunc(tiers, func(t *tierCandidate) bool {
		if t.role != tierWords {
			return false
		}
		lent := lendTierWords(t, utterances)
		if !lent {
			decide(t)
		}
		return lent
	})
}

// lendTierWords reports whether a tier of words belongs to tiers of utterances, and gives them the words.
func lendTierWords(words *tierCandidate, utterances []*tierCandidate) bool {
	var owners []*tierCandidate
	belongs := false
	for _, t := range utterances {
		named := words.whose() != "" && (t.whose() == words.whose() || words.Participant == "" && strings.EqualFold(t.owner, words.owner))
		if t.speech && (named || words.whose() == "") {
			owners = append(owners, t)
		}
		belongs = belongs || named && !words.speech // a speaker who is left out does not come back by their words
	}
	if len(owners) == 1 && owners[0].words == nil {
		owners[0].words = words.Annotations
	}
	return belongs || len(owners) > 0
}

func tierSample(annotations []Annotation) string {
	const enough = 80
	var sample string
	for _, a := range annotations {
		if len(sample) >= enough {
			break
		}
		if a.Text != "" {
			sample += a.Text + " | "
		}
	}
	return fmt.Sprintf("%.*s", enough, strings.TrimSuffix(sample, " | "))
}

func noSpeechTier(tiers []Tier) error {
	names := make([]string, len(tiers))
	for i, tier := range tiers {
		names[i] = fmt.Sprintf("%.60q", tier.Name)
	}
	return fmt.Errorf("no tier is taken for speech; the tiers are %s; name those that are speech with --tiers", strings.Join(names, ", "))
}
