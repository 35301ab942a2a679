package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"overtalk/overlap"
)

// markCutOff writes a word as transcripts write a fragment, if its cell says that it is one.
func markCutOff(word, cell string) string {
	stem := strings.TrimRight(word, ".,?!-'’")
	if stem == "" || overlap.CutOff(word) || !slices.Contains([]string{"1", "1.0", "true", "yes"}, strings.ToLower(cell)) {
		return word
	}
	return stem + "-"
}

// joinWordRows turns what has been collected, a word to an utterance, into whole utterances.
func (c *collector) joinWordRows() {
	for _, d := range c.drafts {
		slices.SortStableFunc(d.utterances, func(a, b overlap.Utterance) int { return cmp.Compare(a.Start, b.Start) })
		var speakers []string
		words := map[string][]overlap.Word{}
		for _, u := range d.utterances {
			if words[u.Speaker] == nil {
				speakers = append(speakers, u.Speaker)
			}
			span := overlap.Span{Start: u.Start.Round(time.Millisecond), End: u.End.Round(time.Millisecond)}
			words[u.Speaker] = append(words[u.Speaker], overlap.Word{Span: span, Text: u.Text})
		}
		d.utterances = nil
		for _, speaker := range speakers {
			d.utterances = append(d.utterances, overlap.JoinWords(speaker, words[speaker])...)
		}
	}
}

// forgetLoneID lets a file's only recording go by the file's name.
func (c *collector) forgetLoneID() {
	if len(c.drafts) == 1 {
		c.drafts[0].name = ""
	}
}
