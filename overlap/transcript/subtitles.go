package transcript

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"time"

	"overtalk/overlap"
)

// subtitles reads WebVTT and SRT, which differ in little that matters here:
//
//	12
//	00:00:04.859 --> 00:00:07.410
//	<v Ann>Shall we start?</v>
//
// go-astisub will not do: it finds no cue, and no fault, in a file that lacks the WEBVTT line.
type subtitles struct{}

type cue struct {
	overlap.Span
	turns []cueTurn
}

// A cueTurn is a part of a cue's text that may be another speaker's than the part before.
type cueTurn struct {
	speaker string
	text    string // with its inline times
}

func (subtitles) read(text string, out *collector) error {
	cues, err := readCues(strings.ReplaceAll(text, "\u00a0", " "))
	if err != nil {
		return err
	}
	if !splitVoices(cues) {
		splitPrefixes(cues)
	}
	return out.addPartlyAttributed("", cueUtterances(cues))
}

// readCues goes by the lines that hold times, since real files have too many empty lines, or too few.
// Each cue comes back as one turn.
func readCues(text string) ([]cue, error) {
	var cues []cue
	var body cueBody
	number := 0
	for line := range strings.Lines(text) {
		if number++; len(line) > maxLineBytes {
			return nil, atLine(number, errLongLine)
		}
		line = strings.TrimSpace(line)
		if body.inComment || !isCueTiming(line) {
			body.add(line)
			continue
		}
		span, err := parseCueTiming(line)
		if err != nil {
			return nil, atLine(number, err)
		}
		body.dropIdentifier()
		body.close(cues)
		cues = append(cues, cue{Span: span})
	}
	body.close(cues)
	return cues, nil
}

// A cueBody gathers the lines between one cue's times and the next's.
type cueBody struct {
	lines      []string
	afterGap   bool // the line before was empty
	lastIsLone bool // the last of lines came after an empty one
	inComment  bool
}

func (b *cueBody) add(line string) {
	keyword, _, _ := strings.Cut(line, " ")
	switch {
	case line == "":
		b.inComment = false
	case b.afterGap && (keyword == "NOTE" || line == "STYLE" || line == "REGION"):
		b.inComment = true
	case !b.inComment:
		b.lines, b.lastIsLone = append(b.lines, line), b.afterGap
	}
	b.afterGap = line == ""
}

// dropIdentifier takes off the last line if it names the cue that follows.
func (b *cueBody) dropIdentifier() {
	last := len(b.lines) - 1
	if last < 0 {
		return
	}
	isNumber := strings.Trim(b.lines[last], "0123456789") == ""
	if b.lastIsLone && (!b.afterGap || last > 0) || isNumber && !b.afterGap {
		b.lines = b.lines[:last]
	}
}

func (b *cueBody) close(cues []cue) {
	if len(cues) > 0 {
		cues[len(cues)-1].turns = []cueTurn{{text: stripCueStyles(strings.Join(b.lines, "\n"))}}
	}
	*b = cueBody{lines: b.lines[:0]}
}

var (
	cueClock = regexp.MustCompile(`^\s*\d+:\d\d?[:.,]\d`)
	// Word processors turn the arrow into a dash or a sign of its own.
	cueArrow = regexp.MustCompile(`[-–—]+ ?>|→`)
	// The times of a cue whose arrow is lost, or at which the file was cut off.
	cueRemnant = regexp.MustCompile(`^\d+:\d\d(:\d\d)?[.,]\d{3}[\d\s:.,–—-]*$`)
)

func cutCueArrow(line string) (start, end string, found bool) {
	if start, end, found = strings.Cut(line, "-->"); found || line == "" || line[0] > '9' || !strings.Contains(line, ":") {
		return start, end, found
	}
	if at := cueArrow.FindStringIndex(line); at != nil {
		return line[:at[0]], line[at[1]:], true
	}
	return line, "", false
}

func isCueTiming(line string) bool {
	if start, end, found := cutCueArrow(line); found {
		return cueClock.MatchString(start) || cueClock.MatchString(end)
	}
	return len(line) > 8 && line[0] <= '9' && cueRemnant.MatchString(line)
}

func parseCueTiming(line string) (overlap.Span, error) {
	first, rest, _ := cutCueArrow(line)
	second := strings.TrimSpace(rest)
	if settings := strings.IndexAny(second, " \t"); settings >= 0 {
		second = second[:settings]
	}
	if second == "" {
		return overlap.Span{}, errors.New("the cue's times are incomplete; write them as 00:01:23.500 --> 00:01:25.000")
	}
	start, startErr := ParseTime(strings.TrimSpace(first), time.Second)
	end, endErr := ParseTime(second, time.Second)
	span := overlap.Span{Start: start, End: end}
	return span, cmp.Or(startErr, endErr, checkOrder(span))
}
