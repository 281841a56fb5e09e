// Try-install does what a new user would, with the last commit of this checkout and with only Go and git:
// it installs the command from a clone and from a git URL, runs the main job outside the checkout,
// and imports the library into another module.
//
//	go run ./scripts/try-install
package main

import (
	"context"
	_ "embed"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

const (
	module  = "github.com/codinglanguage-mapper/mapper"
	program = "codinglanguage-mapper"
	caller  = "shop.py:2"
)

//go:embed user.go.txt
var userProgram []byte

func main() { script.Main(run) }

// A step runs a command in a folder below the scratch one, and demands that its output holds some text.
type step struct{ folder, command, prints string }

func run(ctx context.Context) error {
	checkout, err := script.Run(ctx, "", "git", "rev-parse", "--show-toplevel")
	if err != nil {
		return err
	}
	commit, err := script.Run(ctx, "", "git", "rev-parse", "HEAD")
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "install")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	shop := []byte("def price(): pass\ndef total(): price()\n")
	for path, content := range map[string][]byte{"user/main.go": userProgram, "user/shop.py": shop} {
		if err := script.WriteFile(filepath.Join(scratch, path), content); err != nil {
			return err
		}
	}
	// The module is not published, so git is told to find it in the checkout.
	origin := url.URL{Scheme: "file", Path: filepath.ToSlash(checkout)}
	variables := []string{
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url." + origin.String() + ".insteadOf",
		"GIT_CONFIG_VALUE_0=https://" + module,
		"GOPRIVATE=" + module, "GOBIN=" + filepath.Join(scratch, "user"), "CGO_ENABLED=0", "CODINGLANGUAGE_MAPPER_CACHE=off",
	}
	for _, s := range []step{
		{".", "git clone -q https://" + module + " clone", ""},
		{"clone", "go install ./cmd/" + program, ""},
		{"user", "./" + program + " trace callers price", caller},
		{"user", "go install " + module + "/cmd/" + program + "@" + commit, ""},
		{"user", "./" + program + " trace callers price", caller},
		{"user", "go mod init example.com/user", ""},
		{"user", "go get " + module + "@" + commit, ""},
		{"user", "go run -mod=mod .", caller},
	} {
		environment := variables
		if strings.HasPrefix(s.command, "./") {
			environment = append(slices.Clone(variables), "PATH=") // What was installed needs no Go.
		}
		printed, err := script.RunWith(ctx, filepath.Join(scratch, s.folder), environment, strings.Fields(s.command)...)
		if err != nil {
			return err
		}
		if !strings.Contains(printed, s.prints) {
			return fmt.Errorf("%q prints %q, which lacks %q", s.command, printed, s.prints)
		}
		fmt.Println("ok:", s.command)
	}
	return nil
}
