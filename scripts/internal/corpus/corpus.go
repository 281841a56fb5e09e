// Package corpus reads the pins of outside corpora, fetches them, and checks that a copy is what its pin says.
package corpus

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/pflag"

	pins "github.com/codinglanguage-mapper/mapper/corpus"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// Pin fixes one corpus: a commit of a repository, or a folder of some packages.
type Pin struct {
	Name         string
	Language     workspace.Language
	Repository   string `json:"url"`
	Commit       string
	GrammarTests string `toml:"grammar_tests"` // the folder of a Tree-sitter grammar's cases; only it is checked out
	Debian       []string
	Conda        []string
	Folder       string
	Bar          float64
	Invalid      []Invalid
	Excused      map[string]string // by citation, why only the way of recording makes a routine's trace look wrong
}

// Invalid names files or grammar cases that are not valid code.
type Invalid struct {
	Paths  []string
	Reason string
}

// External returns the pins of the corpora that have no truth tables.
func External() ([]Pin, error) {
	data, err := pins.Files.ReadFile("pins.toml")
	var file struct{ Corpus []Pin }
	err = errors.Join(err, toml.Unmarshal(data, &file))
	return file.Corpus, err
}

// The folders of sets.
const (
	Truth        = "truth"
	Runtime      = "runtime"
	Applications = "applications"
)

// Sets returns the pins of the sets in one of the folders.
func Sets(folder string) ([]Pin, error) {
	paths, err := fs.Glob(pins.Files, folder+"/*/corpus.json")
	sets := make([]Pin, len(paths))
	for i, path := range paths {
		data, readErr := pins.Files.ReadFile(path)
		err = errors.Join(err, readErr, json.Unmarshal(data, &sets[i]))
	}
	return sets, err
}

// Select returns the pins that are named, or all of them if none is.
func Select(all []Pin, names []string) ([]Pin, error) {
	for _, name := range names {
		if !slices.ContainsFunc(all, func(pin Pin) bool { return pin.Name == name }) {
			return nil, fmt.Errorf("no corpus is called %q", name)
		}
	}
	return slices.DeleteFunc(all, func(pin Pin) bool { return len(names) > 0 && !slices.Contains(names, pin.Name) }), nil
}

// Store is the folder that holds the corpora, each under its name.
type Store struct {
	Folder string
	Fetch  bool
	Mirror string
}

// StoreFlags declares --corpora, --fetch and --mirror.
func StoreFlags() *Store {
	s := new(Store)
	cache, _ := os.UserCacheDir()
	folder := cmp.Or(os.Getenv("CORPORA"), filepath.Join(cache, "codinglanguage-mapper-corpora"))
	pflag.StringVar(&s.Folder, "corpora", folder, "the folder that holds the corpora")
	pflag.BoolVar(&s.Fetch, "fetch", false, "bring the corpora that are missing; nothing else uses the network")
	pflag.StringVar(&s.Mirror, "mirror", "", "with --fetch, a folder that has a git repository under each corpus's name")
	return s
}

// Open returns the root of a corpus. It refuses one that is missing, changed, or at another revision.
func (s *Store) Open(ctx context.Context, pin Pin) (string, error) {
	root, err := filepath.Abs(filepath.Join(s.Folder, pin.Name))
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
		if !s.Fetch {
			return "", fmt.Errorf("%s is missing: run once with --fetch", root)
		}
		if err := s.fetch(ctx, pin, root); err != nil {
			return "", errors.Join(err, os.RemoveAll(root))
		}
	}
	if err := verify(ctx, pin, root); err != nil {
		return "", fmt.Errorf("%s %w: remove it and run with --fetch", root, err)
	}
	return root, nil
}

func verify(ctx context.Context, pin Pin, root string) error {
	if pin.Repository == "" {
		recorded, _ := os.ReadFile(stampPath(root))
		if stamp, err := stampOf(pin, root); err != nil || stamp != string(recorded) {
			return errors.New("has changed, or does not come from the pinned packages")
		}
		return nil
	}
	if head, _ := script.Run(ctx, root, "git", "rev-parse", "HEAD"); head != pin.Commit {
		return fmt.Errorf("is at revision %q, not %s", head, pin.Commit)
	}
	changes, err := script.Run(ctx, root, "git", "--no-optional-locks", "status", "--porcelain", "--ignored", "--",
		cmp.Or(pin.GrammarTests, "."))
	if err != nil || changes != "" {
		return fmt.Errorf("has local changes (%s)", strings.SplitN(changes, "\n", 2)[0])
	}
	return nil
}

func (s *Store) fetch(ctx context.Context, pin Pin, root string) error {
	if err := os.MkdirAll(root, 0o755); err != nil {
		return err
	}
	if pin.Repository == "" {
		return unpack(ctx, pin, root)
	}
	steps := [][]string{{"git", "init", "-q"}, {"git", "fetch", "-q", "--depth", "1", pin.Repository, pin.Commit}}
	if s.Mirror != "" {
		mirror, err := filepath.Abs(filepath.Join(s.Mirror, pin.Name))
		if err != nil {
			return err
		}
		steps = [][]string{{"git", "clone", "-q", "--no-checkout", mirror, "."}}
	}
	if pin.GrammarTests != "" {
		// A grammar's generated parser is large, and a mirror may lack it.
		steps = append(steps, []string{"git", "sparse-checkout", "set", "--no-cone", "/" + pin.GrammarTests})
	}
	steps = append(steps, []string{"git", "config", "core.autocrlf", "false"},
		[]string{"git", "checkout", "-q", pin.Commit})
	return runAll(ctx, root, steps...)
}

func runAll(ctx context.Context, folder string, commands ...[]string) error {
	for _, words := range commands {
		if _, err := script.Run(ctx, folder, words...); err != nil {
			return err
		}
	}
	return nil
}

// unpack takes one folder out of some packages. Nothing is installed on the system.
func unpack(ctx context.Context, pin Pin, root string) error {
	scratch, err := os.MkdirTemp("", "corpus")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	files := filepath.Join(scratch, "files")
	download := append([]string{"apt-get", "download"}, pin.Debian...)
	if len(pin.Conda) > 0 {
		download = append([]string{"micromamba", "create", "-q", "-y", "-p", files, "-c", "conda-forge", "--no-deps"},
			pin.Conda...)
	}
	err = runAll(ctx, scratch, download)
	archives, _ := filepath.Glob(filepath.Join(scratch, "*.deb"))
	for _, archive := range archives {
		err = errors.Join(err, runAll(ctx, scratch, []string{"dpkg-deb", "-x", archive, files}))
	}
	if err = cmp.Or(err, script.CopyTree(filepath.Join(files, pin.Folder), root)); err != nil {
		return err
	}
	stamp, err := stampOf(pin, root)
	return errors.Join(err, os.WriteFile(stampPath(root), []byte(stamp), 0o644))
}

func stampPath(root string) string { return root + ".pin" }

// stampOf records the packages that a folder came from, and a digest of all that is in it.
func stampOf(pin Pin, root string) (string, error) {
	digest := sha256.New()
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(root, path))
		fmt.Fprintf(digest, "%q %d %s", path, len(data), data)
		return err
	})
	return fmt.Sprintf("%s\n%x\n", strings.Join(slices.Concat(pin.Debian, pin.Conda), " "), digest.Sum(nil)), err
}
