package overlap

import (
	"strings"
	"time"
)

// LongestPause is the longest silence within an utterance that is built from words or from sound.
const LongestPause = 500 * time.Millisecond

// JoinWords builds one speaker's utterances from their words, which are in time order.
func JoinWords(speaker string, words []Word) []Utterance {
	var utterances []Utterance
	for len(words) > 0 {
		n, end := 1, words[0].End
		for ; n < len(words) && words[n].Start-end <= LongestPause; n++ {
			end = max(end, words[n].End)
		}
		texts := make([]string, n)
		for i, word := range words[:n] {
			texts[i] = word.Text
		}
		utterances = append(utterances, Utterance{Span: Span{words[0].Start, end}, Speaker: speaker, Text: strings.Join(texts, " "), Words: words[:n:n]})
		words = words[n:]
	}
	return utterances
}
