package project

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"overtalk/overlap"
	"overtalk/store"
	"overtalk/store/dataset"
)

// ImportOptions says what to import.
type ImportOptions struct {
	File    string
	Rest    string // a label for the other items of the recordings that the file covers
	Replace bool   // the file wins where a label differs
}

// ImportReport says what an import did to one annotator's journal.
type ImportReport struct {
	Annotator string     `json:"annotator"`
	Added     int        `json:"added"`
	Same      int        `json:"unchanged"`
	Replaced  int        `json:"replaced"`
	Rest      int        `json:"rest"`
	Conflicts []Mismatch `json:"conflicts"` // rows whose item keeps another label
	Unmatched []Mismatch `json:"unmatched"`
}

// Matched reports whether any row found its item.
func (r ImportReport) Matched() bool { return r.Added+r.Same+r.Replaced+len(r.Conflicts) > 0 }

// Mismatch is a row of the file that was not taken.
type Mismatch struct {
	Where  string `json:"where"`
	Item   string `json:"item"`
	Reason string `json:"reason"`
}

// Import adds a file's labels, as one action in the journal of each annotator whom it names.
// Labels that name nobody are the current annotator's.
func (p *Project) Import(options ImportOptions) ([]ImportReport, error) {
	if _, ok := p.Scheme.ByName(options.Rest); !ok && options.Rest != "" {
		return nil, misuse(noSuchLabel(p.Scheme, options.Rest))
	}
	votes, err := dataset.ReadVotes(options.File)
	if err != nil {
		return nil, err
	}
	byAnnotator := map[string][]dataset.Vote{}
	for _, vote := range votes {
		name := cmp.Or(vote.Annotator, p.Annotator)
		byAnnotator[name] = append(byAnnotator[name], vote)
	}
	var reports []ImportReport
	for _, name := range slices.Sorted(maps.Keys(byAnnotator)) {
		report, err := p.importFor(name, byAnnotator[name], options)
		if err != nil {
			return reports, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}

func noSuchLabel(scheme overlap.Scheme, name string) error {
	return fmt.Errorf("there is no label %q; there are %s", name, strings.Join(scheme.Names(), ", "))
}

// as opens the same corpus with another annotator's labels.
func (p *Project) as(annotator string, write bool) (*Project, error) {
	options := p.options
	options.Annotator, options.Write = annotator, write
	other, err := Open(options)
	if err != nil {
		return nil, err
	}
	other.Scheme = p.Scheme
	other.Add(Batch{snapshot: p.Corpus})
	return other, nil
}

func (p *Project) importFor(annotator string, votes []dataset.Vote, options ImportOptions) (ImportReport, error) {
	if annotator != p.Annotator {
		other, err := p.as(annotator, true)
		if err != nil {
			return ImportReport{}, err
		}
		defer other.Close()
		return other.importFor(annotator, votes, options)
	}
	in := importer{
		project: p, options: options, change: p.newChange(), matcher: newVoteMatcher(p.Recordings),
		report: ImportReport{Annotator: annotator}, voted: map[question]dataset.Vote{}, covered: map[*Recording]bool{},
	}
	for _, vote := range votes {
		in.take(vote)
	}
	if label, ok := p.Scheme.ByName(options.Rest); ok {
		in.labelRest(label)
	}
	if len(in.change.Items) == 0 {
		return in.report, nil
	}
	if err := p.Commit(in.change); err != nil {
		return ImportReport{}, fmt.Errorf("nothing was imported: cannot write to %s: %w", p.JournalPath(), err)
	}
	return in.report, nil
}

// question is an item under a scheme.
type question struct {
	item   *Item
	scheme string
}

// schemeOf is the scheme that a table's column belongs to.
func (p *Project) schemeOf(column string) (overlap.Scheme, error) {
	if column == "" {
		return p.Scheme, nil
	}
	for _, scheme := range p.Schemes {
		if scheme.Column() == column {
			return scheme, nil
		}
	}
	return overlap.Scheme{}, fmt.Errorf("no scheme here has the column %s: make it in the settings screen first", column)
}

type importer struct {
	project *Project
	options ImportOptions
	matcher voteMatcher
	change  *Change
	report  ImportReport
	voted   map[question]dataset.Vote
	covered map[*Recording]bool
}

func (in *importer) take(vote dataset.Vote) {
	mismatch := func(reason string) Mismatch {
		recording := vote.Recording
		if vote.ByGroup {
			recording = fmt.Sprint("group ", vote.Group)
		}
		return Mismatch{vote.Where, fmt.Sprintf("%s, %s at %s", recording, vote.Speaker, overlap.Clock(vote.Start)), reason}
	}
	item, err := in.matcher.match(vote)
	scheme, schemeErr := in.project.schemeOf(vote.Column)
	if err = cmp.Or(err, schemeErr); err != nil {
		in.report.Unmatched = append(in.report.Unmatched, mismatch(err.Error()))
		return
	}
	earlier, twice := in.voted[question{item, scheme.ID}]
	in.voted[question{item, scheme.ID}], in.covered[item.Recording] = vote, true
	label, known := scheme.ByName(vote.Label)
	given, labelled := labelIn(item.entries, scheme, present)
	switch {
	case !known:
		in.report.Unmatched = append(in.report.Unmatched, mismatch(noSuchLabel(scheme, vote.Label).Error()))
	case twice && !strings.EqualFold(earlier.Label, vote.Label):
		in.report.Conflicts = append(in.report.Conflicts, mismatch(fmt.Sprintf("%s says %s, this row says %s", earlier.Where, earlier.Label, vote.Label)))
	case twice || labelled && given.ID == label.ID:
		in.report.Same++
	case labelled && !in.options.Replace:
		in.report.Conflicts = append(in.report.Conflicts, mismatch(fmt.Sprintf("labelled %s here, %s in the file", given.Name, label.Name)))
	case labelled:
		in.report.Replaced++
		in.give(item, scheme, label, store.Imported)
	default:
		in.report.Added++
		in.give(item, scheme, label, store.Imported)
	}
}

func (in *importer) labelRest(label overlap.Label) {
	for _, item := range in.project.Items {
		_, voted := in.voted[question{item, in.project.Scheme.ID}]
		if _, labelled := in.project.Label(item); in.covered[item.Recording] && !voted && !labelled {
			in.report.Rest++
			in.give(item, in.project.Scheme, label, store.Rest)
		}
	}
}

func (in *importer) give(item *Item, scheme overlap.Scheme, label overlap.Label, source store.Source) {
	in.change.add(item, store.Event{
		Kind: store.KindLabel, Scheme: scheme.ID, Label: label.ID, Source: source, File: filepath.Base(in.options.File),
	})
}
