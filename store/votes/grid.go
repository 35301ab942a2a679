package votes

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// word stands for one spelling of a cell, so that a million cells are hashed once.
type word int32

const empty word = 0

type row struct {
	line  int
	cells []word // without the empty ones at the end
}

func (r row) at(column int) word {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return empty
}

// grid is the rows of a file that are not empty.
type grid struct {
	rows      []row
	words     []string
	separator rune
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return reader
}

// separatorOf takes the separator that splits most of the first rows. Spaces also occur within cells, so they come last.
func separatorOf(text string) rune {
	const sampled = 100
	best, most := ' ', 0
	for _, separator := range "\t;|, " {
		reader, split := newReader(text[:min(len(text), 1<<20)], separator), 0
		for range sampled {
			if record, err := reader.Read(); err == nil && len(record) > 1 {
				split++
			}
		}
		if separator == ' ' {
			split /= 3
		}
		if split > most {
			best, most = separator, split
		}
	}
	return best
}

func parseGrid(text string) (*grid, error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	g := &grid{words: []string{""}, separator: separatorOf(text), rows: make([]row, 0, min(strings.Count(text, "\n")+1, mostRows))}
	reader, known := newReader(text, g.separator), map[string]word{"": empty}
	var room []word
	for {
		record, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF):
			return g, nil
		case err != nil:
			return nil, fmt.Errorf("%w: correct the quotation marks, or save the table again from a spreadsheet", err)
		case len(g.rows) == mostRows:
			return nil, errors.New("it has more than 5 million rows: split it, or give each rater a column")
		case cap(room) < len(record):
			room = make([]word, 0, len(record)+1<<12)
		}
		for _, cell := range record {
			room = append(room, g.intern(strings.TrimSpace(cell), known))
		}
		for len(room) > 0 && room[len(room)-1] == empty {
			room = room[:len(room)-1]
		}
		if line, _ := reader.FieldPos(0); len(room) > 0 && !strings.HasPrefix(record[0], "# ") {
			g.rows = append(g.rows, row{line, room})
		}
		room = room[len(room):]
	}
}

func (g *grid) intern(cell string, known map[string]word) word {
	w, ok := known[cell]
	if ok {
		return w
	}
	if plain := norm.NFKC.String(cell); plain != cell { // accents and digits can be typed in several ways
		w = g.intern(plain, known)
	} else {
		w, g.words = word(len(g.words)), append(g.words, cell)
	}
	known[cell] = w
	return w
}

func (g *grid) texts(r row) []string {
	texts := make([]string, len(r.cells))
	for i, w := range r.cells {
		texts[i] = g.words[w]
	}
	return texts
}

// vocabulary is the classes that a column would hold, if it held votes.
func (g *grid) vocabulary(column int) map[string]bool {
	classes, seen := map[string]bool{}, map[word]bool{}
	for _, r := range g.rows {
		if w := r.at(column); !seen[w] {
			seen[w], classes[classKey(g.words[w])] = true, true
		}
	}
	delete(classes, "")
	return classes
}

// distinct counts the different pairs of cells in two columns, which may be the same one.
func (g *grid) distinct(a, b int) int {
	seen := map[[2]word]bool{}
	for _, r := range g.rows {
		seen[[2]word{r.at(a), r.at(b)}] = true
	}
	return len(seen)
}
