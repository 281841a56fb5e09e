package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"
)

// console is the buffered standard output. It remembers a failed write and reports it when the command ends,
// so commands need not check each one. Servers use os.Stdin and os.Stdout instead.
type console struct{ *bufio.Writer }

func newConsole(ctx context.Context) *console {
	return &console{bufio.NewWriterSize(interruptibleOutput{ctx}, 64<<10)}
}

// interruptibleOutput lets Ctrl-C end a write that waits for a reader who has stopped reading, as a pager does.
type interruptibleOutput struct{ ctx context.Context }

func (o interruptibleOutput) Write(data []byte) (int, error) {
	// An interrupted command may still have to say what it has done.
	const grace = 200 * time.Millisecond
	written := make(chan error, 1)
	go func() {
		_, err := os.Stdout.Write(data)
		written <- err
	}()
	select {
	case err := <-written:
		return len(data), err
	case <-o.ctx.Done():
	}
	select {
	case err := <-written:
		return len(data), err
	case <-time.After(grace):
		return 0, o.ctx.Err()
	}
}

// print writes the output of something that may have failed too, and returns that failure.
func (c *console) print(output string, err error) error {
	fmt.Fprint(c, output)
	return err
}

// json prints an indented document.
func (c *console) json(value any) error {
	encoder := json.NewEncoder(c)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// isClosedPipe reports whether the reader of the output has gone, as head does.
func isClosedPipe(err error) bool {
	const brokenPipe, pipeClosing = syscall.Errno(109), syscall.Errno(232)
	if runtime.GOOS == "windows" {
		return errors.Is(err, brokenPipe) || errors.Is(err, pipeClosing)
	}
	return errors.Is(err, syscall.EPIPE)
}

// progress is a line on a terminal's standard error, for work that takes over a second.
type progress struct {
	terminal bool
	due      time.Time
	width    int
}

func newProgress() *progress {
	return &progress{terminal: isTerminal(os.Stderr), due: time.Now().Add(time.Second)}
}

func (p *progress) report(done, total int) {
	if !p.terminal || time.Now().Before(p.due) {
		return
	}
	p.due = time.Now().Add(100 * time.Millisecond)
	line := fmt.Sprintf("Indexing: %d of %d files", done, total)
	p.width = max(p.width, len(line))
	fmt.Fprintf(os.Stderr, "\r%-*s", p.width, line)
}

func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprintf(os.Stderr, "\r%s\r", strings.Repeat(" ", p.width))
	}
}
