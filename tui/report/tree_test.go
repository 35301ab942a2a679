package report

import (
	"slices"
	"strings"
	"testing"

	"overtalk/overlap/learn"
	"overtalk/overlap/suggest"
	"overtalk/tui"
)

func TestTreeReportGivesThePapersFiguresAndFits(t *testing.T) {
	var truth, predicted []int
	for cell, count := range []int{109, 35, 43, 101} {
		truth = append(truth, slices.Repeat([]int{cell / 2}, count)...)
		predicted = append(predicted, slices.Repeat([]int{cell % 2}, count)...)
	}
	paper := learn.NewReport([]string{"complete", "fragment"}, truth, predicted)
	leaf := suggest.Branch{Feature: strings.Repeat("long\a name ", 9), Test: "> -0.0181 or missing", Class: "fragment", Right: 10_000, Items: 10_000}
	root := leaf
	for range 8 {
		root.Branches = []suggest.Branch{root, leaf}
	}
	tree := suggest.TreeEvaluation{Balanced: paper, Rarest: "fragment", Rate: 0.007, Precision: 0.02, Root: root, Usage: []suggest.Usage{{Feature: "jitter", Share: 0.272}}}
	lines := treeTraining(tui.Theme{}, tree, 78)
	for _, line := range lines {
		if tui.Width(line) > 78 || strings.Contains(line, "\a") {
			t.Errorf("bad line %q", line)
		}
	}
	text := strings.Join(strings.Fields(strings.Join(Training(tui.Theme{}, suggest.Evaluation{All: paper, Tree: &tree}, 78), " ")), " ")
	for _, want := range []string{
		"complete 109 35 fragment 43 101", "Accuracy 72.9%", "fragment 74.3% 70.1%", "rate of 0.7% in these labels, precision for fragment is 2.0%", "jitter 27.2%", "> -0.0181 or missing fragment",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %s", want, text)
		}
	}
}
