package learn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
)

var trueLogistic = Logistic{Weights: [][]float64{{1, -1, 0.5, 1, 0}, {-1, 0, 0, 0, 1}, {0, 1, -0.5, -1, -1}}}

// drawnFromLogistic is synthetic: correlated columns, with labels drawn from trueLogistic.
func drawnFromLogistic(rows int) Table {
	random, p := rand.New(rand.NewPCG(1, 2)), make([]float64, 3)
	table := Table{Dense: 2, Sparse: 2, Classes: 3}
	for range rows {
		x := random.NormFloat64()
		row := Row{Dense: []float64{x, x + random.NormFloat64()/2}, Ones: []int32{random.Int32N(2)}[:random.IntN(2)]}
		trueLogistic.Predict(row, p)
		label := 0
		for draw := random.Float64(); label < 2 && draw > p[label]; label++ {
			draw -= p[label]
		}
		table.Rows, table.Labels = append(table.Rows, row), append(table.Labels, label)
	}
	return table
}

func TestLogisticRecoversTrueProbabilities(t *testing.T) {
	table := drawnFromLogistic(20_000)
	model, err := FitLogistic(t.Context(), table)
	if err != nil {
		t.Fatal(err)
	}
	got, want := make([]float64, 3), make([]float64, 3)
	for _, row := range table.Rows[:200] {
		model.Predict(row, got)
		trueLogistic.Predict(row, want)
		if floats.Distance(got, want, math.Inf(1)) > 0.04 {
			t.Fatalf("got %.3f, want %.3f", got, want)
		}
	}
}

func TestLogisticGradientMatchesFiniteDifferences(t *testing.T) {
	loss := newLogisticLoss(drawnFromLogistic(50))
	at, got := make([]float64, 15), make([]float64, 15)
	for i := range at {
		at[i] = math.Sin(float64(i))
	}
	loss.gradient(got, at)
	if want := fd.Gradient(nil, loss.value, at, &fd.Settings{Formula: fd.Central}); !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLogisticStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := FitLogistic(ctx, drawnFromLogistic(50)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
