package transcript

import (
	"html"
	"regexp"
	"strings"
	"time"

	"overtalk/overlap"
)

var (
	// Only these are styles: <laughter> and <unclear> belong to the text.
	cueStyle = regexp.MustCompile(`(?i)<rt>[^<]*|</?(?:[biucs]|lang|ruby|rt|font|span|em|strong)(?:[.\s][^<>]*)?>|\{\\[^{}]*\}`)
	cueStamp = regexp.MustCompile(`<((?:\d+:)?\d\d:\d\d[.,]\d+)>`)

	cueBreaks = strings.NewReplacer("<br>", "\n", "<br/>", "\n", "<br />", "\n")
)

func stripCueStyles(text string) string {
	// Most tags are voices, and the search is slow.
	if strings.Count(text, "<") == strings.Count(text, "<v")+strings.Count(text, "</v") && !strings.Contains(text, "{") {
		return text
	}
	return cueStyle.ReplaceAllString(cueBreaks.Replace(text), "")
}

// cueUtterances gives an utterance for each turn that says something.
func cueUtterances(cues []cue) []overlap.Utterance {
	utterances := make([]overlap.Utterance, 0, len(cues))
	carries := !repeatsSpeakers(cues)
	var speaker string
	var ownEnd, othersEnd time.Duration
	for _, c := range cues {
		for i, span := range c.turnSpans() {
			u := c.turns[i].utterance(span)
			switch {
			case u.Speaker == "" && carries && u.Start >= othersEnd:
				u.Speaker = speaker
			case u.Speaker != "" && !strings.EqualFold(u.Speaker, speaker):
				speaker, ownEnd, othersEnd = u.Speaker, 0, max(othersEnd, ownEnd)
			}
			if u.Text == "" {
				continue
			}
			if utterances = append(utterances, u); u.Speaker != "" {
				ownEnd = max(ownEnd, u.End)
			}
		}
	}
	return utterances
}

// repeatsSpeakers reports whether a file names a speaker who has not changed. In such a file,
// a cue with no name is one whose speaker is not known, rather than more of the same.
func repeatsSpeakers(cues []cue) bool {
	last := ""
	for _, c := range cues {
		for _, turn := range c.turns {
			if turn.speaker != "" && turn.speaker == last {
				return true
			}
			last = turn.speaker
		}
	}
	return false
}

// turnSpans shares a cue's time among its turns, by their inline times or else by their length.
// To be on the screen together is not to be heard together.
func (c cue) turnSpans() []overlap.Span {
	spans := make([]overlap.Span, len(c.turns))
	left, start := 0, c.Start
	for _, turn := range c.turns {
		left += len(turn.text)
	}
	for i, turn := range c.turns {
		end := c.End
		if i+1 < len(c.turns) {
			end = start + time.Duration(float64(c.End-start)*float64(len(turn.text))/float64(max(1, left)))
			if stamp, ok := stampBetween(turn.text, c.turns[i+1].text); ok {
				end = stamp
			}
			end = min(max(end, start), c.End)
		}
		spans[i], start, left = overlap.Span{Start: start, End: end}, end, left-len(turn.text)
	}
	return spans
}

// stampBetween finds an inline time that closes one turn or opens the next.
func stampBetween(before, after string) (time.Duration, bool) {
	before, after = strings.TrimSpace(before), strings.TrimSpace(after)
	for _, tag := range []string{after[:strings.Index(after, ">")+1], before[max(0, strings.LastIndex(before, "<")):]} {
		if parts := cueStamp.FindStringSubmatch(tag); parts != nil && parts[0] == tag {
			return parsePlain(parts[1], time.Second)
		}
	}
	return 0, false
}

func (t cueTurn) utterance(span overlap.Span) overlap.Utterance {
	u := overlap.Utterance{Span: span, Speaker: strings.TrimSpace(overlap.Printable(html.UnescapeString(t.speaker))), Text: t.text}
	if strings.Contains(t.text, "<") {
		u.Text, u.Words = cueStamp.ReplaceAllString(t.text, ""), stampedWords(t.text, span)
	}
	u.Text = cuePlainText(u.Text)
	return u
}

func cuePlainText(text string) string {
	return strings.Join(strings.Fields(html.UnescapeString(text)), " ")
}

// stampedWords reads `so <00:01.200>then`, in which each word lasts until the next time.
func stampedWords(text string, span overlap.Span) []overlap.Word {
	var words []overlap.Word
	from, start := 0, span.Start
	addUntil := func(to int, end time.Duration) {
		if said := cuePlainText(text[from:to]); said != "" {
			words = append(words, overlap.Word{Span: overlap.Span{Start: start, End: end}, Text: said})
		}
	}
	for _, at := range cueStamp.FindAllStringSubmatchIndex(text, -1) {
		stamp, _ := parsePlain(text[at[2]:at[3]], time.Second)
		stamp = min(max(stamp, start), span.End)
		addUntil(at[0], stamp)
		from, start = at[1], stamp
	}
	if from > 0 {
		addUntil(len(text), span.End)
	}
	return words
}
