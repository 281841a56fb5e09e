package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/diagram"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func graphCommand() command {
	return command{
		name:    "graph",
		summary: "Draw the dependencies between projects, folders or files",
		details: "Cycles and FFI links are marked. A diagram is written whole; text and JSON come in pages.\n" +
			"The HTML is one page that needs nothing else. It can be searched, and opened from project to folder to file.",
		example: "graph --level folders --format mermaid\ngraph --format html > graph.html",
		setup: func(flags *pflag.FlagSet) action {
			level := choiceFlag(flags, "level", workspace.LevelProjects, workspace.Levels(), "the `LEVEL` to draw")
			q := addAnswerFlags(flags, true, string(diagram.Mermaid), string(diagram.Dot), string(diagram.HTML))
			paths, tests := pathsFlag(flags), testsFlag(flags)
			q.filter = func() workspace.Filter { return workspace.Filter{Paths: *paths, Tests: *tests} }
			q.workspaceFlags = addWorkspaceFlags(flags)
			return func(ctx context.Context, out *console, _ []string) error {
				if *q.format == "text" || *q.format == "json" {
					q.request.Action, q.request.Level = protocol.ActionGraph, *level
					return q.ask(ctx, out, question{text: (*render.Desk).Graph})
				}
				return q.withView(ctx, out, func(view *workspace.View) error {
					filter := q.filter()
					filter.Paths = q.locate(ctx).Patterns(filter.Paths)
					return diagram.Write(ctx, out, view, *level, diagram.Format(*q.format), filter)
				})
			}
		},
	}
}
