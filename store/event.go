package store

import (
	"crypto/rand"
	"strings"
	"time"

	"overtalk/overlap"
)

// Kind says what an event records.
type Kind string

// The kinds of event.
const (
	KindLabel Kind = "label" // Scheme, Label and Source say which, and how it was given
	KindUndo  Kind = "undo"  // takes back the batch named by Target
	KindRedo  Kind = "redo"  // restores the batch named by Target
	KindVisit Kind = "visit" // where the annotator stopped
)

// Source says how an event came about.
type Source string

// The sources.
const (
	Heard    Source = "heard"
	Unheard  Source = "unheard"  // given from the text alone
	Imported Source = "imported" // read from File
	Rest     Source = "rest"     // given to the items that File left out
	Repeat   Source = "repeat"   // an undo of what a held-down key did; it cannot be redone
)

// Event is one line of a journal.
type Event struct {
	ID      string    `json:"id"`
	Journal string    `json:"journal"` // tells apart two people who share a name
	Time    time.Time `json:"time"`    // later than every earlier event, whatever the clock says
	Kind    Kind      `json:"kind"`
	Batch   string    `json:"batch"`         // one action, one undo
	More    bool      `json:"more,omitzero"` // a batch counts only once its last event, without More, is there
	Target  string    `json:"target,omitzero"`
	Scheme  string    `json:"scheme,omitzero"`
	Label   string    `json:"label,omitzero"`
	Source  Source    `json:"source,omitzero"`
	File    string    `json:"file,omitzero"`
	Item    *Subject  `json:"item,omitzero"`
}

// Subject is the item that an event is about, as it was at the time.
type Subject struct {
	ID             string `json:"id"` // the same in later events about the item, however it was edited
	Task           string `json:"task"`
	Recording      string `json:"recording"`
	Path           string `json:"path"`
	Revision       string `json:"revision"`
	overlap.Anchor `json:",inline"`
}

// NewID is a random identifier of 80 bits.
func NewID() string { return strings.ToLower(rand.Text()[:16]) }
