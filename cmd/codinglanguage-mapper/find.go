package main

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
)

func findCommand() command {
	return command{
		name:    "find",
		args:    "QUERY...",
		summary: "Search for symbols by name",
		details: "Exact names come first, then qualified names, prefixes, words and substrings, in any letter case.",
		example: "find PaymentService\nfind pay serv --kind class",
		setup: func(flags *pflag.FlagSet) action {
			q := addQuestionFlags(flags, true)
			return func(ctx context.Context, out *console, args []string) error {
				q.request.Action, q.request.Query = protocol.ActionFind, strings.Join(args, " ")
				return q.ask(ctx, out, question{text: (*render.Desk).Find})
			}
		},
	}
}
