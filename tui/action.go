package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// Action binds keys to what they do. The same value drives the key, the bottom line and the help.
type Action struct {
	Keys  []string // as Bubble Tea spells them
	Shown string   // as the user reads them; empty for the second half of a pair such as ←/→
	Help  string
	Hint  string // a short form of Help puts the action on the bottom line
	Once  bool   // holding the key down does it once
	Do    func() tea.Cmd
}

// Bind makes an action of keys separated by spaces.
func Bind(keys, shown, help string, do func() tea.Cmd) Action {
	return Action{Keys: strings.Fields(keys), Shown: shown, Help: help, Do: do}
}

// Hinted puts the action on the bottom line.
func (a Action) Hinted(hint string) Action {
	a.Hint = hint
	return a
}

// Lookup finds the first action that is bound to a key.
func Lookup(actions []Action, key string) (Action, bool) {
	at := slices.IndexFunc(actions, func(a Action) bool { return slices.Contains(a.Keys, key) })
	if at < 0 {
		return Action{}, false
	}
	return actions[at], true
}

// Hints is the bottom line. When it is too long the last two, help and the way out, survive.
func (t Theme) Hints(actions []Action, width int) string {
	var hints []string
	for _, a := range actions {
		if a.Hint != "" {
			hints = append(hints, t.Strong.Render(strings.Fields(a.Shown)[0])+" "+t.Muted.Render(a.Hint))
		}
	}
	const kept = 2
	for {
		line := strings.Join(hints, t.Muted.Render(" · "))
		if Width(line) <= width || len(hints) <= kept {
			return line
		}
		hints = slices.Delete(hints, len(hints)-kept-1, len(hints)-kept)
	}
}
