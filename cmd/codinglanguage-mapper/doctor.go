package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol/report"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func doctorCommand() command {
	return command{
		name:    "doctor",
		summary: "Explain what was found, what was skipped and what is wrong",
		example: "doctor --format json\ndoctor --resolve --strict",
		setup: func(flags *pflag.FlagSet) action {
			strict := flags.Bool("strict", false, "exit with status 1 if a problem is an error or a warning")
			resolve := flags.Bool("resolve", false, "resolve every reference, and count how many are proven")
			format := formatFlag(flags, report.Markdown, report.JSON)
			source := addWorkspaceFlags(flags)
			return func(ctx context.Context, out *console, _ []string) error {
				return source.withWorkspace(ctx, out, func(ws *workspace.Workspace) error {
					defer source.noteRoot(ctx, out, *format)
					healthy, err := report.Doctor(ctx, out, ws, report.DoctorOptions{Format: *format, Resolve: *resolve})
					if err == nil && *strict && !healthy {
						return errFindings
					}
					return err
				})
			}
		},
	}
}
