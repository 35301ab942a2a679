package dataset

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"overtalk/store"
)

// noDigest stands for the digest of a clip: hashing would cost more than cutting it again.
const noDigest = "-"

func marker(texts []file, clips []clip) file {
	var list []byte
	for _, f := range texts {
		list = fmt.Appendf(list, "%s %s\n", digest(f.content), f.path)
	}
	for _, c := range clips {
		list = fmt.Appendf(list, "%s %s\n", noDigest, c.path)
	}
	return file{store.ExportMarker, list}
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// destination is the real path of the folder to write, once it is known to be replaceable.
func destination(out string) (string, error) {
	out, err := filepath.Abs(out)
	if err != nil {
		return "", err
	}
	if target, err := filepath.EvalSymlinks(out); err == nil {
		out = target
	}
	return out, checkReplaceable(out)
}

// checkReplaceable accepts only a folder whose loss costs nothing: one that is absent, empty,
// or an earlier export to which nobody has added.
func checkReplaceable(out string) error {
	info, err := os.Lstat(out)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("%w: choose another folder", err)
	case !info.IsDir():
		return fmt.Errorf("%s is not a folder: name a new or empty one", out)
	}
	if here, err := os.Stat("."); err == nil && os.SameFile(here, info) {
		return fmt.Errorf("%s is the working folder, which an export would replace: name a new folder inside it", out)
	}
	if err := onlyOurs(os.DirFS(out)); err != nil {
		return fmt.Errorf("%s is left as it is, because %w: name a new or empty folder", out, err)
	}
	return nil
}

func onlyOurs(folder fs.FS) error {
	ours := readMarker(folder)
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		want, listed := ours[name]
		switch {
		case err != nil:
			return err
		case !listed || !entry.IsDir() && !entry.Type().IsRegular():
			return fmt.Errorf("it holds %q, which no export wrote", name)
		case want == noDigest:
			return nil
		}
		if content, err := fs.ReadFile(folder, name); err != nil || digest(content) != want {
			return fmt.Errorf("%q was changed after it was exported", name)
		}
		return nil
	})
}

// readMarker gives the digest of each path that an earlier export wrote, folders included.
func readMarker(folder fs.FS) map[string]string {
	ours := map[string]string{".": noDigest, store.ExportMarker: noDigest}
	list, _ := fs.ReadFile(folder, store.ExportMarker) // without one, nothing is ours
	for line := range strings.Lines(string(list)) {
		sum, name, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		ours[name] = sum
		for dir := path.Dir(name); ours[dir] != noDigest; dir = path.Dir(dir) {
			ours[dir] = noDigest
		}
	}
	return ours
}

// replaceFolder has fill make a folder out of sight, and puts that in out's place only if it succeeds.
func replaceFolder(out string, fill func(dir string) error) error {
	if err := os.MkdirAll(filepath.Dir(out), 0o777); err != nil {
		return err
	}
	clearLeftovers(filepath.Dir(out))
	hidden, err := os.MkdirTemp(filepath.Dir(out), partialPrefix)
	if err != nil {
		return err
	}
	work := newPartial(hidden)
	_ = work.lock.Lock() // on a disk without locks, no other export can take it either
	defer work.remove()
	fresh, old := work.fresh, work.old
	if err := fill(fresh); err != nil {
		return err
	}
	if err := checkReplaceable(out); err != nil { // again: a long export leaves time to save a file there
		return err
	}
	if err := os.Rename(out, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(fresh, out); err != nil {
		_ = os.Rename(old, out) // fails when there was no earlier export
		return err
	}
	return nil
}

// partialPrefix begins with a dot, so that an unfinished export is never read as input.
const partialPrefix = ".overtalk-partial-"

// partial is the hidden folder in which an export is made. Its lock is held while that export lives.
type partial struct {
	dir, fresh, old string
	lock            *flock.Flock
}

func newPartial(dir string) partial {
	return partial{dir, filepath.Join(dir, "new"), filepath.Join(dir, "old"), flock.New(filepath.Join(dir, "lock"))}
}

// remove deletes contents only under the lock, so it cannot thin out an export that is just starting.
// Whatever resists is left for the next export.
func (p partial) remove() {
	_ = errors.Join(os.RemoveAll(p.fresh), os.RemoveAll(p.old), p.lock.Close(), os.Remove(p.lock.Path()), os.Remove(p.dir))
}

// clearLeftovers removes what killed exports left in a folder.
func clearLeftovers(parent string) {
	entries, _ := os.ReadDir(parent) // a folder can be writable and yet not be listed
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), partialPrefix) {
			continue
		}
		left := newPartial(filepath.Join(parent, entry.Name()))
		if abandoned, _ := left.lock.TryLock(); abandoned {
			left.remove()
		}
	}
}
