package main

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/report"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func viewCommand() command {
	return command{
		name:    "view",
		summary: "Report one layer of the workspace",
		details: "The file layer needs a path as its --query; symbol, implementation and references need a target.\n" + targetHelp,
		example: "view --layer overview\nview --layer files --language rust --format json\nview --layer implementation --query PaymentService",
		setup: func(flags *pflag.FlagSet) action {
			layer := choiceFlag(flags, "layer", "overview", report.Layers(), "the `LAYER` to show")
			query := flags.String("query", "", "the `TEXT` to look for")
			format := formatFlag(flags, report.Markdown, report.JSON)
			maxItems := new(int)
			boundFlag(flags, maxItems, "max-items", "list at most `N` items, rather than all")
			filter := addFilterFlags(flags)
			source := addWorkspaceFlags(flags)
			return func(ctx context.Context, out *console, _ []string) error {
				options := report.ViewOptions{Layer: *layer, Format: *format, Query: *query, Filter: filter(), MaxItems: *maxItems}
				if err := options.Validate(); err != nil {
					return err
				}
				here := source.locate(ctx)
				options.Filter.Paths = here.Patterns(options.Filter.Paths)
				options.Query = here.Target(options.Query)
				return source.withView(ctx, out, func(view *workspace.View) error {
					defer source.noteRoot(ctx, out, *format)
					err := report.View(ctx, out, view, options)
					if errors.Is(err, report.ErrNoMatch) {
						return errFindings
					} else if err != nil {
						return printFailure(out, *format, protocol.ErrorOf(err), protocol.AgentRequest{})
					}
					return nil
				})
			}
		},
	}
}
