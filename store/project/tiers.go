package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"overtalk/overlap"
	"overtalk/overlap/transcript"
	"overtalk/store"
)

// TierSet is the tiers that some recordings have in common. Counts and samples are the first one's.
type TierSet struct {
	Tiers      []transcript.Tier
	Recordings []string
	Unclear    bool // which are speech is only a guess
}

// TierSets lists the different sets of tiers in the corpus.
func (p *Project) TierSets() []TierSet {
	var sets []TierSet
	place := map[string]int{}
	for _, r := range p.Recordings {
		if len(r.Tiers) == 0 {
			continue
		}
		key := strings.Join(slices.Sorted(slices.Values(tierNames(r.Tiers))), "\n")
		if _, seen := place[key]; !seen {
			place[key], sets = len(sets), append(sets, TierSet{Tiers: slices.Clone(r.Tiers)})
		}
		set := &sets[place[key]]
		set.Recordings, set.Unclear = append(set.Recordings, r.Name), set.Unclear || r.TiersUnclear
	}
	return sets
}

// UnclearTiers lists the sets that the user should confirm.
func (p *Project) UnclearTiers() []TierSet {
	return slices.DeleteFunc(p.TierSets(), func(set TierSet) bool { return !set.Unclear })
}

func tierNames(tiers []transcript.Tier) []string {
	names := make([]string, len(tiers))
	for i, tier := range tiers {
		names[i] = tier.Name
	}
	return names
}

func (s TierSet) hasAny(names []string) bool {
	return slices.ContainsFunc(s.Tiers, func(tier transcript.Tier) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), tier.Name) })
	})
}

// Where names the set's recordings.
func (s TierSet) Where() string {
	if len(s.Recordings) == 1 {
		return s.Recordings[0]
	}
	return s.Recordings[0] + " and " + overlap.Count(len(s.Recordings)-1, "other")
}

func (s TierSet) warning() string {
	var speech, other []string
	for _, tier := range s.Tiers {
		if tier.Speech {
			speech = append(speech, tier.Name)
		} else {
			other = append(other, tier.Name)
		}
	}
	return fmt.Sprintf("in %s it is unclear which tiers are speech. Left out for now: %s. Confirm the rest in the settings screen, or with --tiers %q",
		s.Where(), cmp.Or(strings.Join(other, ", "), "none"), strings.Join(speech, ","))
}

// SetTiers is the edit that settles which of these tiers are speech, in every file that has them.
// The corpus must then be loaded again.
func SetTiers(tiers []transcript.Tier) func(*store.Settings) {
	settled := func(name string) bool { return TierSet{Tiers: tiers}.hasAny([]string{name}) }
	return func(settings *store.Settings) {
		choice := &settings.Tiers
		choice.Speech, choice.Other = slices.DeleteFunc(slices.Clone(choice.Speech), settled), slices.DeleteFunc(slices.Clone(choice.Other), settled)
		for _, tier := range tiers {
			if tier.Speech {
				choice.Speech = append(choice.Speech, tier.Name)
			} else {
				choice.Other = append(choice.Other, tier.Name)
			}
		}
	}
}

// checkTiers catches a mistyped name in --tiers, which would silently drop a speaker.
func (p *Project) checkTiers() error {
	if p.options.Given.Tiers == nil {
		return nil
	}
	var all TierSet
	for _, set := range p.TierSets() {
		all.Tiers = append(all.Tiers, set.Tiers...)
	}
	for _, name := range p.options.Given.Tiers {
		if !all.hasAny([]string{name}) {
			return fmt.Errorf("no file has a tier %q; there are %s", name, cmp.Or(someOf(tierNames(all.Tiers)), "no tiers here"))
		}
	}
	return nil
}
