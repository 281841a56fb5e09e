package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/codinglanguage-mapper/mapper/protocol/export"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func exportCommand() command {
	return command{
		name:    "export",
		summary: "Stream every record of the workspace",
		details: "The exit status is 0 whatever problems are listed. A SCIP index holds only the references that are proven.",
		example: "export --records symbols,references\nexport --format scip > index.scip",
		setup: func(flags *pflag.FlagSet) action {
			records := choicesFlag(flags, "records", export.Records(), "a `LIST` of what to write, by default all")
			format := formatFlag(flags, "ndjson", "scip")
			source := addWorkspaceFlags(flags)
			return func(ctx context.Context, out *console, _ []string) error {
				switch {
				case *format == "scip" && len(*records) > 0:
					return errors.New("--records selects NDJSON records: leave it out for SCIP")
				case *format == "scip" && term.IsTerminal(int(os.Stdout.Fd())):
					return errors.New("a SCIP index is binary: send it to a file, as with > index.scip")
				case len(*records) == 0:
					*records = export.Records()
				}
				return source.withView(ctx, out, func(view *workspace.View) error {
					if *format == "scip" {
						return export.SCIP(ctx, out, view, version)
					}
					return export.NDJSON(ctx, out, view, *records)
				})
			}
		},
	}
}
