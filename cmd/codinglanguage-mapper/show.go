package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
)

func showCommand() command {
	return command{
		name:    "show",
		args:    "TARGET",
		summary: "Show a symbol's doc comment, source, callers and callees",
		details: targetHelp,
		example: "show PaymentService.Charge\nshow src/payment.py:42",
		setup: func(flags *pflag.FlagSet) action {
			var fromLine int
			boundFlag(flags, &fromLine, "from-line", "give only the source, from line `N` on")
			q := addQuestionFlags(flags, false)
			return func(ctx context.Context, out *console, args []string) error {
				q.request.Action, q.request.Target = protocol.ActionInspect, args[0]
				return q.ask(ctx, out, question{
					text: func(desk *render.Desk, ctx context.Context, request protocol.AgentRequest) (string, error) {
						return desk.Show(ctx, request, fromLine)
					},
					data: (*render.Desk).ShowJSON,
				})
			}
		},
	}
}
