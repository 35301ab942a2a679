package project

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"overtalk/overlap"
	"overtalk/store"
)

// Given holds the settings that a command was given. A zero field leaves the project's own alone.
type Given struct {
	Rule            overlap.RuleName
	SimultaneousMS  *int64
	TerminalPercent *int64
	Pairs           []string // each RECORDING=AUDIO
	Scheme          string   // its name
	Tiers           []string // those that are speech, in every file that has one of them
	Channels        []string
	Licence         string
	Citation        string
}

func (p *Project) readSettings() (err error) {
	if p.Settings, err = p.Store.Settings(); err != nil {
		return err
	}
	if err := p.applyGiven(&p.Settings); err != nil {
		return misuse(err)
	}
	p.use(p.Settings)
	return misuse(p.Settings.Validate())
}

// use takes up settings as the project file has them.
func (p *Project) use(settings store.Settings) {
	p.Settings, p.ruleOpen = settings, settings.Rule.Name == ""
	p.suitRule()
	p.Schemes = p.schemesIn(settings)
	p.Scheme = p.Schemes[max(0, slices.IndexFunc(p.Schemes, func(s overlap.Scheme) bool { return s.ID == settings.Scheme }))]
}

// schemesIn lists the task's schemes. Its own is always among them, though stored only once it is edited.
func (p *Project) schemesIn(settings store.Settings) []overlap.Scheme {
	schemes := slices.DeleteFunc(slices.Clone(settings.Schemes), func(s overlap.Scheme) bool { return !s.Is(p.Task) })
	if own := p.Task.Scheme(); len(schemes) == 0 || p.Task != overlap.Overlaps && !slices.ContainsFunc(schemes, func(s overlap.Scheme) bool { return s.ID == own.ID }) {
		schemes = slices.Insert(schemes, 0, own)
	}
	return schemes
}

// Amendment is a change of settings. Like a Change it is made, then saved, then applied.
type Amendment struct {
	store store.Store
	edit  func(*store.Settings)
	saved store.Settings
}

// Amending checks an edit, which will be made to the project file as it is on the disk.
func (p *Project) Amending(edit func(*store.Settings)) (*Amendment, error) {
	trial := p.Settings
	trial.Schemes = slices.Clone(trial.Schemes)
	edit(&trial)
	return &Amendment{store: p.Store, edit: edit}, errors.Join(trial.Validate(), p.keepsPass(trial))
}

// keepsPass refuses settings under which the open pass would no longer have the same items.
func (p *Project) keepsPass(settings store.Settings) error {
	pass := p.openPass()
	if pass == nil {
		return nil
	}
	after := *p
	after.use(settings)
	_, err := after.compile(pass.Pass.Only+" "+pass.Pass.Reference, present)
	if after.Scheme.ID == p.Scheme.ID && err != nil || settings.Rule != p.Settings.Rule {
		return errors.New("that would change the items of the pass that is under way: end it first, with esc in the review screen")
	}
	return nil
}

// Save writes the amendment to the disk. Any goroutine may call it.
func (a *Amendment) Save() error {
	return a.store.Update(func(settings *store.Settings) {
		a.edit(settings)
		a.saved = *settings
	})
}

// Amend shows a saved amendment. The queue must then be made anew.
func (p *Project) Amend(a *Amendment) {
	p.use(a.saved)
	p.listItems()
}

// SetScheme is the edit that adds a scheme, or replaces the one with its id, and makes it the one in use.
func SetScheme(scheme overlap.Scheme) func(*store.Settings) {
	return func(settings *store.Settings) {
		settings.Scheme = scheme.ID
		if at := slices.IndexFunc(settings.Schemes, func(s overlap.Scheme) bool { return s.ID == scheme.ID }); at >= 0 {
			settings.Schemes[at] = scheme
		} else {
			settings.Schemes = append(settings.Schemes, scheme)
		}
	}
}

func schemeNamed(schemes []overlap.Scheme, name string) (overlap.Scheme, error) {
	var names []string
	for _, scheme := range schemes {
		if strings.EqualFold(scheme.Name, name) {
			return scheme, nil
		}
		names = append(names, scheme.Name)
	}
	return overlap.Scheme{}, fmt.Errorf("there is no scheme %q: this project has %s. To make one, press S in the review screen", name, strings.Join(names, ", "))
}

func (p *Project) applyGiven(settings *store.Settings) error {
	given := p.options.Given
	rule := &settings.Rule
	rule.Name = cmp.Or(given.Rule, rule.Name)
	rule.SimultaneousMS = *cmp.Or(given.SimultaneousMS, &rule.SimultaneousMS)
	rule.TerminalPercent = *cmp.Or(given.TerminalPercent, &rule.TerminalPercent)
	settings.Licence = cmp.Or(given.Licence, settings.Licence)
	settings.Citation = cmp.Or(given.Citation, settings.Citation)
	if given.Channels != nil {
		settings.Channels = Trimmed(given.Channels)
	}
	if given.Scheme != "" {
		scheme, err := schemeNamed(p.schemesIn(*settings), given.Scheme)
		if err != nil {
			return err
		}
		settings.Scheme = scheme.ID
	}
	for _, pair := range given.Pairs {
		pairing, err := p.parsePairing(pair)
		if err != nil {
			return err
		}
		SetPairing(pairing)(settings)
	}
	return nil
}

// Remember stores the settings that the command was given, if it was given any.
func (p *Project) Remember() error {
	if !p.options.Write { // to export one question's labels is not to take that question up
		p.options.Given.Scheme = ""
	}
	if reflect.ValueOf(p.options.Given).IsZero() {
		return nil
	}
	amendment := &Amendment{store: p.Store, edit: func(settings *store.Settings) {
		_ = p.applyGiven(settings) // checked when the project was opened
		for _, r := range p.Recordings {
			if at := slices.IndexFunc(settings.Pairings, func(pairing store.Pairing) bool { return pairing.Recording == r.Name }); at >= 0 {
				settings.Pairings[at].Revision = r.Talk().Revision
			}
		}
		for _, set := range p.TierSets() {
			if set.hasAny(p.options.Given.Tiers) {
				SetTiers(set.Tiers)(settings)
			}
		}
	}}
	if err := amendment.Save(); err != nil {
		return err
	}
	p.use(amendment.saved)
	p.options.Given = Given{} // so that the settings screen can change them again
	return nil
}

// parsePairing takes the audio's path from the working folder or from the corpus folder.
func (p *Project) parsePairing(pair string) (store.Pairing, error) {
	recording, audio, ok := strings.Cut(pair, "=")
	if !ok || recording == "" {
		return store.Pairing{}, fmt.Errorf("cannot read --pair %q: write RECORDING=AUDIO, with the recording as find --summary names it", pair)
	}
	if audio == "" {
		return store.Pairing{Recording: recording}, nil
	}
	for _, path := range []string{audio, filepath.Join(p.Store.Root, audio)} {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			path, _ = filepath.Abs(path)
			relative, err := filepath.Rel(p.Store.Root, path)
			return store.Pairing{Recording: recording, Audio: filepath.ToSlash(relative)}, err
		}
	}
	return store.Pairing{}, fmt.Errorf("cannot pair %s: there is no file %s", recording, audio)
}

// SetPairing is the edit that gives a recording its audio. The corpus must then be loaded again.
func SetPairing(pairing store.Pairing) func(*store.Settings) {
	return func(settings *store.Settings) {
		Unpair(pairing.Recording, pairing.Revision)(settings)
		settings.Pairings = append(settings.Pairings, pairing)
	}
}

// Unpair is the edit that leaves a recording's audio to be found by name.
func Unpair(recording, revision string) func(*store.Settings) {
	return func(settings *store.Settings) {
		settings.Pairings = slices.DeleteFunc(slices.Clone(settings.Pairings), func(p store.Pairing) bool {
			return p.Recording == recording || revision != "" && p.Revision == revision
		})
	}
}
