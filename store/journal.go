package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Journal is one annotator's file of events.
type Journal struct {
	Path string

	store  Store
	mutex  sync.Mutex
	claim  claim
	id     string
	latest time.Time
	begun  bool // the file has existed, so if it is gone something is wrong
}

// Journal names an annotator's journal. It touches nothing on disk.
func (s Store) Journal(annotator string) (*Journal, error) {
	if err := CheckAnnotator(annotator); err != nil {
		return nil, err
	}
	path := filepath.Join(s.Dir, annotator+journalExt)
	return &Journal{Path: path, store: s, claim: newClaim(path, annotator), id: NewID()}, nil
}

// Claim makes this process the journal's only writer, until Close.
func (j *Journal) Claim() error { return j.claim.take() }

// Close gives up the claim, after any write that is under way.
func (j *Journal) Close() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.claim.release()
}

// Read gives all that the journal holds. It needs no claim.
func (j *Journal) Read() (Contents, error) {
	data, err := os.ReadFile(j.Path)
	if absent(err) {
		return Contents{}, nil
	}
	if err != nil {
		return Contents{}, fmt.Errorf("cannot read %s: %w", j.Path, Cause(err))
	}
	contents := Parse(data)
	j.begun = true
	if n := len(contents.Events); n > 0 {
		j.id, j.latest = contents.Events[0].Journal, contents.Events[n-1].Time
	}
	return contents, nil
}

// TornPath is the file in which lines cut short by a crash are set aside.
func (j *Journal) TornPath() string { return j.Path + ".torn" }

// Append stamps events as one batch and writes them. If it returns nil they are on the disk;
// if not, none of them counts. Its cost does not depend on the journal's size.
func (j *Journal) Append(events []*Event) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	batch := NewID()
	for i, e := range events {
		j.latest = time.UnixMicro(max(time.Now().UnixMicro(), j.latest.UnixMicro()+1)).UTC()
		e.ID, e.Journal, e.Time, e.Batch, e.More = NewID(), j.id, j.latest, batch, i < len(events)-1
	}
	return j.add(events)
}

func (j *Journal) add(events []*Event) error {
	if !j.begun && !j.store.Exists() {
		if err := j.store.update(func(*Settings) {}); err != nil {
			return Cause(err)
		}
	}
	if err := j.claim.take(); err != nil {
		return err
	}
	var lines bytes.Buffer
	encoder := jsontext.NewEncoder(&lines, jsontext.AllowInvalidUTF8(true))
	for _, e := range events {
		if err := json.MarshalEncode(encoder, e); err != nil {
			return err
		}
	}
	err := j.write(lines.Bytes())
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("the journal has been moved or deleted")
	}
	return Cause(err)
}

// write opens the file anew each time, so that it follows a journal that git or a
// sync service has replaced, and notices one that has gone.
func (j *Journal) write(lines []byte) error {
	if !j.begun {
		if _, err := os.Lstat(j.Path); absent(err) {
			return j.begin(lines)
		}
		j.begun = true
	}
	file, err := os.OpenFile(j.Path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	end, err := j.mendEnd(file)
	if err != nil {
		return err
	}
	if _, err = file.WriteAt(lines, end); err == nil {
		err = file.Sync()
	}
	if err != nil {
		_ = file.Truncate(end) // should this fail too, the next write sets the remains aside
	}
	return err
}

// begin makes the journal appear with its first events, since an empty one would count as an annotator.
func (j *Journal) begin(lines []byte) error {
	err := Replace(j.Path, lines)
	if j.begun = err == nil; !j.begun {
		_ = os.Remove(j.Path) // it is there if only the folder's sync failed
	}
	return err
}

// mendEnd leaves the file ending in a whole line, and gives its length.
func (j *Journal) mendEnd(file *os.File) (int64, error) {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return 0, err
	}
	size, last := info.Size(), []byte{0}
	if _, err := file.ReadAt(last, size-1); err != nil || last[0] == '\n' {
		return size, err
	}
	data, err := os.ReadFile(j.Path)
	if err != nil {
		return 0, err
	}
	tail := data[bytes.LastIndexByte(data, '\n')+1:]
	if !Parse(tail).Torn { // an editor dropped the final line break
		_, err := file.WriteAt([]byte("\n"), size)
		return size + 1, err
	}
	if err := writeSynced(j.TornPath(), os.O_APPEND, append(tail, '\n')); err != nil {
		return 0, err
	}
	size -= int64(len(tail))
	return size, file.Truncate(size)
}
