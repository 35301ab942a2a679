package agree

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"overtalk/overlap"
)

const defaultTarget = 0.9

var (
	reliabilityFigures = []string{"effective_reliability", "raters_needed"}
	chanceFigures      = slices.Concat([]string{"cohen_kappa", "fleiss_kappa", "krippendorff_alpha"}, reliabilityFigures)
)

// Measure works out every figure, in time linear in the votes.
func Measure(t Table, o Options) Report {
	groups := t.byItem()
	items := t.tallies(groups)
	s := newSample(items, len(t.Classes), 1)
	r := Report{Items: len(s.all), Votes: s.votes, Shared: len(s.shared), VotesPerItem: tidy(s.votesPerItem()),
		Retest: o.Retest, Target: cmp.Or(o.Target, defaultTarget), PerRater: worstFirst(t.raters(groups, items))}
	r.Raters = len(r.PerRater)
	r.addItems(t, items)
	if r.Shared == 0 {
		r.without("No item has two votes, so there is nothing to compare.",
			slices.Concat([]string{"percent_agreement", "angular_agreement_deg"}, chanceFigures)...)
	} else {
		r.addAgreement(t, groups, s)
	}
	if o.Retest {
		r.PerRater = nil
	}
	r.Sentence = r.sentence()
	return r
}

func (r *Report) without(reason string, figures ...string) {
	r.Undefined = append(r.Undefined, Undefined{slices.Clone(figures), reason})
}

func (r *Report) addItems(t Table, items []tally) {
	r.PerItem = make([]Item, 0, r.Items)
	sum := 0.0
	for i, votes := range items {
		if len(votes) == 0 {
			continue
		}
		item := Item{Name: t.Items[i], Votes: votes.votes()}
		if class, tied := votes.consensus(); tied {
			item.Tied = true
			r.Ties++
		} else {
			item.Consensus = t.Classes[class]
		}
		if item.Votes > 1 {
			theta := votes.theta()
			item.Theta, sum = figure(theta), sum+theta
		}
		r.PerItem = append(r.PerItem, item)
	}
	if r.Shared > 0 {
		r.Theta = figure(sum / float64(r.Shared))
	}
}

func (r *Report) addAgreement(t Table, groups [][]Vote, s sample) {
	percent := s.percent()
	r.Percent = figure(100 * percent.observed)
	if i := s.interval(percent); i != nil {
		r.Intervals.Percent = &Interval{tidy(100 * i.Low), tidy(100 * i.High), tidy(100 * i.StandardError)}
	} else {
		r.without("Intervals need at least two items with two votes.", "intervals_95")
	}
	classes, places := s.perClass(t.Classes)
	r.PerClass, r.Confusion = classes, newConfusion(classes)
	if r.Raters == 2 {
		r.Confusion.countTwo(t, groups, places)
	} else {
		r.Confusion.countPairs(s.shared, places)
	}
	if !s.varied() {
		r.without("The votes compared are all for one class, so κ and α cannot tell agreement from chance.", chanceFigures...)
		return
	}
	estimate := func(c coefficient) (*float64, *Interval) { return figure(c.value()), s.interval(c) }
	if r.Raters == 2 {
		r.Cohen, r.Intervals.Cohen = estimate(cohen(r.Confusion.Counts, r.Shared))
	} else {
		r.without("Cohen's κ is for exactly two raters; Fleiss' κ takes its place.", "cohen_kappa")
	}
	r.Fleiss, r.Intervals.Fleiss = estimate(s.fleiss())
	r.Alpha, r.Intervals.Alpha = estimate(s.alpha())
	r.addReliability(*r.Fleiss, s.votesPerItem())
}

func (r *Report) addReliability(kappa, votesPerItem float64) {
	if r.Retest {
		r.without("Effective reliability needs independent raters, not one person twice.", reliabilityFigures...)
		return
	}
	switch r.EffectiveReliability = effectiveReliability(kappa, votesPerItem); {
	case kappa < 0:
		r.without("Agreement is below chance, so there is no effective reliability, and more raters would not help.", reliabilityFigures...)
	case kappa == 0 || r.Target >= 1:
		r.without("No number of raters reaches the target at this κ.", "raters_needed")
	default:
		needed := r.Target * (1 - kappa) / (kappa * (1 - r.Target))
		r.RatersNeeded = new(max(1, int(math.Ceil(needed-1e-6)))) // κ is rounded, so an exact fit may fall just over
	}
}

func (r *Report) sentence() string {
	if r.Shared == 0 {
		return "No item was labelled twice, so reliability could not be measured."
	}
	who := fmt.Sprintf("On %s labelled by at least two of %s", overlap.Count(r.Shared, "item"), overlap.Count(r.Raters, "rater"))
	switch {
	case r.Retest:
		who = fmt.Sprintf("On %s that one annotator labelled again, blind to the first labels", overlap.Count(r.Shared, "item"))
	case r.Votes == r.Items*r.Raters || r.Raters == 2:
		who = fmt.Sprintf("On %s labelled by %s", overlap.Count(r.Shared, "item"), overlap.Count(r.Raters, "rater"))
	}
	quote := func(name string, value float64, i *Interval) string {
		text := fmt.Sprintf("%s = %.2f", name, value)
		if i != nil {
			text += fmt.Sprintf(", 95%% CI %.2f to %.2f", i.Low, i.High)
		}
		return strings.ReplaceAll(text, "-", "−") // a line may break after a hyphen
	}
	switch {
	case r.Fleiss == nil:
		return who + ", agreement was 100%; κ is undefined, as only one class was used."
	case r.Cohen != nil:
		return fmt.Sprintf("%s, agreement was %.1f%% (%s).", who, *r.Percent, quote("Cohen's κ", *r.Cohen, r.Intervals.Cohen))
	}
	return fmt.Sprintf("%s, pairwise agreement was %.1f%% (%s; %s).", who, *r.Percent,
		quote("Fleiss' κ", *r.Fleiss, r.Intervals.Fleiss), quote("Krippendorff's α", *r.Alpha, r.Intervals.Alpha))
}
