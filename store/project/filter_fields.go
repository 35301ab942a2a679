package project

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"overtalk/overlap"
	"overtalk/store"
	"overtalk/store/corpus"
	"overtalk/store/dataset"
)

// condition is a term with one of its values.
type condition struct {
	project                *Project
	at                     time.Time
	field, operator, value string
}

// Inconsistent is the filter for labels that a retest answered otherwise.
const Inconsistent = "inconsistent"

// fieldName accepts American spelling, and the other forms that come to mind first.
func fieldName(word string) string {
	switch word = strings.ReplaceAll(strings.ToLower(word), "labeled", "labelled"); word {
	case "flag":
		return "flagged"
	case "noted", "has-note":
		return "note"
	}
	return word
}

func isBare(field string) bool {
	return slices.Contains([]string{"labelled", "unlabelled", "flagged", "note", "unheard", "assisted", "sampled", "marked", Inconsistent}, field)
}

func (c condition) labelEvent(item *Item) *entry {
	return last(item.entries, store.KindLabel, c.project.Scheme.ID, c.at)
}

func (c condition) predicate() (predicate, error) {
	if c.operator == "" {
		return c.bare(), nil
	}
	if c.value == "" && c.operator != "~" {
		return nil, mistake(fmt.Sprintf("%s%s needs a value", c.field, c.operator))
	}
	switch c.field {
	case "label", "recording", "speaker", "holder", "text", "note":
		if c.operator != "=" && c.operator != "~" {
			return nil, mistake(fmt.Sprintf("%s goes with = or ~, not %s", c.field, c.operator))
		}
		return c.textual()
	case "duration":
		return c.length(func(item *Item) time.Duration { return item.Utterance().Duration() })
	case "overlap":
		return c.length(func(item *Item) time.Duration { return item.Utterance().Intersect(item.Held().Span).Duration() })
	case "onset":
		return c.onset()
	case "labelled":
		return c.when()
	}
	return nil, mistake(fmt.Sprintf("%q is not a filter", c.field+c.operator+c.value))
}

func (c condition) bare() predicate {
	switch c.field {
	case "flagged":
		return func(item *Item) bool { return flagged(item.entries, c.at) }
	case "note":
		return func(item *Item) bool { return noteOf(item.entries, c.at) != "" }
	case "assisted":
		return func(item *Item) bool { e := c.labelEvent(item); return e != nil && e.Assisted }
	case Inconsistent:
		return func(item *Item) bool { return secondThought(item, c.project.Scheme.ID, c.at) != "" }
	case "sampled":
		return c.project.isSampled
	case "marked":
		return func(item *Item) bool { return overlap.CutOff(item.Utterance().Text) }
	case "unheard":
		return func(item *Item) bool { return sourceOf(item.entries, c.project.Scheme.ID, c.at) == store.Unheard }
	}
	wanted := c.field == "labelled"
	return func(item *Item) bool { return (c.labelEvent(item) != nil) == wanted }
}

func (c condition) textual() (predicate, error) {
	test := c.nameTest()
	switch c.field {
	case "label":
		return c.label(test)
	case "recording":
		matching := map[*Recording]bool{}
		for _, r := range c.project.Recordings {
			matching[r] = test(r.Name)
		}
		return func(item *Item) bool { return matching[item.Recording] }, nil
	case "speaker":
		return func(item *Item) bool { return test(item.Utterance().Speaker) }, nil
	case "holder":
		return func(item *Item) bool { return test(item.Held().Speaker) }, nil
	case "note":
		return func(item *Item) bool { note := noteOf(item.entries, c.at); return note != "" && test(note) }, nil
	}
	if words := overlap.Words(c.value); c.operator == "=" && words != "" {
		test = func(text string) bool { return overlap.Words(text) == words }
	}
	return func(item *Item) bool { // a laugh is found as it is written, and as it is shown
		text := item.Utterance().Text
		return test(text) || strings.ContainsAny(text, "$%#") && test(overlap.Readable(text))
	}, nil
}

func (c condition) label(test func(string) bool) (predicate, error) {
	var ids []string
	for _, label := range c.project.Scheme.Labels {
		if test(label.Name) {
			ids = append(ids, label.ID)
		}
	}
	if ids == nil {
		return nil, mistake(noSuchLabel(c.project.Scheme, c.value).Error())
	}
	return func(item *Item) bool { e := c.labelEvent(item); return e != nil && slices.Contains(ids, e.Label) }, nil
}

// nameTest ignores letter case.
func (c condition) nameTest() func(string) bool {
	lower := strings.ToLower(c.value)
	exact := func(name string) bool { return strings.EqualFold(name, c.value) }
	switch {
	case c.operator == "~":
		return func(name string) bool { return strings.Contains(strings.ToLower(name), lower) }
	case c.field != "recording" || slices.ContainsFunc(c.project.Recordings, func(r *Recording) bool { return exact(r.Name) }):
		return exact
	}
	return recordingTest(lower)
}

// recordingTest takes a number, a range of numbers or of names, or whole words of a name,
// so that "Group 2" is not Group 20.
func recordingTest(value string) func(string) bool {
	from, to, isRange := strings.Cut(value, "..")
	if !isRange {
		from, to, _ = strings.Cut(value, "-")
	}
	low, lowErr := strconv.Atoi(from)
	high, highErr := strconv.Atoi(cmp.Or(to, from))
	if isRange && (lowErr != nil || highErr != nil) { // as in Group 1..Group 8
		var lowOK, highOK bool
		low, lowOK = dataset.GroupNumber(from)
		if high, highOK = dataset.GroupNumber(to); !lowOK || !highOK {
			return func(name string) bool {
				name = strings.ToLower(name)
				return corpus.CompareNatural(from, name) <= 0 && (corpus.CompareNatural(name, to) <= 0 || strings.HasPrefix(name, to))
			}
		}
	} else if lowErr != nil || highErr != nil {
		return func(name string) bool {
			return strings.Contains(" "+overlap.Words(name)+" ", " "+overlap.Words(value)+" ")
		}
	}
	return func(name string) bool { n, ok := dataset.GroupNumber(name); return ok && low <= n && n <= high }
}
