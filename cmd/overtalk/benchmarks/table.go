package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"overtalk/overlap"
)

// targets has a heading or a row on each line. A row's cells are: the measure; the results, as results.find takes them;
// their unit; a goal; and for a comparison, its ratio and what that is. A goal that ends in × is for the ratio.
//
//go:embed targets.tsv
var targets string

func printTable(out io.Writer, all results) error {
	fmt.Fprintln(out, "| Measure | Result | Ratio | Goal | Met |\n|---|--:|--:|--:|---|")
	var missing []error
	for line := range strings.Lines(targets) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		if len(cells) == 1 {
			fmt.Fprintf(out, "| **%s** | | | | |\n", cells[0])
			continue
		}
		cells = append(cells, "", "", "")
		measure, figures, unit, goal, ratios, ratioOf := cells[0], all.find(cells[1]), cells[2], cells[3], all.find(cells[4]), cells[5]
		judged := figures
		if strings.HasSuffix(goal, "×") {
			judged = ratios
		} else if goal != "" {
			goal += " " + unit
		}
		if len(figures) == 0 || len(judged) == 0 {
			missing = append(missing, fmt.Errorf("no result for %q: its benchmark failed, or lacked its data or a program", measure))
			fmt.Fprintf(out, "| %s | not run | | %s | |\n", measure, goal)
			continue
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s |\n", measure, figures.show(" "+unit), ratios.show("× "+ratioOf), goal, judged.meet(goal))
	}
	return errors.Join(missing...)
}

// show gives one figure, or the lowest and the highest.
func (all results) show(unit string) string {
	var values []float64
	for _, r := range all {
		values = append(values, r.value)
	}
	if values == nil {
		return ""
	}
	return strings.Join(slices.Compact([]string{round(slices.Min(values)), round(slices.Max(values))}), " to ") + unit
}

func round(value float64) string {
	if value < 10 {
		return strconv.FormatFloat(value, 'f', 1, 64)
	}
	return overlap.Number(int(math.Round(value)))
}

// meet judges every result by a goal such as "≤ 1,000 ms" or "≥ 2×".
func (all results) meet(goal string) string {
	var sign string
	var limit float64
	if _, err := fmt.Sscanf(strings.ReplaceAll(goal, ",", ""), "%s %f", &sign, &limit); err != nil {
		return ""
	}
	if slices.ContainsFunc(all, func(r result) bool { return sign == "≤" && r.value > limit || sign == "≥" && r.value < limit }) {
		return "**no**"
	}
	return "yes"
}
