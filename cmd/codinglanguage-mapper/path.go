package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
)

func pathCommand() command {
	return command{
		name:    "path",
		args:    "FROM TO",
		summary: "List the shortest chains of calls between two symbols",
		details: targetHelp + "\nA line that begins with ? is not proven, and ends with the reason.",
		example: "path PaymentService.Split risk_score",
		setup: func(flags *pflag.FlagSet) action {
			q := addAnswerFlags(flags, true)
			q.workspaceFlags = addWorkspaceFlags(flags)
			return func(ctx context.Context, out *console, args []string) error {
				q.request.Action, q.request.Targets = protocol.ActionPath, args
				return q.ask(ctx, out, question{text: (*render.Desk).Path})
			}
		},
	}
}
