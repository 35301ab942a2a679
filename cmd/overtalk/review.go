package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"overtalk/overlap"
	"overtalk/tui"
	"overtalk/tui/report"
	"overtalk/tui/screens"
)

type reviewFlags struct {
	projectFlags
	screen screens.Options
}

func reviewCommand() *cobra.Command {
	var flags reviewFlags
	command := &cobra.Command{
		Use:     "review DIR",
		Short:   "Listen and label, from where you left off (the same as overtalk DIR)",
		Long:    "Opens the review screen where you left off. Press ? there for the keys.\n\n" + aboutDir,
		Example: "  overtalk review meetings/\n  overtalk review meetings/ --only 'label=interruption text~yeah' --order duration",
		Args:    takes("DIR"),
		RunE:    work(func(command *cobra.Command, args []string) error { return flags.review(command, args[0]) }),
	}
	flags.register(command)
	return command
}

func (f *reviewFlags) register(command *cobra.Command) {
	command.Flags().StringVar(&f.screen.Player, "player", "", "pipe each clip as WAV to this `command`, such as \"aplay -q\"")
	f.registerOrder(command)
	f.projectFlags.register(command)
}

func (f *reviewFlags) review(command *cobra.Command, target string) error {
	f.options.Write = true
	p, err := f.open(command, target)
	if err != nil {
		return err
	}
	defer p.Close()
	pass, err := p.Passing(f.pass)
	if err != nil {
		return err
	}
	if !isTerminal(os.Stdout) {
		return errors.New("the review screen needs a terminal: to list the items, use overtalk find")
	}
	if len(f.options.Given.Pairs)+len(f.options.Given.Tiers) > 0 { // only the whole corpus can tell whether the names are right
		if err := p.Load(command.Context()); err != nil {
			return err
		}
	}
	if err := p.Remember(); err != nil {
		return err
	}
	if pass != nil {
		if err := p.Commit(pass); err != nil {
			return fmt.Errorf("cannot begin a pass: %s cannot be written (%w); choose another place with --store", p.JournalPath(), err)
		}
	}
	queue, err := screens.Run(command.Context(), p, f.screen)
	if err != nil || queue.Done == 0 || !p.Corpus.Done {
		return err
	}
	if queue.Pass() == nil {
		tell(fmt.Sprintf("%s of %s labelled, in %s", overlap.Number(queue.Done), overlap.Count(len(queue.Items), "item"), p.JournalPath()))
		return nil
	}
	return printStyled(func(t tui.Theme, _ int) []string { return append([]string{"In this pass:"}, report.Pass(t, queue)...) })
}
