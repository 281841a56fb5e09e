package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
)

func outlineCommand() command {
	return command{
		name:    "outline",
		args:    "PATH",
		summary: "List what a file declares",
		details: "A long outline has names and lines only; --max-chars makes room for the signatures. ×N counts overloads.",
		example: "outline src/payment.py",
		setup: func(flags *pflag.FlagSet) action {
			q := addQuestionFlags(flags, true)
			return func(ctx context.Context, out *console, args []string) error {
				q.request.Action, q.request.FileID = protocol.ActionFind, args[0]
				return q.ask(ctx, out, question{text: (*render.Desk).Outline})
			}
		},
	}
}
