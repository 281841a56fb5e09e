package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
)

// finish gives a command and all below it the same help, and the same checks of their operands.
// Use names the operands: "A B" demands two, "[A]" allows one, and "A..." takes all that are left.
func finish(c *cobra.Command) {
	c.Long = strings.TrimSpace(c.Short + ".\n\n" + c.Long)
	if c.Example != "" {
		c.Example = "  " + program + " " + strings.ReplaceAll(c.Example, "\n", "\n  "+program+" ")
	}
	c.Flags().SortFlags = false
	c.Args = checkOperands
	if c.RunE == nil {
		c.RunE = func(c *cobra.Command, _ []string) error { return missingCommand(c) }
		c.FParseErrWhitelist.UnknownFlags = true // A misspelt command is the fault to name, and not its flags.
	}
	for _, subcommand := range c.Commands() {
		finish(subcommand)
	}
}

// group returns a command that only holds others.
func group(c *cobra.Command, subcommands ...*cobra.Command) *cobra.Command {
	c.AddCommand(subcommands...)
	return c
}

func checkOperands(c *cobra.Command, args []string) error {
	wanted := strings.Fields(c.Use)[1:]
	switch {
	case len(args) > 0 && c.HasSubCommands():
		return usageError(c, plain.Unknown("command", args[0], commandNames(c)))
	case len(args) < len(wanted) && !strings.HasPrefix(wanted[len(args)], "["):
		return usageError(c, "missing "+strings.TrimSuffix(wanted[len(args)], "..."))
	case len(args) > len(wanted) && !strings.Contains(c.Use, "..."):
		return usageError(c, "unexpected argument "+plain.Quote(args[len(wanted)]))
	}
	return nil
}

func missingCommand(c *cobra.Command) error {
	return usageError(c, "name a command: "+plain.Either(commandNames(c)))
}

func commandNames(c *cobra.Command) (names []string) {
	for _, subcommand := range c.Commands() {
		if subcommand.IsAvailableCommand() {
			names = append(names, subcommand.Name())
		}
	}
	return names
}

func usageError(c *cobra.Command, complaint string) error {
	return fmt.Errorf("%s\nSee '%s --help'", complaint, c.CommandPath())
}

// checkHelpTopic keeps "help" from taking a misspelt command for a request for general help.
func checkHelpTopic(help *cobra.Command, words []string) error {
	topic, rest, err := help.Root().Find(words)
	if err != nil || !topic.HasSubCommands() {
		return err
	}
	return checkOperands(topic, rest)
}

// bashWithoutLibrary replaces the one function of Cobra's script that needs the package bash-completion.
const bashWithoutLibrary = `
__` + program + `_init_completion() {
    COMPREPLY=()
    read -ra words <<<"${COMP_LINE:0:COMP_POINT}_"
    cword=$((${#words[@]} - 1))
    cur=${words[cword]%_}
    words[cword]=$cur
}
`

func completionCommand(out *console) *cobra.Command {
	shells := []string{"bash", "zsh", "fish"}
	return &cobra.Command{
		Use:       "completion SHELL",
		Short:     "Print a completion script for bash, zsh or fish",
		Example:   "completion bash > ~/.local/share/bash-completion/completions/" + program,
		ValidArgs: shells,
		RunE: func(c *cobra.Command, args []string) error {
			switch shell, err := choose("shell", args[0], shells); shell {
			case "bash":
				defer fmt.Fprint(out, bashWithoutLibrary)
				return c.Root().GenBashCompletionV2(out, true)
			case "zsh":
				return c.Root().GenZshCompletion(out)
			case "fish":
				return c.Root().GenFishCompletion(out, true)
			default:
				return err
			}
		},
	}
}
