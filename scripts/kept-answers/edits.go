package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

// editor makes seeded edits. Many are to bodies, since there the most is kept.
type editor struct {
	*rand.Rand
	root      string
	library   string            // or ""
	originals map[string][]byte // of the files that differ from the first copy
}

var (
	word     = regexp.MustCompile(`[A-Za-z_]\w{3,}`)
	imports  = regexp.MustCompile(`(?m)^\s*(import|from|use|using|uses|#include)\b.*\n`)
	keywords = regexp.MustCompile(`(?i)^(begin|then|else|elif|return|while|match|case|const|until|repeat|except|finally)$`)
)

var declarationKinds = [][]workspace.Kind{
	{"function", "method", "constructor"},
	{"field", "property", "variable", "constant", "enum_member"},
	{"class", "struct", "record", "interface", "trait", "enum", "alias"},
}

// edit makes one edit, and says what it was.
func (e *editor) edit(v *workspace.View) (what string, _ error) {
	choice, kinds := e.IntN(20), []workspace.Kind{"function", "method"}
	if choice < 12 {
		kinds = declarationKinds[e.IntN(len(declarationKinds))]
	}
	symbols, err := v.Symbols(workspace.Filter{Kinds: kinds})
	if err != nil {
		return "", err
	}
	if symbols.Len() == 0 || choice < 2 {
		return "a switch back", e.restore()
	}
	symbol := symbols.At(e.IntN(symbols.Len()))
	path, first, last := symbol.Path, symbol.NameRange.Start.Line, symbol.Range.End.Line
	switch choice {
	case 2:
		return "a heading in " + path, e.change(path, func(text string) string { return e.swapWord(text, first, first) })
	case 3:
		return "an import of " + path, e.change(path, func(text string) string { return e.replaceOne(imports, text, "") })
	case 4:
		return "the removal of " + path, e.change(path, nil)
	case 5:
		path = e.otherFile(v)
		return "a word of " + path, e.change(path, func(text string) string { return e.swapWord(text, 0, len(text)) })
	case 6:
		return "the imports of " + path, e.change(path, func(text string) string { return e.borrowImport(v, text) })
	case 7:
		return "the positions in " + path, e.change(path, func(text string) string { return "\n" + text })
	case 8, 9:
		return "a copy of " + symbol.Citation, e.change(path, func(text string) string { return e.copied(text, symbol) })
	case 10, 11:
		return "the removal of " + symbol.Citation, e.change(path, func(text string) string {
			before, _, after := around(text, symbol)
			return before + after
		})
	case 12:
		if e.library != "" {
			return e.editLibrary(v)
		}
	}
	what = fmt.Sprintf("the body at %s", symbol.Citation)
	return what, e.change(path, func(text string) string { return e.swapWord(text, min(first+1, last), last) })
}

// borrowImport puts an import of some other file in the place of one of a text's.
func (e *editor) borrowImport(v *workspace.View, text string) string {
	symbols, _ := v.Symbols(workspace.Filter{})
	other, _ := os.ReadFile(filepath.Join(e.root, symbols.At(e.IntN(symbols.Len())).Path))
	borrowed := append(imports.FindAllString(string(other), -1), "")
	return e.replaceOne(imports, text, borrowed[e.IntN(len(borrowed))])
}

// around cuts a text at the lines of a symbol.
func around(text string, s workspace.Symbol) (before, own, after string) {
	lines := strings.SplitAfter(text, "\n")
	first, end := min(s.Range.Start.Line, len(lines)), min(s.Range.End.Line+1, len(lines))
	return strings.Join(lines[:first], ""), strings.Join(lines[first:end], ""), strings.Join(lines[end:], "")
}

// copied adds a symbol once more, under a new name or under some word of the text.
func (e *editor) copied(text string, symbol workspace.Symbol) string {
	before, own, after := around(text, symbol)
	name := fmt.Sprint(symbol.Name, e.IntN(100))
	if words := word.FindAllString(text, -1); len(words) > 0 && e.IntN(2) == 0 {
		name = words[e.IntN(len(words))]
	}
	return before + strings.Replace(own, symbol.Name, name, 1) + own + after
}

// editLibrary renames, in all the files of the library, something that the workspace uses.
func (e *editor) editLibrary(v *workspace.View) (what string, _ error) {
	var names []string
	for reference, err := range v.References(context.Background(), workspace.Filter{}) {
		if err != nil {
			return "", err
		}
		if reference.Library != nil {
			names = append(names, reference.Name)
		}
	}
	if len(names) == 0 {
		return "", errors.New("the workspace uses nothing of the library")
	}
	name := regexp.MustCompile(`\b` + regexp.QuoteMeta(names[e.IntN(len(names))]) + `\b`)
	what = "the library's " + name.String()
	return what, filepath.WalkDir(e.library, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); err == nil && name.Match(data) {
			relative, _ := filepath.Rel(e.root, path)
			err = e.change(relative, func(text string) string { return name.ReplaceAllString(text, "${0}2") })
		}
		return err
	})
}

// otherFile returns a project file, a form or some other file that lies beside one.
func (e *editor) otherFile(v *workspace.View) string {
	projects := v.Projects()
	folder := filepath.Dir(projects[e.IntN(len(projects))].Path)
	var paths []string
	_ = fs.WalkDir(os.DirFS(e.root), filepath.ToSlash(folder), func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, path)
		}
		return nil
	})
	if project := projects[e.IntN(len(projects))].Path; slices.Contains(paths, project) && e.IntN(2) == 0 {
		return project
	}
	return append(paths, "notes.txt")[e.IntN(len(paths)+1)]
}

// swapWord puts some word of a text in place of one between two lines.
func (e *editor) swapWord(text string, first, last int) string {
	words := slices.DeleteFunc(word.FindAllString(text, -1), keywords.MatchString)
	lines := strings.SplitAfter(text, "\n")
	last = min(last+1, len(lines))
	if len(words) == 0 || first >= last {
		return text
	}
	part := e.replaceOne(word, strings.Join(lines[first:last], ""), words[e.IntN(len(words))])
	return strings.Join(lines[:first], "") + part + strings.Join(lines[last:], "")
}

func (e *editor) replaceOne(pattern *regexp.Regexp, text, replacement string) string {
	isKeyword := func(span []int) bool { return keywords.MatchString(text[span[0]:span[1]]) }
	spans := slices.DeleteFunc(pattern.FindAllStringIndex(text, -1), isKeyword)
	if len(spans) == 0 {
		return text
	}
	span := spans[e.IntN(len(spans))]
	return text[:span[0]] + replacement + text[span[1]:]
}

// change rewrites a file, or with no rewrite removes it.
func (e *editor) change(path string, rewrite func(string) string) error {
	path = filepath.Join(e.root, filepath.FromSlash(path))
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, isKnown := e.originals[path]; !isKnown {
		e.originals[path] = data
	}
	if rewrite == nil {
		return os.Remove(path)
	}
	return os.WriteFile(path, []byte(rewrite(string(data))), 0o600)
}

// restore changes many files at once, as a switch of branch does.
func (e *editor) restore() (err error) {
	for path, data := range e.originals {
		err = errors.Join(err, os.WriteFile(path, data, 0o600))
	}
	clear(e.originals)
	return err
}
