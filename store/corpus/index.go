package corpus

import (
	"path"
	"strings"
	"time"

	"overtalk/audio"
)

// An index finds the files of one key that lie nearest a folder,
// in time that does not grow when thousands of folders use the same name.
type index struct {
	byKey  map[string][]file
	places map[string]map[place][]file // by key, made when first needed
}

// A place is the files at any depth under a folder; with a leaf, only those in folders of that name.
type place struct{ under, leaf string }

const directly = "/" // the leaf of files that lie in the folder itself

func newIndex(files []file) *index {
	x := &index{byKey: make(map[string][]file, len(files)), places: map[string]map[place][]file{}}
	for _, f := range files {
		x.byKey[f.key] = append(x.byKey[f.key], f)
	}
	return x
}

func (x *index) has(key string) bool { return len(x.byKey[key]) > 0 }

// nearest looks in the folder, then under each folder above it. Under any one of those, a twin
// comes first: Audio/day1 for Transcripts/day1.
func (x *index) nearest(key, folder string) []file {
	if len(x.byKey[key]) <= 1 {
		return x.byKey[key]
	}
	places := x.placesOf(key)
	if beside := places[place{folder, directly}]; beside != nil {
		return beside
	}
	for under := range upFrom(folder) {
		for _, leaf := range []string{leafOf(folder), directly, ""} {
			if found := places[place{under, leaf}]; found != nil {
				return found
			}
		}
	}
	return nil
}

func (x *index) placesOf(key string) map[place][]file {
	places := x.places[key]
	if places == nil {
		places = map[place][]file{}
		for _, f := range x.byKey[key] {
			put := func(p place) { places[p] = append(places[p], f) }
			put(place{f.folder, directly})
			for under := range upFrom(f.folder) {
				put(place{under, ""})
				put(place{under, leafOf(f.folder)})
			}
		}
		x.places[key] = places
	}
	return places
}

func leafOf(folder string) string { return strings.ToLower(path.Base(folder)) }

func upFrom(folder string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for at := folder; yield(at) && at != "."; {
			at = path.Dir(at)
		}
	}
}

// A shelf is the audio of a corpus. It reads each header once, and only when asked.
type shelf struct {
	*index
	files    *listing
	identify bool
	probes   map[string]probe
}

type probe struct {
	duration time.Duration
	channels int
	digest   string
	err      error
}

func newShelf(files *listing) *shelf {
	return &shelf{files: files, index: newIndex(files.audio), probes: map[string]probe{}}
}

func (s *shelf) probe(relative string) probe {
	p, known := s.probes[relative]
	if !known {
		p = s.measure(relative)
		s.probes[relative] = p
	}
	return p
}

// measure touches no state, so any goroutine may call it.
func (s *shelf) measure(relative string) probe {
	info, err := audio.Probe(s.files.osPath(relative))
	if err != nil {
		return probe{err: err}
	}
	p := probe{duration: info.Duration(), channels: info.Channels}
	if s.identify {
		p.digest, p.err = digest(s.files.osPath(relative))
	}
	return p
}

// fits reports whether a conversation that ends at end could be the whole of an audio file.
func (s *shelf) fits(relative string, end time.Duration) bool {
	const overrun, silentTail = time.Second, 10 * time.Second
	p := s.probe(relative)
	return p.err == nil && end <= p.duration+overrun && p.duration-end <= max(silentTail, p.duration/5)
}
