package project

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"overtalk/store/corpus"
)

// FilterGuide is the whole filter language, as examples with their meanings.
var FilterGuide = [][]string{
	{"label=interruption", "has that label; label=a|b for either"},
	{"unlabelled", "or labelled, flagged, note, unheard, assisted"},
	{"sampled", "or inconsistent (in a retest), marked (as cut off)"},
	{"note~unsure", "the note contains that"},
	{"recording=2", "by its number or name; recording=1..8 is a range"},
	{"speaker=Pink", "who comes in; holder=Blue is who was talking"},
	{"text=yeah", "says just that; text~yeah contains it"},
	{"duration<500ms", "of the utterance; also <=, >, >=, =, and 1s..2s"},
	{"overlap>1s", "how long both talk"},
	{"onset>2s", "after the holder's; or =simultaneous, mid-turn, terminal"},
	{"labelled=today", "or yesterday, >=2027-01-31, <2h (ago)"},
	{"not flagged", "the opposite; also !flagged and speaker!=Pink"},
}

// FilterError is a mistake in a filter.
type FilterError struct{ Problem string }

func (e FilterError) Error() string { return e.Problem + ".\n" + FilterHelp() }

// FilterHelp is FilterGuide as text.
func FilterHelp() string {
	lines := []string{"A filter is one or more of these, all of which must hold:"}
	for _, row := range FilterGuide {
		lines = append(lines, fmt.Sprintf("  %-19s %s", row[0], row[1]))
	}
	return strings.Join(lines, "\n")
}

func mistake(problem string) error { return FilterError{problem} }

// term is one condition of a filter, such as speaker!=Pink|Blue.
type term struct {
	field    string
	operator string // empty for a bare word such as flagged
	values   []string
	negated  bool
}

type predicate func(*Item) bool

var (
	operatorGap = regexp.MustCompile(`\s*(!=|!~|<=|>=|==|[=~<>|])\s*`)
	filterToken = regexp.MustCompile(`(?:"[^"]*"?|[^\s,"])+|,`)
	termShape   = regexp.MustCompile(`^(!?)([\pL-]+)(?:(!=|!~|<=|>=|==|[=~<>:])(.*))?$`)
)

// parseFilter forgives what people type: spaces round signs, commas or "and" between terms,
// and a name of several words without quotes.
func parseFilter(text string) ([]term, error) {
	var terms []term
	negated, afterComma := false, false
	tokens := filterToken.FindAllString(closeGaps(text), -1)
	for i, token := range tokens {
		word := strings.ToLower(token)
		joins := i+1 == len(tokens) || startsTerm(tokens[i+1]) || strings.EqualFold(tokens[i+1], "not") // else it is part of a value
		switch {
		case token == "," || word == "and" && joins:
		case word == "not" && joins:
			negated = !negated
		case word == "or":
			if joins {
				return nil, mistake(`"or" goes only between values, as in speaker=Pink or Blue`)
			}
		case startsTerm(token):
			parts := termShape.FindStringSubmatch(token)
			t := term{field: fieldName(parts[2]), operator: parts[3], negated: negated != (parts[1] == "!")}
			terms, negated = append(terms, t.with(parts[4])), false
		case len(terms) == 0 || terms[len(terms)-1].operator == "":
			return nil, mistake(fmt.Sprintf("%q is not a filter", token))
		default:
			terms[len(terms)-1].extend(alternatives(token), afterComma)
		}
		afterComma = token == "," || word == "or"
	}
	if negated {
		return nil, mistake(`nothing follows "not"`)
	}
	return terms, nil
}

func startsTerm(token string) bool {
	parts := termShape.FindStringSubmatch(token)
	return parts != nil && (parts[3] != "" || isBare(fieldName(parts[2])))
}

// closeGaps leaves what is in quotes alone.
func closeGaps(text string) string {
	parts := strings.Split(text, `"`)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = operatorGap.ReplaceAllString(parts[i], "$1")
	}
	return strings.Join(parts, `"`)
}

func (t term) with(value string) term {
	if operator, opposite := strings.CutPrefix(t.operator, "!"); opposite {
		t.operator, t.negated = operator, !t.negated
	}
	if t.operator == "==" || t.operator == ":" {
		t.operator = "="
	}
	t.values = alternatives(value)
	return t
}

// extend takes a word after a comma as another value, and after a space as more of the last.
func (t *term) extend(values []string, afterComma bool) {
	if !afterComma {
		t.values[len(t.values)-1] += " " + values[0]
		values = values[1:]
	}
	t.values = append(t.values, values...)
}

func alternatives(value string) []string {
	return strings.Split(strings.ReplaceAll(value, `"`, ""), "|")
}

// compile reads a filter against the history as it stood at a time.
func (p *Project) compile(text string, at time.Time) (predicate, error) {
	terms, err := parseFilter(text)
	if err != nil {
		return nil, err
	}
	tests := make([][]predicate, len(terms))
	for i, t := range terms {
		for _, value := range t.values {
			test, err := condition{p, at, t.field, t.operator, value}.predicate()
			if err != nil {
				return nil, err
			}
			tests[i] = append(tests[i], test)
		}
	}
	return func(item *Item) bool {
		for i, t := range terms {
			if slices.ContainsFunc(tests[i], func(test predicate) bool { return test(item) }) == t.negated {
				return false
			}
		}
		return true
	}, nil
}

// Search narrows items by what is being typed: a filter, or else words to look for in their text.
func (p *Project) Search(items []*Item, typed string) ([]*Item, error) {
	match, err := p.compile(typed, present)
	if err != nil && !strings.ContainsAny(typed, "=~<>") {
		match, err = condition{p, present, "text", "~", strings.TrimSpace(typed)}.predicate()
	}
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { return !match(item) }), nil
}

// checkNames explains a filter that matches nothing because it names someone or something that is not there.
func (p *Project) checkNames(text string) error {
	terms, err := parseFilter(text)
	for _, t := range terms {
		var names []string
		for _, r := range p.Recordings {
			switch t.field {
			case "recording":
				names = append(names, r.Name)
			case "speaker", "holder":
				names = append(names, r.Conversation.Speakers...)
			}
		}
		if len(names) > 0 && !slices.ContainsFunc(t.values, func(value string) bool {
			return slices.ContainsFunc(names, condition{p, present, t.field, t.operator, value}.nameTest())
		}) {
			return mistake(fmt.Sprintf("no %s is called %s; there are %s", t.field, strings.Join(t.values, " or "), someOf(names)))
		}
	}
	return err
}

func someOf(names []string) string {
	const most = 8
	slices.SortFunc(names, corpus.CompareNatural)
	if names = slices.Compact(names); len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
