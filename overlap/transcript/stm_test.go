package transcript_test

import (
	"fmt"
	"testing"

	"overtalk/overlap"
)

const stmSample = `;; LABEL "O" "Overall"
a 1 Ann 1 2.5 <O, F> i;tag { um / uh } {@ / { a / b }} a\;s well; {cough}
a 2 Bob 2 3 <noise>
a 1 a_inter_segment_gap 3 4 <o,,unknown>
a 1 EXCLUDED_REGION 4 5
a 1 Ann 5 6 <O> IGNORE_TIME_SEGMENT_IN_SCORING

a 1 Ann 6 7 <O>
b A Cy 0 1
`

func TestSTM(t *testing.T) {
	expect(t, "x.stm", stmSample, "a Ann 1000 2500 i um a;s well; {cough}|a Bob 2000 3000 <noise>|a Ann 6000 7000 [non-speech]|b Cy 0 1000")
	expectFault(t, "x.stm", ";;\na,1,Ann,1,2,hi", "line 2: the row has 1 column")
	expectFault(t, "x.stm", "a 1 Ann Lee 1 2 hi", `line 1: "Lee" is not a time`)
}

func TestRealSTM(t *testing.T) {
	for name, want := range map[string]string{
		"lvc_ref.stm": "2 recordings, 4 speakers, 61 segments, 56 pairs",
		"overlap.stm": "1 recordings, 4 speakers, 6 segments, 8 pairs",
	} {
		got := readFormatSample(t, name)
		speakers, segments, pairs := 0, 0, 0
		for _, c := range got {
			speakers, segments = speakers+len(c.Conversation.Speakers), segments+len(c.Conversation.Utterances)
			for i, a := range c.Conversation.Utterances {
				for _, b := range c.Conversation.Utterances[:i] {
					if a.Speaker != b.Speaker && a.Intersect(b.Span).Duration() > 0 {
						pairs++
					}
				}
			}
		}
		if counts := fmt.Sprintf("%d recordings, %d speakers, %d segments, %d pairs", len(got), speakers, segments, pairs); counts != want {
			t.Errorf("%s: got %s, want %s", name, counts, want)
		}
	}
}

func FuzzSTM(f *testing.F) { fuzz(f, "a.stm", stmSample) }

const rttmWithWords = `LEXEME a 1 1.5* 0.5* two lex Ann <NA>
SPEAKER a 1 1 3 <NA> <NA> Ann <NA>
SPEAKER a 1 1 1 <NA> <NA> Bob <NA>
LEXEME a 1 1 0.5 one lex Ann <NA>
LEXEME a 1 <NA> <NA> untimed lex Ann <NA>
LEXEME a 1 9 1 outside lex Ann <NA>
LEXEME b 1 1 1 elsewhere lex Bob <NA>
`

func TestRTTMWords(t *testing.T) {
	expect(t, "x.rttm", rttmWithWords, "a Ann 1000 4000 one two|a Bob 1000 2000")
	c := readFormatSample(t, "nist_sastt_ref.rttm")[0].Conversation
	words := 0
	for _, u := range c.Utterances {
		words += len(u.Words)
	}
	if items := len(overlap.DefaultRule().Find(c)); len(c.Utterances) != 463 || items != 27 || words != 2251 {
		t.Errorf("%d utterances, %d items, %d words", len(c.Utterances), items, words)
	}
}

func FuzzRTTMWords(f *testing.F) { fuzz(f, "a.rttm", rttmWithWords) }
