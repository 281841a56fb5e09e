// Package tooltest lets a test ask for an outside tool. It is engine, not library.
package tooltest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing/fstest"
)

// T is what testing and testscript both give.
type T interface {
	Skip(...any)
	Fatal(...any)
}

// Need ends the test with Lack unless each tool passes its trial. One that has no trial
// need only be a program on the PATH, or a file at that absolute path.
func Need(t T, tools ...string) {
	for _, tool := range tools {
		verdict, _ := verdicts.LoadOrStore(tool, sync.OnceValue(func() error { return examine(tool) }))
		if err := verdict.(func() error)(); err != nil {
			Lack(t, err.Error())
		}
	}
}

// verdicts lets each tool be examined once.
var verdicts sync.Map

func examine(tool string) error {
	if trial, known := trials[tool]; known {
		return trial.run()
	}
	_, err := exec.LookPath(tool)
	if filepath.IsAbs(tool) {
		_, err = os.Stat(tool)
	}
	if err != nil {
		return fmt.Errorf("%s is not installed", tool)
	}
	return nil
}

func (t trial) run() error {
	folder, err := os.MkdirTemp("", "trial")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	files := fstest.MapFS{}
	for name, text := range t.files {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(folder, files); err != nil {
		return err
	}
	command := exec.Command(t.command[0], t.command[1:]...)
	command.Dir = folder
	// In a hook, git's variables would lead a trial to the user's repository.
	command.Env = slices.DeleteFunc(command.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") })
	if said, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s cannot %s: %w\n%s", t.command[0], t.ability, err, said)
	}
	return nil
}

// Lack skips the test. CI sets MAPPER_REQUIRE_TOOLS, so that there it fails instead.
func Lack(t T, message string) {
	if os.Getenv("MAPPER_REQUIRE_TOOLS") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
}
