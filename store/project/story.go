package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"overtalk/overlap"
	"overtalk/store"
)

// Step is one thing that was done to an item.
type Step struct {
	Time   time.Time
	What   string
	Undone bool
}

// Story tells an item's history, oldest first.
func (p *Project) Story(item *Item) []Step {
	var steps []Step
	for _, e := range item.entries {
		if what := p.tell(e); what != "" {
			steps = append(steps, Step{e.Time.Local(), overlap.Printable(what), !e.stood(present)})
		}
	}
	return steps
}

func (p *Project) tell(e *entry) string {
	switch e.Kind {
	case store.KindLabel, store.KindKeep, store.KindRetest, store.KindRuling:
		return p.tellAnswer(e)
	case store.KindNote:
		return "note: " + cmp.Or(e.Note, "(removed)")
	case store.KindFlag:
		if e.Flagged {
			return "flagged"
		}
		return "flag cleared"
	case store.KindClip:
		own := e.Item.Line
		return fmt.Sprintf("clip nudged: start %+d ms, end %+d ms", e.Clip.StartMS-own.StartMS, e.Clip.EndMS-own.EndMS)
	case store.KindAdd:
		return "added from the transcript"
	case store.KindAttach:
		return "attached here, as an orphan"
	}
	return ""
}

func (p *Project) tellAnswer(e *entry) string {
	scheme := p.Scheme
	if at := slices.IndexFunc(p.Schemes, func(s overlap.Scheme) bool { return s.ID == e.Scheme }); at >= 0 {
		scheme = p.Schemes[at]
	}
	what, how := "kept", string(e.Source)
	if e.Kind != store.KindKeep {
		what = strings.TrimPrefix(string(e.Kind)+": ", "label: ") + labelNamed(scheme, e.Label).Name
	}
	if len(p.Schemes) > 1 {
		what = scheme.Name + ": " + what
	}
	if e.Assisted {
		how += ", assisted"
	}
	if e.File != "" {
		how += ", " + e.File
	}
	return what + " (" + how + ")"
}
