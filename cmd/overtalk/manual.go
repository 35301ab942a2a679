package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func manualCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "manual",
		Short:   "Write the man page",
		Example: "  overtalk manual > overtalk.1",
		Hidden:  true,
		Args:    takes(),
		RunE: work(func(command *cobra.Command, _ []string) error {
			_, err := os.Stdout.WriteString(manPage(command.Root()))
			return err
		}),
	}
}

// manPage puts the help of every command and topic on one page.
func manPage(root *cobra.Command) string {
	var page roff
	page.request(`.TH OVERTALK 1 "" "overtalk %s"`, escapeRoff(root.Version))
	page.request(".nh\n.ad l\n.SH NAME\novertalk \\- find, label and export overlapping speech")
	page.request(".SH SYNOPSIS")
	page.verbatim("overtalk DIR [flags]\novertalk COMMAND [arguments] [flags]\novertalk --version")
	page.request(".SH DESCRIPTION")
	page.prose(description(root))
	page.verbatim(root.Example)
	page.request(".SH COMMANDS")
	for _, command := range root.Commands() {
		if command.IsAvailableCommand() {
			page.command(command)
		}
	}
	for _, topic := range root.Commands() {
		if topic.IsAdditionalHelpTopicCommand() {
			page.request(".SH %s", strings.ToUpper(topic.Name()))
			page.verbatim(description(topic))
		}
	}
	page.request(".SH EXIT STATUS")
	page.prose(fmt.Sprintf("0 on success, %d if the work failed, and %d if the command line was wrong.", exitFailure, exitMisuse))
	return page.String()
}

// roff is a man page's source.
type roff struct{ strings.Builder }

func (r *roff) request(format string, args ...any) { fmt.Fprintf(r, format+"\n", args...) }

func (r *roff) command(command *cobra.Command) {
	r.request(`.SS "overtalk %s"`, escapeRoff(command.Use))
	r.prose(description(command))
	r.verbatim(command.Example)
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		switch flag.DefValue {
		case "", "0", "0s", "false", "[]":
		default:
			usage += " (default " + flag.DefValue + ")"
		}
		r.request(".TP\n\\fB%s\\fR \\fI%s\\fR\n%s", escapeRoff("--"+flag.Name), escapeRoff(value), escapeRoff(usage))
	})
}

func (r *roff) prose(text string) {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		r.request(".PP\n%s", escapeRoff(paragraph))
	}
}

func (r *roff) verbatim(text string) { r.request(".PP\n.nf\n%s\n.fi", escapeRoff(text)) }

var roffNames = map[rune]string{
	'.': `\&.`, '\\': `\e`, '-': `\-`, '\'': `\(aq`, '"': `\(dq`, '`': `\(ga`, '~': `\(ti`, '^': `\(ha`,
}

// escapeRoff keeps text from being read as requests, and keeps its punctuation fit to paste into a shell.
func escapeRoff(text string) string {
	var escaped strings.Builder
	for _, c := range text {
		switch name, special := roffNames[c]; {
		case special:
			escaped.WriteString(name)
		case c > '~':
			fmt.Fprintf(&escaped, `\[u%04X]`, c)
		default:
			escaped.WriteRune(c)
		}
	}
	return escaped.String()
}
