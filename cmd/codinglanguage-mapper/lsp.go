package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/lsp"
	"github.com/codinglanguage-mapper/mapper/protocol/stdio"
)

func lspCommand() command {
	return command{
		name:    "lsp",
		summary: "Serve the Language Server Protocol on standard input and output",
		details: "With no --root, it maps the repository around each folder that the editor names.",
		example: "lsp --root .",
		server:  true,
		setup: func(flags *pflag.FlagSet) action {
			source, formatOptions := addWorkspaceFlags(flags), addFormatFlags(flags)
			flags.Bool("stdio", false, "change nothing: some editors always pass it")
			return func(ctx context.Context, _ *console, _ []string) error {
				options := lsp.Options{Version: version, Workspace: source.options, Format: *formatOptions}
				if flags.Changed("root") {
					options.Root = source.root
				}
				err := stdio.WhileClientLives(ctx, func(ctx context.Context) error { return lsp.Serve(ctx, os.Stdin, os.Stdout, options) })
				if errors.Is(err, lsp.ErrNoShutdown) {
					return errFindings // The protocol asks for the same exit status.
				}
				return err
			}
		},
	}
}
