package dataset

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

func (t *embeddingTable) readCSV(text string) error {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	for _, separator := range ",;\t|" {
		file := csv.NewReader(strings.NewReader(text))
		file.Comma, file.FieldsPerRecord, file.TrimLeadingSpace = separator, -1, separator != '\t'
		for range mostTitleRows {
			header, readErr := file.Read()
			err := t.setHeader(header)
			if row := t.itemRow(header); readErr != nil || row.missing() != "" {
				continue
			}
			if err != nil {
				return err
			}
			return t.readRecords(file)
		}
	}
	return errors.New("it is neither JSON nor a table with the right header: " + embeddingColumns)
}

func (t *embeddingTable) readRecords(file *csv.Reader) error {
	for {
		record, err := file.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%w: correct the quotation marks", err)
		}
		line, _ := file.FieldPos(0)
		if surplus := record[min(len(record), len(t.header)):]; !blank(strings.Join(surplus, "")) {
			return fmt.Errorf("line %d has more cells than the header: put quotation marks round a list or text that holds a %q", line, file.Comma)
		}
		if blank(strings.Join(record, "")) {
			continue
		}
		if err := t.add(fmt.Sprintf("line %d", line), record); err != nil {
			return err
		}
	}
}

func (t *embeddingTable) readJSON(text string) error {
	r := jsonReader{Decoder: jsontext.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	for {
		token, err := r.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return r.damaged(err)
		}
		switch where := r.where(r.InputOffset()); token.Kind() {
		case '[', ']':
		case '{':
			if r.StackDepth() > 1 {
				where = fmt.Sprintf("row %d", len(t.rows)+1)
			}
			if err := t.readObject(&r, where); err != nil {
				return err
			}
		default:
			return fmt.Errorf("%s is not a JSON object: %s", where, embeddingColumns)
		}
	}
}

// readObject treats an object's keys and values as a header and its one row.
func (t *embeddingTable) readObject(r *jsonReader, where string) error {
	var header, record []string
	for {
		key, err := r.ReadToken()
		if err != nil {
			return r.damaged(err)
		} else if key.Kind() == '}' {
			break
		}
		header = append(header, key.String())
		var cell string
		if r.PeekKind() == '[' {
			var list jsontext.Value
			list, err = r.ReadValue()
			cell = string(list)
		} else {
			err = r.readValue(&cell)
		}
		if err != nil {
			return r.damaged(err)
		}
		record = append(record, cell)
	}
	if err := t.setHeader(header); err != nil {
		return fmt.Errorf("%s: %w", where, err)
	}
	return t.add(where, record)
}
