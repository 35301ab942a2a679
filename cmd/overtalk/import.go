package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"overtalk/overlap"
	"overtalk/store/project"
)

func importCommand() *cobra.Command {
	flags := projectFlags{options: project.Options{Write: true}}
	var options project.ImportOptions
	var asJSON bool
	command := &cobra.Command{
		Use:   "import DIR FILE",
		Short: "Add labels from the published data.json or from an export",
		Long: "Adds labels from FILE: the published data.json, or an export's folder, table,\n.eaf or .TextGrid.\n" +
			"It is safe to repeat, and one undo in the review screen takes it all back.\n\n" + aboutDir,
		Example: "  overtalk import gap/ data.json --rule previous --rest exclude\n  overtalk import meetings/ dataset/",
		Args:    takes("DIR", "FILE"),
		RunE: flags.with(func(command *cobra.Command, p *project.Project, _ []*project.Item) error {
			if err := explainEmpty(p); err != nil {
				return err
			}
			options.File = command.Flags().Arg(1)
			reports, err := p.Import(options)
			if err = errors.Join(err, printImport(p, reports, asJSON)); err != nil {
				return err
			}
			if !slices.ContainsFunc(reports, project.ImportReport.Matched) {
				return fmt.Errorf("no row of %s matches an item: check that DIR is the corpus that it was made from", options.File)
			}
			return p.Remember()
		}),
	}
	command.Flags().StringVar(&options.Rest, "rest", "", "give this `label` to the other items of the recordings covered")
	command.Flags().BoolVar(&options.Replace, "replace", false, "where a label differs, take the file's")
	command.Flags().BoolVar(&asJSON, "json", false, "write a JSON object for each annotator")
	flags.register(command)
	return command
}

func printImport(p *project.Project, reports []project.ImportReport, asJSON bool) error {
	if asJSON {
		return printJSON(slices.Values(reports))
	}
	var lines []string
	for _, r := range reports {
		lines = append(lines, fmt.Sprintf("Imported %s for %s.", overlap.Count(r.Added+r.Replaced, "label"), r.Annotator))
		note := func(n int, noun, what string, rows ...project.Mismatch) {
			if n > 0 {
				lines = append(lines, overlap.Count(n, noun)+" "+what)
			}
			for _, row := range rows {
				lines = append(lines, fmt.Sprintf("  %s: %s: %s", row.Where, row.Item, row.Reason))
			}
		}
		note(r.Same, "label", "already there.")
		note(r.Replaced, "earlier label", "replaced.")
		note(r.Rest, "other item", "given the label of --rest.")
		note(len(r.Conflicts), "differing label", "not taken (to take the file's, add --replace):", r.Conflicts...)
		note(len(r.Unmatched), "row", "matched nothing:", r.Unmatched...)
		if r.Annotator != p.Annotator {
			lines = append(lines, fmt.Sprintf("To see these labels, add --annotator %q to any command.", r.Annotator))
		}
	}
	return printLines(lines)
}
