package project

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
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
	p.Scheme = p.Settings.Schemes[0]
	return misuse(p.Settings.Rule.Validate())
}

func (p *Project) applyGiven(settings *store.Settings) error {
	given := p.options.Given
	rule := &settings.Rule
	rule.Name = cmp.Or(given.Rule, rule.Name)
	rule.SimultaneousMS = *cmp.Or(given.SimultaneousMS, &rule.SimultaneousMS)
	rule.TerminalPercent = *cmp.Or(given.TerminalPercent, &rule.TerminalPercent)
	settings.Licence = cmp.Or(given.Licence, settings.Licence)
	settings.Citation = cmp.Or(given.Citation, settings.Citation)
	for _, pair := range given.Pairs {
		pairing, err := p.parsePairing(pair)
		if err != nil {
			return err
		}
		setPairing(settings, pairing)
	}
	return nil
}

// Remember stores the settings that the command was given, if it was given any.
func (p *Project) Remember() error {
	g := p.options.Given
	if g.Rule == "" && g.SimultaneousMS == nil && g.TerminalPercent == nil && len(g.Pairs) == 0 && g.Licence+g.Citation == "" {
		return nil
	}
	return p.Store.Update(func(settings *store.Settings) {
		_ = p.applyGiven(settings) // checked when the project was opened
	})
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

func setPairing(settings *store.Settings, pairing store.Pairing) {
	settings.Pairings = append(slices.DeleteFunc(slices.Clone(settings.Pairings), func(old store.Pairing) bool {
		return old.Recording == pairing.Recording
	}), pairing)
}
