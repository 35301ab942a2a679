package store

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"slices"
)

// ReadCopy reads a journal from outside the store. It gives no events for a file that is something else.
func ReadCopy(path string) ([]*Event, error) {
	const largest, linesTried = 2 << 30, 20
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || !beginsAsJournal(path, linesTried) {
		return nil, nil //nolint:nilerr // whatever else reads the path says what is wrong with it
	}
	if info.Size() > largest {
		return nil, fmt.Errorf("%s is over the limit of %d GB for a journal", path, largest>>30)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	contents := Parse(data)
	if contents.Damaged != nil {
		return nil, fmt.Errorf("%s: line %d is damaged, so nothing was imported: ask for another copy, or delete the line", path, contents.Damaged[0])
	}
	return contents.Events, nil
}

func beginsAsJournal(path string, lines int) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	scanner := bufio.NewScanner(file)
	scanner.Buffer(nil, 4<<20)
	for ; lines > 0 && scanner.Scan(); lines-- {
		if decode(bytes.TrimPrefix(scanner.Bytes(), byteOrderMark)) != nil {
			return true
		}
	}
	return false
}

// Merge appends, just as they are, the events that the journal lacks, and says how many those were.
func (j *Journal) Merge(events []*Event) (int, error) {
	if err := j.Claim(); err != nil {
		return 0, err
	}
	contents, err := j.Read()
	if err != nil {
		return 0, err
	}
	known := make(map[string]bool, len(contents.Events))
	for _, e := range contents.Events {
		known[e.ID] = true
	}
	events = slices.DeleteFunc(slices.Clone(events), func(e *Event) bool { return known[e.ID] })
	if len(events) == 0 {
		return 0, nil
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return len(events), j.add(events)
}
