// Package votes reads a table of raters' votes, with a row for each vote or a column for each rater.
package votes

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"overtalk/overlap/agree"
	"overtalk/overlap/transcript"
)

const (
	mostBytes   = 256 << 20
	mostRows    = 5_000_000
	mostColumns = 10_000
	mostClasses = 200
)

// Read works out a file's layout from its header or, failing that, from its values.
func Read(path string) (agree.Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return agree.Table{}, fmt.Errorf("%w: give the path of a table of votes", err)
	}
	defer file.Close()
	table, err := read(file)
	if err != nil {
		return agree.Table{}, fmt.Errorf("%s: %w", path, err)
	}
	return table, nil
}

func read(file io.Reader) (agree.Table, error) {
	data, err := io.ReadAll(io.LimitReader(file, mostBytes+1))
	if err != nil {
		return agree.Table{}, err
	}
	if len(data) > mostBytes {
		return agree.Table{}, errors.New("it is over 256 MB: keep only the columns of items, raters and labels")
	}
	text, err := transcript.Decode(data)
	if err != nil || strings.Contains(text, "\x00") {
		return agree.Table{}, errors.New("it is not text: save the table as CSV, in UTF-8")
	}
	g, err := parseGrid(strings.TrimPrefix(text, "\ufeff"))
	if err != nil {
		return agree.Table{}, err
	}
	header := g.takeHeader()
	if len(g.rows) == 0 {
		return agree.Table{}, errNoVotes
	}
	l, err := g.layout(header)
	if err != nil {
		return agree.Table{}, err
	}
	return newBuilder(g, l).build(header)
}

var (
	errNoVotes  = errors.New("it has no votes: give a row for each vote, or a column for each rater")
	gaps        = []string{"na", "n/a", "#n/a", "#value!", "#ref!", "#div/0!", "<na>", "nan", "null", "-", ".", "*"}
	wholeNumber = regexp.MustCompile(`^(-?\d+)[.,]0+$`) // as a column of numbers is saved once it has a gap
)

func className(cell string) string {
	if len(cell) > 1 && cell[0] == '\'' && strings.ContainsAny(cell[1:2], "=+-@") { // made inert for a spreadsheet
		cell = cell[1:]
	}
	return wholeNumber.ReplaceAllString(cell, "$1")
}

// classKey is the same for every spelling of a class, and empty for a gap.
func classKey(cell string) string {
	if isGap(cell) {
		return ""
	}
	return strings.ToLower(className(cell))
}

func isGap(cell string) bool { return slices.Contains(gaps, strings.ToLower(cell)) }
