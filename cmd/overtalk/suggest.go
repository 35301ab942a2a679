package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"overtalk/overlap"
	"overtalk/overlap/suggest"
	"overtalk/store/project"
)

type suggestionRow struct {
	namedRow
	Suggestion  string   `json:"suggestion"`
	Probability float64  `json:"probability"`
	Doubt       *float64 `json:"doubt,omitzero"`
}

func suggestCommand() *cobra.Command {
	var flags modelFlags
	var saved string
	command := &cobra.Command{
		Use:   "suggest DIR",
		Short: "List a model's label for every item; store nothing",
		Long: "Fits a model to the labels so far, and lists its suggestion for every item. A labelled\n" +
			"item is judged by a model that did not see it, and gets a doubt from 0 to 1.\n\n" + aboutDir,
		Example: "  overtalk suggest meetings/ --only unlabelled\n  overtalk suggest calls/ --model model.json --json",
		Args:    takes("DIR"),
		RunE: flags.with(func(command *cobra.Command, p *project.Project, items []*project.Item) error {
			var model *suggest.Model
			var err error
			if saved != "" {
				if model, err = project.ReadModel(saved); err != nil {
					return err
				}
				flags.measures.Groups = model.Groups()
			}
			study, err := flags.study(command, p, p.Items)
			if err != nil {
				return err
			}
			flags.model.Model = cmp.Or(flags.model.Model, p.UsualModel())
			opinion := p.Advise(command.Context(), study, model, flags.model)
			if opinion.Err != nil {
				return opinion.Err
			}
			return printSuggestions(p, opinion, items, flags.asJSON)
		}),
	}
	command.Flags().StringVar(&saved, "model", "", "use the model in this `file`, from train --save")
	flags.register(command)
	exclusive(command, "model", "classifier")
	exclusive(command, "model", "features")
	return command
}

func printSuggestions(p *project.Project, opinion *project.Opinion, items []*project.Item, asJSON bool) error {
	describe := func(item *project.Item) suggestionRow {
		s, _ := opinion.Of(item)
		row := suggestionRow{namedRow: nameRow(p, item), Suggestion: s.Label, Probability: s.Probability}
		if row.Label != "" {
			row.Doubt = &s.Doubt
		}
		return row
	}
	if asJSON {
		return printJSON(each(items, describe))
	}
	return printTable(items, func(item *project.Item) []string {
		row, doubt := describe(item), "-"
		if row.Doubt != nil {
			doubt = fmt.Sprintf("%.2f", *row.Doubt)
		}
		return []string{row.Recording, overlap.Clock(overlap.Millis(row.StartMS)), row.Speaker,
			row.Suggestion, fmt.Sprintf("%.2f", row.Probability), cmp.Or(row.Label, "-"), doubt, row.Text}
	}, "recording", "start", "speaker", "suggestion", "probability", "label", "doubt", "text")
}
