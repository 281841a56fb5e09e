package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

const targetHelp = "A target is a name, Type.member, Type::member, Type.member(int, string), path:line, path:line:column or an ID."

// addFilterFlags declares the flags that narrow an answer without changing what is read.
func addFilterFlags(flags *pflag.FlagSet) func() workspace.Filter {
	kinds := choicesFlag(flags, "kind", workspace.Kinds(), "keep only symbols of this `KIND` (repeatable)")
	paths, tests := pathsFlag(flags), testsFlag(flags)
	return func() workspace.Filter { return workspace.Filter{Kinds: *kinds, Paths: *paths, Tests: *tests} }
}

func pathsFlag(flags *pflag.FlagSet) *[]string {
	return flags.StringArray("path", nil, "keep only what matches a gitignore `PATTERN` (repeatable)")
}

func testsFlag(flags *pflag.FlagSet) *workspace.Tests {
	selections := []workspace.Tests{workspace.IncludeTests, workspace.ExcludeTests, workspace.OnlyTests}
	return choiceFlag(flags, "tests", "", selections, "`WHAT` to do with test code")
}

// questionFlags are those of a command that answers in one call, as text or as Protocol 3 does.
type questionFlags struct {
	*workspaceFlags
	request protocol.AgentRequest
	format  *string
	filter  func() workspace.Filter
}

// addQuestionFlags declares --cursor and --max-items only for an answer that comes in pages.
func addQuestionFlags(flags *pflag.FlagSet, paged bool) *questionFlags {
	q := addAnswerFlags(flags, paged)
	q.filter = addFilterFlags(flags)
	q.workspaceFlags = addWorkspaceFlags(flags)
	return q
}

// addAnswerFlags declares the format and the bounds. The caller sets workspaceFlags, and filter if there is one.
func addAnswerFlags(flags *pflag.FlagSet, paged bool, otherFormats ...string) *questionFlags {
	q := &questionFlags{format: formatFlag(flags, append([]string{"text", "json"}, otherFormats...)...)}
	q.filter = func() workspace.Filter { return workspace.Filter{} }
	boundFlag(flags, &q.request.MaxChars, "max-chars", fmt.Sprintf("answer in at most `N` characters (default %d for text)", render.DefaultMaxChars))
	if paged {
		boundFlag(flags, &q.request.MaxItems, "max-items", "answer with at most `N` items")
		flags.StringVar(&q.request.Cursor, "cursor", "", "go on where a cut answer gave this `CURSOR`")
	}
	return q
}

// question is the two ways to answer a request. A nil data stands for the request's own response.
type question struct {
	text func(*render.Desk, context.Context, protocol.AgentRequest) (string, error)
	data func(*render.Desk, context.Context, protocol.AgentRequest) (any, error)
}

// ask prints the answer to q.request.
func (q *questionFlags) ask(ctx context.Context, out *console, answer question) error {
	request, filter := q.request, q.filter()
	request.Kinds, request.Paths, request.Tests = filter.Kinds, filter.Paths, filter.Tests
	if err := request.Validate(); err != nil {
		return printFailure(out, *q.format, protocol.ErrorOf(err), request)
	}
	var note string
	if *q.format == "text" {
		note = q.rootNote(ctx)
	}
	if request.MaxChars != 0 {
		request.MaxChars = max(request.MaxChars-len(note), protocol.MinChars)
	}
	return q.withWorkspace(ctx, out, func(ws *workspace.Workspace) error {
		defer fmt.Fprint(out, note)
		err := render.Consult(ctx, ws, render.CommandLine, func(desk *render.Desk) error {
			desk.SetFolder(".")
			return answer.print(ctx, out, *q.format, desk, request)
		})
		if failure, ok := errors.AsType[*protocol.Error](err); ok {
			return printFailure(out, *q.format, failure, request)
		}
		return err
	})
}

func (q question) print(ctx context.Context, out *console, format string, desk *render.Desk, request protocol.AgentRequest) error {
	switch {
	case format != "json":
		text, err := q.text(desk, ctx, request)
		fmt.Fprint(out, text)
		return err
	case q.data != nil:
		data, err := q.data(desk, ctx, request)
		if err != nil {
			return err
		}
		return out.compactJSON(data)
	}
	response, err := desk.Request(ctx, request)
	if err != nil {
		return err
	}
	if err := out.compactJSON(response); err != nil || response.Page.Total > 0 || request.Query == "" {
		return err
	}
	return errFindings
}

// printFailure treats near names and choices as results. In JSON, any failure is also printed as the worker would.
func printFailure(out *console, format string, failure *protocol.Error, request protocol.AgentRequest) error {
	if failure.Code == protocol.CodeInternalError {
		return failure
	}
	text, missed := render.Miss(failure, request)
	if format != "json" {
		fmt.Fprint(out, text)
	} else if err := out.compactJSON(protocol.AgentResponse{Schema: protocol.Schema, Error: failure}); err != nil {
		return err
	}
	if missed {
		return errFindings
	}
	return failure
}
