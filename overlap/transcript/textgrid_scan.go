package transcript

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A gridScanner reads a Praat text file as Praat does: only numbers and quoted text count, so the
// long and short forms are one. After the first error, every value is empty.
type gridScanner struct {
	rest string
	line int
	err  error
}

var (
	errGridCutShort = errors.New("the TextGrid stops before its end; copy it again, or save it again from Praat")
	errGridQuote    = errors.New(`a quote mark is out of place; put each label between quote marks, and write "" for one inside it`)
)

func (s *gridScanner) fail(err error) {
	if s.err == nil {
		s.err, s.rest = atLine(s.line, err), ""
	}
}

// more moves past captions, indexes and comments, and reports whether a value follows.
func (s *gridScanner) more() bool {
	for s.rest != "" {
		switch c := s.rest[0]; {
		case c == '"' || c == '-' || c == '+' || c == '.' || '0' <= c && c <= '9':
			return true
		case c == '\n':
			s.line, s.rest = s.line+1, s.rest[1:]
		case gridGap(c):
			s.rest = s.rest[1:]
		case c == '!':
			s.skipTo("\n")
		case c == '[':
			s.skipTo("]\n")
		default:
			if word := s.word(); strings.Contains(word, `"`) {
				s.fail(errGridQuote)
			}
		}
	}
	return false
}

func (s *gridScanner) skipTo(stops string) {
	at := strings.IndexAny(s.rest, stops)
	if at < 0 {
		at = len(s.rest)
	}
	s.rest = s.rest[at:]
}

func gridGap(c byte) bool { return c <= ' ' || c == '=' }

func (s *gridScanner) word() (word string) {
	n := 0
	for n < len(s.rest) && !gridGap(s.rest[n]) && s.rest[n] != '!' {
		n++
	}
	word, s.rest = s.rest[:n], s.rest[n:]
	return word
}

func (s *gridScanner) atNumber() bool { return s.more() && s.rest[0] != '"' }

func (s *gridScanner) number() string {
	if !s.more() {
		s.fail(errGridCutShort)
	} else if s.rest[0] == '"' {
		s.fail(errors.New("there is text where a number belongs; put the number back, or save the file again from Praat"))
	}
	return s.word()
}

func (s *gridScanner) count() int {
	word := s.number()
	n, err := strconv.ParseUint(word, 10, 31)
	if err != nil {
		s.fail(fmt.Errorf("%.40q is not a count; correct it, or save the file again from Praat", word))
	}
	return int(n)
}

// time reads seconds. Praat allows times before the recording starts, which become zero.
func (s *gridScanner) time() time.Duration {
	word, negative := strings.CutPrefix(s.number(), "-")
	t, err := ParseTime(word, time.Second)
	if err != nil {
		s.fail(err)
	}
	if negative {
		return 0
	}
	return t.Round(time.Millisecond)
}

func (s *gridScanner) text() string {
	if !s.more() {
		s.fail(errGridCutShort)
		return ""
	}
	if s.rest[0] != '"' {
		s.fail(errors.New("there is a number where text belongs; put the text between quote marks, or save the file again from Praat"))
		return ""
	}
	end := gridClosingQuote(s.rest)
	switch {
	case end < 0 || end+1 < len(s.rest) && s.rest[end+1] > ' ' && s.rest[end+1] != '!':
		s.fail(errGridQuote)
		return ""
	case end > maxLineBytes:
		s.fail(errLongLine)
		return ""
	}
	text := s.rest[1:end]
	s.line, s.rest = s.line+strings.Count(text, "\n"), s.rest[end+1:]
	return strings.ReplaceAll(strings.ReplaceAll(text, `""`, `"`), "\r\n", "\n")
}

// gridClosingQuote finds the end of the quoted text with which text begins, or gives -1.
func gridClosingQuote(text string) int {
	for at := 1; ; at += 2 {
		next := strings.IndexByte(text[at:], '"')
		if next < 0 {
			return -1
		}
		if at += next; !strings.HasPrefix(text[at:], `""`) {
			return at
		}
	}
}
