package settings

import (
	"path"
	"regexp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// The formatters that we can run. A project may name others.
const (
	Ruff         = "ruff"
	Black        = "black"
	Rustfmt      = "rustfmt"
	DotnetFormat = "dotnet"
	ClangFormat  = "clang-format"
)

// claim is a file's word on which formatter the sources below it have. The zero claim names none.
type claim struct {
	formatter string
	file      string
	hook      *hook // if the file is pre-commit's
}

// sign is a file by which a formatter is known.
type sign struct {
	formatter string
	name      string         // a pattern for path.Match
	table     string         // that a TOML file must have
	text      *regexp.Regexp // that any other file must have
}

var csharpierPackage = regexp.MustCompile(`(?i)"csharpier(\.MsBuild)?"`)

// signs are in order of strength. Ruff's other settings are no sign: many lint with it, and format with another tool.
var signs = [tree.LanguageCount][]sign{
	tree.Python: {
		{formatter: Ruff, name: ".ruff.toml", table: "format"},
		{formatter: Ruff, name: "ruff.toml", table: "format"},
		{formatter: Ruff, name: pyproject, table: "tool.ruff.format"},
		{formatter: Black, name: pyproject, table: "tool.black"},
		{formatter: "yapf", name: ".style.yapf"},
		{formatter: "yapf", name: ".yapfignore"},
		{formatter: "yapf", name: pyproject, table: "tool.yapf"},
		{formatter: "yapf", name: pyproject, table: "tool.yapfignore"},
		{formatter: "yapf", name: "setup.cfg", text: regexp.MustCompile(`(?m)^\[yapf\]`)},
		{formatter: "autopep8", name: pyproject, table: "tool.autopep8"},
		{formatter: "autopep8", name: ".pep8"},
		{formatter: "blue", name: pyproject, table: "tool.blue"},
		{formatter: "pyink", name: pyproject, table: "tool.pyink"},
	},
	tree.CSharp: {
		{formatter: "csharpier", name: ".csharpier*"},
		{formatter: "csharpier", name: "dotnet-tools.json", text: csharpierPackage},
		{formatter: "csharpier", name: ".config/dotnet-tools.json", text: csharpierPackage},
		{formatter: "csharpier", name: "Directory.*.props", text: csharpierPackage},
		{formatter: "csharpier", name: "*.csproj", text: csharpierPackage},
	},
	tree.Cpp: {
		{formatter: ClangFormat, name: "[._]clang-format"},
		{formatter: "uncrustify", name: "*uncrustify*.cfg"},
		{formatter: "astyle", name: "*astylerc"},
	},
}

// choose returns the nearest claim to a file, as seen from a folder above it.
func (l *Loader) choose(file, folder string, language tree.Language) claim {
	for _, c := range l.claimsOver(folder, language) {
		if c.hook == nil || c.hook.takes(file) {
			return c
		}
	}
	return claim{}
}

// claimsOver lists the claims of a folder and of those above it. What pre-commit runs comes first in each.
func (l *Loader) claimsOver(folder string, language tree.Language) []claim {
	return l.claims.get(folderKey{folder: folder, language: language}, func() (claims []claim) {
		for _, h := range l.hookFile(folder).formatters[language] {
			claims = append(claims, claim{h.formatter, h.Path, h})
		}
		for _, s := range signs[language] {
			files := l.matching(path.Join(folder, path.Dir(s.name)), path.Base(s.name))
			if at := slices.IndexFunc(files, func(file string) bool { return l.shows(file, s) }); at >= 0 {
				claims = append(claims, claim{formatter: s.formatter, file: files[at]})
			}
		}
		if folder == "." {
			return claims
		}
		return append(claims, l.claimsOver(path.Dir(folder), language)...)
	})
}

// matching lists the files in a folder whose names match a pattern.
func (l *Loader) matching(folder, pattern string) (files []string) {
	for _, name := range l.names.get(folder, func() []string { return l.disk.Names(folder) }) {
		if matched, _ := path.Match(pattern, name); matched {
			files = append(files, path.Join(folder, name))
		}
	}
	return files
}

func (l *Loader) shows(file string, s sign) bool {
	text, found := l.text(file)
	switch {
	case s.table != "":
		return len(l.parseTable(file).under(s.table)) > 0
	case s.text != nil:
		return s.text.MatchString(text)
	}
	return found
}
