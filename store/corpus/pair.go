package corpus

import (
	"fmt"
	"slices"
	"time"

	"overtalk/audio"
	"overtalk/overlap"
)

// A pairer finds each recording's audio: by the user's word, then by the transcript's link, then by name, then by a careful guess.
//
// A file that is still unread claims audio by its name, and only gives that up if it proves not to
// be a transcript. Claims by file name thus only ever shrink, so a pairing made on them stands.
type pairer struct {
	*state
	claims     []file
	byFileName *index
	byAnyName  *index          // with the ids inside files too, so whole only when all are read
	unread     map[string]bool // by key
	chosen     map[string]string
}

// revisionMark sets a revision apart from any name, among the user's pairings.
const revisionMark = "\x00"

func newPairer(s *state, sources []*source) *pairer {
	p := &pairer{state: s, claims: slices.Clone(s.files.outside), unread: map[string]bool{}, chosen: map[string]string{}}
	for _, f := range s.files.transcripts {
		r, read := s.read[f.path]
		if !read {
			p.unread[f.key] = true
		}
		if !read || r.broken() || len(r.sources) == 1 {
			p.claims = append(p.claims, f)
		}
	}
	p.byFileName = newIndex(p.claims)
	for _, whole := range sources {
		for _, source := range append([]*source{whole}, whole.parts...) {
			if !source.goesByFileName() {
				p.claims = append(p.claims, source.claim())
			}
			p.claims = append(p.claims, source.linkClaims()...)
		}
	}
	p.byAnyName = newIndex(p.claims)
	for _, pairing := range s.pairings {
		p.chosen[pairing.Recording] = pairing.Audio
		if pairing.Revision != "" {
			p.chosen[revisionMark+pairing.Revision] = pairing.Audio
		}
	}
	return p
}

func (s *source) goesByFileName() bool { return s.alone && s.key == s.file.key }

// claim is the source as if it were a file named after its id.
func (s *source) claim() file { return file{path: s.file.path, folder: s.file.folder, key: s.key} }

func (p *pairer) pair(groups []*group) {
	owners := map[string]*group{}
	for _, g := range groups {
		owners[g.copies[0].name] = g
	}
	var open []*group
	for _, g := range groups {
		switch {
		case len(p.chosen) > 0 && p.unread[g.copies[0].file.key]: // a namesake may yet change what the user's word applies to
			open = append(open, g)
		case !p.pairAsChosen(g, owners) && !p.pairByLink(g) && !p.pairByParts(g) && !p.pairByName(g) && !p.pairByLinkedName(g):
			open = append(open, g)
		}
	}
	if p.done() {
		p.guess(open)
	}
	for _, g := range open {
		if g.Audio == nil && g.Notice == "" {
			g.Notice = p.whyUnpaired(g)
		}
	}
}

// pairAsChosen honours a pairing under the recording's name, or one that it had
// before a fuller copy turned up or when a wider folder was open.
func (p *pairer) pairAsChosen(g *group, owners map[string]*group) bool {
	if len(p.chosen) == 0 {
		return false
	}
	names := []string{g.Name}
	for _, s := range g.copies {
		forms := s.names()
		if names = append(names, forms[2]); owners[s.name] == nil || g.Name == s.name {
			names = append(names, forms[1], forms[0])
		}
	}
	for _, name := range append(names, revisionMark+g.Conversation.Revision) {
		if chosen, ok := p.chosen[name]; ok && chosen == "" {
			g.Notice = "it is set to have no audio; to change that, use " + pairFlag(g)
			return true
		} else if ok {
			p.attach(g, chosen)
			return true
		}
	}
	return false
}

// attach leaves the audio's length unchecked until everything is read.
func (p *pairer) attach(g *group, files ...string) {
	const rounding = 100 * time.Millisecond
	var source audio.Source
	var length time.Duration
	for _, relative := range files {
		track := audio.Track{Path: p.files.osPath(relative), Origin: g.originIn(relative)}
		if source = append(source, track); !p.done() {
			continue
		}
		probe := p.shelf.probe(relative)
		if probe.err != nil {
			g.Notice = fmt.Sprintf("cannot read its audio (%v); put that right, or use %s", probe.err, pairFlag(g))
			return
		}
		length = max(length, probe.duration-track.Origin)
	}
	g.Audio, g.Length, g.Sound, g.Notice = source, length, p.shelf.probes[files[0]].digest, ""
	if end := g.Conversation.End; p.done() && end > length+rounding {
		g.Notice = fmt.Sprintf("the transcript runs to %s, past the end of its audio at %s; check that %s is the whole recording",
			overlap.Clock(end), overlap.Clock(length), files[0])
	}
}

func (p *pairer) whyUnpaired(g *group) string {
	if !p.done() {
		return "still looking for its audio"
	}
	for _, s := range g.copies {
		for _, key := range []string{s.key, s.file.key} {
			if found := p.shelf.nearest(key, s.file.folder); len(found) > 0 {
				return fmt.Sprintf("%s may be another recording's; put the right audio beside the transcript, or use %s", found[0].path, pairFlag(g))
			}
		}
	}
	return "no audio file matches; name the audio like the transcript, or use " + pairFlag(g)
}

func pairFlag(g *group) string { return `--pair "` + g.Name + `=AUDIO"` }
