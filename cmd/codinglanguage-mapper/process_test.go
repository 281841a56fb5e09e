//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// running is a server whose input never ends. Its standard error ends when it does, whoever its parent is by then.
type running struct {
	*testing.T
	*exec.Cmd
	output, errors *os.File
}

// startServer returns once the server has answered a line.
func startServer(t *testing.T, name string, args ...string) running {
	t.Parallel()
	pipe := func() (reader, writer *os.File) {
		reader, writer, err := os.Pipe()
		check(t, err)
		t.Cleanup(func() { reader.Close(); writer.Close() })
		return reader, writer
	}
	stdin, input := pipe()
	output, stdout := pipe()
	errors, stderr := pipe()
	server := exec.Command(name, args...)
	server.Dir, server.Stdin, server.Stdout, server.Stderr = filepath.Join(repository, samplePath), stdin, stdout, stderr
	check(t, server.Start())
	stdout.Close()
	stderr.Close()
	fmt.Fprintln(input, "hello")
	_, err := bufio.NewReader(output).ReadString('\n')
	check(t, err)
	return running{t, server, output, errors}
}

func (r running) endsQuietly() (status int) {
	check(r.T, r.errors.SetReadDeadline(time.Now().Add(time.Minute)))
	if said, err := io.ReadAll(r.errors); err != nil || len(said) > 0 {
		r.Fatalf("the server did not end quietly: %v %s", err, said)
	}
	_ = r.Wait() // The caller judges the status.
	return r.ProcessState.ExitCode()
}

func TestServersEndWithTheirClient(t *testing.T) {
	for _, name := range []string{"worker", "mcp", "lsp"} {
		t.Run(name+" whose reader is gone", func(t *testing.T) {
			server := startServer(t, program, name)
			server.output.Close()
			if server.endsQuietly() != statusDone {
				t.Error(server.ProcessState)
			}
		})
		t.Run(name+" whose parent is killed", func(t *testing.T) {
			parent := startServer(t, "sh", "-c", program+" "+name+"; exit 3")
			check(t, parent.Process.Kill())
			parent.endsQuietly()
		})
		t.Run(name+" on Ctrl-C", func(t *testing.T) {
			server := startServer(t, program, name)
			check(t, server.Process.Signal(os.Interrupt))
			if server.endsQuietly() != statusInterrupted {
				t.Error(server.ProcessState)
			}
		})
	}
}

// longOutput returns a root about which any command has more to say than a pipe holds.
func longOutput(t *testing.T) string {
	root := t.TempDir()
	check(t, os.WriteFile(filepath.Join(root, "long.py"), []byte(strings.Repeat("def f(): f() \n", 20_000)), 0o644))
	return root
}

func TestCtrlCEndsACommandQuietly(t *testing.T) {
	for _, command := range []string{"export", "view --layer symbols", "guidelines audit --no-native"} {
		t.Run(command, func(t *testing.T) {
			busy := startServer(t, program, append(strings.Fields(command), "--root", longOutput(t))...)
			check(t, busy.Process.Signal(os.Interrupt))
			if busy.endsQuietly() != statusInterrupted {
				t.Error(busy.ProcessState)
			}
		})
	}
}

func TestAClosedPipeEndsACommandQuietly(t *testing.T) {
	pipeline := exec.Command("sh", "-c", program+" export | head -c 9")
	pipeline.Dir = longOutput(t)
	if output, err := pipeline.CombinedOutput(); err != nil || string(output) != `{"record"` {
		t.Errorf("%v: %s", err, output)
	}
}
