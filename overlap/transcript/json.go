package transcript

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// maxJSONDepth is far beyond the six or so levels that a transcript has.
const maxJSONDepth = 100

// A jsonDialect reads one family of JSON transcripts. It looks at the file's outline first,
// and returns ErrNotTranscript if the file is not of its family.
type jsonDialect func(file *jsonFile, out *collector) error

// jsonDialects are tried in order, the most particular first.
var jsonDialects = []jsonDialect{
	readAmazon,
	readDeepgram,
	readAssemblyAI,
	readWhisperX,
	readJSONTurns,
}

// jsonReader reads JSON and JSON Lines.
type jsonReader struct{}

func (jsonReader) read(text string, out *collector) error {
	// Python writes NaN for a number that is missing.
	file := outlineJSON(strings.ReplaceAll(withoutJSONWrapping(text), `": NaN`, `": null`))
	for _, read := range jsonDialects {
		if err := read(file, out); !errors.Is(err, ErrNotTranscript) {
			return err
		}
	}
	return notTranscript("the JSON has no list of speakers and times")
}

// withoutJSONWrapping empties the comments or Markdown fence that pasted JSON comes with.
func withoutJSONWrapping(text string) string {
	rest := strings.TrimLeft(text, " \t\r\n")
	for strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "#") || strings.HasPrefix(rest, "```") {
		_, rest, _ = strings.Cut(rest, "\n")
		rest = strings.TrimLeft(rest, " \t\r\n")
	}
	above := strings.Repeat("\n", strings.Count(text[:len(text)-len(rest)], "\n"))
	if body, fenced := strings.CutSuffix(strings.TrimSpace(rest), "```"); fenced {
		rest = body
	}
	return above + rest
}

// A jsonFile is a file's text with an outline of what it holds, as far as it is well formed.
// A path is the keys that lead to an object, whatever lists lie between: "/segments/words", or "" for the top.
type jsonFile struct {
	text    string
	paths   []string             // in the order of the file
	keys    map[string][]jsonKey // of the first few objects at each path
	damaged bool
	budget  int // of values still to look at
}

type jsonKey struct {
	name   string
	sample string // its first value, unless that is a list or an object
}

func (f *jsonFile) decoder() *jsontext.Decoder {
	return jsontext.NewDecoder(strings.NewReader(f.text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// jsonSampled is how many objects stand for a whole list.
const jsonSampled = 16

var errOutlined = errors.New("the outline is complete")

func outlineJSON(text string) *jsonFile {
	f := &jsonFile{text: text, keys: map[string][]jsonKey{}, budget: 20_000}
	in := f.decoder()
	var err error
	for n := 0; n < jsonSampled && err == nil; n++ {
		_, err = f.outline(in, "")
	}
	f.damaged = err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, errOutlined)
	return f
}

// outline notes the keys within the next value, and returns the value if it is a simple one.
func (f *jsonFile) outline(in *jsontext.Decoder, path string) (string, error) {
	token, err := in.ReadToken()
	if err != nil {
		return "", err
	}
	if f.budget--; f.budget < 0 || in.StackDepth() > maxJSONDepth {
		return "", errOutlined
	}
	switch token.Kind() {
	case '{':
		return "", jsonMembers(in, func(name string) error {
			at := f.note(path, name)
			sample, err := f.outline(in, fmt.Sprintf("%s/%.64s", path, name))
			if at >= 0 && f.keys[path][at].sample == "" {
				f.keys[path][at].sample = sample
			}
			return err
		})
	case '[':
		n := 0
		return "", jsonElements(in, func() (err error) {
			switch n++; {
			case n <= jsonSampled:
				_, err = f.outline(in, path)
				return err
			case path == "":
				return errOutlined // nothing else can follow
			}
			return in.SkipValue()
		})
	case 'n':
		return "", nil
	}
	return token.String(), nil
}

// note gives a key's place among those of its path, or absent if there are too many for a record.
func (f *jsonFile) note(path, name string) int {
	const mostKeys = 200
	keys := f.keys[path]
	for i, key := range keys {
		if key.name == name {
			return i
		}
	}
	if len(keys) == mostKeys {
		return absent
	}
	if keys == nil {
		f.paths = append(f.paths, path)
	}
	f.keys[path] = append(keys, jsonKey{name: name})
	return len(keys)
}

// has reports whether objects at path have all these keys.
func (f *jsonFile) has(path string, names ...string) bool {
	for _, name := range names {
		if !slices.ContainsFunc(f.keys[path], func(key jsonKey) bool { return key.name == name }) {
			return false
		}
	}
	return true
}

// jsonMembers calls read at each value of the object just opened, and closes it.
func jsonMembers(in *jsontext.Decoder, read func(name string) error) error {
	for {
		token, err := in.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		if err := read(token.String()); err != nil {
			return err
		}
	}
}

// jsonElements calls read at each value of the list just opened, and closes it.
func jsonElements(in *jsontext.Decoder, read func() error) error {
	for in.PeekKind() != ']' {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := in.ReadToken()
	return err
}
