package dataset

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
)

// mostTitleRows is how far down the header is looked for.
const mostTitleRows = 30

// csvRows is the rows below a header.
type csvRows struct {
	reader *csv.Reader
	header []string
}

// findTable takes whichever separator reveals a header, since spreadsheets save with their locale's.
func findTable(text string, isHeader func(record []string) bool) (csvRows, bool) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n") // Excel's "CSV (Macintosh)"
	}
	for _, separator := range ",;\t|" {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		for range mostTitleRows {
			if record, err := reader.Read(); err == nil && isHeader(record) {
				return csvRows{reader, record}, true
			}
		}
	}
	return csvRows{}, false
}

// csvAdvice is what to do about a stray quotation mark, and what may need a pair of them.
type csvAdvice struct{ strayQuote, unquoted string }

// eachRow passes over empty rows.
func (t csvRows) eachRow(advice csvAdvice, read func(where string, record []string) error) error {
	for {
		record, err := t.reader.Read()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("%w: %s", err, advice.strayQuote)
		case blank(strings.Join(record, "")):
			continue
		}
		line, _ := t.reader.FieldPos(0)
		if surplus := record[min(len(record), len(t.header)):]; !blank(strings.Join(surplus, "")) {
			return fmt.Errorf("line %d has more cells than the header: put quotation marks round %s that holds a %q", line, advice.unquoted, t.reader.Comma)
		}
		if err := read(fmt.Sprintf("line %d", line), record); err != nil {
			return err
		}
	}
}
