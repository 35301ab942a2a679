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

// Place is where a word stands in its speaker's talk.
type Place struct {
	InTurn int // counted from 1
	Next   int // the index of their next word, or -1
}

// PlacesOf takes a conversation of words. A turn ends when its speaker pauses and another speaks.
func PlacesOf(words *Conversation) []Place {
	places, latest := make([]Place, len(words.Utterances)), map[string]int{}
	for i, word := range words.Utterances {
		places[i] = Place{InTurn: 1, Next: -1}
		if before, ok := latest[word.Speaker]; ok {
			if places[before].Next = i; before == i-1 || word.Start-words.Utterances[before].End <= LongestPause {
				places[i].InTurn += places[before].InTurn
			}
		}
		latest[word.Speaker] = i
	}
	return places
}
