package git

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

	"github.com/codinglanguage-mapper/mapper/workspace/executable"
)

// ErrMissing says that there is no git to ask.
var ErrMissing = errors.New("git is not installed")

// offline keeps a partial clone from fetching, which would run its transport's programs.
var offline = []string{
	"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C",
}

// steering are the variables by which git points a hook at its own repository, or reads paths in another way.
var steering = strings.Fields(`GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_PREFIX GIT_NAMESPACE
	GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_CEILING_DIRECTORIES
	GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS`)

func environment() []string {
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(steering, name)
	})
	return append(kept, offline...)
}

// Run runs git at the top. Never ask it to look at the files or to make a diff: that is when git runs
// the filters and drivers that a repository names. As nothing is run, the checkout may have another owner.
func (w WorkTree) Run(ctx context.Context, input string, args ...string) ([]byte, error) {
	program, found := executable.Find(w.outermost, executable.SearchPath(w.outermost), "git")
	if !found {
		return nil, ErrMissing
	}
	options := []string{
		"--no-pager", "--literal-pathspecs", "--git-dir=" + w.Dir, "--work-tree=" + w.Top,
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull,
	}
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, program, append(options, args...)...)
	command.Dir = w.Top
	command.Env = environment()
	command.Stdin = strings.NewReader(input)
	command.Stderr = &complaint
	output, err := command.Output()
	if err == nil || ctx.Err() != nil {
		return output, ctx.Err()
	}
	if line, _, _ := strings.Cut(strings.TrimPrefix(complaint.String(), "fatal: "), "\n"); line != "" {
		err = errors.New(strings.ReplaceAll(line, w.Top, "."))
	}
	return output, fmt.Errorf("git says: %w", err)
}

// Records splits the output of a command that was given -z.
func Records(output []byte) []string {
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == 0 })
}

// Tracked returns the paths, from the top, that the index has below a folder. They are sorted.
func (w WorkTree) Tracked(ctx context.Context, folder string) ([]string, error) {
	output, err := w.Run(ctx, "", "ls-files", "-z", "--", folder)
	return Records(output), err
}

// IndexFile returns the file that changes when Tracked does.
func (w WorkTree) IndexFile() string { return filepath.Join(w.Dir, "index") }

// Ignoring is what the configuration adds to the .gitignore files.
type Ignoring struct {
	Files      []string // of patterns, the weakest first
	IgnoreCase bool
	Configs    []string // the usual files in which this is set
}

// Ignoring reads the configuration. With no git to ask, the defaults of gitignore(5) hold.
func (w WorkTree) Ignoring(ctx context.Context) Ignoring {
	home, _ := os.UserHomeDir()
	settings := filepath.Join(home, ".config", "git")
	if folder := os.Getenv("XDG_CONFIG_HOME"); folder != "" {
		settings = filepath.Join(folder, "git")
	}
	ignoring := Ignoring{
		Files: []string{filepath.Join(settings, "ignore"), filepath.Join(w.Common, "info", "exclude")},
		Configs: []string{
			filepath.Join(settings, "config"), filepath.Join(home, ".gitconfig"), filepath.Join(w.Common, "config"),
		},
	}
	// git fails when neither key is set.
	output, _ := w.Run(ctx, "", "config", "-z", "--type=bool-or-str", "--get-regexp", `^core\.(excludesfile|ignorecase)$`)
	for _, setting := range Records(output) {
		key, value, _ := strings.Cut(setting, "\n")
		switch {
		case key == "core.ignorecase":
			ignoring.IgnoreCase = value == "true"
		case strings.HasPrefix(value, "~/"):
			ignoring.Files[0] = filepath.Join(home, value[2:])
		case filepath.IsAbs(value):
			ignoring.Files[0] = value
		default:
			ignoring.Files[0] = filepath.Join(w.Top, value)
		}
	}
	return ignoring
}
