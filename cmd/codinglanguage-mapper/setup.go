package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/codinglanguage-mapper/mapper/protocol/install"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func mcpInstallCommand(out *console) *cobra.Command {
	c := &cobra.Command{
		Use:     "install",
		Short:   "Add the server to a client's project file",
		Long:    "The rest of the file is kept. For OpenCode the entry is only printed, as opencode.json is yours.",
		Example: "mcp install --client claude\nmcp install --client codex --print",
	}
	var options install.MCPOptions
	choiceFlag(c, &options.Client, "client", install.Clients(), "the `CLIENT`")
	c.Flags().StringVar(&options.Root, "root", ".", "the project's `FOLDER`")
	c.Flags().StringVar(&options.Command, "command", program, "the `PROGRAM` that the client is to start")
	c.Flags().BoolVar(&options.Print, "print", false, "print the entry and write nothing")
	c.RunE = func(*cobra.Command, []string) error {
		if options.Client == "" {
			return fmt.Errorf("--client is missing: use %s", plain.Either(install.Clients()))
		}
		return install.MCP(out, options)
	}
	return c
}

func opencodeCommand(out *console) *cobra.Command {
	const example = "opencode install --target ."
	c := &cobra.Command{
		Use:   "install",
		Short: "Add the skill, the restricted agent and the plugin to a project",
		Long: "opencode.json is neither read nor changed. " +
			"Afterwards: opencode run --agent " + install.Agent + " QUESTION",
		Example: example,
	}
	var options install.OpenCodeOptions
	c.Flags().StringVar(&options.Target, "target", ".", "the project's `FOLDER`")
	c.Flags().StringVar(&options.Command, "command", "", "the `PROGRAM` that the plugin starts; by default this one")
	c.Flags().BoolVar(&options.Force, "force", false, "replace files that you have edited")
	for _, name := range []string{"write", "write-config", "write-agent"} {
		c.Flags().Bool(name, false, "deprecated, and without effect")
	}
	c.RunE = func(*cobra.Command, []string) (err error) {
		// The bare name also works on the other machines of a team.
		if _, err := exec.LookPath(program); err == nil || options.Command != "" {
			options.Command = cmp.Or(options.Command, program)
			return install.OpenCode(out, options)
		}
		options.Command, err = os.Executable()
		if err != nil {
			return err
		}
		if err := install.OpenCode(out, options); err != nil {
			return err
		}
		return out.print(program+" is not on the PATH, so the plugin starts this copy by its full path.\n", nil)
	}
	return group(&cobra.Command{Use: "opencode", Short: "Set up OpenCode", Example: example}, c)
}

func cacheCommand(out *console) *cobra.Command {
	return group(&cobra.Command{
		Use:     "cache",
		Short:   "Find or empty the cache of outlines",
		Long:    "The variable CODINGLANGUAGE_MAPPER_CACHE names the cache folder, or is off.",
		Example: "cache dir",
	}, &cobra.Command{
		Use: "dir", Short: "Print the cache folder", Example: "cache dir",
		RunE: func(*cobra.Command, []string) error {
			if workspace.CacheDir() == "" {
				return errors.New("the cache is off: set CODINGLANGUAGE_MAPPER_CACHE to a folder")
			}
			return out.print(workspace.CacheDir()+"\n", nil)
		},
	}, &cobra.Command{
		Use: "clean", Short: "Remove the cache's files", Example: "cache clean",
		RunE: func(*cobra.Command, []string) error { return workspace.CleanCache() },
	})
}
