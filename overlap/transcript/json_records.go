package transcript

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// eachJSONRecord decodes each object at path in turn, and gives any error its line.
func eachJSONRecord[Record any](file *jsonFile, path string, use func(Record) error) error {
	if offset := jsonTooDeep(file.text); offset >= 0 {
		return file.at(int64(offset), fmt.Errorf("nested deeper than the limit of %d levels; export the transcript again", maxJSONDepth))
	}
	in := file.decoder()
	read := func() error {
		var record Record
		offset := in.InputOffset()
		if err := json.UnmarshalDecode(in, &record); err != nil {
			return err
		}
		if err := use(record); err != nil {
			return file.at(offset+int64(strings.IndexByte(file.text[offset:], '{')), err)
		}
		return nil
	}
	for {
		if err := walkJSON(in, strings.Split(path, "/")[1:], read); err != nil {
			return file.explain(err)
		}
	}
}

func walkJSON(in *jsontext.Decoder, keys []string, read func() error) error {
	kind := in.PeekKind()
	if kind == '{' && len(keys) == 0 {
		return read()
	}
	if _, err := in.ReadToken(); err != nil {
		return err
	}
	switch kind {
	case '[':
		return jsonElements(in, func() error { return walkJSON(in, keys, read) })
	case '{':
		return jsonMembers(in, func(name string) error {
			if name != keys[0] {
				return in.SkipValue()
			}
			return walkJSON(in, keys[1:], read)
		})
	}
	return nil
}

// jsonTooDeep gives the place at which text passes the limit on nesting, or -1.
func jsonTooDeep(text string) int {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			if depth++; depth > maxJSONDepth {
				return i
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return -1
}

// explain words the error at which decoding stopped. The end of the file is none.
func (f *jsonFile) explain(err error) error {
	var syntax *jsontext.SyntacticError
	var meaning *json.SemanticError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return f.at(int64(len(f.text)), errors.New("the JSON stops short; copy or export the file again"))
	case errors.Is(err, io.EOF):
		return nil
	case errors.As(err, &syntax):
		return f.at(syntax.ByteOffset, fmt.Errorf("the JSON is damaged (%w); correct it or export the file again", syntax.Err))
	case errors.As(err, &meaning):
		return f.at(meaning.ByteOffset, fmt.Errorf("%.40q holds the wrong kind of value; correct it or export the file again", meaning.JSONPointer.LastToken()))
	}
	return err
}

func (f *jsonFile) at(offset int64, err error) error {
	return atLine(1+strings.Count(f.text[:min(int(offset), len(f.text))], "\n"), err)
}

// A jsonCell is a value as text, since programs differ on whether times and speakers are numbers or strings.
// It is empty for null. A list or an object is kept as written.
type jsonCell string

func (c *jsonCell) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	value, err := in.ReadValue()
	switch {
	case err != nil, value.Kind() == 'n':
		*c = ""
	case value.Kind() == '"':
		// The decoder has checked the string, and what is not Unicode in it has been replaced.
		text, _ := jsontext.AppendUnquote(make([]byte, 0, 128), value)
		*c = jsonCell(text)
	default:
		*c = jsonCell(value)
	}
	return err
}
