package learn

import (
	"math"
	"slices"
)

const (
	deepest    = 8
	mostEdges  = 62 // thresholds tried in a column
	missingBin = mostEdges + 1
)

// grower holds a table with each value as the number of thresholds below it, so that no node sorts.
type grower struct {
	Table
	edges    [][]float64 // by column
	bins     [][]uint8   // by column, then row
	smallest int         // rows in a leaf

	histogram, yes, either []int // room for bestIn
}

func newGrower(table Table) *grower {
	g := &grower{
		Table: table, smallest: max(2, len(table.Rows)/200),
		histogram: make([]int, (missingBin+1)*table.Classes), yes: make([]int, table.Classes), either: make([]int, table.Classes),
	}
	values := make([]float64, len(table.Rows))
	for column := range table.Dense + table.Sparse {
		for i, row := range table.Rows {
			values[i] = row.Value(column)
		}
		edges, bins := thresholds(values), make([]uint8, len(values))
		for i, value := range values {
			bin := missingBin
			if !math.IsNaN(value) {
				bin, _ = slices.BinarySearch(edges, value)
			}
			bins[i] = uint8(bin)
		}
		g.edges, g.bins = append(g.edges, edges), append(g.bins, bins)
	}
	return g
}

// thresholds lie midway between neighbouring values, at even quantiles.
func thresholds(values []float64) (edges []float64) {
	const sampleSize = 1000
	var sorted []float64
	for i := 0; i < len(values); i += 1 + len(values)/sampleSize {
		if !math.IsNaN(values[i]) {
			sorted = append(sorted, values[i])
		}
	}
	slices.Sort(sorted)
	for i := 1; i < len(sorted); i++ {
		if sorted[i] > sorted[i-1] && i*mostEdges > len(edges)*len(sorted) {
			edges = append(edges, (sorted[i-1]+sorted[i])/2)
		}
	}
	return edges
}

// cut is a question in terms of bins.
type cut struct {
	column, bin, missing int
	ifMissing            bool
	purity               float64 // of its two sides together
}

// grow makes an unpruned tree that asks about some columns. It reorders rows.
func (g *grower) grow(rows, columns []int, depth int) *Node {
	n := &Node{Counts: make([]int, g.Classes)}
	for _, i := range rows {
		n.Counts[g.Labels[i]]++
	}
	if depth == deepest || slices.Max(n.Counts) == len(rows) {
		return n
	}
	best := cut{column: -1, purity: purity(n.Counts) + 1e-9}
	for _, column := range columns {
		best = g.bestIn(column, rows, n.Counts, best)
	}
	if best.column < 0 {
		return n
	}
	yes := g.partition(rows, best)
	n.Question = &Question{Column: best.column, Above: OnlyMissing, Missing: best.missing, IfMissing: best.ifMissing || best.missing == 0 && 2*yes > len(rows)}
	if edges := g.edges[best.column]; best.bin < len(edges) {
		n.Question.Above = edges[best.bin]
	}
	n.Yes, n.No = g.grow(rows[:yes], columns, depth+1), g.grow(rows[yes:], columns, depth+1)
	return n
}

// partition moves the rows that answer yes to the front, and counts them.
func (g *grower) partition(rows []int, c cut) (yes int) {
	for at, i := range rows {
		if bin := int(g.bins[c.column][i]); bin > c.bin && (bin != missingBin || c.ifMissing) {
			rows[yes], rows[at] = i, rows[yes]
			yes++
		}
	}
	return yes
}

// bestIn tries each threshold with the missing values on either side, and those values alone.
func (g *grower) bestIn(column int, rows, counts []int, best cut) cut {
	clear(g.histogram)
	clear(g.yes)
	for _, i := range rows {
		g.histogram[int(g.bins[column][i])*g.Classes+g.Labels[i]]++
	}
	missing := g.histogram[missingBin*g.Classes:]
	c := cut{column: column, missing: sum(missing)}
	try := func(yes []int, ifMissing bool) {
		if c.purity, c.ifMissing = g.purityApart(yes, counts, len(rows)), ifMissing; c.purity > best.purity {
			best = c
		}
	}
	for c.bin = len(g.edges[column]); c.bin >= 0; c.bin-- {
		here := g.histogram[c.bin*g.Classes:][:g.Classes]
		if sum(here) == 0 {
			continue
		}
		try(g.yes, false)
		for class := range here {
			g.either[class] = g.yes[class] + missing[class]
			g.yes[class] += here[class]
		}
		if c.missing > 0 {
			try(g.either, true)
		}
	}
	return best
}

// purity is the number of rows less their Gini impurity.
func purity(counts []int) float64 {
	squares := 0
	for _, count := range counts {
		squares += count * count
	}
	return shareOf(squares, sum(counts))
}

// purityApart is that of both sides of a cut, or 0 if one is too small.
func (g *grower) purityApart(yes, counts []int, rows int) float64 {
	size, squares := sum(yes), 0
	if min(size, rows-size) < g.smallest {
		return 0
	}
	for class, count := range counts {
		squares += (count - yes[class]) * (count - yes[class])
	}
	return purity(yes) + shareOf(squares, rows-size)
}
