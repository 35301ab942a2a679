package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"overtalk/overlap"
)

// table reads delimited text with a row for each utterance, such as the GAP corpus's:
//
//	Participant  Start    End      Sentence
//	2.Pink.1     00:01.2  00:01.5  "Okay."
type table struct{}

func (table) read(text string, out *collector) error {
	h, row, err := findHeader(text)
	if err != nil {
		return err
	}
	if row.separator == ' ' && h.text == len(h.titles)-1 {
		row.openColumn = h.text
	}
	h.readUnitsRow(row)
	out.expectLines(row.rest)
	survey := timeSurvey{header: h}
	for row.next() {
		if len(row.raw) > maxLineBytes {
			return atLine(row.line, errLongLine)
		}
		if h.isFiller(row) {
			continue
		}
		u, err := h.utterance(row)
		if err == nil {
			err = cmp.Or(out.add(row.at(h.recording), u), survey.note(row, u))
		}
		if err != nil {
			return atLine(row.line, err)
		}
	}
	if len(out.drafts) == 1 {
		out.drafts[0].name = ""
	}
	return survey.settle(out)
}

// isFiller reports whether a row is no utterance: empty, a note, a total, or the header over again.
func (h header) isFiller(row *rows) bool {
	start, end := row.at(h.start.index), row.at(h.end.index)
	if speaker := row.at(h.speaker); row.at(h.text) == "" && (strings.EqualFold(speaker, "total") || strings.EqualFold(speaker, "sum")) {
		return true
	}
	if start != "" && end != "" {
		return strings.EqualFold(end, h.titles[h.end.index])
	}
	filled := 0
	for _, cell := range row.cells {
		if cell != "" {
			filled++
		}
	}
	return filled == 0 || filled == 1 && !timedRow.MatchString(row.raw)
}

func (h header) utterance(row *rows) (u overlap.Utterance, err error) {
	if u.Text, err = h.textOf(row); err != nil {
		return u, err
	}
	if u.Start, err = h.start.parse(row); err != nil {
		return u, err
	}
	if u.End, err = h.end.parse(row); h.endIsDuration {
		u.End += u.Start
	}
	u.Speaker = speakerOf(row.at(h.speaker))
	return u, err
}

func (c timeColumn) parse(row *rows) (time.Duration, error) {
	return ParseTime(row.at(c.index), cmp.Or(c.unit, time.Second))
}

func (h header) textOf(row *rows) (string, error) {
	text := row.at(h.text)
	if width := row.width(); width > len(h.titles) {
		return "", fmt.Errorf("the row has %d cells but the header has %d; name every column, and put quotes around a cell that holds %q",
			width, len(h.titles), row.separator)
	}
	if _, later, wraps := strings.Cut(text, "\n"); wraps && timedRow.MatchString(later) {
		return "", errors.New("a quote is left open and takes in the rows below; close it")
	}
	return unwrap(text), nil
}

// unwrap takes off quotes around the whole text, but not those of `"Yes" and "no"`.
func unwrap(text string) string {
	for _, quotes := range [][2]string{{`"`, `"`}, {"“", "”"}} {
		inner, opens := strings.CutPrefix(text, quotes[0])
		inner, closes := strings.CutSuffix(inner, quotes[1])
		if !opens || !closes {
			continue
		}
		next := strings.Index(inner, quotes[1])
		if next <= 0 || inner[next-1] == ' ' {
			return inner
		}
	}
	return text
}

// speakerOf takes the speaker out of GAP's group.speaker.utterance, and leaves other names alone.
func speakerOf(cell string) string {
	isDigit := func(r rune) bool { return '0' <= r && r <= '9' }
	if inner := strings.TrimFunc(cell, isDigit); len(inner) > 2 && inner[0] == '.' && inner[len(inner)-1] == '.' &&
		cell[0] != '.' && cell[len(cell)-1] != '.' && !isDigit(rune(inner[1])) {
		return inner[1 : len(inner)-1]
	}
	return cell
}
