package transcript

import (
	"strings"
	"time"
	"unicode"
)

// tierPause reports whether text is what aligners and Praat write in a silence.
func tierPause(text string) bool {
	const longest = len("<silence>")
	if len(text) > longest {
		return false
	}
	switch strings.ToLower(text) {
	case "sil", "sp", "<p:>", "<p>", "<sil>", "[sil]", "!sil", "<eps>", "{sl}", "silent":
		return true
	}
	return false
}

// tierUntranscribed reports whether text stands for speech that nobody wrote down.
func tierUntranscribed(text string) bool {
	switch strings.ToLower(strings.TrimRight(text, " .?!")) {
	case "", "0", "xxx", "yyy", "www", "sounding", "speech":
		return true
	}
	return false
}

// tierMostly reports whether more than half of the annotations pass a test.
func tierMostly(annotations []Annotation, test func(i int, a Annotation) bool) bool {
	passed := 0
	for i, a := range annotations {
		if test(i, a) {
			passed++
		}
	}
	return passed*2 > len(annotations)
}

func tierPhrases(annotations []Annotation) bool {
	return tierMostly(annotations, func(_ int, a Annotation) bool { return strings.Contains(a.Text, " ") })
}

// tierOnlyIDs reports whether a tier is blank or merely numbers its annotations, as in "story.012".
func tierOnlyIDs(annotations []Annotation) bool {
	const longestID = 60
	previous, ids := "", 0
	for _, a := range annotations {
		numbered := a.Text != previous && len(a.Text) <= longestID && strings.Count(a.Text, " ") <= 1 && strings.ContainsFunc(a.Text, unicode.IsDigit)
		if previous = a.Text; a.Text == "" || numbered && !tierUntranscribed(a.Text) {
			ids++
		}
	}
	return ids*10 >= len(annotations)*9
}

// tierRepetitive reports whether a tier uses a few labels over and over, as codes and quiet listeners do.
func tierRepetitive(annotations []Annotation) bool {
	const usesEach, mostLabels = 4, 20
	labels, uses := map[string]bool{}, 0
	for _, a := range annotations {
		if !tierUntranscribed(a.Text) {
			labels[a.Text], uses = true, uses+1
		}
		if len(labels) > mostLabels {
			return false
		}
	}
	return uses >= usesEach*max(2, len(labels))
}

// tierStates reports whether labels are single signs or follow on without a gap, as no listener's do.
func tierStates(annotations []Annotation) bool {
	return tierMostly(annotations, func(i int, a Annotation) bool {
		return len(a.Text) == 1 || i > 0 && annotations[i-1].End == a.Start
	})
}

// tierStarts holds the times at which annotations start on the speech tiers so far.
type tierStarts map[time.Duration]*tierCandidate

// echoes reports whether a tier keeps step with one of them, as its translation or its words would.
func (s tierStarts) echoes(tier *tierCandidate) bool {
	const fewest = 3
	shared := map[*tierCandidate]int{}
	for _, a := range tier.Annotations {
		if other := s[a.Start]; other != nil {
			shared[other]++
			if n := shared[other]; n >= fewest && n*5 >= min(len(tier.Annotations), len(other.Annotations))*4 {
				return true
			}
		}
	}
	return false
}

func (s tierStarts) add(tier *tierCandidate) {
	for _, a := range tier.Annotations {
		s[a.Start] = tier
	}
}

// tierDeal gives each whole the parts whose middles lie in it. Both are in time order.
func tierDeal(wholes, parts []Annotation) [][]Annotation {
	middle := func(i int) time.Duration { return (parts[i].Start + parts[i].End) / 2 }
	dealt, at := make([][]Annotation, len(wholes)), 0
	for i, whole := range wholes {
		for at < len(parts) && middle(at) < whole.Start {
			at++
		}
		first := at
		for at < len(parts) && middle(at) < whole.End {
			at++
		}
		dealt[i] = parts[first:at]
	}
	return dealt
}
