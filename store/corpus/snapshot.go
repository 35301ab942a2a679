package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"overtalk/audio"
	"overtalk/overlap"
	"overtalk/store"
)

// state is what has been read so far. Each snapshot is worked out from it afresh,
// so the last does not depend on the order in which files arrived.
type state struct {
	files           *listing
	pairings        []store.Pairing
	shelf           *shelf
	audioFiles      []string
	read            map[string]result // by path
	sources         []*source
	calls           []*source // heard in audio that has no transcript
	listening       bool      // every transcript has been read
	settled         []*group  // those with transcripts, once every one has been read
	bare            []*group
	joined          map[string]*source
	skipped         []Skipped
	tasks, finished int
}

func newState(files *listing, pairings []store.Pairing) *state {
	s := &state{files: files, pairings: pairings, shelf: newShelf(files), read: map[string]result{}, joined: map[string]*source{}, skipped: files.skipped}
	for _, f := range files.audio {
		s.audioFiles = append(s.audioFiles, f.path)
	}
	return s
}

func (s *state) add(r result) {
	s.read[r.file.path] = r
	if r.err != nil {
		s.skipped = append(s.skipped, skip(r.file.path, store.Cause(r.err).Error(), r.broken()))
	}
	for _, source := range r.sources {
		source.pairs = s.shelf.has(source.key) || source.alone && s.shelf.has(source.file.key)
	}
	s.sources = append(s.sources, r.sources...)
}

// done reports whether all is known that bears on pairing.
func (s *state) done() bool { return s.listening || s.finished >= s.tasks }

// pairedGroups are the recordings that have transcripts, in order.
func (s *state) pairedGroups() ([]*group, *pairer) {
	sources := joinParts(s.sources, s.joined)
	groups, p := groupCopies(sources), newPairer(s, sources)
	sortByName(groups)
	p.pair(groups)
	return groups, p
}

func sortByName(groups []*group) {
	nameApart(groups)
	slices.SortFunc(groups, func(a, b *group) int { return CompareNatural(a.Name, b.Name) })
}

func (s *state) snapshot() Snapshot {
	groups := s.settled
	if groups == nil {
		groups, _ = s.pairedGroups()
	}
	if len(s.calls)+len(s.bare) > 0 {
		calls := groupCalls(s.calls)
		for _, g := range calls {
			g.Audio, g.Length, g.Sound = audio.File(s.files.osPath(g.Path)), s.shelf.probes[g.Path].duration, s.shelf.probes[g.Path].digest
		}
		groups = slices.Concat(groups, calls, s.bare)
		sortByName(groups)
	}
	snapshot := Snapshot{
		Skipped: slices.Clone(s.skipped), AudioFiles: s.audioFiles, Stores: s.files.stores,
		Loaded: s.finished, Total: s.tasks, Done: s.listening && s.finished == s.tasks,
	}
	for _, g := range groups {
		recording := g.Recording // a copy, which lets go of the group's other conversations
		recording.Notice = overlap.Printable(recording.Notice)
		snapshot.Recordings = append(snapshot.Recordings, &recording)
		snapshot.Skipped = append(snapshot.Skipped, g.leftOut()...)
	}
	slices.SortStableFunc(snapshot.Skipped, func(a, b Skipped) int { return CompareNatural(a.Path, b.Path) })
	return snapshot
}

// names lists what a source may be called, from the plainest to one that is its alone.
func (s *source) names() [3]string {
	inFile := s.file.path
	if !s.alone {
		inFile += "/" + s.name
	}
	return [3]string{s.name, overlap.Printable(strings.TrimPrefix(s.file.folder+"/", "./") + s.name), overlap.Printable(inFile)}
}

// nameApart gives recordings that share a name their folder, or failing that their file.
func nameApart(groups []*group) {
	const lastResort = 3
	for level := 1; level <= lastResort; level++ {
		uses := make(map[string]int, len(groups))
		for _, g := range groups {
			uses[g.Name]++
		}
		if len(uses) == len(groups) {
			return
		}
		clashing := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return uses[g.Name] == 1 })
		slices.SortFunc(clashing, func(a, b *group) int { return cmp.Compare(a.Path, b.Path) })
		for i, g := range clashing {
			if level < lastResort {
				g.Name = g.copies[0].names()[level]
			} else { // paths that differ only in characters that cannot be shown
				g.Name = fmt.Sprintf("%s (%d)", g.Name, i+1)
			}
		}
	}
}
