package dataset

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"overtalk/overlap"
	"overtalk/overlap/transcript"
)

// largestTable is about half a million rows.
const largestTable = 256 << 20

const whatToGive = "give the published data.json, or an export's folder, data.json, metadata.jsonl, labels.csv, .eaf or .TextGrid"

// ReadVotes reads the labels in the published data.json or in one of our exports, given as its
// folder or its table. Rows that say the same, as an item's prefixes do, give one vote.
func ReadVotes(path string) ([]Vote, error) {
	read := readTable
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		read = readFolder
	}
	votes, err := read(path)
	if err != nil {
		return nil, err
	}
	if len(votes) == 0 {
		return nil, fmt.Errorf("%s holds no labels: %s", path, whatToGive)
	}
	seen := make(map[Vote]bool, len(votes))
	return slices.DeleteFunc(votes, func(v Vote) bool {
		v.Where = ""
		repeat := seen[v]
		seen[v] = true
		return repeat
	}), nil
}

func readFolder(dir string) ([]Vote, error) {
	var tables []string
	for _, l := range layouts {
		tables = append(tables, l.tablePaths...)
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if toolFor(f.Name()) != nil && !f.IsDir() && !strings.HasPrefix(f.Name(), ".") {
			tables = append(tables, f.Name())
		}
	}
	var all []Vote
	for _, table := range tables {
		votes, err := readTable(filepath.Join(dir, table))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
		for _, v := range votes {
			v.Where = overlap.Printable(table) + " " + v.Where
			all = append(all, v)
		}
	}
	return all, nil
}

// readTable goes by content, since a table that was mailed or saved again may have any name.
func readTable(path string) ([]Vote, error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, whatToGive)
	}
	parse := parseCSV
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(start, "["), strings.HasPrefix(start, "{"):
		parse = parseJSON
	case strings.HasPrefix(start, "<"):
		parse = elan.votes
	case strings.HasPrefix(start, "File type"), toolFor(path) == &praat:
		parse = praat.votes
	}
	votes, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return votes, nil
}

func readText(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > largestTable {
		return "", fmt.Errorf("%s is over %d MB, too large for a table of labels", path, largestTable>>20)
	}
	content, err := io.ReadAll(io.LimitReader(f, largestTable))
	if err != nil {
		return "", err
	}
	text, err := transcript.Decode(content)
	return strings.TrimPrefix(text, "\ufeff"), err
}
