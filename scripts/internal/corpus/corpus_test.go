package corpus

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace/tooltest"
)

func TestPinsAreWhole(t *testing.T) {
	external, err := External()
	truth, truthErr := Sets(Truth)
	if err != nil || truthErr != nil || len(external) == 0 || len(truth) == 0 {
		t.Fatal(len(external), len(truth), err, truthErr)
	}
	for _, pin := range append(external, truth...) {
		if (len(pin.Commit) != 40 || pin.Repository == "") && (len(pin.Debian)+len(pin.Conda) == 0 || pin.Folder == "") {
			t.Errorf("%s has neither a commit nor packages", pin.Name)
		}
		for _, invalid := range pin.Invalid {
			if invalid.Reason == "" || len(invalid.Paths) == 0 {
				t.Errorf("%s: %v needs paths and a reason", pin.Name, invalid)
			}
		}
	}
}

func TestOnlyTheCleanPinnedRevisionOpens(t *testing.T) {
	tooltest.Need(t, "git")
	mirror := t.TempDir()
	origin := filepath.Join(mirror, "tiny")
	if err := script.WriteFile(filepath.Join(origin, "a.py"), []byte("x = 1\n")); err != nil {
		t.Fatal(err)
	}
	git := []string{"git", "-c", "user.name=test", "-c", "user.email=test@example.com"}
	if err := runAll(t.Context(), origin, append(git, "init", "-q"), append(git, "add", "."), append(git, "commit", "-qm", "a")); err != nil {
		t.Fatal(err)
	}
	commit, _ := script.Run(t.Context(), origin, "git", "rev-parse", "HEAD")
	pin := Pin{Name: "tiny", Repository: "unused", Commit: commit}
	store := Store{Folder: t.TempDir(), Mirror: mirror}
	refuses := func(pin Pin, cause string) {
		t.Helper()
		if _, err := store.Open(t.Context(), pin); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error that says %q", err, cause)
		}
	}
	refuses(pin, "--fetch")
	store.Fetch = true
	root, err := store.Open(t.Context(), pin)
	if err != nil {
		t.Fatal(err)
	}
	refuses(Pin{Name: "tiny", Repository: "unused", Commit: strings.Repeat("0", 40)}, "is at revision")
	if err := os.WriteFile(filepath.Join(root, "a.py"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	refuses(pin, "local changes")
	refuses(Pin{Name: "tiny", Conda: []string{"tiny=1"}}, "pinned packages")
}
