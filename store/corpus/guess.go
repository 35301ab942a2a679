package corpus

import (
	"path"
	"slices"
)

// guess pairs recordings whose audio goes by a slightly different name. The two must share their first
// number, the length must fit, and neither may have any other suitor.
func (p *pairer) guess(open []*group) {
	if len(open) == 0 {
		return
	}
	spare, unheard := newIndex(p.spareAudio()), p.unreadSuitors()
	guesses, suitors := map[*group][]string{}, map[string]int{}
	for _, g := range open {
		if g.Notice != "" { // its own audio was found, and is at fault
			continue
		}
		for _, s := range g.copies {
			number := firstNumber(s.key)
			candidates := spare.nearest(number, s.file.folder)
			if len(candidates) > mostRivals || slices.ContainsFunc(unheard[number], func(key string) bool { return !g.goesBy(key) }) {
				continue
			}
			for _, f := range inBestFormat(candidates) {
				if p.shelf.fits(f.path, g.Conversation.End) && !slices.Contains(guesses[g], f.path) {
					guesses[g] = append(guesses[g], f.path)
					suitors[f.path]++
				}
			}
		}
	}
	for g, found := range guesses {
		if len(found) == 1 && suitors[found[0]] == 1 {
			p.attach(g, found[0])
		}
	}
}

// spareAudio is what no transcript claims by name and the user gave to none, keyed by its first number.
func (p *pairer) spareAudio() []file {
	given := map[string]bool{}
	for _, chosen := range p.chosen {
		given[path.Clean(chosen)] = true
	}
	var spare []file
	for _, f := range p.files.audio {
		if number := firstNumber(f.key); number != "" && !given[f.path] && !p.byAnyName.has(f.key) {
			f.key = number
			spare = append(spare, f)
		}
	}
	return spare
}

// unreadSuitors lists, by first number, the keys of transcripts that lack audio and whose length
// is unknown, because they are broken or out of scope.
func (p *pairer) unreadSuitors() map[string][]string {
	suitors := map[string][]string{}
	for _, f := range p.claims {
		if (f.outside || p.read[f.path].broken()) && !p.shelf.has(f.key) {
			number := firstNumber(f.key)
			suitors[number] = append(suitors[number], f.key)
		}
	}
	return suitors
}

func (g *group) goesBy(key string) bool {
	return slices.ContainsFunc(g.copies, func(s *source) bool { return s.key == key })
}
