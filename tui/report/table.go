package report

import (
	"overtalk/overlap"
	"overtalk/tui"
)

func muted(t tui.Theme, cells ...string) []string {
	for i, cell := range cells {
		cells[i] = t.Muted.Render(cell)
	}
	return cells
}

// Confusion has a row and a column for each class. Agreement lies on the diagonal.
func Confusion(t tui.Theme, corner string, names []string, counts [][]int) []string {
	rows := [][]string{muted(t, corner)}
	for i, name := range names {
		rows[0] = append(rows[0], t.Muted.Render(tui.Clip(name, widestShort)))
		row := []string{tui.Clip(name, widestShort)}
		for j, count := range counts[i] {
			if row = append(row, overlap.Number(count)); i == j {
				row[1+j] = t.Strong.Render(row[1+j])
			}
		}
		rows = append(rows, row)
	}
	return tui.Table(rows, 1)
}
