package corpus

import (
	"slices"
	"strings"

	"overtalk/overlap"
)

// mostRivals bounds how many files are weighed against each other. Among more, a match is luck.
const mostRivals = 16

func (p *pairer) pairByName(g *group) bool {
	for _, s := range g.copies {
		found := ""
		if s.alone {
			found = p.audioNamed(g, s.file, p.byFileName)
		}
		if found == "" && !s.goesByFileName() {
			found = p.audioNamed(g, s.claim(), p.byAnyName)
		}
		if found != "" {
			p.attach(g, found)
			return true
		}
	}
	return false
}

// audioNamed is the one nearest audio file with the claim's name, if no other transcript has as good a right to it.
func (p *pairer) audioNamed(g *group, claim file, rivals *index) string {
	candidates := p.shelf.nearest(claim.key, claim.folder)
	if len(candidates) > 1 && len(candidates) <= mostRivals {
		candidates = p.narrow(g, claim, candidates)
	}
	if len(candidates) != 1 {
		return ""
	}
	found := candidates[0]
	if found.folder == claim.folder {
		return found.path
	}
	rivalsKnown := p.done() || rivals == p.byFileName
	if rivalsKnown && p.foldersAllow(g, claim, found) && p.hasBestRight(g, claim, found, rivals) {
		return found.path
	}
	return ""
}

// narrow chooses among equally near audio files, by their format, their exact name and then by their length.
func (p *pairer) narrow(g *group, claim file, candidates []file) []file {
	candidates = inBestFormat(candidates)
	if exact := filter(candidates, func(f file) bool { return strings.EqualFold(stem(f.path), stem(claim.path)) }); len(exact) > 0 {
		candidates = exact
	}
	if len(candidates) == 1 {
		return candidates
	}
	return filter(candidates, func(f file) bool { return p.shelf.fits(f.path, g.Conversation.End) })
}

// foldersAllow guards the layouts in which the folder names the meeting:
// day1/talk.txt is not day2/talk.wav, nor is anna/transcript.txt ben/audio.wav.
func (p *pairer) foldersAllow(g *group, claim, found file) bool {
	here, there := leafOf(claim.folder), leafOf(found.folder)
	switch {
	case here == there:
		return true
	case claim.key == "":
		return nameKey(claim.folder) == nameKey(found.folder)
	case strings.ContainsFunc(nameKey(here), isDigit) && strings.ContainsFunc(nameKey(there), isDigit):
		return firstNumber(claim.key) != "" || p.shelf.fits(found.path, g.Conversation.End)
	}
	return true
}

// hasBestRight reports whether the claim is among the nearest to audio in another folder. Against one
// as near in a third folder it must fit the audio, and the other must not be another meeting that does.
func (p *pairer) hasBestRight(g *group, claim, found file, rivals *index) bool {
	nearest := rivals.nearest(claim.key, found.folder)
	if len(nearest) > mostRivals || !slices.Contains(nearest, claim) {
		return false
	}
	contends := func(s *source) bool {
		return p.shelf.fits(found.path, s.End) && !sameMeeting(s.Conversation, g.Conversation)
	}
	return !slices.ContainsFunc(nearest, func(rival file) bool {
		if rival.folder == claim.folder || g.holds(rival) {
			return false
		}
		r, read := p.read[rival.path]
		return !read && !rival.outside || !p.shelf.fits(found.path, g.Conversation.End) || slices.ContainsFunc(r.sources, contends)
	})
}

// sameMeeting reports whether most utterances of a have their times in b, as an edited version's do.
func sameMeeting(a, b *overlap.Conversation) bool {
	shared := 0
	for _, u := range a.Utterances {
		if i := b.FirstFrom(u.Start); i < len(b.Utterances) && b.Utterances[i].Span == u.Span {
			shared++
		}
	}
	return 2*shared > len(a.Utterances)
}

func (g *group) holds(f file) bool {
	return slices.ContainsFunc(g.copies, func(s *source) bool { return s.file.path == f.path })
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !keep(x) })
}
