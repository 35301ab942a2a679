package transcript

import "strings"

// rows splits delimited text into cells. encoding/csv will not do: GAP wraps text in quotes without
// doubling those inside, and leaves spaces after them, at which that reader runs on into later rows.
// Here a cell is quoted only if its quotes close properly; otherwise they are part of its text.
type rows struct {
	rest       string
	separator  byte // a space stands for any run of spaces
	openColumn int  // if not 0, the column that runs to the end of its line
	line       int  // on which the current row begins
	lines      int  // passed so far
	cells      []string
	raw        string // the current row as written
}

// next moves to the next row. It gives up on one that passes the limit, which the length of raw shows.
func (r *rows) next() bool {
	if r.rest == "" {
		return false
	}
	r.cells, r.line = r.cells[:0], r.lines+1
	text, at := r.rest, 0
	for more := true; more; at++ {
		var cell string
		separator := r.separator
		if r.openColumn > 0 && len(r.cells) == r.openColumn {
			separator = '\n'
		}
		cell, at = cutCell(text, at, separator)
		r.cells = append(r.cells, strings.TrimSpace(cell))
		more = at < len(text) && text[at] != '\n' && at <= maxLineBytes
	}
	at = min(at, len(text))
	r.raw, r.rest = text[:at], text[at:]
	r.lines += strings.Count(r.raw, "\n")
	return true
}

// cutCell reads from text[at], and gives the place of the separator or line end that follows.
func cutCell(text string, at int, separator byte) (string, int) {
	for at < len(text) && text[at] == ' ' {
		at++
	}
	if at < len(text) && text[at] == '"' {
		if cell, end, ok := cutQuoted(text, at+1, separator); ok {
			return cell, end
		}
	}
	end := at
	for end < len(text) && text[end] != separator && text[end] != '\n' {
		end++
	}
	return text[at:end], end
}

func cutQuoted(text string, from int, separator byte) (cell string, end int, ok bool) {
	for end = from; ; end += 2 {
		quote := strings.IndexByte(text[end:], '"')
		if quote < 0 {
			return "", 0, false
		}
		if end += quote; !strings.HasPrefix(text[end:], `""`) {
			break
		}
	}
	cell = text[from:end]
	for end++; end < len(text) && text[end] != separator && text[end] != '\n'; end++ {
		if text[end] != ' ' && text[end] != '\r' {
			return "", 0, false
		}
	}
	return strings.ReplaceAll(cell, `""`, `"`), end, true
}

// at is the current row's cell in a column, which may be absent.
func (r *rows) at(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// width is the number of cells up to the last that holds something.
func (r *rows) width() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}
