package audio

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	cacheLimit    = 8 << 30
	trimEvery     = 1 << 20
	partialPrefix = "partial-"
)

var written sync.Map // from a folder to how many bytes this process has put there

func entryPath(key string) (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", &fs.PathError{Op: "find", Path: "the cache folder", Err: err}
	}
	return filepath.Join(root, "overtalk", "audio", key), nil
}

// openEntry also marks the entry as used.
func openEntry(key string) (*os.File, error) {
	path, err := entryPath(key)
	if err != nil {
		return nil, err
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // a read-only cache still serves
	return os.Open(path)
}

// writeEntry makes the entry appear whole or not at all.
func writeEntry(key string, write func(*os.File) error) error {
	path, err := entryPath(key)
	if err != nil {
		return err
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, partialPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	err = write(file)
	stat, statErr := file.Stat()
	if err := errors.Join(err, statErr, file.Close()); err != nil {
		return err
	}
	// A trim looks at every entry, so thousands of small ones must not each cause one.
	count, _ := written.LoadOrStore(folder, new(atomic.Int64))
	if before := count.(*atomic.Int64).Add(stat.Size()) - stat.Size(); before == 0 || before/trimEvery != (before+stat.Size())/trimEvery {
		defer trimCache(folder, key)
	}
	return os.Rename(file.Name(), path)
}

// trimCache removes the entries longest unused, but never the new one, and what a killed process left half-written.
func trimCache(folder, newKey string) {
	entries, _ := os.ReadDir(folder)
	var total int64
	var removable []fs.FileInfo
	for _, entry := range entries {
		stat, err := entry.Info()
		switch {
		case err != nil:
		case !strings.HasPrefix(stat.Name(), partialPrefix):
			total, removable = total+stat.Size(), append(removable, stat)
		case time.Since(stat.ModTime()) > time.Hour:
			os.Remove(filepath.Join(folder, stat.Name()))
		}
	}
	slices.SortFunc(removable, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, stat := range removable {
		if total > cacheLimit && stat.Name() != newKey && os.Remove(filepath.Join(folder, stat.Name())) == nil {
			total -= stat.Size()
		}
	}
}
