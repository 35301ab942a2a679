package project

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"overtalk/overlap/relocate"
)

// attachMoved finds the recordings that were renamed or moved, and perhaps edited too.
func (p *Project) attachMoved(loose map[origin][]*thread) {
	byRevision := make(map[string]*Recording, len(p.Recordings))
	for _, r := range p.Recordings {
		byRevision[r.Conversation.Revision] = r
	}
	for from, threads := range loose {
		if r := byRevision[from.revision]; r != nil || p.liesElsewhere(from.path) {
			if delete(loose, from); r != nil {
				locate(threads, r).attach()
			}
		}
	}
	for from, candidates := range p.candidates(loose) {
		var found []location
		for _, r := range candidates {
			found = append(found, locate(loose[from], r))
		}
		attachUnrivalled(found)
	}
}

// attachUnrivalled leaves out a thread that fits in two recordings, as when its file has two edited copies.
func attachUnrivalled(found []location) {
	for i := range found[0].threads {
		fits := 0
		for _, at := range found {
			if at.Indexes[i] != relocate.Lost {
				fits++
			}
		}
		for _, at := range found {
			if fits > 1 {
				at.Indexes[i] = relocate.Lost
			}
		}
	}
	for _, at := range found {
		at.attach()
	}
}

// candidates shortlists recordings for each origin, in one sweep over the corpus.
func (p *Project) candidates(loose map[origin][]*thread) map[origin][]*Recording {
	const shortlist = 4
	if len(loose) == 0 || len(p.Recordings) == 0 {
		return nil
	}
	seekers := map[relocate.Trace][]origin{}
	for from, threads := range loose {
		for _, t := range threads {
			for _, trace := range relocate.AnchorTraces(t.subject().Anchor) {
				if seen := seekers[trace]; len(seen) == 0 || seen[len(seen)-1] != from {
					seekers[trace] = append(seen, from)
				}
			}
		}
	}
	hits := map[origin]map[*Recording]int{}
	hit := func(from origin, r *Recording, worth int) {
		if hits[from] == nil {
			hits[from] = map[*Recording]int{}
		}
		hits[from][r] += worth
	}
	byName := map[string]*Recording{}
	for _, r := range p.Recordings {
		byName[r.Name] = r
		if len(p.Recordings) <= shortlist { // a wordless file that was retimed throughout leaves no trace
			for from := range loose {
				hit(from, r, 0)
			}
		}
		for _, u := range r.Conversation.Utterances {
			for _, from := range seekers[relocate.TraceOf(u.Span, u.Text)] {
				hit(from, r, 1)
			}
		}
	}
	candidates := map[origin][]*Recording{}
	for from, threads := range loose {
		if r := byName[from.name]; r != nil {
			hit(from, r, len(threads))
		}
		if best := slices.SortedFunc(maps.Keys(hits[from]), func(a, b *Recording) int {
			return cmp.Or(hits[from][b]-hits[from][a], cmp.Compare(a.Name, b.Name))
		}); len(best) > 0 {
			candidates[from] = best[:min(len(best), shortlist)]
		}
	}
	return candidates
}

// liesElsewhere reports whether a file is still there, outside the part of the corpus that is open.
func (p *Project) liesElsewhere(path string) bool {
	if p.inScope(path) {
		return false
	}
	_, err := os.Stat(filepath.Join(p.Store.Root, filepath.FromSlash(path)))
	return err == nil
}
