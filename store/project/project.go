// Package project joins a corpus to one annotator's labels, and holds the operations
// that the commands and the screens share.
//
// A Project belongs to one goroutine. The slow parts (Stream, Change.Save, Export.Write) run
// on any other and touch none of its state.
package project

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"overtalk/overlap"
	"overtalk/store"
	"overtalk/store/corpus"
)

// Options says what to open.
type Options struct {
	Target    string       // a folder or one transcript
	Store     string       // empty for the nearest one
	Annotator string       // empty for the system's user name
	Task      overlap.Task // empty for overlaps
	Given     Given
	Progress  func(done, total int) // if set, Load calls it when it is slow
	Write     bool                  // refuse if another window has the journal
}

// Project is a corpus as one annotator has labelled it.
type Project struct {
	Annotator  string
	Store      store.Store
	Settings   store.Settings
	Task       overlap.Task
	Schemes    []overlap.Scheme // those of the task
	Scheme     overlap.Scheme   // the question being asked
	Corpus     corpus.Snapshot
	Recordings []*Recording
	Provenance []string // whose labels these are, where that needs saying
	Items      []*Item  // in time order, recording by recording

	options  Options
	scope    string // the target, absolute
	journal  *store.Journal
	damaged  []int
	ruleOpen bool // the store names no rule, so the corpus decides
	torn     bool
	study    *Study // of Items, once a model has been asked for
	carried  *Panel // the votes that exports are to carry
	history  *history
}

// Open reads the store. The corpus is read afterwards, by Load or Stream.
func Open(options Options) (*Project, error) {
	place, err := store.Locate(options.Target, options.Store)
	if err != nil {
		return nil, err
	}
	p := &Project{Annotator: cmp.Or(options.Annotator, systemUser()), Store: place, Task: cmp.Or(options.Task, overlap.Overlaps), options: options}
	if !slices.Contains(overlap.Tasks, p.Task) {
		return nil, misuse(fmt.Errorf("there is no task %q: choose overlaps, windows or fragments", p.Task))
	}
	if p.scope, err = filepath.Abs(options.Target); err != nil {
		return nil, err
	}
	if err := p.readSettings(); err != nil {
		return nil, err
	}
	if p.journal, err = place.Journal(p.Annotator); err != nil {
		return nil, misuse(err)
	}
	if err := p.readJournal(); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Project) readJournal() error {
	if p.options.Write {
		if err := p.journal.Claim(); err != nil {
			return err
		}
	}
	contents, err := p.journal.Read()
	p.damaged, p.torn, p.history = contents.Damaged, contents.Torn, replay(contents.Events, p.Task)
	return err
}

// Close lets another window have the journal.
func (p *Project) Close() { p.journal.Close() }

// Target is the folder or transcript as the user named it.
func (p *Project) Target() string { return p.options.Target }

// JournalPath is where this annotator's labels are kept.
func (p *Project) JournalPath() string { return p.journal.Path }

func systemUser() string {
	name := os.Getenv("USER")
	if account, err := user.Current(); err == nil {
		name = account.Username[strings.LastIndexByte(account.Username, '\\')+1:] // Windows puts a domain first
	}
	return cmp.Or(name, "annotator")
}

// Warnings lists what the annotator should know about the store and the files loaded so far.
func (p *Project) Warnings() []string {
	var warnings []string
	if err := p.damage(); err != nil {
		warnings = append(warnings, err.Error())
	}
	if n := len(p.Orphans()); n > 0 {
		warnings = append(warnings, fmt.Sprintf("%s: labelled, but no longer found in the transcripts. Press O in the review screen to resolve", overlap.Count(n, "orphan")))
	}
	if p.torn {
		warnings = append(warnings, fmt.Sprintf("the journal's last line was cut short and never saved; the next label moves it to %s",
			filepath.Base(p.journal.TornPath())))
	}
	if others := p.Annotators(); len(others) > 0 && !slices.Contains(p.Store.Annotators(), p.Annotator) {
		warnings = append(warnings, fmt.Sprintf("%s has no labels here yet; to see those of %s, add --annotator NAME",
			p.Annotator, strings.Join(others, ", ")))
	}
	for _, file := range p.Corpus.Skipped {
		if file.Broken {
			warnings = append(warnings, fmt.Sprintf("cannot read %s: %s", file.Path, file.Reason))
		}
	}
	for _, dir := range p.Corpus.Stores {
		warnings = append(warnings, fmt.Sprintf("the folder %s holds other labels, which are not shown here: open the folder that it lies in, or import its journals", dir))
	}
	for _, set := range p.UnclearTiers() {
		warnings = append(warnings, set.warning())
	}
	return warnings
}

// damage names the journal's unreadable lines. They stay in the file, and every other line counts.
func (p *Project) damage() error {
	if len(p.damaged) == 0 {
		return nil
	}
	more := ""
	if len(p.damaged) > 1 {
		more = fmt.Sprintf(" (and %d more)", len(p.damaged)-1)
	}
	return fmt.Errorf("%s: line %d is damaged%s, so a label may be missing: mend or delete the line",
		filepath.Join(filepath.Base(p.Store.Dir), filepath.Base(p.journal.Path)), p.damaged[0], more)
}

// MisuseError is a mistake in what was asked for, as opposed to a failure to do it.
type MisuseError struct{ error }

func (e MisuseError) Unwrap() error { return e.error }

func misuse(err error) error {
	if err == nil {
		return nil
	}
	return MisuseError{err}
}
