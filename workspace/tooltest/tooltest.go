// Package tooltest lets a test ask for an outside tool. It is engine, not library.
package tooltest

import (
	"os"
	"os/exec"
	"path/filepath"
)

// T is what testing and testscript both give.
type T interface {
	Skip(...any)
	Fatal(...any)
}

// Need ends the test with Lack unless each tool is a program on the PATH, or a file at that absolute path.
func Need(t T, tools ...string) {
	for _, tool := range tools {
		_, err := exec.LookPath(tool)
		if filepath.IsAbs(tool) {
			_, err = os.Stat(tool)
		}
		if err != nil {
			Lack(t, tool+" is not installed")
		}
	}
}

// Lack skips the test. CI sets MAPPER_REQUIRE_TOOLS, so that there it fails instead.
func Lack(t T, message string) {
	if os.Getenv("MAPPER_REQUIRE_TOOLS") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
}
