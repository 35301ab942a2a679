package project

import (
	"path/filepath"
	"strings"
)

// attach leads loose threads to their items in the recordings that have just been loaded.
func (p *Project) attach(fresh []*Recording) {
	byRevision := make(map[string]*Recording, len(fresh))
	for _, r := range fresh {
		byRevision[r.Conversation.Revision] = r
	}
	for _, t := range p.history.threads {
		if subject := t.subject(); t.item == nil {
			if r := byRevision[subject.Revision]; r != nil && subject.Index >= 0 && subject.Index < len(r.Conversation.Utterances) {
				r.ItemAt(subject.Index).attach(t)
			}
		}
	}
}

// Orphan is work on an item that is no longer in the transcripts.
type Orphan struct {
	thread *thread
}

// Orphans is empty until the whole corpus is loaded. Labels on files outside the folder
// that was opened are not orphans.
func (p *Project) Orphans() []Orphan {
	if !p.Corpus.Done {
		return nil
	}
	scope, _ := filepath.Rel(p.Store.Root, p.scope) // the root always holds the scope
	scope = filepath.ToSlash(scope)
	var orphans []Orphan
	for _, t := range p.history.threads {
		if t.item == nil && marked(t.entries) && (scope == "." || strings.HasPrefix(t.subject().Path+"/", scope+"/")) {
			orphans = append(orphans, Orphan{t})
		}
	}
	return orphans
}
