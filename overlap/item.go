package overlap

// NoHolder is the Holder of an item during whose start nobody else was talking.
const NoHolder = -1

// Item is a span that gets a label: an utterance that begins while a holder is talking.
type Item struct {
	Span         // the item's clip: the utterance's own span, unless an annotator moved its ends
	Conversation *Conversation
	Index        int // of the utterance, in Conversation.Utterances
	Holder       int // of who was talking, or NoHolder
}

// Utterance is what the overlapping speaker said.
func (i Item) Utterance() *Utterance { return &i.Conversation.Utterances[i.Index] }

// Held is the utterance that was under way, or the zero Utterance if there was none.
func (i Item) Held() Utterance {
	if i.Holder == NoHolder {
		return Utterance{}
	}
	return i.Conversation.Utterances[i.Holder]
}

// Overlap is the stretch during which both speakers talk.
func (i Item) Overlap() Span { return i.Intersect(i.Held().Span) }
