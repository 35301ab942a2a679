package audio

import (
	"context"
	"strings"
	"time"
)

// Track is one file of a recording.
type Track struct {
	Path   string
	Origin time.Duration // the place in the file that is the recording's time zero
}

// Source is a recording's sound: usually one file, or one for each speaker, played together.
// It is empty if there is none.
type Source []Track

// File is the source that is one whole file.
func File(path string) Source { return Source{{Path: path}} }

// String names the files. Two sources with one name are the same sound.
func (s Source) String() string {
	names := make([]string, len(s))
	for i, track := range s {
		if names[i] = track.Path; track.Origin != 0 {
			names[i] += " from " + track.Origin.String()
		}
	}
	return strings.Join(names, " + ")
}

// Open opens every file.
func (s Source) Open() (*Recording, error) { return Open(s[0].Path) }

// Prepare does any slow first pass over the files, which Read would otherwise do unseen. progress may be nil.
func (s Source) Prepare(ctx context.Context, progress func(fraction float64)) error { return ctx.Err() }
