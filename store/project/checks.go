package project

import (
	"fmt"
	"slices"
	"time"

	"overtalk/overlap"
	"overtalk/overlap/agree"
	"overtalk/store"
)

// workBetweenChecks is how many items lie between two blocks of reference items.
const workBetweenChecks = 20

// mixChecks gives work in stretches, with a block of reference items before, between and after, while they last.
func mixChecks(work, reference []*Item) (items []*Item, checks map[*Item]bool) {
	checks = map[*Item]bool{}
	block := func() {
		if len(reference) >= agree.BlockSize {
			for _, item := range reference[:agree.BlockSize] {
				items, checks[item] = append(items, item), true
			}
			reference = reference[agree.BlockSize:]
		}
	}
	for stretch := range slices.Chunk(work, workBetweenChecks) {
		block()
		items = append(items, stretch...)
	}
	if len(work) > 0 {
		block()
	}
	return items, checks
}

// referenceItems are those that match the pass's reference filter and already have a vote, in a seeded order.
func (p *Project) referenceItems(panel *Panel, pass store.Pass, at time.Time) ([]*Item, error) {
	match, err := p.compile(pass.Reference, at)
	if err != nil {
		return nil, err
	}
	matchesTheirs, err := p.matchedByOthers(pass.Reference)
	if err != nil {
		return nil, err
	}
	reference := slices.DeleteFunc(slices.Clone(panel.Items), func(item *Item) bool {
		_, labelledThen := labelIn(item.entries, p.Scheme, at)
		return !match(item) && !matchesTheirs[item] || !labelledThen && !slices.ContainsFunc(panel.ballots[question{item, p.Scheme.ID}], func(b Ballot) bool { return b.Annotator != p.Annotator })
	})
	if len(reference) < agree.BlockSize {
		return nil, fmt.Errorf("the reference set has %s with earlier votes, and a block of checks needs %d: widen its filter, or import more labels", overlap.Count(len(reference), "item"), agree.BlockSize)
	}
	sortBy(reference, func(item *Item) uint64 { return lot(item, pass.Seed) })
	return reference, nil
}

// matchedByOthers reads a filter as each other annotator would, of the items that they have labelled.
// So a newcomer can ask for "labelled" or "flagged", and get the set that a colleague prepared.
func (p *Project) matchedByOthers(filter string) (map[*Item]bool, error) {
	matched := map[*Item]bool{}
	for _, name := range p.Annotators() {
		if name == p.Annotator {
			continue
		}
		theirs, err := p.as(name, false)
		if err != nil {
			return nil, err
		}
		match, err := theirs.compile(filter, present)
		if err != nil {
			return nil, err
		}
		for i, r := range theirs.Recordings {
			for _, item := range r.Items {
				if _, labelled := labelIn(item.entries, p.Scheme, present); labelled && match(item) {
					matched[p.Recordings[i].ItemAt(item.Index)] = true
				}
			}
		}
	}
	return matched, nil
}

// Block is a run of answers on reference items.
type Block struct {
	Drift    float64 // their mean Δθ, in degrees; above zero they pull away from the earlier votes
	from, to time.Time
}

// Failed is by the usual threshold.
func (b Block) Failed() bool { return b.Drift > agree.MaxDrift }

// blocks groups the checks of one pass. An item that was answered again counts by its last answer.
func (h *history) blocks(pass *store.Event) []Block {
	var answers []*entry
	for _, e := range h.checks[pass] {
		if at := slices.IndexFunc(answers, func(other *entry) bool { return other.thread == e.thread }); e.stood(present) && at >= 0 {
			answers[at] = e
		} else if e.stood(present) {
			answers = append(answers, e)
		}
	}
	var blocks []Block
	for ; len(answers) >= agree.BlockSize; answers = answers[agree.BlockSize:] {
		block := Block{from: answers[0].Time, to: answers[agree.BlockSize-1].Time}
		for _, e := range answers[:agree.BlockSize] {
			block.Drift += e.Drift / agree.BlockSize
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// Blocks are those of this pass so far.
func (q *Queue) Blocks() []Block { return q.project.history.blocks(q.pass) }

// hideSuspect hides the labels given on either side of a block that drifted too far: back to the
// block before it and on to the one after, within its pass.
func (p *Project) hideSuspect(maxDrift float64) int {
	var suspect [][2]time.Time
	turns := p.history.turns
	for i, pass := range turns {
		blocks := p.history.blocks(pass)
		for b, block := range blocks {
			from, to := pass.Time, time.Now().AddDate(1000, 0, 0)
			if b > 0 {
				from = blocks[b-1].to
			}
			if b+1 < len(blocks) {
				to = blocks[b+1].from
			} else if i+1 < len(turns) {
				to = turns[i+1].Time
			}
			if maxDrift > 0 && block.Drift > maxDrift {
				suspect = append(suspect, [2]time.Time{from, to})
			}
		}
	}
	if suspect == nil {
		return 0
	}
	return p.hide(func(e *entry) bool {
		return e.Kind == store.KindLabel && slices.ContainsFunc(suspect, func(span [2]time.Time) bool { return e.Time.After(span[0]) && e.Time.Before(span[1]) })
	})
}
