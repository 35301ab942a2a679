package compare

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"overtalk/overlap"
	"overtalk/overlap/transcript"
	"overtalk/store/corpus"
)

// A side is the reference or the hypothesis.
type side struct {
	corpus.Snapshot
	path, root string
	oneFile    bool
	blank      bool // a file with nothing in it, which is what a diarizer writes when it hears nobody
}

func loadSides(ctx context.Context, opts Options) (reference, hypothesis *side, err error) {
	var loading sync.WaitGroup
	var hypothesisErr error
	loading.Go(func() { hypothesis, hypothesisErr = loadSide(ctx, opts.Hypothesis, opts.Tiers) })
	reference, err = loadSide(ctx, opts.Reference, opts.Tiers)
	loading.Wait()
	switch {
	case err != nil || hypothesisErr != nil:
		return nil, nil, errors.Join(err, hypothesisErr)
	case len(reference.Recordings) == 0:
		return nil, nil, reference.whyEmpty()
	case len(hypothesis.Recordings) == 0 && !hypothesis.blank:
		return nil, nil, hypothesis.whyEmpty()
	}
	wanted := [2]map[string]bool{reference.names(), hypothesis.names()}
	reference.restoreCopies(wanted[1])
	hypothesis.restoreCopies(wanted[0])
	return reference, hypothesis, nil
}

func loadSide(ctx context.Context, path string, tiers []string) (s *side, err error) {
	s = &side{path: path, root: path}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		s.root, s.oneFile, s.blank = filepath.Dir(path), true, info.Size() == 0 && transcript.HasReader(path)
	}
	s.Snapshot, err = corpus.Load(ctx, corpus.Options{
		Root: s.root, Scope: path, Tiers: transcript.TierChoice{Speech: tiers, Only: len(tiers) > 0}, TranscriptsOnly: true,
	}, nil)
	for _, skipped := range s.Skipped {
		if skipped.Broken {
			err = errors.Join(err, fmt.Errorf("cannot read %s: %s", filepath.Join(s.root, skipped.Path), skipped.Reason))
		}
	}
	return s, err
}

func (s *side) whyEmpty() error {
	why := "it holds no transcript"
	if s.oneFile && len(s.Skipped) > 0 {
		why = s.Skipped[0].Reason
	}
	return fmt.Errorf("cannot score %s: %s; give a file with speakers and times, such as RTTM, or a folder of them", s.path, why)
}

func (s *side) names() map[string]bool {
	names := map[string]bool{}
	for _, r := range slices.Concat(s.Recordings, s.Copies) {
		names[r.Name] = true
	}
	return names
}

// restoreCopies takes a copy for a recording in its own right if it has its own name, which the other side has too.
func (s *side) restoreCopies(wanted map[string]bool) {
	have, restored := map[string]bool{}, map[string]bool{}
	for _, r := range s.Recordings {
		have[r.Name] = true
	}
	for _, r := range s.Copies {
		if wanted[r.Name] && !have[r.Name] {
			s.Recordings, have[r.Name], restored[overlap.Printable(r.Path)] = append(s.Recordings, r), true, true
		}
	}
	s.Skipped = slices.DeleteFunc(s.Skipped, func(skipped corpus.Skipped) bool { return restored[skipped.Path] })
	slices.SortFunc(s.Recordings, func(a, b *corpus.Recording) int { return corpus.CompareNatural(a.Name, b.Name) })
}

// leftOut passes over files that nobody would expect to be scored, such as pictures.
func (s *side) leftOut() []string {
	var notes []string
	for _, skipped := range s.Skipped {
		if transcript.HasReader(skipped.Path) {
			notes = append(notes, filepath.Join(s.root, skipped.Path)+" is left out: "+skipped.Reason)
		}
	}
	return notes
}
