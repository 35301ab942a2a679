package dataset

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// eachObject reads a list of objects, or objects one after another as in JSON Lines. It calls read within
// each, to read the rest of it. Anything else is refused in the words of notObject.
func eachObject(text, notObject string, read func(r *jsonReader, where string) error) error {
	r := &jsonReader{Decoder: jsontext.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	for rows := 0; ; {
		token, err := r.ReadToken()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return r.damaged(err)
		case token.Kind() == '[', token.Kind() == ']':
			continue
		}
		where := r.where(r.InputOffset())
		if token.Kind() != '{' {
			return fmt.Errorf("%s %s", where, notObject)
		}
		if rows++; r.StackDepth() > 1 { // a list may well be all on one line
			where = fmt.Sprintf("row %d", rows)
		}
		if err := read(r, where); err != nil {
			return err
		}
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

// readValue takes a string or a number alike: tools that rewrite JSON turn "5" into 5.
func (r *jsonReader) readValue(field *string) error {
	if kind := r.PeekKind(); field == nil || kind != '"' && kind != '0' {
		return r.SkipValue()
	}
	value, err := r.ReadToken()
	*field = value.String()
	return err
}
