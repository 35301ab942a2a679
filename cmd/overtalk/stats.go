package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"overtalk/overlap"
	"overtalk/store/project"
	"overtalk/tui"
)

func statsCommand() *cobra.Command {
	var flags projectFlags
	var asJSON bool
	command := &cobra.Command{
		Use:     "stats DIR",
		Short:   "Show progress and the balance of the labels",
		Long:    "Shows progress and the balance of the labels.\n\n" + aboutDir,
		Example: "  overtalk stats meetings/",
		Args:    takes("DIR"),
		RunE: flags.with(func(_ *cobra.Command, p *project.Project) error {
			stats, orphans := p.Stats(p.Items), len(p.Orphans())
			counts := map[string]int{}
			rows := [][]string{{"label", "items"}}
			for _, class := range stats.Classes {
				counts[class.Label.Name] = class.Count
				rows = append(rows, []string{class.Label.Name, overlap.Number(class.Count)})
			}
			if asJSON {
				return printReport(struct {
					Items    int            `json:"items"`
					Labelled int            `json:"labelled"`
					Labels   map[string]int `json:"labels"`
					Orphans  int            `json:"orphans"`
					Unheard  int            `json:"unheard"`
				}{stats.Items, stats.Labelled, counts, orphans, stats.Unheard})
			}
			return printLines(append([]string{fmt.Sprintf("%s of %s labelled, %s", overlap.Number(stats.Labelled),
				overlap.Count(stats.Items, "item"), overlap.Count(orphans, "orphan")), ""}, tui.Table(rows, 1)...))
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "write one JSON object")
	flags.register(command)
	return command
}
