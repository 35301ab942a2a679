package transcript

import (
	"slices"
	"strings"
	"time"

	"overtalk/overlap"
)

type trsTurn struct {
	overlap.Span
	speakers []string // a turn that is no one's has one, ""
	texts    [][]byte // what each speaker has said since the last Sync
	who      int
	sync     time.Duration
	written  bool
}

func (t *trsTurn) write(text []byte) { t.texts[t.who] = append(t.texts[t.who], text...) }

// cut ends the utterances that began at the last Sync. A stretch with no text is a pause, and noise
// in a turn that is no one's is not an utterance.
func (f *trsFile) cut(at time.Duration) error {
	turn := f.turn
	span := overlap.Span{Start: turn.sync, End: at}
	if span.Duration() == 0 && at < turn.End {
		return nil // the first Sync, before which there is no time for words
	}
	for i, speaker := range turn.speakers {
		text := strings.Join(strings.Fields(string(turn.texts[i])), " ")
		if text != "" && (speaker != "" || !overlap.OnlyNoise(text)) {
			f.add(overlap.Utterance{Span: span, Speaker: speaker, Text: text})
			turn.written = true
		}
		turn.texts[i] = turn.texts[i][:0]
	}
	turn.sync = at
	return checkOrder(span)
}

// closeTurn takes a turn with speakers but no text at all for speech that is not yet written down.
func (f *trsFile) closeTurn() error {
	turn := f.turn
	err := f.cut(turn.End)
	if !turn.written && !slices.Contains(turn.speakers, "") {
		for _, speaker := range turn.speakers {
			f.add(overlap.Utterance{Span: turn.Span, Speaker: speaker})
		}
	}
	f.turn, f.before = nil, turn.speakers
	return err
}

// add joins up the talk that Transcriber cuts wherever a second voice starts or stops. Left in
// pieces, every overlap would look like two people starting at once.
//
//	turns   |  A  | A B |  A  |
//	A       |-----------------|
//	B             |-----|
func (f *trsFile) add(u overlap.Utterance) {
	const longestText = 4 << 10 // so that joining stays linear
	if u.Start == f.turn.Start && f.voicesChange() && !overlap.OnlyNoise(u.Text) {
		if i, ok := f.latest[u.Speaker]; ok {
			earlier := &f.utterances[i]
			if earlier.End == u.Start && len(earlier.Text) < longestText && !overlap.OnlyNoise(earlier.Text) {
				earlier.End, earlier.Text = u.End, strings.TrimSpace(earlier.Text+" "+u.Text)
				return
			}
		}
	}
	f.latest[u.Speaker] = len(f.utterances)
	f.utterances = append(f.utterances, u)
}

// voicesChange reports whether some, but not all, of the speakers go on from the turn before.
func (f *trsFile) voicesChange() bool {
	shared := 0
	for _, speaker := range f.turn.speakers {
		if slices.Contains(f.before, speaker) {
			shared++
		}
	}
	return shared > 0 && shared < max(len(f.before), len(f.turn.speakers))
}
