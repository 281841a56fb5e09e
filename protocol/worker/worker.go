// Package worker serves Protocol 3 as lines of JSON. It is engine, not library.
package worker

import (
	"context"
	"errors"
	"io"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/stdio"
)

// Serve answers each line of in with one line on out, in order, until in or ctx ends.
func Serve(ctx context.Context, session *protocol.Session, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for requests := stdio.ReadLines(ctx, in, protocol.MaxRequestBytes); ; {
		request, err := requests.Next(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		response := session.RequestJSON(ctx, request)
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := out.Write(append(response, '\n')); err != nil {
			return err
		}
	}
}
