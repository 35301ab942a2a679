// Package compare loads a reference and a hypothesis, matches their recordings and scores them.
package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"overtalk/overlap"
	"overtalk/overlap/score"
	"overtalk/store/corpus"
)

// Options says what to compare. Each side is a file or a folder.
type Options struct {
	Reference, Hypothesis string
	Tiers                 []string
	ByName                bool
	Collar                time.Duration
	Regions               map[string][]overlap.Span // to score, by recording; nil means everything
}

// Report is the score of all the recordings together, and of each.
type Report struct {
	score.Result
	ByName         bool          `json:"by_name"`
	Collar         score.Seconds `json:"collar_s"`
	Restricted     bool          `json:"restricted"` // to regions
	Recordings     []Recording   `json:"recordings"`
	ReferenceOnly  []string      `json:"reference_only"`  // scored as wholly missed
	HypothesisOnly []string      `json:"hypothesis_only"` // not scored
	NoRegions      []string      `json:"no_regions"`      // in the reference, but not scored
	UnusedRegions  []string      `json:"unused_regions"`  // names that are of no recording in the reference
	LeftOut        []string      `json:"left_out"`        // files, each with the reason
}

// Recording is one recording's score.
type Recording struct {
	Name    string `json:"recording"`
	Matched string `json:"matched"` // its name in the hypothesis, or "" if that lacks it
	score.Result
}

// Run fails unless every transcript on both sides can be read.
func Run(ctx context.Context, opts Options) (Report, error) {
	reference, hypothesis, err := loadSides(ctx, opts)
	if err != nil {
		return Report{}, err
	}
	partners, err := pairUp(reference, hypothesis)
	if err != nil {
		return Report{}, err
	}
	report := Report{
		ByName: opts.ByName, Collar: score.Seconds(opts.Collar), Restricted: opts.Regions != nil,
		HypothesisOnly: unmatched(hypothesis.Recordings, partners), LeftOut: slices.Concat(reference.leftOut(), hypothesis.leftOut()),
	}
	regions, unused := placeRegions(opts.Regions, reference.Recordings, partners)
	report.UnusedRegions = unused
	var results []score.Result
	for _, r := range reference.Recordings {
		if opts.Regions != nil && len(regions[r]) == 0 {
			report.NoRegions = append(report.NoRegions, r.Name)
			continue
		}
		partner := partners[r]
		if partner == nil {
			partner, report.ReferenceOnly = &corpus.Recording{Conversation: overlap.NewConversation(nil)}, append(report.ReferenceOnly, r.Name)
		}
		result, err := score.Compare(r.Conversation, partner.Conversation, score.Options{ByName: opts.ByName, Collar: opts.Collar, Regions: regions[r]})
		if err = errors.Join(err, ctx.Err()); err != nil {
			return Report{}, fmt.Errorf("cannot score %s: %w", r.Name, err)
		}
		results, report.Recordings = append(results, result), append(report.Recordings, Recording{r.Name, partner.Name, result})
	}
	if len(results) == 0 {
		return Report{}, fmt.Errorf("no region to score is in a recording of the reference; give them by its names, such as %s", reference.Recordings[0].Name)
	}
	report.Result = score.Sum(results)
	return report, nil
}

// Warnings says what was on one side only, or was not scored.
func (r Report) Warnings() []string {
	var warnings []string
	for _, kind := range []struct {
		names []string
		what  string
	}{
		{r.ReferenceOnly, " is only in the reference: all its speech counts as missed"},
		{r.HypothesisOnly, " is only in the hypothesis: it is not scored"},
		{r.NoRegions, " has no region to score: it is not scored"},
		{r.UnusedRegions, " has regions to score, but is not in the reference"},
		{r.LeftOut, ""},
	} {
		for _, name := range kind.names {
			warnings = append(warnings, name+kind.what)
		}
	}
	return warnings
}
