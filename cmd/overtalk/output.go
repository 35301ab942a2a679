package main

import (
	"bufio"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"overtalk/overlap"
	"overtalk/tui"
)

// tell writes a message, as opposed to a result.
func tell(message string) {
	wipeMeter(false)
	fmt.Fprintln(os.Stderr, overlap.Printable(message))
}

// results is where a command's result goes. It must be flushed.
func results() *bufio.Writer {
	wipeMeter(isTerminal(os.Stdout))
	return bufio.NewWriterSize(os.Stdout, 1<<16)
}

// printJSON writes one line for each row.
func printJSON[Row any](rows iter.Seq[Row]) error {
	out := results()
	encoder := jsontext.NewEncoder(out, jsontext.AllowInvalidUTF8(true))
	for row := range rows {
		if err := json.MarshalEncode(encoder, &row, json.Deterministic(true)); err != nil {
			return err
		}
	}
	return out.Flush()
}

func printReport[Report any](report Report) error { return printJSON(slices.Values([]Report{report})) }

// each turns a list into rows one at a time, so that a long one is never held twice.
func each[Value, Row any](values []Value, row func(Value) Row) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, value := range values {
			if !yield(row(value)) {
				return
			}
		}
	}
}

func printLines(lines []string) error { return printAll(slices.Values(lines)) }

// printTable writes a row of text for each value, under its headings.
func printTable[Value any](values []Value, row func(Value) []string, headings ...string) error {
	if len(values) == 0 {
		return nil
	}
	return printAll(tui.Aligned(func(yield func([]string) bool) {
		if yield(headings) {
			each(values, row)(yield)
		}
	}, len(headings)))
}

func printAll(lines iter.Seq[string]) error {
	out := results()
	for line := range lines {
		fmt.Fprintln(out, overlap.Printable(line))
	}
	return out.Flush()
}

// printStyled writes a report that the screens also draw. It is plain when piped.
func printStyled(lay func(t tui.Theme, width int) []string) error {
	width, _, err := term.GetSize(os.Stdout.Fd())
	if err != nil || width < 40 {
		width = 80
	}
	text := strings.Join(lay(tui.NewTheme(tui.ChosenBackground()), width-1), "\n") + "\n"
	out := results()
	_, err = (&colorprofile.Writer{Forward: out, Profile: tui.ColourProfile()}).WriteString(text)
	return errors.Join(err, out.Flush())
}

func isTerminal(file *os.File) bool { return term.IsTerminal(file.Fd()) }
