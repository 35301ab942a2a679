package dataset

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"overtalk/audio"
	"overtalk/overlap"
)

// mostNamed keeps an error about a whole corpus short enough to read.
const mostNamed = 8

// audioLengths gives the length of each entry's audio, or an error naming the items that have none.
// It runs before anything is written, so that one message lists everything to put right.
func (p *Plan) audioLengths(ctx context.Context) ([]time.Duration, error) {
	entries := p.source.Entries
	lengths := make([]time.Duration, 0, len(entries))
	var problems []string
	for _, run := range runs(entries, len(entries), func(e Entry) string { return e.Recording }) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		length, err := p.audioLength(run[0].Audio)
		var lost []string
		for _, e := range run {
			lengths = append(lengths, length)
			if err != nil || e.Item.Start >= length {
				lost = append(lost, e.describe())
			}
		}
		if len(lost) > 0 {
			if err == nil {
				err = fmt.Errorf("%s ends at %s", run[0].Audio, overlap.Clock(length))
			}
			problem := fmt.Sprintf("%s (%v): %s", run[0].Recording, err, firstFew(lost, ", "))
			problems = append(problems, overlap.Printable(problem))
		}
	}
	if len(problems) > 0 {
		return nil, fmt.Errorf("labelled items have no audio, so nothing is exported:\n  %s\n"+
			"Restore or pair the audio, or export the csv layout without clips", firstFew(problems, "\n  "))
	}
	return lengths, nil
}

func (p *Plan) audioLength(source audio.Source) (time.Duration, error) {
	switch {
	case p.options.NoClips:
		return math.MaxInt64, nil
	case source == nil:
		return 0, errors.New("no audio file is paired with it")
	}
	recording, err := source.Open()
	if err != nil {
		return 0, err
	}
	return recording.Duration(), recording.Close()
}

func firstFew(names []string, separator string) string {
	if len(names) <= mostNamed {
		return strings.Join(names, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(names[:mostNamed], separator), separator, len(names)-mostNamed)
}

// runs cuts a list into stretches that share a key and have at most limit members.
func runs[T any](list []T, limit int, key func(T) string) [][]T {
	var all [][]T
	for len(list) > 0 {
		n := 1
		for n < min(limit, len(list)) && key(list[n]) == key(list[0]) {
			n++
		}
		all, list = append(all, list[:n]), list[n:]
	}
	return all
}
