package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func impactCommand() command {
	return command{
		name:    "impact",
		args:    "[TARGET...]",
		summary: "List what a change reaches, or the tests to run for it",
		details: "The change is the targets, a diff, or how the files differ from a git revision: with none of these, from HEAD.\n" + targetHelp +
			"\nA line that begins with ? is not proven, and ends with the reason. --format sh prints only the tests' commands, all of them.",
		example: "impact risk_score\nimpact --base main --tests\nimpact --diff change.patch --format sh",
		setup: func(flags *pflag.FlagSet) action {
			base := flags.String("base", "", "compare the files with this git `REVISION`")
			diff := flags.String("diff", "", "read a unified diff from this `FILE`, or from standard input if it is -")
			tests := flags.Bool("tests", false, "list the tests that reach the change, and the commands that run them")
			q := addAnswerFlags(flags, true, "sh")
			paths := pathsFlag(flags)
			q.filter = func() workspace.Filter {
				if *tests {
					return workspace.Filter{Paths: *paths, Tests: workspace.OnlyTests}
				}
				return workspace.Filter{Paths: *paths}
			}
			q.workspaceFlags = addWorkspaceFlags(flags)
			return func(ctx context.Context, out *console, args []string) (err error) {
				q.request.Action, q.request.Targets, q.request.Base = protocol.ActionImpact, args, *base
				if flags.Changed("base") && *base == "" {
					return errors.New("--base is empty: give a branch, a tag or a commit")
				}
				if flags.Changed("diff") {
					if q.request.Diff, err = readDiff(*diff); err != nil {
						return err
					}
				}
				if *q.format == "sh" {
					script := func(desk *render.Desk, ctx context.Context, request protocol.AgentRequest) (string, error) {
						return desk.TestScript(ctx, request, q.rootNote(ctx) != "")
					}
					return q.ask(ctx, out, question{text: script})
				}
				return q.ask(ctx, out, question{text: (*render.Desk).Impact})
			}
		},
	}
}

// readDiff never returns "", which would stand for no diff rather than an empty one.
func readDiff(name string) (string, error) {
	const limit = 256 << 20
	source := os.Stdin
	if name != "-" {
		var err error
		if source, err = os.Open(name); err != nil {
			return "", fmt.Errorf("cannot read the diff: %w", err)
		}
		defer source.Close()
	}
	data, err := io.ReadAll(io.LimitReader(source, limit+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the diff: %w", err)
	case len(data) > limit:
		return "", fmt.Errorf("cannot read the diff: it is over %d MiB", limit>>20)
	case len(data) == 0:
		return "\n", nil
	}
	return string(data), nil
}
