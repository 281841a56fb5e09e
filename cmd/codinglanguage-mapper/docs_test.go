package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

var (
	shellBlock = regexp.MustCompile("(?ms)^```(console|sh)\n(.*?)^```$")
	ourCommand = regexp.MustCompile(`^(.*\| *)?(go run \./cmd/|\./)?` + program + `( |$)`)
)

// TestDocs runs the commands that the README and the docs show, each page on its own copy of the sample.
//
// In a console block, each line that begins with "$ " is run, and must print the lines below it, in which "..." stands
// for any text. With no lines below it, it must only not fail with status 2. So must each line of an sh block that
// starts this program. A command that mentions testdata/sample runs in the checkout, and any other in the sample.
func TestDocs(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the docs' commands are written for a POSIX shell")
	}
	pages, _ := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	readme, _ := filepath.Glob(filepath.Join(repository, "README.md"))
	for _, page := range append(readme, pages...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile(page)
			check(t, err)
			shell := newDocShell(t)
			fresh := shellBlock.ReplaceAllStringFunc(string(content), func(block string) string {
				parts := shellBlock.FindStringSubmatch(block)
				if parts[1] == "sh" {
					shell.try(parts[2])
					return block
				}
				return "```console\n" + shell.replay(parts[2]) + "```"
			})
			if *update && fresh != string(content) {
				check(t, os.WriteFile(page, []byte(fresh), 0o644))
			}
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type docShell struct {
	*testing.T
	checkout string
}

const samplePath = "testdata/sample"

func newDocShell(t *testing.T) docShell {
	checkout := t.TempDir()
	check(t, os.CopyFS(filepath.Join(checkout, samplePath), os.DirFS(filepath.Join(repository, samplePath))))
	// Only these are on the PATH, so that the output does not depend on which formatters are installed.
	for _, tool := range []string{program, "cat", "echo", "git", "grep", "head", "mkdir", "printf", "sed", "tail", "wc"} {
		if path, err := exec.LookPath(tool); err == nil {
			check(t, os.Symlink(path, filepath.Join(checkout, tool)))
		}
	}
	return docShell{t, checkout}
}

func (s docShell) try(block string) {
	for line := range strings.SplitSeq(strings.ReplaceAll(block, "\\\n", ""), "\n") {
		if ourCommand.MatchString(line) {
			s.expect(line, "")
		}
	}
}

// replay returns a session as it goes today.
func (s docShell) replay(session string) (fresh string) {
	steps := strings.Split("\n"+strings.TrimSuffix(session, "\n"), "\n$ ")
	if steps[0] != "" {
		s.Errorf("a console block must begin with a command:\n%s", session)
	}
	for _, step := range steps[1:] {
		line, want, _ := strings.Cut(step+"\n", "\n")
		fresh += "$ " + line + "\n" + s.expect(line, want)
	}
	return fresh
}

// expect returns want if the command prints that, and else what it does print.
func (s docShell) expect(line, want string) string {
	shell := exec.Command("sh", "-c", strings.NewReplacer("go run ./cmd/"+program, program, "./"+program+" ", program+" ").Replace(line))
	shell.Env = append(os.Environ(), "CODINGLANGUAGE_MAPPER_CACHE="+filepath.Join(s.checkout, "cache"), "HOME="+s.checkout, "PATH="+s.checkout)
	shell.Dir = s.checkout
	if !strings.Contains(line, samplePath) {
		shell.Dir = filepath.Join(s.checkout, samplePath)
	}
	output, err := shell.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != statusFindings && want == "") {
		s.Errorf("$ %s\n%s%v", line, output, err)
	}
	pattern := strings.NewReplacer(`\.\.\.`, `.*`).Replace(regexp.QuoteMeta(want))
	pattern = regexp.MustCompile(`(?m)^\.\*\n`).ReplaceAllString(pattern, `(.*\n)*`)
	if want == "" || regexp.MustCompile(`^`+pattern+`$`).Match(output) {
		return want
	}
	if !*update {
		s.Errorf("$ %s\n%s\nbut the page says:\n%s", line, output, want)
	}
	return string(output)
}
