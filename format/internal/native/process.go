package native

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/codinglanguage-mapper/mapper/workspace/executable"
)

const (
	// maxTimeouts is how often a formatter may hang before the remaining files are spared the wait.
	maxTimeouts = 2
	// timePerExtraFile extends the timeout of a run that formats many files.
	timePerExtraFile = 200 * time.Millisecond
	// maxComplaint bounds the part of a formatter's error output that a finding quotes.
	maxComplaint = 200
)

// quietEnvironment keeps formatters from downloading, reporting and colouring.
var quietEnvironment = []string{
	"RUSTUP_AUTO_INSTALL=0", "NO_COLOR=1", "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1",
	"DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_GENERATE_ASPNET_CERTIFICATE=0", "DOTNET_CLI_UI_LANGUAGE=en",
}

// run is one start of a formatter.
type run struct {
	*Toolbox
	*program
	ctx     context.Context
	scratch string // holds what it is given to read
	jobs    []*Job

	warnings string // what it printed on standard error, though it succeeded
}

// write puts a file in the scratch folder, and returns its absolute path.
func (r *run) write(name, content string) (string, error) {
	path := filepath.Join(r.scratch, name)
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
		return "", errNoScratch
	}
	return path, nil
}

// environment leaves out the repository's folders from those in which programs and Python's modules are sought.
func (r *run) environment() []string {
	separator := string(filepath.ListSeparator)
	return slices.Concat(quietEnvironment, []string{
		"PATH=" + strings.Join(r.folders, separator),
		"PYTHONPATH=" + strings.Join(executable.Outside(r.top, os.Getenv("PYTHONPATH")), separator),
		"TMPDIR=" + filepath.Dir(r.scratch),
		"BLACK_CACHE_DIR=" + r.scratch,
	})
}

// execute starts the formatter, and returns what it prints if it succeeds.
func (r *run) execute(input string, args ...string) (string, error) {
	limit := r.timeout + time.Duration(len(r.jobs)-1)*timePerExtraFile
	timedOut := fmt.Errorf("it did not finish within %s", limit)
	if r.timeouts.Load() >= maxTimeouts {
		return "", timedOut
	}
	ctx, cancel := context.WithTimeout(r.ctx, limit)
	defer cancel()
	stdout := &boundedBuffer{limit: 4*len(input) + 1<<20, full: cancel}
	stderr := &boundedBuffer{limit: 1 << 16, full: func() {}}
	cmd := exec.CommandContext(ctx, r.executable, args...)
	// Rustup and its like let a file in the working folder, or in any above it, name the program to run.
	// The temporary folder may lie in the repository, and the top of the disk does not.
	cmd.Dir = filepath.VolumeName(r.scratch) + string(filepath.Separator)
	cmd.Env = append(cmd.Environ(), r.environment()...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.WaitDelay = time.Second
	killChildrenOnCancel(cmd)

	err := cmd.Run()
	switch {
	case stdout.overflowed:
		return "", errors.New("it printed far more than it was given")
	case err == nil:
		r.warnings = stderr.data.String()
		return stdout.data.String(), nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		r.timeouts.Add(1)
		return "", timedOut
	}
	return "", fmt.Errorf("it failed (%s)%s", r.withoutPlaces(err.Error()), r.complaint(stderr.data.String()))
}

// complaint quotes the first line of a formatter's error output that is not a warning.
func (r *run) complaint(output string) string {
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(strings.ToLower(line), "warning") {
			return fmt.Sprintf(": %.*q", maxComplaint, r.withoutPlaces(line))
		}
	}
	return ""
}

// withoutPlaces removes the paths that differ from machine to machine.
func (r *run) withoutPlaces(message string) string {
	separator := string(filepath.Separator)
	return strings.NewReplacer(
		r.scratch+separator, "", r.scratch, ".", r.top+separator, "", r.executable, r.name,
	).Replace(message)
}

// boundedBuffer drops what is written past its limit.
type boundedBuffer struct {
	data       bytes.Buffer
	limit      int
	full       func()
	overflowed bool
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	room := b.limit - b.data.Len()
	if len(p) > room {
		b.overflowed = true
		b.full()
	}
	b.data.Write(p[:min(len(p), room)])
	return len(p), nil
}
