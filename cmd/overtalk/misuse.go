package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// takes checks for exactly the named arguments.
func takes(names ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		usage := "overtalk " + strings.TrimPrefix(command.Use, "overtalk ")
		switch {
		case len(args) < len(names) && !command.HasParent():
			return errors.New("name a folder of transcripts and audio, as in: overtalk meetings/\nOr try it on a built-in conversation: overtalk demo")
		case len(args) < len(names):
			return fmt.Errorf("%s is missing: write %s", names[len(args)], usage)
		case len(args) > len(names):
			return fmt.Errorf("%q is one argument too many: write %s, with quotes round a path or filter that has spaces", args[len(names)], usage)
		}
		return nil
	}
}

// exclusive refuses any two of the flags together.
func exclusive(command *cobra.Command, flags ...string) {
	command.Args = cobra.MatchAll(command.Args, func(command *cobra.Command, _ []string) error {
		given := slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return !command.Flags().Changed(flag) })
		if len(given) > 1 {
			return fmt.Errorf("--%s and --%s do not go together: leave one out", given[0], given[1])
		}
		return nil
	})
}

// explainFlag gives an example where the flag parser would quote Go's own error.
func explainFlag(_ *cobra.Command, err error) error {
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	var example string
	switch invalid.GetFlag().Value.Type() {
	case "duration":
		example = "a time with its unit, such as 200ms, 30s or 20m"
	case "int", "int64", "uint64":
		example = "a whole number, such as 10"
	case "float64":
		example = "a number, such as 0.5 or 25"
	default:
		return err
	}
	return fmt.Errorf("--%s cannot be %q: write %s", invalid.GetFlag().Name, invalid.GetValue(), example)
}
