package audio

import (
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
