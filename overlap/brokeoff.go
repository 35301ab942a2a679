package overlap

import "time"

// brokeOffWithin is how soon after the onset a cut-off word must end to be put down to it.
const brokeOffWithin = time.Second

// HolderBrokeOff finds a word that the holder cut off just after the onset. It needs word times.
func (i Item) HolderBrokeOff() (word Word, ok bool) {
	if i.Holder == NoHolder {
		return Word{}, false
	}
	onset, holder := i.Utterance().Start, i.Held().Speaker
	// The holder's talk may run on into another utterance.
	for _, u := range i.Conversation.Utterances[i.Holder:] {
		if u.Start > onset+brokeOffWithin {
			break
		}
		for _, word := range u.Words {
			if u.Speaker == holder && word.End > onset && word.End <= onset+brokeOffWithin && CutOff(word.Text) {
				return word, true
			}
		}
	}
	return Word{}, false
}
