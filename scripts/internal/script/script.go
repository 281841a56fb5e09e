// Package script is what the programs in scripts share: how they end, run other programs and write results.
package script

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/pflag"
)

// ErrShort ends a program with status 1: it ran, and what it measured falls short.
var ErrShort = errors.New("a figure falls short")

// Main parses the flags and runs a program. Any error but ErrShort gives status 2.
func Main(run func(context.Context) error) {
	pflag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, err)
	if errors.Is(err, ErrShort) {
		os.Exit(1)
	}
	os.Exit(2)
}

// Run runs a program in a folder, with no shell, and returns its output. Its error quotes what the program said.
func Run(ctx context.Context, folder string, words ...string) (string, error) {
	return RunWith(ctx, folder, nil, words...)
}

// RunWith is Run with more environment variables.
func RunWith(ctx context.Context, folder string, variables []string, words ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir, command.Env, command.Stderr = folder, append(os.Environ(), variables...), &stderr
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", strings.Join(words, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(output)), err
}

// BuildMapper builds the command of the checkout that holds the current folder, and returns its path.
func BuildMapper(ctx context.Context, into string) (string, error) {
	binary := filepath.Join(into, "codinglanguage-mapper")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	_, err := Run(ctx, "", "go", "build", "-o", binary,
		"github.com/codinglanguage-mapper/mapper/cmd/codinglanguage-mapper")
	return binary, err
}

// WriteJSON writes value to path, unless that is "", and makes the folders that are missing.
func WriteJSON(path string, value any) error {
	if path == "" {
		return nil
	}
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return WriteFile(path, append(data, '\n'))
}

// WriteFile writes a file, and makes the folders that are missing.
func WriteFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

// CopyTree copies the regular files below from, but not those of git.
func CopyTree(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry os.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return filepath.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		relative, err := filepath.Rel(from, path)
		return errors.Join(err, WriteFile(filepath.Join(to, relative), data))
	})
}

// Percent returns part as a share of whole, or 0 for no whole.
func Percent(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}
