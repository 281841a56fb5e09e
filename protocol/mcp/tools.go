package mcp

import (
	"context"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/diagram"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// A model pays for the instructions and every schema on each turn, so a test keeps them under 5,000 characters in all.
const instructions = "Compiler-grade map of this Python/Rust/C#/Delphi/C++ repo, always current. Prefer it to grep and reading files. " +
	"A target is Name, Type.member, Type.member(int) or path:line. paths are gitignore patterns. root names another git worktree. Lines marked ? are unproven."

func tools() []tool {
	all := []tool{findTool(), showTool(), traceTool(), outlineTool(), impactTool(), mapTool(), pathTool(), graphTool(), guidelinesTool(), applyTool()}
	for _, t := range all {
		t.parameters["root"] = aString()
	}
	return all
}

func findTool() tool {
	return tool{
		name:        "find",
		description: "Search declarations by name, prefix or words.",
		parameters:  map[string]schema{"query": aString(), "languages": aList(), "kinds": aList(), "paths": aList(), "cursor": aString()},
		required:    []string{"query"},
		run: func(ctx context.Context, desk *render.Desk, args arguments) (string, error) {
			return desk.Find(ctx, args.AgentRequest)
		},
	}
}

func showTool() tool {
	return tool{
		name:        "show",
		description: "A symbol's doc, source, callers and callees.",
		parameters:  map[string]schema{"target": aString(), "from_line": aNumber(), "max_chars": aNumber()},
		required:    []string{"target"},
		run: func(ctx context.Context, desk *render.Desk, args arguments) (string, error) {
			return desk.Show(ctx, args.AgentRequest, args.FromLine)
		},
	}
}

func traceTool() tool {
	return tool{
		name:        "trace",
		description: "List a symbol's relations.",
		parameters: map[string]schema{
			"relation": oneOf(render.Relations()...), "target": aString(), "proven_only": aBoolean(), "paths": aList(),
			"tests": oneOf(workspace.ExcludeTests, workspace.OnlyTests), "cursor": aString(),
		},
		required: []string{"relation", "target"},
		run: func(ctx context.Context, desk *render.Desk, args arguments) (string, error) {
			return desk.Trace(ctx, args.AgentRequest)
		},
	}
}

func outlineTool() tool {
	return tool{
		name:        "outline",
		description: "What a file declares, with lines.",
		parameters:  map[string]schema{"path": aString(), "cursor": aString(), "max_chars": aNumber()},
		required:    []string{"path"},
		run: func(ctx context.Context, desk *render.Desk, args arguments) (string, error) {
			args.FileID = args.Path
			return desk.Outline(ctx, args.AgentRequest)
		},
	}
}

func impactTool() tool {
	return tool{
		name:        "impact",
		description: "What a change reaches or breaks: of targets, a unified diff, or the edits since base (default git HEAD). tests=only gives the tests and commands to run.",
		parameters: map[string]schema{
			"targets": aList(), "diff": aString(), "base": aString(), "tests": oneOf(workspace.ExcludeTests, workspace.OnlyTests),
			"paths": aList(), "cursor": aString(), "max_chars": aNumber(),
		},
		run: func(ctx context.Context, desk *render.Desk, args arguments) (string, error) {
			return desk.Impact(ctx, args.AgentRequest)
		},
	}
}

func mapTool() tool {
	return tool{
		name:        "map",
		description: "Start here: projects, entry points and key types, or the code around targets (symbols, files, folders).",
		parameters:  map[string]schema{"targets": aList(), "cursor": aString(), "max_chars": aNumber()},
		run: func(ctx context.Context, desk *render.Desk, args arguments) (string, error) {
			return desk.Map(ctx, args.AgentRequest)
		},
	}
}

func pathTool() tool {
	return tool{
		name:        "path",
		description: "Shortest call chains between two targets, across languages.",
		parameters:  map[string]schema{"from": aString(), "to": aString(), "cursor": aString()},
		required:    []string{"from", "to"},
		run: func(ctx context.Context, desk *render.Desk, args arguments) (string, error) {
			args.Targets = []string{args.From, args.To}
			return desk.Path(ctx, args.AgentRequest)
		},
	}
}

func graphTool() tool {
	return tool{
		name:        "graph",
		description: "Dependencies, with cycles and FFI links.",
		parameters: map[string]schema{
			"level": oneOf(workspace.Levels()...), "format": oneOf(diagram.Mermaid, diagram.Dot),
			"paths": aList(), "cursor": aString(), "max_chars": aNumber(),
		},
		run: func(ctx context.Context, desk *render.Desk, args arguments) (string, error) {
			if args.Format == "" {
				return desk.Graph(ctx, args.AgentRequest)
			}
			return desk.Diagram(ctx, args.AgentRequest, diagram.Format(args.Format))
		},
	}
}

func guidelinesTool() tool {
	operations := oneOf(protocol.OperationDetect, protocol.OperationAudit, protocol.OperationPatch)
	return tool{
		name:        "guidelines",
		description: "Formatting rules, findings, or a fix as a diff.",
		parameters:  map[string]schema{"operation": operations, "paths": aList(), "cursor": aString()},
		required:    []string{"operation"},
		run: func(ctx context.Context, desk *render.Desk, args arguments) (string, error) {
			return desk.Guidelines(ctx, args.AgentRequest)
		},
	}
}

// applyTool is a tool of its own so that a client can ask leave for it alone.
func applyTool() tool {
	return tool{
		name:        "guidelines_apply",
		description: "Write a reviewed patch.",
		parameters:  map[string]schema{"plan_id": aString(), "write": aBoolean(), "paths": aList()},
		required:    []string{"plan_id", "write"},
		writes:      true,
		run: func(ctx context.Context, desk *render.Desk, args arguments) (string, error) {
			args.Operation = protocol.OperationApply
			return desk.Guidelines(ctx, args.AgentRequest)
		},
	}
}
