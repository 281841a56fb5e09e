// Try-windows runs the Windows build under Wine. On the sample it must print what this system's build does,
// and it must pass the tests that only Windows runs.
//
//	go run ./scripts/try-windows
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

const command = "github.com/codinglanguage-mapper/mapper/cmd/codinglanguage-mapper"

var questions = []string{
	"export",
	"map",
	"graph --level files",
	"find pay serv",
	"show Payment.risk",
	"outline ledger/src/lib.rs",
	"trace ffi risk/src/risk.cpp:19",
	"impact risk/src/risk.cpp:19 --tests",
	"path PaymentService.Split Model",
	"guidelines detect --no-native",
}

func main() { script.Main(run) }

func run(ctx context.Context) (err error) {
	checkout, err := script.Run(ctx, "", "git", "rev-parse", "--show-toplevel")
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "windows")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	native, err := script.BuildMapper(ctx, scratch)
	if err != nil {
		return err
	}
	exe, tests := native+".exe", filepath.Join(scratch, "tests.exe")
	for _, build := range [][]string{{"go", "build", "-o", exe, command}, {"go", "test", "-c", "-o", tests, command}} {
		if _, err := script.RunWith(ctx, "", []string{"GOOS=windows"}, build...); err != nil {
			return err
		}
	}
	w := wine{scratch}
	defer func() { err = errors.Join(err, w.stop()) }()
	if err := w.start(ctx); err != nil {
		return err
	}
	sample := filepath.Join(scratch, "sample")
	if err := script.CopyTree(filepath.Join(checkout, "testdata", "sample"), sample); err != nil {
		return err
	}
	for _, question := range questions {
		args := strings.Fields(question)
		want, err := script.RunWith(ctx, sample, w.environment(), append([]string{native}, args...)...)
		if err != nil {
			return err
		}
		got, err := w.run(ctx, sample, exe, args...)
		if err != nil || got != want {
			return errors.Join(fmt.Errorf("%w: %s (-here +Windows):\n%s", script.ErrShort, question, cmp.Diff(want, got)), err)
		}
		fmt.Println("ok:", question)
	}
	report, err := w.run(ctx, sample, tests, "-test.run", "^TestWindows", "-test.v")
	fmt.Println(report)
	// The status says nothing: under Wine 8, testscript fails to remove its own folder after the tests.
	if !strings.Contains(report, "--- PASS") || !strings.HasSuffix(report, "\nPASS") {
		return errors.Join(script.ErrShort, err)
	}
	return nil
}

// wine is a Windows of its own, in a scratch folder.
type wine struct{ scratch string }

func (w wine) prefix() string { return filepath.Join(w.scratch, "prefix") }

func (w wine) environment() []string {
	return []string{
		"WINEPREFIX=" + w.prefix(), "WINEDEBUG=-all", "LC_ALL=C.UTF-8", "CODINGLANGUAGE_MAPPER_CACHE=off",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", // No downloads, and no entries in the user's menus.
	}
}

func (w wine) start(ctx context.Context) error {
	if output, err := w.run(ctx, "", "wineboot", "--init"); err != nil {
		return fmt.Errorf("cannot start Wine: %w: %s", err, output)
	}
	// Go needs this library, which Wine 8.0 lacks.
	library := filepath.Join(w.prefix(), "drive_c", "windows", "system32", "bcryptprimitives.dll")
	if _, err := os.Stat(library); err == nil {
		return nil
	}
	return script.WriteFile(library, forwardingLibrary("ProcessPrng", "advapi32.SystemFunction036"))
}

// run collects the output in a file: Wine's services outlive a program, and would hold a pipe open.
func (w wine) run(ctx context.Context, folder, program string, args ...string) (string, error) {
	file, err := os.CreateTemp(w.scratch, "output")
	if err != nil {
		return "", err
	}
	defer file.Close()
	process := exec.CommandContext(ctx, "wine", append([]string{program}, args...)...)
	process.Dir = folder
	process.Env = append(os.Environ(), w.environment()...)
	process.Stdout = file
	err = process.Run()
	output, readErr := os.ReadFile(file.Name())
	return strings.TrimSpace(string(output)), errors.Join(err, readErr)
}

func (w wine) stop() error {
	_, err := script.RunWith(context.Background(), "", w.environment(), "wineserver", "--wait")
	return err
}
