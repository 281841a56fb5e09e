// Package lsp is a language server for Python, Rust, C#, Delphi and C++. It needs no toolchain,
// and gives editors the answers that package workspace gives to every other interface.
package lsp

import (
	"context"
	"io"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/lsp/internal/server"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// Options configure a server. The zero value serves the repository around each folder that the client names.
type Options struct {
	Root      string // the only folder to map, whichever the client names
	Version   string // what the server gives as its own version
	Workspace workspace.Options
	Format    format.Options
}

// ErrNoShutdown says that the client sent exit without asking for shutdown first.
// The protocol then wants the process to end with status 1.
var ErrNoShutdown = server.ErrNoShutdown

// Serve speaks the Language Server Protocol with one client until it sends exit, or until in or ctx ends.
// Serve closes neither in nor out, and a read of in that is blocked when ctx ends is left to finish by itself.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	return server.Serve(ctx, in, out, server.Options(options))
}
