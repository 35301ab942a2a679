package audio

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

const cacheVersion = 1

var (
	remembered, _ = lru.New[string, []byte](64)
	// spares are nameless temporary files that stand in for a cache that cannot be written. The collector closes them.
	spares, _ = lru.New[string, *os.File](8)
	turns     sync.Map // from a key to a channel that is full while its entry is being made
)

// cacheKey names one kind of thing that is known about this version of the file.
func (in input) cacheKey(kind string) string {
	path, _ := filepath.Abs(in.Name())
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q %d %d", cacheVersion, path, in.stat.Size(), in.stat.ModTime().UnixNano()))
	return fmt.Sprintf("%x.%s", sum[:16], kind)
}

// takeTurn keeps goroutines from making one entry twice. Processes may, which does no harm.
func (in input) takeTurn(key string) (done func(), err error) {
	stored, _ := turns.LoadOrStore(key, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-in.ctx.Done():
		return nil, in.ctx.Err()
	}
}

// Cached keeps what build works out about a file, until the file changes.
func Cached(ctx context.Context, path, kind string, build func() ([]byte, error)) ([]byte, error) {
	in, err := openInput(ctx, path, ignoreProgress)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return cachedBytes(in, kind, build)
}

// CachedByContent keeps what build works out from some bytes, wherever they came from.
func CachedByContent(content []byte, kind string, build func() ([]byte, error)) ([]byte, error) {
	sum := sha256.Sum256(content)
	return smallEntry(fmt.Sprintf("%x.%d.%s", sum[:16], cacheVersion, kind), build)
}

func cachedBytes(in input, kind string, build func() ([]byte, error)) ([]byte, error) {
	key := in.cacheKey(kind)
	done, err := in.takeTurn(key)
	if err != nil {
		return nil, err
	}
	defer done()
	return smallEntry(key, build)
}

// smallEntry comes from memory, from the disk or else from build.
func smallEntry(key string, build func() ([]byte, error)) ([]byte, error) {
	content, ok := remembered.Get(key)
	if ok {
		return content, nil
	}
	if file, err := openEntry(key); err == nil {
		content, _ = io.ReadAll(file)
		file.Close()
	}
	// Small entries are not synced, so each ends with a checksum.
	size := max(0, len(content)-sha256.Size)
	if sum := sha256.Sum256(content[:size]); slices.Equal(sum[:], content[size:]) {
		content = content[:size]
	} else {
		var err error
		if content, err = build(); err != nil {
			return nil, err
		}
		sum = sha256.Sum256(content)
		_ = writeEntry(key, func(file *os.File) error { // memory serves if the disk will not
			_, err := file.Write(slices.Concat(content, sum[:]))
			return err
		})
	}
	remembered.Add(key, content)
	return content, nil
}

// cachedFile opens a large entry, which build writes if need be. A shared file must be left open.
func cachedFile(in input, kind string, build func(*os.File) error) (file *os.File, shared bool, err error) {
	key := in.cacheKey(kind)
	done, err := in.takeTurn(key)
	if err != nil {
		return nil, false, err
	}
	defer done()
	if file, err = openEntry(key); err == nil {
		return file, false, nil
	}
	if spare, ok := spares.Get(key); ok {
		return spare, true, nil
	}
	err = writeEntry(key, func(file *os.File) error {
		if err := build(file); err != nil {
			return err
		}
		return file.Sync()
	})
	if file, err := openEntry(key); err == nil {
		return file, false, nil
	}
	if _, ofDisk := errors.AsType[*fs.PathError](err); err != nil && !ofDisk {
		return nil, false, err
	}
	file, err = buildSpare(key, build)
	return file, true, err
}

func buildSpare(key string, build func(*os.File) error) (*os.File, error) {
	file, err := os.CreateTemp("", "overtalk-audio-")
	if err != nil {
		return nil, fmt.Errorf("%w; make room in the cache folder or the temporary folder", err)
	}
	os.Remove(file.Name())
	if err := build(file); err != nil {
		file.Close()
		return nil, err
	}
	spares.Add(key, file)
	return file, nil
}
