// Benchmark-editor times what the user of an editor waits for, and exits with status 1 when that is past its budget.
//
//	go run ./scripts/benchmark-editor --root FOLDER [--samples N]
//
// In each language it opens the file nearest to 2,000 lines in the language server. A sample is an edit to that
// buffer followed by a request for a definition, or for the members after a dot. The 95th percentile must
// stay under a tenth of a cold index. Nothing in the folder is changed.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/lsp/client"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

const budget = 0.1

var (
	root    = pflag.String("root", "", "the workspace")
	samples = pflag.Int("samples", 40, "the edits before each kind of request in each language")
)

func main() { script.Main(run) }

func run(ctx context.Context) (err error) {
	if *root == "" || *samples < 1 {
		return errors.New("--root is needed, and --samples must be at least 1")
	}
	if *root, err = filepath.Abs(*root); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "benchmark")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	mapper, err := script.BuildMapper(ctx, scratch)
	if err = errors.Join(err, os.Setenv("CODINGLANGUAGE_MAPPER_CACHE", "off")); err != nil {
		return err
	}
	documents, err := chooseDocuments(ctx)
	if err != nil {
		return err
	}
	runs, err := script.TimeEach(3, func(int) error {
		_, err := script.Run(ctx, *root, mapper, "view", "--layer", "overview")
		return err
	})
	if err != nil {
		return err
	}
	cold := script.Percentile(runs, 0.5)
	fmt.Printf("%d processors, %d samples, a cold index in %.2f s\n\n", runtime.NumCPU(), *samples, cold)
	return withServer(ctx, mapper, func(c *client.Client) error { return report(ctx, c, documents, cold) })
}

func report(ctx context.Context, c *client.Client, documents []document, cold float64) error {
	fmt.Println("| File | Lines | Request | Median | P95 | P95 / cold index |\n|---|--:|---|--:|--:|--:|")
	worst := 0.0
	for _, d := range documents {
		if err := c.Open(ctx, d.path, d.text); err != nil {
			return err
		}
		for _, method := range []string{"definition", "completion"} {
			seconds, err := script.TimeEach(*samples, func(run int) error { return d.editAndAsk(ctx, c, method, run) })
			if err != nil {
				return err
			}
			median, high := script.Percentile(seconds, 0.5), script.Percentile(seconds, 0.95)
			worst = max(worst, high/cold)
			fmt.Printf("| %s | %d | %s | %.0f ms | %.0f ms | %.3f |\n",
				d.path, d.lines, method, 1000*median, 1000*high, high/cold)
		}
		if err := c.Discard(ctx, d.path); err != nil {
			return err
		}
	}
	if fmt.Printf("\nThe highest ratio is %.3f.\n", worst); worst >= budget {
		return script.ErrShort
	}
	return nil
}

// withServer runs the language server, and starts the work once it has indexed.
func withServer(ctx context.Context, mapper string, work func(*client.Client) error) error {
	server := exec.CommandContext(ctx, mapper, "lsp")
	server.Stderr = os.Stderr
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		return err
	}
	c, err := client.Start(ctx, struct {
		io.Reader
		io.WriteCloser
	}{out, in}, *root, client.Options{})
	if err != nil {
		return errors.Join(err, server.Wait())
	}
	if err = c.Call(ctx, "textDocument/documentSymbol", c.Document("."), nil); err == nil {
		err = work(c)
	}
	return errors.Join(err, c.Stop(ctx), server.Wait())
}
