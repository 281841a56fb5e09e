package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
)

func mapCommand() command {
	return command{
		name:    "map",
		args:    "[PATH|TARGET...]",
		summary: "Give the projects, the entry points and the code that the rest leans on",
		details: "With files, folders or targets, it lists the code that is most closely tied to them.\n" + targetHelp,
		example: "map --max-chars 2000\nmap api/Payments",
		setup: func(flags *pflag.FlagSet) action {
			q := addQuestionFlags(flags, true)
			return func(ctx context.Context, out *console, args []string) error {
				q.request.Action, q.request.Targets = protocol.ActionMap, args
				return q.ask(ctx, out, question{text: (*render.Desk).Map})
			}
		},
	}
}
