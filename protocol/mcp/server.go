// Package mcp serves the one-call answers as tools of the Model Context Protocol. It is engine, not library.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// Name is what clients call the server.
const Name = "codinglanguage-mapper"

// Options configure a server.
type Options struct {
	Version string
	Root    string // absolute
	Folder  string // where the client stands; absolute
	Open    func(ctx context.Context, root string) (*workspace.Workspace, error)
	Format  format.Options
}

// Serve answers the client on in and out until in or ctx ends. Clients give a server only seconds to start,
// so the workspace is opened meanwhile, and only tool calls wait for it. If it cannot be opened, Serve ends.
func Serve(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	return serve(ctx, options, tools(), in, out)
}

type server struct {
	Options
	workspaces *pool
}

func serve(ctx context.Context, options Options, tools []tool, in io.Reader, out io.Writer) error {
	serving, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{options, newPool(serving, options.Root, options.Open)}
	go func() {
		if _, err := s.workspaces.own(); err != nil {
			stop()
		}
	}()

	endpoint := sdk.NewServer(&sdk.Implementation{Name: Name, Version: options.Version},
		&sdk.ServerOptions{Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}})
	for _, t := range tools {
		endpoint.AddTool(t.definition(), s.handler(serving, t))
	}
	err := endpoint.Run(serving, newConnection(serving, in, out))
	stop()
	if _, openErr := s.workspaces.own(); openErr != nil && !errors.Is(openErr, context.Canceled) {
		return openErr
	}
	if err != nil {
		return err
	}
	return s.workspaces.close()
}

// handler reports every failure as the tool's result, which the model reads and can act on.
func (s *server) handler(serving context.Context, t tool) sdk.ToolHandler {
	return func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(serving, cancel)()

		var text string
		args, err := t.parse(call.Params.Arguments)
		if err == nil {
			text, err = s.run(ctx, t, &args)
		}
		if miss, ok := render.Miss(err, args.AgentRequest); ok {
			text = miss
		} else if err != nil {
			text = plain.Clip(plain.Text(err.Error()), 1000) + "\n"
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text + args.notes}}, IsError: err != nil}, nil
	}
}

func (s *server) run(ctx context.Context, t tool, args *arguments) (text string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error in %s: %v", t.name, cause)
		}
	}()
	root, folder, err := layout.InWorkTree(s.Root, s.Folder, cmp.Or(args.Root, s.Root))
	if err != nil {
		return "", err
	}
	ws, err := s.workspaces.get(root)
	if err != nil {
		return "", err
	}
	if _, err := ws.View(ctx); err != nil {
		return "", err
	}
	args.notes += render.RootNote(layout.Standing(root, folder))
	if args.MaxChars >= protocol.MinChars {
		args.MaxChars = max(args.MaxChars-len(args.notes), protocol.MinChars)
	}
	err = render.Consult(ctx, ws, render.ToolCaller, func(desk *render.Desk) (err error) {
		desk.SetFormatOptions(s.Format)
		desk.SetFolder(folder)
		text, err = t.run(ctx, desk, *args)
		return err
	})
	return text, err
}
