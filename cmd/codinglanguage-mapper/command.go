package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol/spelling"
)

// A command has an action, subcommands, or both.
type command struct {
	name    string
	args    string   // as help shows them: "A B" demands two, "[A]" allows one, "[A...]" any number
	choices []string // what the first argument may be, for shell completion
	summary string   // one line, with no full stop
	details string   // further paragraphs of help
	example string   // command lines, without the program's name
	server  bool     // it runs for long, so its heap is not tuned for a single answer

	// setup declares the command's flags and returns what runs once they are parsed.
	setup       func(flags *pflag.FlagSet) action
	subcommands []command
}

// An action carries out a command. It returns errFindings for exit status 1.
type action func(ctx context.Context, out *console, args []string) error

func noFlags(act action) func(*pflag.FlagSet) action {
	return func(*pflag.FlagSet) action { return act }
}

// dispatch runs c or the subcommand that args name. parents are the words that led to c.
func (c command) dispatch(ctx context.Context, out *console, parents, args []string) error {
	path := append(slices.Clip(parents), c.name)
	if len(c.subcommands) == 0 || c.setup != nil && (len(args) == 0 || strings.HasPrefix(args[0], "-")) {
		return c.run(ctx, out, path, args)
	}
	if len(args) == 0 {
		return usageError(path, "name a command: "+spelling.Either(c.subcommandNames()))
	}
	name, rest := args[0], args[1:]
	switch {
	case name == "--help" || name == "-h" || name == "help" && len(rest) == 0:
		return c.help(out, path)
	case name == "help":
		return c.dispatch(ctx, out, parents, append(slices.Clone(rest), "--help"))
	case name == completeWord:
		for _, candidate := range c.complete(rest) {
			fmt.Fprintln(out, candidate)
		}
		return nil
	case name == "--version" && len(parents) == 0:
		name = "version"
	case strings.HasPrefix(name, "-"):
		return usageError(path, "name a command before its flags: "+spelling.Either(c.subcommandNames()))
	}
	if i := slices.Index(c.subcommandNames(), name); i >= 0 {
		return c.subcommands[i].dispatch(ctx, out, path, rest)
	}
	return usageError(path, spelling.Unknown("command", name, c.subcommandNames()))
}

func (c command) run(ctx context.Context, out *console, path, args []string) error {
	flags, act := c.flags()
	if err := flags.Parse(args); errors.Is(err, pflag.ErrHelp) {
		return c.help(out, path)
	} else if err != nil {
		return usageError(path, explainFlagError(flags, err))
	}
	if complaint := c.checkArgs(flags.Args()); complaint != "" {
		return usageError(path, complaint)
	}
	if !c.server {
		tuneCollector()
	}
	return act(ctx, out, flags.Args())
}

func (c command) flags() (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	if c.setup == nil {
		return flags, nil
	}
	return flags, c.setup(flags)
}

func (c command) checkArgs(args []string) (complaint string) {
	wanted := strings.Fields(c.args)
	if len(args) < len(wanted) && !strings.HasPrefix(wanted[len(args)], "[") {
		return "missing " + strings.TrimSuffix(wanted[len(args)], "...")
	}
	if len(args) > len(wanted) && !strings.Contains(c.args, "...") {
		return "unexpected argument " + spelling.Quote(args[len(wanted)])
	}
	return ""
}

func (c command) subcommandNames() (names []string) {
	for _, subcommand := range c.subcommands {
		names = append(names, subcommand.name)
	}
	return names
}

func (c command) help(out *console, path []string) error {
	line := strings.Join(path, " ")
	fmt.Fprintf(out, "%s.\n\nUsage:\n", c.summary)
	if c.setup != nil {
		fmt.Fprintf(out, "  %s [flags]\n", strings.TrimSpace(line+" "+c.args))
	}
	if len(c.subcommands) > 0 {
		fmt.Fprintf(out, "  %s COMMAND [flags]\n\nCommands:\n", line)
		for _, subcommand := range c.subcommands {
			fmt.Fprintf(out, "  %-12s%s\n", subcommand.name, subcommand.summary)
		}
	}
	if c.details != "" {
		fmt.Fprintf(out, "\n%s\n", c.details)
	}
	if flags, _ := c.flags(); flags.HasAvailableFlags() {
		fmt.Fprintf(out, "\nFlags:\n%s", flags.FlagUsagesWrapped(120))
	}
	fmt.Fprint(out, "\nExample:\n")
	for example := range strings.SplitSeq(c.example, "\n") {
		fmt.Fprintf(out, "  %s %s\n", program, example)
	}
	return nil
}

func usageError(path []string, complaint string) error {
	return fmt.Errorf("%s\nSee '%s --help'", complaint, strings.Join(path, " "))
}
