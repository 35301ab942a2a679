package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"overtalk/overlap"
)

// A whisperSegment is an utterance as WhisperX and Whisper write it. Its words may name
// other speakers, but those flicker from word to word, so the segment's own is taken.
type whisperSegment struct {
	Start   jsonCell      `json:"start"`
	End     jsonCell      `json:"end"`
	Speaker jsonCell      `json:"speaker"`
	Text    string        `json:"text"`
	Words   []whisperWord `json:"words"`
}

type whisperWord struct {
	Start jsonCell `json:"start"`
	End   jsonCell `json:"end"`
	Word  string   `json:"word"`
	Text  string   `json:"text"` // as whisper-timestamped calls it
}

func readWhisperX(file *jsonFile, out *collector) error {
	at := slices.IndexFunc(file.paths, file.holdsWhisperSegments)
	if at < 0 {
		return ErrNotTranscript
	}
	var utterances []overlap.Utterance
	err := eachJSONRecord(file, file.paths[at], func(segment whisperSegment) error {
		u, err := segment.utterance()
		utterances = append(utterances, u)
		return err
	})
	if err != nil {
		return err
	}
	return out.addPartlyAttributed("", utterances)
}

func (f *jsonFile) holdsWhisperSegments(path string) bool {
	_, hasSpeakers := f.turnKeys(path)
	switch {
	case !isJSONTurnsPath(path), hasSpeakers && !f.has(path, "speaker"):
		return false
	case f.has(path, "start", "end") && f.has(path+"/words", "word"):
		return true
	case strings.HasSuffix(path, "/segments"):
		return f.has(path, "start", "end", "text") && (!hasSpeakers || f.has(path+"/words", "text")) || f.damaged && !hasSpeakers && (f.has(path, "start") || f.has(path, "end"))
	}
	return false
}

func (s whisperSegment) utterance() (overlap.Utterance, error) {
	start, startErr := ParseTime(string(s.Start), time.Second)
	end, endErr := ParseTime(string(s.End), time.Second)
	// WhisperX itself ends a segment before its start when it can align none of the words.
	u := overlap.Utterance{Span: overlap.Span{Start: start, End: max(start, end)}, Speaker: strings.TrimSpace(string(s.Speaker)), Text: s.Text}
	u.Words = s.timedWords(start)
	if u.Text == "" {
		texts := make([]string, len(s.Words))
		for i, word := range s.Words {
			texts[i] = strings.TrimSpace(word.Word)
		}
		u.Text = strings.Join(texts, " ")
	}
	return u, cmp.Or(startErr, endErr)
}

// timedWords puts a word with no times, such as a numeral, at the end of the one before.
// It is nil if no word has times.
func (s whisperSegment) timedWords(last time.Duration) []overlap.Word {
	words, timed := make([]overlap.Word, len(s.Words)), false
	for i, word := range s.Words {
		span := overlap.Span{Start: last, End: last}
		if start, ok := parsePlain(string(word.Start), time.Second); ok {
			end, ok := parsePlain(string(word.End), time.Second)
			if span, timed = (overlap.Span{Start: start, End: start}), true; ok {
				span.End = max(start, end)
			}
		}
		words[i], last = overlap.Word{Span: span, Text: cmp.Or(word.Word, word.Text)}, span.End
	}
	if !timed {
		return nil
	}
	return words
}
