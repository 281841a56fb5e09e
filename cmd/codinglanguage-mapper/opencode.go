package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol/opencode"
)

func opencodeCommand() command {
	return command{
		name:        "opencode",
		summary:     "Set up OpenCode",
		example:     "opencode install --target .",
		subcommands: []command{opencodeInstallCommand()},
	}
}

func opencodeInstallCommand() command {
	return command{
		name:    "install",
		summary: "Add the skill, the restricted agent and the plugin to a project",
		details: "opencode.json is neither read nor changed. Afterwards: opencode run --agent " + opencode.Name + " QUESTION",
		example: "opencode install --target .",
		setup: func(flags *pflag.FlagSet) action {
			var options opencode.Options
			flags.StringVar(&options.Target, "target", ".", "the project's `FOLDER`")
			flags.StringVar(&options.Command, "command", "", "the `PROGRAM` that the plugin is to start; by default this one")
			flags.BoolVar(&options.Force, "force", false, "replace files that you have edited")
			for _, name := range []string{"write", "write-config", "write-agent"} {
				flags.Bool(name, false, "deprecated, and without effect")
			}
			return func(_ context.Context, out *console, _ []string) (err error) {
				if options.Command != "" {
					return opencode.Install(out, options)
				}
				if options.Command, err = ownCommand(); err != nil {
					return err
				}
				if err = opencode.Install(out, options); err == nil && options.Command != program {
					fmt.Fprintf(out, "%s is not on the PATH, so the plugin starts this copy by its full path.\n", program)
				}
				return err
			}
		},
	}
}

// ownCommand prefers the bare name, which also works on the other machines of a team.
func ownCommand() (string, error) {
	if _, err := exec.LookPath(program); err != nil {
		return os.Executable()
	}
	return program, nil
}
