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

// parseCSV takes whichever separator reveals a header, since spreadsheets save with their locale's.
func parseCSV(text string) ([]Vote, error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n") // Excel's "CSV (Macintosh)"
	}
	for _, separator := range ",;\t|" {
		table := csv.NewReader(strings.NewReader(text))
		table.Comma, table.FieldsPerRecord = separator, -1
		table.TrimLeadingSpace = separator != '\t'
		if header := findHeader(table); header != nil {
			return csvVotes(table, header)
		}
	}
	return nil, fmt.Errorf("it does not begin as JSON, and no header names the columns recording, speaker, start_ms and label: %s", whatToGive)
}

func findHeader(table *csv.Reader) []string {
	for range mostTitleRows {
		record, err := table.Read()
		if row := csvRow(record, record); err == nil && row.missing() == "" {
			return record
		}
	}
	return nil
}

func csvVotes(table *csv.Reader, header []string) ([]Vote, error) {
	if err := checkColumns(header); err != nil {
		return nil, err
	}
	var votes []Vote
	for {
		record, err := table.Read()
		switch {
		case errors.Is(err, io.EOF):
			return votes, nil
		case err != nil:
			return nil, fmt.Errorf("%w: correct the quotation marks, or save the table again from a spreadsheet", err)
		case blank(strings.Join(record, "")):
			continue
		}
		line, _ := table.FieldPos(0)
		if len(record) > len(header) && !blank(strings.Join(record[len(header):], "")) {
			return nil, fmt.Errorf("line %d has more cells than the header: put quotation marks round text that holds a %q", line, table.Comma)
		}
		row := csvRow(header, record)
		found, err := row.votes(fmt.Sprintf("line %d", line))
		if err != nil {
			return nil, err
		}
		votes = append(votes, found...)
	}
}

func checkColumns(header []string) error {
	var row voteRow
	for _, column := range header {
		field := row.field(column)
		if field == nil {
			continue
		}
		if *field != "" {
			return fmt.Errorf("the columns %q and %q mean the same: rename or remove one", *field, column)
		}
		*field = column
	}
	return nil
}

func csvRow(header, record []string) voteRow {
	var row voteRow
	for i, value := range record[:min(len(record), len(header))] {
		if field := row.field(header[i]); field != nil {
			*field = cellText(value)
		}
	}
	return row
}
