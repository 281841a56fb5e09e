package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol/mcp"
	"github.com/codinglanguage-mapper/mapper/protocol/spelling"
	"github.com/codinglanguage-mapper/mapper/protocol/stdio"
)

func mcpCommand() command {
	return command{
		name:    "mcp",
		summary: "Serve the Model Context Protocol on standard input and output",
		example: "mcp --root .\nmcp install --client claude",
		server:  true,
		setup: func(flags *pflag.FlagSet) action {
			source, formatOptions := addServerFlags(flags), addFormatFlags(flags)
			return func(ctx context.Context, _ *console, _ []string) error {
				return stdio.WhileClientLives(ctx, func(ctx context.Context) error {
					root, folder, err := source.serverPlace(ctx)
					if err != nil {
						return err
					}
					options := mcp.Options{Version: version, Root: root, Folder: folder, Open: source.open, Format: *formatOptions}
					return mcp.Serve(ctx, options, os.Stdin, os.Stdout)
				})
			}
		},
		subcommands: []command{mcpInstallCommand()},
	}
}

func mcpInstallCommand() command {
	return command{
		name:    "install",
		summary: "Add the server to a client's project file",
		details: "The rest of the file is kept. For OpenCode the entry is only printed, as opencode.json is yours.",
		example: "mcp install --client claude\nmcp install --client codex --print",
		setup: func(flags *pflag.FlagSet) action {
			var options mcp.InstallOptions
			client := choiceFlag(flags, "client", "", mcp.Clients(), "the `CLIENT`")
			flags.StringVar(&options.Root, "root", ".", "the project's `FOLDER`")
			flags.StringVar(&options.Command, "command", program, "the `PROGRAM` that the client is to start")
			flags.BoolVar(&options.Print, "print", false, "print the entry and write nothing")
			return func(_ context.Context, out *console, _ []string) error {
				if options.Client = *client; *client == "" {
					return fmt.Errorf("--client is missing: use %s", spelling.Either(mcp.Clients()))
				}
				return mcp.Install(out, options)
			}
		},
	}
}
