package dataset

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// parseJSON reads a list of objects, or objects one after another as in JSON Lines.
func parseJSON(text string) ([]Vote, error) {
	r := jsonReader{Decoder: jsontext.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	var votes []Vote
	for rows := 0; ; {
		token, err := r.ReadToken()
		switch {
		case errors.Is(err, io.EOF):
			return votes, nil
		case err != nil:
			return nil, r.damaged(err)
		case token.Kind() == '[', token.Kind() == ']':
			continue
		case token.Kind() != '{':
			return nil, fmt.Errorf("%s is not a row of labels: %s", r.where(r.InputOffset()), whatToGive)
		}
		where := r.where(r.InputOffset())
		row, err := r.restOfObject()
		if err != nil {
			return nil, r.damaged(err)
		}
		if rows++; r.StackDepth() > 0 { // a list may well be all on one line
			where = fmt.Sprintf("row %d", rows)
		}
		found, err := row.votes(where)
		if err != nil {
			return nil, err
		}
		votes = append(votes, found...)
	}
}

type jsonReader struct {
	*jsontext.Decoder
	text    string
	counted int64 // the offset up to which lines are counted
	line    int
}

func (r *jsonReader) where(offset int64) string {
	offset = max(offset, r.counted)
	r.line += strings.Count(r.text[r.counted:offset], "\n")
	r.counted = offset
	return fmt.Sprintf("line %d", r.line)
}

func (r *jsonReader) damaged(err error) error {
	offset := r.InputOffset()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = syntax.ByteOffset, syntax.Err
	}
	return fmt.Errorf("%s is not valid JSON (%w): correct it, or get a fresh copy of the file", r.where(offset), err)
}

func (r *jsonReader) restOfObject() (voteRow, error) {
	var row voteRow
	for {
		key, err := r.ReadToken()
		if err != nil || key.Kind() == '}' {
			return row, err
		}
		if err := r.readValue(row.field(key.String())); err != nil {
			return row, err
		}
	}
}

// readValue takes a string or a number alike: tools that rewrite JSON turn "5" into 5.
func (r *jsonReader) readValue(field *string) error {
	if kind := r.PeekKind(); field == nil || kind != '"' && kind != '0' {
		return r.SkipValue()
	}
	value, err := r.ReadToken()
	*field = value.String()
	return err
}
