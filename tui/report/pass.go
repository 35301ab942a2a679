package report

import (
	"cmp"

	"overtalk/overlap"
	"overtalk/store/project"
	"overtalk/tui"
)

// Pass says what a pass has changed, from what to what.
func Pass(t tui.Theme, q *project.Queue) []string {
	moves, kept := q.Outcome()
	name := func(label overlap.Label) string {
		return t.Colour(label.Colour).Render(cmp.Or(label.Name, "unlabelled"))
	}
	var rows [][]string
	add := func(count int, what string) {
		rows = append(rows, []string{tui.Right(overlap.Number(count), len(overlap.Number(len(q.Items)))), what})
	}
	for _, move := range moves {
		add(move.Count, name(move.From)+" → "+name(move.To))
	}
	add(kept, "kept")
	if left := len(q.Items) - q.Done; left > 0 {
		add(left, t.Muted.Render("not reached"))
	}
	return tui.Table(rows, 2)
}
