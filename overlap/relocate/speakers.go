package relocate

import (
	"cmp"
	"slices"
)

// speakerMap says what each old speaker is called now.
type speakerMap struct {
	renamed map[string]string
	taken   map[string]bool // new names that are spoken for
}

// allows lets a speaker about whom nothing is known take any name that is still free.
func (m speakerMap) allows(old, now string) bool {
	if name, known := m.renamed[old]; known {
		return name == now
	}
	return !m.taken[now]
}

// mapSpeakers goes by who now says each old speaker's lines, so that even swapped names are followed.
func (a *alignment) mapSpeakers() {
	type naming struct{ old, now string }
	support, present := map[naming]int{}, map[string]bool{}
	for _, now := range a.now {
		present[now.speaker] = true
	}
	for _, old := range a.old {
		if present[old.speaker] {
			support[naming{old.speaker, old.speaker}] |= 1 // a name that is still in use wins a tie
		}
		for _, now := range a.near(old, Corrected) {
			if distance(old, now) <= Corrected && sameWords(old, now) {
				support[naming{old.speaker, now.speaker}] += weight(old, now, present[old.speaker])
			}
		}
	}
	namings := make([]naming, 0, len(support))
	for n := range support {
		namings = append(namings, n)
	}
	slices.SortFunc(namings, func(x, y naming) int {
		return cmp.Or(support[y]-support[x], cmp.Compare(x.old, y.old), cmp.Compare(x.now, y.now))
	})
	a.speakers = speakerMap{map[string]string{}, map[string]bool{}}
	for _, n := range namings {
		if _, known := a.speakers.renamed[n.old]; !known && !a.speakers.taken[n.now] {
			a.speakers.renamed[n.old], a.speakers.taken[n.now] = n.now, true
		}
	}
}

// weight is always even. Two people often say "yeah" at once, so that alone renames nobody.
func weight(old, now *line, stillPresent bool) int {
	switch {
	case distinctive(old.words) && now.words != "":
		return 8
	case old.words != "" && stillPresent && old.speaker != now.speaker:
		return 0
	}
	return 2
}
