package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"overtalk/overlap"
	"overtalk/store"
	"overtalk/store/project"
)

const aboutDir = "DIR is a folder of transcripts and audio, searched recursively, or one transcript."

// projectFlags are the flags of every command that opens a project.
type projectFlags struct {
	options      project.Options
	simultaneous time.Duration
	terminal     int64
	whose        project.Whose
	viewed       bool // the command works on the labels that whose names
	pass         store.Pass
}

func (f *projectFlags) register(command *cobra.Command) {
	flags, rule := command.Flags(), overlap.DefaultRule()
	flags.StringVar((*string)(&f.options.Task), "task", string(overlap.Overlaps), "the `kind` of item: overlaps, windows or fragments")
	flags.StringVar(&f.options.Given.Scheme, "scheme", "", "the `name` of the label scheme to use")
	flags.StringVar((*string)(&f.options.Given.Rule), "rule", "", "the `rule` for overlaps: active, previous or any (default: the project's)")
	flags.DurationVar(&f.simultaneous, "simultaneous", overlap.Millis(rule.SimultaneousMS), "leave out onsets within this `time` of the holder's start")
	flags.Int64Var(&f.terminal, "terminal", rule.TerminalPercent, "leave out onsets in this last `percent` of the holder")
	flags.StringSliceVar(&f.options.Given.Channels, "channels", nil, "who is on each channel, from the left: `names` such as agent,caller")
	flags.StringVar(&f.options.Annotator, "annotator", "", "whose labels: a `name` (default: your user name)")
	complete(command, "task", "overlaps", "windows", "fragments")
	complete(command, "rule", "active", "previous", "any")
	f.registerCorpus(command)
}

// registerCorpus is the part of register that is about files rather than items.
func (f *projectFlags) registerCorpus(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.options.Given.Pairs, "pair", nil, "give a recording its audio: `RECORDING=AUDIO`")
	flags.StringSliceVar(&f.options.Given.Tiers, "tiers", nil, "the `names` of the ELAN or Praat tiers that are speech")
	flags.StringVar(&f.options.Store, "store", "", "the `folder` of labels (default: the nearest overtalk/)")
}

// registerOnly is for the commands that can work on some of the items.
func (f *projectFlags) registerOnly(command *cobra.Command) {
	command.Flags().StringVar(&f.pass.Only, "only", "", "only the items that match this `filter`; see overtalk help filters")
}

// registerWhose is for the commands that can work on other labels than the annotator's own.
func (f *projectFlags) registerWhose(command *cobra.Command) {
	f.viewed = true
	command.Flags().BoolVar(&f.whose.Consensus, "consensus", false, "use all annotators' labels: adjudication first, then most votes")
	f.registerDrift(command)
}

func (f *projectFlags) registerDrift(command *cobra.Command) {
	command.Flags().Float64Var(&f.whose.MaxDrift, "max-drift", 0, "leave out work next to a block of checks with a Δθ above these `degrees`, such as 25")
}

// registerOrder is for the commands that go through items one by one.
func (f *projectFlags) registerOrder(command *cobra.Command) {
	f.registerOnly(command)
	command.Flags().StringVar(&f.pass.Order, "order", project.Orders[0], "the `order`: "+strings.Join(project.Orders, ", "))
	command.Flags().IntVar(&f.pass.Limit, "limit", 0, "stop after this `number` of items")
	command.Flags().Uint64Var(&f.pass.Seed, "seed", 1, "the `number` that fixes a random order")
	complete(command, "order", project.Orders...)
}

// open reads the store, but not yet the corpus.
func (f *projectFlags) open(command *cobra.Command, target string) (*project.Project, error) {
	if f.options.Target = target; isTerminal(os.Stderr) { // reports cost time, so none is asked for unless it can be seen
		f.options.Progress = progress("Reading")
	}
	if command.Flags().Changed("simultaneous") {
		f.options.Given.SimultaneousMS = new(f.simultaneous.Milliseconds())
	}
	if command.Flags().Changed("terminal") {
		f.options.Given.TerminalPercent = &f.terminal
	}
	return project.Open(f.options)
}

// with makes the body of a command that works on the whole corpus in its first argument.
func (f *projectFlags) with(body func(*cobra.Command, *project.Project, []*project.Item) error) func(*cobra.Command, []string) error {
	return work(func(command *cobra.Command, args []string) error {
		p, err := f.open(command, args[0])
		if err != nil {
			return err
		}
		defer p.Close()
		if err := p.Load(command.Context()); err != nil {
			return err
		}
		for _, warning := range p.Warnings() {
			tell("warning: " + warning)
		}
		if len(p.Schemes) > 1 && f.options.Given.Scheme == "" {
			tell(fmt.Sprintf("note: the scheme in use is %s; for another, add --scheme NAME", p.Scheme.Name))
		}
		if f.viewed {
			if f.options.Store != "" && !p.Store.Exists() {
				tell("warning: there is no store in " + f.options.Store + ": check --store")
			}
			if p, err = p.View(f.whose); err != nil {
				return err
			}
			for _, note := range p.Provenance {
				tell("note: " + note)
			}
		}
		items, err := p.Ranked(command.Context(), f.pass)
		if err != nil {
			return err
		}
		if len(items) == 0 && len(p.Items) > 0 {
			tell("No item matches the filter.")
		}
		return body(command, p, items)
	})
}

func complete(command *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// acceptSharedFlags lets a script give the same few flags to every command. Help lists one only where it matters.
func acceptSharedFlags(root *cobra.Command) {
	for _, command := range root.Commands() {
		for _, name := range []string{"store", "annotator", "rule", "task", "seed"} {
			if flags := command.Flags(); command.Runnable() && flags.Lookup(name) == nil {
				flags.String(name, "", "")
				flags.Lookup(name).Hidden = true
			}
		}
	}
}
