package overlap

import (
	"cmp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Task is a kind of item. Each is held as the utterances of a conversation: a window as one
// of no speaker in particular, and a word as one of its own. So all else serves every task.
type Task string

// The tasks.
const (
	Overlaps  Task = "overlaps"
	Windows   Task = "windows"
	Fragments Task = "fragments"
)

// Tasks lists the tasks, the default first.
var Tasks = []Task{Overlaps, Windows, Fragments}

// Everyone is the speaker of a window.
const Everyone = "all"

// The labels of the fragments task's own scheme.
const (
	Fragment = "fragment"
	Complete = "complete"
)

// Is reports whether the scheme asks about a task's items.
func (s Scheme) Is(task Task) bool { return cmp.Or(s.Task, Overlaps) == task }

// Scheme is the question that the task asks unless told otherwise.
func (t Task) Scheme() Scheme {
	switch t {
	case Windows:
		return Scheme{ID: "speech", Name: "speech", Task: t, Question: "Does anybody speak in this window?", Labels: []Label{
			{ID: "speech", Name: "speech", Key: "1", Colour: "orange", Definition: "Somebody speaks, however briefly."},
			{ID: "no-speech", Name: "no speech", Key: "2", Colour: "green", Definition: "Only silence, or other sounds."},
			{ID: "unsure", Name: "unsure", Key: "3", Colour: "grey", LeftOut: true, Definition: "Too faint or too noisy to tell."},
		}}
	case Fragments:
		return Scheme{ID: Fragment, Name: Fragment, Task: t, Question: "Does the speaker break this word off?", Labels: []Label{
			{ID: Fragment, Name: Fragment, Key: "1", Colour: "orange", Definition: "The word stops before its end."},
			{ID: Complete, Name: Complete, Key: "2", Colour: "green", Definition: "The whole word is said."},
			{ID: "exclude", Name: "exclude", Key: "3", Colour: "grey", LeftOut: true, Definition: "Not a word, drowned out, or badly timed."},
		}}
	}
	return DefaultScheme()
}

// Item says what the task's items are, for a reader who has not met them.
func (t Task) Item() string {
	switch t {
	case Windows:
		return "An item is a window, sampled from a longer recording."
	case Fragments:
		return "An item is one word."
	}
	return "An item is an utterance that begins while another speaker, the holder, is talking."
}

// WindowsOf holds spans as a conversation. Its revision is given, since it stands for their recording.
func WindowsOf(spans []Span, revision string) *Conversation {
	windows := make([]Utterance, len(spans))
	for i, span := range spans {
		windows[i] = Utterance{Span: span, Speaker: Everyone}
	}
	c := NewConversation(windows)
	c.Revision = revision
	return c
}

// WordsOf holds each timed word of a conversation as an utterance of its own.
func WordsOf(c *Conversation) *Conversation {
	var words []Utterance
	for _, u := range c.Utterances {
		for _, word := range u.Words {
			if word.Duration() > 0 && !OnlyNoise(word.Text) {
				words = append(words, Utterance{Span: word.Span, Speaker: u.Speaker, Text: word.Text})
			}
		}
	}
	return NewConversation(words)
}

// CutOff reports whether a word is written as broken off: th-, or CHAT's &+th. A dash of two
// hyphens marks an unfinished sentence, not an unfinished word.
func CutOff(word string) bool {
	stem, dashed := strings.CutSuffix(strings.TrimRight(word, ".,?!"), "-")
	last, _ := utf8.DecodeLastRuneInString(stem)
	return dashed && (unicode.IsLetter(last) || unicode.IsMark(last)) || strings.HasPrefix(word, "&+")
}

// Who names an item within its recording, as in "Blue at 00:14.4".
func Who(speaker string, start time.Duration) string {
	if speaker == Everyone {
		speaker = "the window"
	}
	return Printable(speaker) + " at " + Clock(start)
}
