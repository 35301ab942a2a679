package main

import (
	"bufio"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"overtalk/overlap"
	"overtalk/tui"
)

// tell writes a message, as opposed to a result.
func tell(message string) { fmt.Fprintln(os.Stderr, overlap.Printable(message)) }

// printJSON writes one line for each row.
func printJSON[Row any](rows iter.Seq[Row]) error {
	out := bufio.NewWriterSize(os.Stdout, 1<<16)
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

func printLines(lines []string) error {
	out := bufio.NewWriterSize(os.Stdout, 1<<16)
	for _, line := range lines {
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
	_, err = (&colorprofile.Writer{Forward: os.Stdout, Profile: tui.ColourProfile()}).WriteString(text)
	return err
}

func isTerminal(file *os.File) bool { return term.IsTerminal(file.Fd()) }

// showProgress draws a bar on a terminal once a job has gone on long enough to need one.
func showProgress(what string) (update func(done, total int), wipe func()) {
	const patience, every, width = 300 * time.Millisecond, 50 * time.Millisecond, 30
	next, drawn := time.Now().Add(patience), false
	update = func(done, total int) {
		if now := time.Now(); now.After(next) && isTerminal(os.Stderr) {
			filled := width * done / max(1, total)
			fmt.Fprintf(os.Stderr, "\r%s %s%s %s of %s", what, strings.Repeat("━", filled), strings.Repeat("─", width-filled),
				overlap.Number(done), overlap.Number(total))
			next, drawn = now.Add(every), true
		}
	}
	return update, func() {
		if drawn {
			fmt.Fprint(os.Stderr, "\r"+tui.Spaces(len(what)+width+24)+"\r")
		}
	}
}
