package learn

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
)

func TestReportReproducesThePapersTable(t *testing.T) {
	times := func(class, n int) []int { return slices.Repeat([]int{class}, n) }
	r := NewReport([]string{"true", "false"},
		slices.Concat(times(0, 33), times(1, 21)),
		slices.Concat(times(0, 27), times(1, 6), times(1, 16), times(0, 5)))
	var got []string
	for _, s := range []Scores{r.Classes["true"], r.Classes["false"], r.Macro, r.Weighted} {
		got = append(got, fmt.Sprintf("%.2f %.2f %.2f %d", s.Precision, s.Recall, s.F1, s.Support))
	}
	got = append(got, fmt.Sprintf("%.2f %.2f %.3f %.2f %v", r.Accuracy, r.MacroF1, r.Interval, r.Baseline, r.Confusion))
	want := []string{
		"0.84 0.82 0.83 33", "0.73 0.76 0.74 21", "0.79 0.79 0.79 54", "0.80 0.80 0.80 54",
		"0.80 0.79 [0.671 0.882] 0.61 [[27 6] [5 16]]",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestReportWithNothingToCount(t *testing.T) {
	classes := []string{"a", "b", "unused"}
	for _, c := range []struct {
		truth, predicted []int
		macroF1          float64
	}{{nil, nil, 0}, {[]int{0}, []int{1}, 0}, {[]int{0, 1}, []int{0, 1}, 1}} {
		r := NewReport(classes, c.truth, c.predicted)
		if _, err := json.Marshal(r); err != nil || r.MacroF1 != c.macroF1 { // JSON refuses NaN
			t.Errorf("%v: %+v, %v", c, r, err)
		}
	}
}
