package dataset

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

func (t *embeddingTable) readCSV(text string) error {
	var headerErr error
	table, found := findTable(text, func(record []string) bool {
		headerErr = t.setHeader(record)
		row := t.itemRow(record)
		return row.missing() == ""
	})
	if !found {
		return errors.New("it is neither JSON nor a table with the right header: " + embeddingColumns)
	}
	if headerErr != nil {
		return headerErr
	}
	return table.eachRow(csvAdvice{"correct the quotation marks", "a list or text"}, t.add)
}

func (t *embeddingTable) readJSON(text string) error {
	return eachObject(text, "is not a JSON object: "+embeddingColumns, t.readObject)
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
