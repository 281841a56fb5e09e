package main

import (
	"context"
	"fmt"
)

// version is replaced in a release with -ldflags "-X main.version=...".
var version = "0.1.0"

func versionCommand() command {
	return command{
		name:    "version",
		summary: "Print the version",
		example: "version",
		setup: noFlags(func(_ context.Context, out *console, _ []string) error {
			fmt.Fprintln(out, program, version)
			return nil
		}),
	}
}
