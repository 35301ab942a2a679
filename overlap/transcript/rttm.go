package transcript

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"overtalk/overlap"
)

// rttm reads NIST's Rich Transcription Time Marked files, which diarizers write:
//
//	SPEAKER id channel start duration <NA> <NA> speaker <NA> [<NA>]
//	LEXEME id channel start duration word kind speaker <NA> [<NA>]
type rttm struct{}

func (rttm) read(text string, out *collector) error {
	words := rttmWords{}
	err := eachNISTRow(text, out, func(fields []string, out *collector) error {
		if err := addRTTMRow(fields, out); err != nil {
			return err
		}
		words.add(fields)
		return nil
	})
	if err == nil {
		words.attach(out)
	}
	return err
}

// eachNISTRow splits lines at spaces. Any line may have a byte order mark, where files were joined.
func eachNISTRow(text string, out *collector, add func(fields []string, out *collector) error) error {
	out.expectLines(text)
	var fields []string
	number := 0
	for line := range strings.Lines(text) {
		if number++; len(line) > maxLineBytes {
			return atLine(number, errLongLine)
		}
		fields = slices.AppendSeq(fields[:0], strings.FieldsSeq(strings.TrimPrefix(line, "\ufeff")))
		if err := add(fields, out); err != nil {
			return atLine(number, err)
		}
	}
	return nil
}

func addRTTMRow(fields []string, out *collector) error {
	const kind = "SPEAKER"
	switch {
	case len(fields) == 0:
		return nil
	case !strings.EqualFold(fields[0], kind):
		if first := strings.TrimLeft(fields[0], `"`); strings.HasPrefix(first, kind) && strings.ContainsAny(fields[0], `,;|"`) {
			return errors.New("RTTM has no quotes, commas or semicolons between its columns; separate them with spaces")
		}
		return nil
	case len(fields) != 9 && len(fields) != 10:
		return fmt.Errorf("a SPEAKER row has 9 or 10 columns, but this has %d; write <NA> for an empty one, and no spaces in names", len(fields))
	case fields[7] == "SPEECH": // the Voice Type Classifier's summary of its other rows
		return nil
	}
	start, err := ParseTime(fields[3], time.Second)
	if err != nil {
		return err
	}
	duration, err := ParseTime(fields[4], time.Second)
	if err != nil {
		return err
	}
	return out.add(fields[1], overlap.Utterance{Span: overlap.Span{Start: start, End: start + duration}, Speaker: fields[7]})
}
