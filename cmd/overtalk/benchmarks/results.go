package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// result is one number that a benchmark reported, under a name such as "Export/all:median-ms".
type result struct {
	name  string
	value float64
}

type results []result

var resultLine = regexp.MustCompile(`(?m)^Benchmark(\S+?)(?:-\d+)?[ \t]+\d+\t(.*)$`)

// millions renames go test's own units, once they are a million times as large.
var millions = map[string]string{"ns/op": "op-ms", "B/op": "allocated-MB"}

// parse reads the output of go test.
func parse(output string) (all results) {
	for _, line := range resultLine.FindAllStringSubmatch(output, -1) {
		for metric := range strings.SplitSeq(line[2], "\t") {
			number, unit, _ := strings.Cut(strings.TrimSpace(metric), " ")
			if larger, ok := millions[unit]; ok {
				number, unit = number+"e-6", larger
			}
			if value, err := strconv.ParseFloat(number, 64); err == nil {
				all = append(all, result{line[1] + ":" + unit, value})
			}
		}
	}
	slices.SortFunc(all, func(a, b result) int { return strings.Compare(a.name, b.name) })
	return all
}

// find gives the results whose names match a regular expression.
// With "A ÷ B" it divides those of A by those of B, in order.
func (all results) find(query string) (found results) {
	if above, below, divided := strings.Cut(query, " ÷ "); divided {
		found, divisors := all.find(above), all.find(below)
		if len(found) != len(divisors) {
			return nil
		}
		for i := range found {
			found[i].value /= divisors[i].value
		}
		return found
	}
	pattern := regexp.MustCompile("^" + query + "$")
	for _, r := range all {
		if pattern.MatchString(r.name) {
			found = append(found, r)
		}
	}
	return found
}
