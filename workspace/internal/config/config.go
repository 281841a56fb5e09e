// Package config reads .mapper.toml and lays a caller's options over it. It does no I/O.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
	"github.com/pelletier/go-toml/v2"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Name is the name of the configuration file at the root.
const Name = ".mapper.toml"

// Config is what the user says about a workspace.
type Config struct {
	Exclude   []string
	Include   []string
	Encoding  string
	Libraries Libraries
	Languages [tree.LanguageCount]Settings
}

// Settings are laid over those of every project of one language.
type Settings struct {
	Defines      []frontend.Define
	Undefines    []string
	IncludePaths []string
	Version      string
}

type fileForm struct {
	Exclude, Include                  []string
	Encoding, Libraries               string
	Python, Rust, CSharp, Delphi, Cpp sectionForm
}

type sectionForm struct {
	Defines, Undefines []string
	IncludePaths       []string `toml:"include_paths"`
	Version            any      // people leave the quotes off 2021 and 17
}

// Parse reads the text of a configuration file.
func Parse(source string) (*Config, error) {
	var form fileForm
	if err := toml.NewDecoder(strings.NewReader(source)).DisallowUnknownFields().Decode(&form); err != nil {
		return nil, explain(err)
	}
	c := &Config{Exclude: form.Exclude, Include: form.Include, Encoding: form.Encoding}
	if _, known := text.Canonical(c.Encoding); !known && c.Encoding != "" {
		return nil, fmt.Errorf("%s: unknown encoding %q: use a name such as windows-1251 or shift_jis", Name, c.Encoding)
	}
	if _, err := Patterns(slices.Concat(c.Exclude, c.Include)); err != nil {
		return nil, fmt.Errorf("%s: %w", Name, err)
	}
	libraries, err := ParseLibraries(form.Libraries)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Name, err)
	}
	c.Libraries = libraries
	for i, section := range []sectionForm{form.Python, form.Rust, form.CSharp, form.Delphi, form.Cpp} {
		language := tree.Python + tree.Language(i)
		if err := c.addSection(language, section); err != nil {
			return nil, fmt.Errorf("%s: [%s]: %w", Name, language, err)
		}
	}
	return c, nil
}

func explain(err error) error {
	if unknown, is := errors.AsType[*toml.StrictMissingError](err); is {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: unknown setting %q: use exclude, include, encoding and libraries, "+
			"and under [python], [rust], [csharp], [delphi] or [cpp] use defines, undefines, include_paths and version",
			Name, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	malformed, is := errors.AsType[*toml.DecodeError](err)
	if !is {
		return fmt.Errorf("%s: %w", Name, err)
	}
	line, _ := malformed.Position()
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if strings.HasPrefix(message, "cannot decode") {
		message = "the value has the wrong type: encoding, libraries and version are strings, " +
			"and every other setting is a list of strings"
	}
	return fmt.Errorf("%s:%d: %s", Name, line, message)
}

func (c *Config) addSection(language tree.Language, section sectionForm) error {
	settings := &c.Languages[language]
	for _, define := range section.Defines {
		if err := settings.define(define); err != nil {
			return err
		}
	}
	for _, name := range section.Undefines {
		if err := settings.undefine(name); err != nil {
			return err
		}
	}
	for _, written := range section.IncludePaths {
		folder := path.Clean(strings.ReplaceAll(written, `\`, "/"))
		if path.IsAbs(folder) || strings.HasPrefix(folder+"/", "../") || strings.Contains(folder, ":") {
			return fmt.Errorf("the include path %q leaves the workspace: give it relative to the root", written)
		}
		settings.IncludePaths = append(settings.IncludePaths, folder)
	}
	switch version := section.Version.(type) {
	case nil:
		return nil
	case string, int64:
		return c.SetVersion(language, fmt.Sprint(version))
	}
	return errors.New("put the version in quotes")
}

// SetVersion declares the version of a language for every project.
func (c *Config) SetVersion(language tree.Language, version string) error {
	if !frontend.IsVersion(language, version) {
		return fmt.Errorf("unknown %s version %q: use one of %s",
			language, version, strings.Join(frontend.Versions(language), ", "))
	}
	c.Languages[language].Version = version
	return nil
}

// Define adds a define that is written [LANG:]NAME[=VALUE].
func (c *Config) Define(written string) error { return c.change(written, (*Settings).define) }

// Undefine removes a define that is written [LANG:]NAME.
func (c *Config) Undefine(written string) error { return c.change(written, (*Settings).undefine) }

func (c *Config) change(written string, apply func(*Settings, string) error) error {
	if prefix, rest, found := strings.Cut(written, ":"); found && !strings.Contains(prefix, "=") {
		language, err := ParseLanguage(prefix)
		if err != nil {
			return fmt.Errorf("%q: %w", written, err)
		}
		return apply(&c.Languages[language], rest)
	}
	for language := range c.Languages {
		if err := apply(&c.Languages[language], written); err != nil {
			return err
		}
	}
	return nil
}

func (s *Settings) define(written string) error {
	name, value, _ := strings.Cut(written, "=")
	if name == "" || strings.ContainsAny(name, " \t\r\n") {
		return fmt.Errorf("%q is not a define: write NAME or NAME=VALUE", written)
	}
	s.Undefines = slices.DeleteFunc(s.Undefines, func(removed string) bool {
		return removed == name || removed == written
	})
	s.Defines = append(s.Defines, frontend.Define{Name: name, Value: value})
	return nil
}

func (s *Settings) undefine(name string) error {
	if name == "" || strings.ContainsAny(name, " \t\r\n") {
		return fmt.Errorf("%q is not the name of a define", name)
	}
	s.Undefines = append(s.Undefines, name)
	return nil
}

// Apply returns a copy of p with the settings of one language laid over its own.
func (c *Config) Apply(p *project.Project, language tree.Language) project.Project {
	s, applied := &c.Languages[language], *p
	applied.Version = cmp.Or(s.Version, p.Version)
	applied.Defines = slices.Concat(p.Defines, s.Defines)
	kept := slices.DeleteFunc(slices.Clone(p.Undefines), func(name string) bool {
		return slices.ContainsFunc(s.Defines, func(d frontend.Define) bool { return d.Name == name })
	})
	applied.Undefines = append(kept, s.Undefines...)
	if language == tree.Cpp || language == tree.Delphi {
		applied.IncludePaths = slices.Concat(s.IncludePaths, p.IncludePaths)
	}
	if language == tree.Python || language == tree.Delphi {
		applied.SearchPaths = slices.Concat(s.IncludePaths, p.SearchPaths)
	}
	return applied
}

var languageAliases = map[string]tree.Language{"c#": tree.CSharp, "c++": tree.Cpp, "c": tree.Cpp, "pascal": tree.Delphi}

// ParseLanguage reads a language's name or alias, in any letter case.
func ParseLanguage(name string) (tree.Language, error) {
	folded := strings.ToLower(strings.TrimSpace(name))
	if language := cmp.Or(tree.LanguageNamed(folded), languageAliases[folded]); language != tree.NoLanguage {
		return language, nil
	}
	return tree.NoLanguage, fmt.Errorf("unknown language %q: use python, rust, csharp, delphi or cpp", name)
}

// Matcher is a list of gitignore patterns that a user wrote.
type Matcher struct{ patterns *gitignore.Matcher }

// MatchPath reports whether the patterns select a path.
func (m *Matcher) MatchPath(path string, isFolder bool) bool {
	return m.patterns.MatchPath(disk.FoldCase(path), isFolder)
}

// separators takes a backslash for what it is on Windows, unless it escapes a character that a name there may hold.
var separators = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, `\ `, `\ `, `\#`, `\#`, `\!`, `\!`, `\`, "/")

// Patterns compiles gitignore patterns that are relative to the root.
func Patterns(patterns []string) (*Matcher, error) {
	matcher := gitignore.New("")
	for _, pattern := range patterns {
		if filepath.Separator == '\\' {
			pattern = separators.Replace(pattern)
		}
		if rest, dotted := strings.CutPrefix(pattern, "./"); dotted || pattern == "." {
			pattern = "/" + cmp.Or(strings.TrimSuffix(rest, "."), "*")
		}
		matcher.AddPatterns([]byte(disk.FoldCase(pattern)), "")
	}
	if faults := matcher.Errors(); len(faults) > 0 {
		return nil, fmt.Errorf("%q is not a gitignore pattern: %s", faults[0].Pattern, faults[0].Message)
	}
	return &Matcher{matcher}, nil
}
