package overlap

import (
	"slices"
	"strings"
)

// Label is one answer in a scheme. Journals hold its ID, so its name is free to change.
type Label struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Key        string `json:"key"`
	Colour     string `json:"colour"`
	Definition string `json:"definition"`
	LeftOut    bool   `json:"left_out,omitzero"` // exports skip its items unless asked for them
}

// Scheme is one question about each item, and the labels that answer it.
type Scheme struct {
	ID       string  `json:"id"`
	Name     string  `json:"name"`
	Question string  `json:"question"`
	Labels   []Label `json:"labels"`
}

// DefaultScheme asks the question of the published interruption dataset.
func DefaultScheme() Scheme {
	return Scheme{
		ID: "interruption", Name: "interruption", Question: "Is the second speaker trying to take the turn?",
		Labels: []Label{
			{ID: "interruption", Name: "interruption", Key: "1", Colour: "orange",
				Definition: "Means to take the turn while the holder is still talking, whether or not it works."},
			{ID: "non-interruption", Name: "non-interruption", Key: "2", Colour: "green",
				Definition: "Leaves the turn with the holder: a backchannel (mhm, yeah), laughter or a cough."},
			{ID: "exclude", Name: "exclude", Key: "3", Colour: "grey", LeftOut: true,
				Definition: "Could not be an interruption: two answers at once, loose timestamps, talk over laughter."},
		},
	}
}

// ByID finds a label as journals know it.
func (s Scheme) ByID(id string) (Label, bool) {
	return s.find(func(l Label) bool { return l.ID == id })
}

// ByName finds a label as people type it, in any letter case.
func (s Scheme) ByName(name string) (Label, bool) {
	return s.find(func(l Label) bool { return strings.EqualFold(l.Name, strings.TrimSpace(name)) })
}

func (s Scheme) find(match func(Label) bool) (Label, bool) {
	if i := slices.IndexFunc(s.Labels, match); i >= 0 {
		return s.Labels[i], true
	}
	return Label{}, false
}

// Names lists the labels' names in the scheme's order.
func (s Scheme) Names() []string {
	names := make([]string, len(s.Labels))
	for i, l := range s.Labels {
		names[i] = l.Name
	}
	return names
}
