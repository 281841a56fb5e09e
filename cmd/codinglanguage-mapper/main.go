// Command codinglanguage-mapper maps Python, Rust, C#, Delphi and C++ repositories for coding agents and editors.
//
// This package holds flags, output and exit statuses. Each command has a file, and a line in the table below.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
)

const program = "codinglanguage-mapper"

// rootCommand is the table from which dispatch, help and shell completion all work.
func rootCommand() command {
	return command{
		name:    program,
		summary: "A bounded, cited map of Python, Rust, C#, Delphi and C++ repositories",
		example: "view --layer overview",
		subcommands: []command{
			findCommand(),
			showCommand(),
			traceCommand(),
			outlineCommand(),
			impactCommand(),
			mapCommand(),
			pathCommand(),
			graphCommand(),
			viewCommand(),
			doctorCommand(),
			indexCommand(),
			exportCommand(),
			workerCommand(),
			guidelinesCommand(),
			mcpCommand(),
			opencodeCommand(),
			lspCommand(),
			cacheCommand(),
			completionCommand(),
			versionCommand(),
		},
	}
}

// The exit statuses.
const (
	statusDone        = 0
	statusFindings    = 1
	statusFailed      = 2
	statusInterrupted = 130
)

// errFindings ends a command that has printed findings, or that nothing matched.
var errFindings = errors.New("findings")

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C does not wait for the command.

	out := newConsole(ctx)
	err := rootCommand().dispatch(ctx, out, nil, args)
	if flushErr := out.Flush(); flushErr != nil {
		err = flushErr
	}
	switch {
	case ctx.Err() != nil && (err == nil || errors.Is(err, context.Canceled)):
		return statusInterrupted
	case err == nil || isClosedPipe(err):
		return statusDone
	case errors.Is(err, errFindings):
		return statusFindings
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", program, plain.Text(err.Error()))
	return statusFailed
}
