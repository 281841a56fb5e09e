package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/protocol/spelling"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func traceCommand() command {
	return command{
		name:    "trace",
		args:    "RELATION TARGET",
		choices: spelling.Strings(render.Relations()),
		summary: "List a symbol's callers, callees or other relations",
		details: "A relation is " + spelling.Either(render.Relations()) + ".\n" + targetHelp +
			"\nA line that begins with ? is not proven, and ends with the reason.",
		example: "trace callers PaymentService.Charge\ntrace ffi risk_score",
		setup: func(flags *pflag.FlagSet) action {
			q := addQuestionFlags(flags, true)
			flags.BoolVar(&q.request.ProvenOnly, "proven-only", false, "leave out the leads, and only count them")
			return func(ctx context.Context, out *console, args []string) error {
				q.request.Relation, q.request.Target = workspace.RelationKind(args[0]), args[1]
				q.request = render.Tracing(q.request)
				return q.ask(ctx, out, question{text: (*render.Desk).Trace})
			}
		},
	}
}
