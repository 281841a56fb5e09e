// Package matrix reads the language matrix: the testscripts under testdata/matrix that hold a fixture
// for each piece of syntax that a version added or removed. Tests and audit programs share it.
//
// A script starts with "language NAME VERSION", then makes one claim about each of its files:
//
//	added FILE      clean at this version, and a language-version problem at the one before
//	removed FILE    clean at the version before, and a language-version problem at this one
//	accepted FILE   clean at this version: its base line, an extension or a directive
//	preview FILE    a preview-syntax problem and no other
//	rejected FILE   a syntax-error
//	included FILE   no claim: other fixtures include it
//
// "added" and "removed" take the version to compare with as a second argument, where that is not the one before.
// A script ends with "outlines" and "cmp stdout outlines", which hold its fixtures' symbols to a golden.
//
// It is engine, not library: nothing here is promised to other modules.
package matrix

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Claim is what a script says about a fixture.
type Claim string

// The claims.
const (
	Added    Claim = "added"
	Removed  Claim = "removed"
	Accepted Claim = "accepted"
	Preview  Claim = "preview"
	Rejected Claim = "rejected"
	Included Claim = "included"
)

// Claims lists every Claim.
var Claims = []Claim{Added, Removed, Accepted, Preview, Rejected, Included}

// Script is one file of the matrix.
type Script struct {
	Path      string
	Language  tree.Language
	Version   string
	Fixtures  []Fixture
	Files     map[string]string // the text of each file, by name
	HasGolden bool              // it compares its outlines with a golden
}

// Fixture is a file and the claim about it.
type Fixture struct {
	Name  string
	Claim Claim
	Valid string // a version at which it is clean, if there is one
	Other string // for Added and Removed, the version at which it is not
}

// Load reads the scripts below folder, by language and then by name.
func Load(folder string) ([]*Script, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*", "*.txtar"))
	if err != nil {
		return nil, err
	}
	scripts := make([]*Script, len(paths))
	for i, path := range paths {
		if scripts[i], err = Read(path); err != nil {
			return nil, err
		}
	}
	return scripts, nil
}

// Read reads one script.
func Read(path string) (*Script, error) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return nil, err
	}
	script := &Script{Path: path, Files: map[string]string{}}
	for _, file := range archive.Files {
		script.Files[file.Name] = string(file.Data)
	}
	for line := range strings.Lines(string(archive.Comment)) {
		if err := script.readCommand(strings.Fields(line)); err != nil {
			return nil, fmt.Errorf("%s: %q: %w", path, strings.TrimSpace(line), err)
		}
	}
	return script, nil
}

func (s *Script) readCommand(words []string) error {
	switch {
	case len(words) == 3 && words[0] == "language":
		for language := tree.Python; language < tree.LanguageCount; language++ {
			if language.String() == words[1] && slices.Contains(frontend.Versions(language), words[2]) {
				s.Language, s.Version = language, words[2]
				return nil
			}
		}
		return fmt.Errorf("no such language and version")
	case slices.Equal(words, []string{"cmp", "stdout", "outlines"}):
		s.HasGolden = true
	case len(words) >= 2 && slices.Contains(Claims, Claim(words[0])):
		return s.readClaim(Claim(words[0]), words[1], words[2:])
	}
	return nil
}

func (s *Script) readClaim(claim Claim, name string, compared []string) error {
	if _, exists := s.Files[name]; !exists || s.Language == tree.NoLanguage {
		return fmt.Errorf("a claim needs the language line before it, and a file of its name")
	}
	versions := frontend.Versions(s.Language)
	if at := slices.Index(versions, s.Version); len(compared) == 0 && at > 0 {
		compared = versions[at-1:]
	}
	fixture := Fixture{Name: name, Claim: claim}
	switch {
	case claim == Accepted:
		fixture.Valid = s.Version
	case (claim == Added || claim == Removed) && len(compared) == 0:
		return fmt.Errorf("there is no version before %s", s.Version)
	case claim == Added:
		fixture.Valid, fixture.Other = s.Version, compared[0]
	case claim == Removed:
		fixture.Valid, fixture.Other = compared[0], s.Version
	}
	s.Fixtures = append(s.Fixtures, fixture)
	return nil
}

// Reader returns a reader for a version, to which the script's files can be included.
func (s *Script) Reader(version string) *frontend.Reader {
	return frontend.NewReader(s.Language, frontend.Config{Version: version, Includer: s})
}

// Find implements frontend.Includer.
func (s *Script) Find(_, name string, _ bool) []string {
	if _, exists := s.Files[name]; exists {
		return []string{name}
	}
	return nil
}

// Text implements frontend.Includer.
func (s *Script) Text(name string) (string, bool) {
	text, exists := s.Files[name]
	return text, exists
}

// Check reports how a fixture fails its claim, if it does.
func (s *Script) Check(f Fixture) error {
	switch f.Claim {
	case Preview:
		return s.expect(f, s.Version, tree.PreviewSyntax)
	case Rejected:
		if !s.Reader(s.Version).Outline(f.Name, s.Files[f.Name]).Damaged() {
			return fmt.Errorf("%s is accepted", f.Name)
		}
	case Added, Removed:
		if err := s.expect(f, f.Other, tree.LanguageVersion); err != nil {
			return err
		}
		fallthrough
	case Accepted:
		// Every version's syntax is also read when a project declares none.
		if err := s.expect(f, ""); err != nil && s.Language != tree.Rust {
			return err
		}
		return s.expect(f, f.Valid)
	}
	return nil
}

// expect demands problems of the wanted code and no other, or none if no code is given.
func (s *Script) expect(f Fixture, version string, wanted ...tree.Code) error {
	problems := s.Reader(version).Outline(f.Name, s.Files[f.Name]).Problems
	for _, problem := range problems {
		if !slices.Contains(wanted, problem.Code) {
			return fmt.Errorf("%s at version %q, offset %d: %s: %s",
				f.Name, version, problem.Span.Start, problem.Code, problem.Message)
		}
	}
	if len(wanted) > 0 && len(problems) == 0 {
		return fmt.Errorf("%s at version %q has no %s problem", f.Name, version, wanted[0])
	}
	return nil
}
