package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"overtalk/overlap"
	"overtalk/store"
)

// Orphan is work on an item that is no longer found in the transcripts.
type Orphan struct {
	*store.Subject // as the journal remembers it
	thread         *thread
}

// Orphans is empty until the whole corpus is loaded. Labels on files outside the folder
// that was opened are not orphans.
func (p *Project) Orphans() []Orphan {
	if !p.Corpus.Done {
		return nil
	}
	var orphans []Orphan
	for _, t := range p.history.threads {
		if t.item == nil && marked(t.entries, present) && last(t.entries, store.KindDismiss, "", present) == nil && p.inScope(t.subject().Path) {
			orphans = append(orphans, Orphan{t.subject(), t})
		}
	}
	return orphans
}

// relativeScope is "." when the whole corpus is open.
func (p *Project) relativeScope() string {
	scope, _ := filepath.Rel(p.Store.Root, p.scope) // the root always holds the scope
	return filepath.ToSlash(scope)
}

func (p *Project) inScope(path string) bool {
	scope := p.relativeScope()
	return scope == "." || strings.HasPrefix(path+"/", scope+"/")
}

// Work sums up what an orphan holds.
func (p *Project) Work(o Orphan) string {
	var parts []string
	for _, scheme := range p.Schemes {
		if label, ok := labelIn(o.thread.entries, scheme, present); ok {
			parts = append(parts, label.Name)
		}
	}
	if flagged(o.thread.entries, present) {
		parts = append(parts, "flagged")
	}
	if note := noteOf(o.thread.entries, present); note != "" {
		parts = append(parts, "note: "+note)
	}
	return cmp.Or(strings.Join(parts, ", "), "no label")
}

// Likeliest is where to start looking for an orphan's utterance.
func (p *Project) Likeliest(o Orphan) (r *Recording, index int) {
	r = p.Recordings[max(0, slices.IndexFunc(p.Recordings, func(r *Recording) bool { return r.Name == o.Recording }))]
	for _, t := range p.history.threads { // the file may have another name by now
		if t.item != nil && t.subject().Revision == o.Revision {
			r = t.item.Recording
		}
	}
	utterances := r.Conversation.Utterances
	distance := func(i int) time.Duration {
		d := (utterances[i].Start - o.Span().Start).Abs()
		if overlap.Words(utterances[i].Text) != overlap.Words(o.Text) {
			d += 5 * time.Second
		}
		if utterances[i].Speaker != o.Speaker {
			d += 2 * time.Second
		}
		return d
	}
	for i := range utterances {
		if distance(i) < distance(index) {
			index = i
		}
	}
	return r, index
}

// Clash says why an orphan cannot be given to an item, if one's label would replace the other's.
func (p *Project) Clash(o Orphan, item *Item) error {
	for _, scheme := range p.Schemes {
		its, labelled := labelIn(item.entries, scheme, present)
		if orphans, too := labelIn(o.thread.entries, scheme, present); labelled && too && its.ID != orphans.ID {
			return fmt.Errorf("that item is labelled %s, and the orphan %s: dismiss the orphan, or re-label the item first", its.Name, orphans.Name)
		}
	}
	return nil
}

// Attaching gives an orphan's work to an item.
func (p *Project) Attaching(o Orphan, item *Item) *Change {
	c := p.newChange().add(item, store.Event{Kind: store.KindAttach})
	c.events[0].Item.ID = o.ID
	return c
}

// Dismissing stops an orphan from being counted. Its events stay, and return if its utterance does.
func (p *Project) Dismissing(o Orphan) *Change {
	return p.recording(store.Event{Kind: store.KindDismiss, Item: o.Subject})
}
