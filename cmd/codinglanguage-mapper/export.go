package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol/export"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func exportCommand() command {
	return command{
		name:    "export",
		summary: "Stream every record of the workspace",
		details: "The exit status is 0 whatever problems are listed.",
		example: "export --records symbols,references",
		setup: func(flags *pflag.FlagSet) action {
			records := choicesFlag(flags, "records", export.Records(), "a `LIST` of what to write, by default all")
			formatFlag(flags, "ndjson")
			source := addWorkspaceFlags(flags)
			return func(ctx context.Context, out *console, _ []string) error {
				if len(*records) == 0 {
					*records = export.Records()
				}
				return source.withView(ctx, out, func(view *workspace.View) error {
					return export.NDJSON(ctx, out, view, *records)
				})
			}
		},
	}
}
