package transcript

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"overtalk/overlap"
)

// trs reads Transcriber's files. A Sync starts an utterance within a Turn, and where a Turn has
// several speakers, a Who says whose words follow.
type trs struct{}

type trsFile struct {
	names      map[string]string // from speaker id
	media      []Media
	turn       *trsTurn // nil between turns
	before     []string // the speakers of the turn before
	utterances []overlap.Utterance
	latest     map[string]int // each speaker's place in utterances
}

// maxTRSSpeakers is for one turn, to which Transcriber itself gives at most two.
const maxTRSSpeakers = 32

func (trs) read(text string, out *collector) error {
	file := trsFile{names: map[string]string{}, latest: map[string]int{}}
	if err := eachXMLToken(text, "Trans", file.take); err != nil {
		return err
	}
	out.media = file.media
	return out.addPartlyAttributed("", file.utterances)
}

// eachXMLToken visits a file that has the given root element, and adds the line to any error.
func eachXMLToken(text, root string, visit func(xml.Token) error) error {
	decoder, rooted := newXMLDecoder(text), false
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if element, ok := token.(xml.StartElement); ok && !rooted {
			if rooted = strings.EqualFold(element.Name.Local, root); !rooted {
				return notTranscript("its XML does not begin with <" + root + ">")
			}
		}
		if err := visit(token); err != nil {
			return atLine(decoder.line(), err)
		}
	}
}

func (f *trsFile) take(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		return f.open(token)
	case xml.CharData:
		if f.turn != nil {
			f.turn.write(token)
		}
	case xml.EndElement:
		if f.turn != nil && strings.EqualFold(token.Name.Local, "Turn") {
			return f.closeTurn()
		}
	}
	return nil
}

func (f *trsFile) open(element xml.StartElement) error {
	switch name := strings.ToLower(element.Name.Local); {
	case name == "trans":
		f.media = mediaNamed(xmlAttr(element, "audio_filename"))
	case name == "speaker":
		f.names[xmlAttr(element, "id")] = printableCopy(xmlAttr(element, "name"))
	case name == "turn":
		return f.openTurn(element)
	case f.turn == nil:
	case name == "sync":
		at, err := ParseTime(xmlAttr(element, "time"), time.Second)
		if err != nil {
			return err
		}
		// Converters round a Sync and its Turn differently.
		return f.cut(min(max(at, f.turn.Start), f.turn.End))
	case name == "who":
		nb, _ := strconv.Atoi(strings.TrimSpace(xmlAttr(element, "nb")))
		if nb < 1 || nb > len(f.turn.speakers) {
			return fmt.Errorf("a Who has the number %.20q in a turn of %s; set the turn's speakers again in Transcriber",
				xmlAttr(element, "nb"), overlap.Count(len(f.turn.speakers), "speaker"))
		}
		f.turn.who = nb - 1
	case name == "event", name == "vocal":
		f.turn.write([]byte(" " + trsEvent(element) + " "))
	}
	return nil
}

func (f *trsFile) openTurn(element xml.StartElement) error {
	span, err := xmlSpan(element, func(cell string) (time.Duration, error) { return ParseTime(cell, time.Second) })
	if err != nil {
		return err
	}
	speakers := strings.Fields(overlap.Printable(xmlAttr(element, "speaker")))
	if len(speakers) > maxTRSSpeakers {
		return fmt.Errorf("the turn has more than the limit of %d speakers; split it", maxTRSSpeakers)
	}
	for i, id := range speakers {
		speakers[i] = cmp.Or(f.names[id], id)
	}
	if len(speakers) == 0 {
		speakers = []string{""}
	}
	f.turn = &trsTurn{Span: span, speakers: speakers, texts: make([][]byte, len(speakers)), sync: span.Start}
	return nil
}

// xmlSpan reads the startTime and endTime that both Transcriber and LENA write.
func xmlSpan(element xml.StartElement, parse func(string) (time.Duration, error)) (overlap.Span, error) {
	start, startErr := parse(xmlAttr(element, "startTime"))
	end, endErr := parse(xmlAttr(element, "endTime"))
	span := overlap.Span{Start: start, End: end}
	return span, cmp.Or(startErr, endErr, checkOrder(span))
}

// trsEvent marks a noise as such. Any other event is a note on the words beside it, unless it is
// instantaneous: then it stands for speech, unintelligible or in another language.
func trsEvent(element xml.StartElement) string {
	name, extent := strings.TrimSpace(xmlAttr(element, "desc")), strings.ToLower(xmlAttr(element, "extent"))
	switch kind := strings.ToLower(xmlAttr(element, "type")); {
	case name == "", extent == "end":
		return ""
	case kind == "noise", kind == "":
		return eventMark(name)
	case extent == "instantaneous", extent == "":
		return "[" + name + "]"
	}
	return ""
}
