package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"overtalk/overlap"
	"overtalk/store"
)

// Merge says what importing a journal did.
type Merge struct {
	Annotator string `json:"annotator"`
	Added     int    `json:"added"`   // events that were new
	Labels    int    `json:"labels"`  // that the annotator now has in the current scheme
	Orphans   int    `json:"orphans"` // their items that are not found in these transcripts
	Foreign   int    `json:"foreign"` // their labels in schemes that this project lacks
}

// ImportJournal merges another copy of someone's journal into theirs here. They are known by the
// journal's id, and failing that by name: as, or else the file's.
func (p *Project) ImportJournal(path string, events []*store.Event, as string) (Merge, error) {
	name, err := p.ownerOf(path, events, as)
	if err != nil {
		return Merge{}, err
	}
	journal := p.journal
	if name != p.Annotator {
		if journal, err = p.Store.Journal(name); err != nil {
			return Merge{}, fmt.Errorf("%w, with --as NAME", err)
		}
		defer journal.Close()
	}
	merge := Merge{Annotator: name}
	if merge.Added, err = journal.Merge(events); err != nil {
		return Merge{}, fmt.Errorf("nothing was imported into %s: %w", journal.Path, err)
	}
	theirs, err := p.as(name, false)
	if err != nil {
		return merge, err
	}
	merge.Labels, merge.Orphans = len(theirs.Labelled(theirs.Items)), len(theirs.Orphans())
	for _, e := range events {
		if e.Kind == store.KindLabel && !slices.ContainsFunc(p.Schemes, func(s overlap.Scheme) bool { return s.ID == e.Scheme }) {
			merge.Foreign++
		}
	}
	return merge, nil
}

func (p *Project) ownerOf(path string, events []*store.Event, as string) (string, error) {
	ids := map[string]bool{}
	for _, e := range events {
		ids[e.Journal] = true
	}
	name := cmp.Or(as, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	taken := strings.EqualFold(name, p.Annotator)
	for _, other := range p.Store.Annotators() {
		journal, err := p.Store.Journal(other)
		if err != nil {
			return "", err
		}
		contents, err := journal.Read()
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(contents.Events, func(e *store.Event) bool { return ids[e.Journal] }) {
			if as != "" && !strings.EqualFold(as, other) {
				return "", fmt.Errorf("%s is a copy of %s's journal, and would vote twice as %s: import it without --as", path, other, as)
			}
			return other, nil
		}
		if strings.EqualFold(other, name) {
			name, taken = other, true
		}
	}
	if taken && as == "" {
		return "", fmt.Errorf("%s is not the journal of the %s here, so this may be someone else of that name. Nothing was imported.\n"+
			"If it is, give them another name with --as NAME. If it is the same person, on another computer, add --as %q", path, name, name)
	}
	return name, nil
}
