package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

func indexCommand() command {
	return command{
		name:    "index",
		summary: "Write the whole outline as one JSON document",
		example: "index --out .mapper/index.json",
		setup: func(flags *pflag.FlagSet) action {
			path := flags.String("out", "-", "the `FILE` to replace atomically, or - for standard output")
			source := addWorkspaceFlags(flags)
			return func(ctx context.Context, out *console, _ []string) error {
				snapshot, err := withProgress(ctx, source, workspace.Index)
				if err != nil {
					return err
				}
				if *path == "-" {
					return snapshot.Write(out)
				}
				return snapshot.WriteFile(*path)
			}
		},
	}
}
