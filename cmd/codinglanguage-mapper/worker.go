package main

import (
	"context"
	"os"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/stdio"
	"github.com/codinglanguage-mapper/mapper/protocol/worker"
)

func workerCommand() command {
	return command{
		name:    "worker",
		summary: "Answer Protocol 3 requests, one JSON object to a line",
		details: `It reads standard input until that ends. Try the line {"action":"find","query":"PaymentService"}.`,
		example: "worker --root .",
		server:  true,
		setup: func(flags *pflag.FlagSet) action {
			source, formatOptions := addServerFlags(flags), addFormatFlags(flags)
			return func(ctx context.Context, _ *console, _ []string) error {
				return stdio.WhileClientLives(ctx, func(ctx context.Context) error {
					root, folder, err := source.serverPlace(ctx)
					if err != nil {
						return err
					}
					ws, err := source.open(ctx, root)
					if err != nil {
						return err
					}
					session := protocol.NewSession(ws)
					session.SetFormatOptions(*formatOptions)
					session.SetFolder(folder)
					if err := worker.Serve(ctx, session, os.Stdin, os.Stdout); err != nil {
						return err
					}
					return ws.Close()
				})
			}
		},
	}
}
