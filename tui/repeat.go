package tui

import "time"

// Stroke says whether a key event came from a finger or from the keyboard's auto-repeat.
type Stroke int

// The kinds of stroke.
const (
	Press       Stroke = iota
	Repeat             // the key is being held down
	BurstBegins        // a Repeat, which shows that the Press just before it was one too
)

const (
	repeatGap       = 100 * time.Millisecond  // nobody means two presses this close
	longestHoldWait = 1200 * time.Millisecond // keyboards start to repeat sooner than this
)

// Strokes tells presses from repeats. Without the terminal's own reports it goes by the gaps:
//
//	press ........ press . burst . repeat . repeat
//	      initial delay
type Strokes struct {
	Reported bool // the terminal marks repeats itself

	key        string
	at         time.Time
	maybeFirst bool // the last Press could have been a held key's first repeat
}

// Classify takes every key event, in order, with the time at which it arrived.
func (s *Strokes) Classify(key string, markedRepeat bool, at time.Time) Stroke {
	same, gap, maybeFirst := key == s.key, at.Sub(s.at), s.maybeFirst
	s.key, s.at, s.maybeFirst = key, at, false
	switch {
	case markedRepeat:
		return Repeat
	case s.Reported || !same:
		return Press
	case gap >= repeatGap:
		s.maybeFirst = gap <= longestHoldWait
		return Press
	case maybeFirst:
		return BurstBegins
	}
	return Repeat
}
