package learn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// ruledTable is normal noise, labelled by a rule that may also change the row. A tenth of the labels are flipped.
func ruledTable(rows, columns int, seed uint64, rule func(x []float64) bool) Table {
	random, table := rand.New(rand.NewPCG(seed, 7)), Table{Dense: columns, Classes: 2}
	for range rows {
		x, label := make([]float64, columns), 0
		for j := range x {
			x[j] = random.NormFloat64()
		}
		if rule(x) != (random.Float64() < 0.1) {
			label = 1
		}
		table.Rows, table.Labels = append(table.Rows, Row{Dense: x}), append(table.Labels, label)
	}
	return table
}

func TestTreeFindsTheRuleAndPrunesTheRest(t *testing.T) {
	hide := func(x []float64, missing bool) bool {
		if missing {
			x[2] = math.NaN()
		}
		return missing
	}
	for name, c := range map[string]struct {
		rule  func(x []float64) bool
		usage map[int]float64
	}{
		"two thresholds":  {func(x []float64) bool { return x[3] > 0 && x[5] > -1 }, map[int]float64{3: 0.67, 5: 0.33}},
		"missing alone":   {func(x []float64) bool { return hide(x, math.Sin(1e6*x[0]) > 0) }, map[int]float64{2: 1}},
		"missing or low":  {func(x []float64) bool { return hide(x, math.Sin(1e6*x[0]) > 0.7) || x[2] < -0.5 }, map[int]float64{2: 1}},
		"missing or high": {func(x []float64) bool { return hide(x, math.Sin(1e6*x[0]) > 0.7) || x[2] > 0.5 }, map[int]float64{2: 1}},
	} {
		tree, _ := FitTree(t.Context(), ruledTable(1500, 20, 1, c.rule), []int{1, 1}, 1)
		for column, share := range tree.Usage() {
			if math.Abs(share-c.usage[column]) > 0.03 {
				t.Errorf("%s: column %d has usage %.2f", name, column, share)
			}
		}
		test, right := ruledTable(2000, 20, 2, c.rule), 0
		for i, row := range test.Rows {
			if asked, leaf := tree.Path(row); leaf.Class() == test.Labels[i] && len(asked) <= len(c.usage) {
				right++
			}
		}
		if right < 1740 {
			t.Errorf("%s: %d of 2000 are right by the shortest path, where 1800 could be", name, right)
		}
	}
}

func TestTreeIsRepeatableAndStopsWhenCancelled(t *testing.T) {
	table := ruledTable(300, 5, 1, func(x []float64) bool { return x[0] > x[1] })
	a, _ := FitTree(t.Context(), table, []int{1, 1}, 3)
	if b, _ := FitTree(t.Context(), table, []int{1, 1}, 3); !reflect.DeepEqual(a, b) {
		t.Error("one seed gave two trees")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := FitTree(ctx, table, []int{1, 1}, 3); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDownsampleFollowsItsSeed(t *testing.T) {
	labels := append(make([]int, 100), 1, 1, -1)
	picked := Downsample(labels, 2, 1)
	if len(picked) != 4 || !slices.Equal(picked[2:], []int{100, 101}) || !slices.Equal(picked, Downsample(labels, 2, 1)) || slices.Equal(picked, Downsample(labels, 2, 2)) {
		t.Errorf("got %v", picked)
	}
}

func BenchmarkFitTreeOnEmbeddings(b *testing.B) {
	table := ruledTable(10_000, 1000, 1, func(x []float64) bool { return x[0]+x[1] > x[2] })
	for b.Loop() {
		_, _ = FitTree(b.Context(), table, []int{1, 1}, 1)
	}
}
