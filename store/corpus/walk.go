package corpus

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"overtalk/audio"
	"overtalk/overlap"
	"overtalk/overlap/transcript"
	"overtalk/store"
)

// nearbyEntries bounds the search around a single transcript, which may lie in a home folder.
const nearbyEntries = 5000

// A file is known by its path from the root, and by the key of its name.
type file struct {
	path, folder, key string
	outside           bool // out of scope, so never a recording itself
}

func newFile(relative string) file {
	return file{path: relative, folder: path.Dir(relative), key: nameKey(stem(relative))}
}

// A listing is what the names in a folder say, before any file is read.
type listing struct {
	root        string
	transcripts []file // in scope, in natural order
	outside     []file // transcripts out of scope
	audio       []file
	stores      []string
	skipped     []Skipped
}

func (l *listing) osPath(relative string) string {
	if native := filepath.FromSlash(relative); !filepath.IsAbs(native) {
		return filepath.Join(l.root, native)
	}
	return relative
}

type walker struct {
	listing
	realRoot, exclude string
	scope             string
	inScope           bool
	visited           map[string]bool // folders, by real path
	entries           int
}

type folder struct{ path, real string }

func list(ctx context.Context, opts Options) (*listing, error) {
	if opts.Scope == "" {
		opts.Scope = opts.Root
	}
	info, err := os.Stat(opts.Scope)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w; give a folder of transcripts, or one transcript", opts.Scope, store.Cause(err))
	}
	scope, err := filepath.Rel(absolute(opts.Root), absolute(opts.Scope))
	if err != nil {
		return nil, err
	}
	w := walker{realRoot: realPath(opts.Root), scope: filepath.ToSlash(scope), inScope: true, visited: map[string]bool{}}
	if w.root = opts.Root; opts.Exclude != "" {
		w.exclude = realPath(opts.Exclude)
	}
	if info.IsDir() {
		w.walk(ctx, folder{w.scope, realPath(opts.Scope)}, false)
	} else {
		w.addFile(w.scope, info.Mode())
	}
	if w.inScope = false; opts.TranscriptsOnly {
		w.audio = nil
	} else {
		w.walk(ctx, folder{".", w.realRoot}, !info.IsDir() && path.Dir(w.scope) == ".")
	}
	slices.SortFunc(w.transcripts, func(a, b file) int { return CompareNatural(a.path, b.path) })
	return &w.listing, ctx.Err()
}

// walk goes breadth first and leaves links until last, so that a folder is known by its own path.
func (w *walker) walk(ctx context.Context, top folder, bounded bool) {
	folders, links := []folder{top}, []folder(nil)
	for ctx.Err() == nil && (!bounded || w.entries < nearbyEntries) {
		if len(folders) == 0 {
			if folders, links = links, nil; len(folders) == 0 {
				return
			}
		}
		parent := folders[0]
		folders = folders[1:]
		for _, entry := range w.read(parent) {
			relative, mode := path.Join(parent.path, entry.Name()), entry.Type()
			switch {
			case strings.HasPrefix(entry.Name(), "."), relative == w.scope:
			case mode.IsDir():
				folders = append(folders, folder{relative, filepath.Join(parent.real, entry.Name())})
			case mode.IsRegular():
				w.addFile(relative, mode)
			default:
				links = append(links, w.follow(relative)...)
			}
		}
	}
}

// read gives the entries of a folder, unless it has been seen or is one of our own.
func (w *walker) read(f folder) []fs.DirEntry {
	if w.visited[f.real] || f.real == w.exclude && f.path != "." {
		return nil
	}
	w.visited[f.real] = true
	entries, err := os.ReadDir(w.osPath(f.path))
	if err != nil {
		w.skip(f.path, fmt.Sprintf("cannot open the folder: %v; check its permissions", store.Cause(err)), true)
	}
	w.entries += len(entries)
	holds := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	switch {
	case holds(store.ExportMarker):
		w.skip(f.path, "an export made by overtalk", false)
		return nil
	case path.Base(f.path) == "overtalk" && holds("project.json"):
		if w.inScope {
			w.stores = append(w.stores, overlap.Printable(f.path))
		}
		return nil
	}
	return entries
}

// follow adds what a link leads to if that is a file, and gives it back if it is a folder to walk.
func (w *walker) follow(relative string) []folder {
	info, err := os.Stat(w.osPath(relative))
	switch {
	case err != nil:
		w.skip(relative, "a link that leads nowhere; mend or delete it", transcript.HasReader(relative))
	case !info.IsDir():
		w.addFile(relative, info.Mode())
	default:
		target := realPath(w.osPath(relative))
		if down, err := filepath.Rel(target, w.realRoot); err != nil || !filepath.IsLocal(down) { // not a loop through the root
			return []folder{{relative, target}}
		}
	}
	return nil
}

func (w *walker) addFile(relative string, mode fs.FileMode) {
	switch {
	case !mode.IsRegular():
		w.skip(relative, "not an ordinary file", false)
	case transcript.HasReader(relative) && w.inScope:
		w.transcripts = append(w.transcripts, newFile(relative))
	case transcript.HasReader(relative):
		f := newFile(relative)
		f.outside = true
		w.outside = append(w.outside, f)
	case audio.IsAudio(relative):
		f := newFile(relative)
		f.outside = !w.inScope
		w.audio = append(w.audio, f)
	default:
		w.skip(relative, "not a format that overtalk reads", false)
	}
}

func (w *walker) skip(relative, reason string, broken bool) {
	if w.inScope {
		w.skipped = append(w.skipped, skip(relative, reason, broken))
	}
}

func absolute(name string) string {
	if abs, err := filepath.Abs(name); err == nil {
		return abs
	}
	return name
}

func realPath(name string) string {
	name = absolute(name)
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}
