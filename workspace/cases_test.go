package workspace_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

// TestCases runs testdata/cases, whose README explains the directives.
func TestCases(t *testing.T) {
	paths := must(filepath.Glob(filepath.Join("..", "testdata", "cases", "*.txtar")))
	if len(paths) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive := must(txtar.ParseFile(path))
			root, claims := t.TempDir(), strings.Split(string(archive.Comment), "\n")
			for _, file := range archive.Files {
				write(root, file.Name, stored(file, claims))
			}
			v := viewOf(root)
			for _, claim := range claims {
				if words := strings.Fields(claim); len(words) > 0 && claim[0] != '#' && !holds(v, words) {
					t.Errorf("this does not hold: %s", claim)
				}
			}
		})
	}
}

var caseEncodings = map[string]encoding.Encoding{
	"utf-8-sig": unicode.UTF8BOM, "utf-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "cp1252": charmap.Windows1252,
}

func stored(file txtar.File, directives []string) string {
	text := string(file.Data)
	if slices.Contains(directives, "crlf "+file.Name) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	for _, directive := range directives {
		if name, encoded := strings.CutPrefix(directive, "encode "+file.Name+" "); encoded {
			text = must(caseEncodings[name].NewEncoder().String(text))
		}
	}
	return text
}

func holds(v *workspace.View, claim []string) bool {
	symbols := must(v.Symbols(everything)).Collect()
	switch claim[0] {
	case "crlf", "encode":
		return true // These say how a file is stored, and claim nothing.
	case "clean":
		return !slices.ContainsFunc(problems(v), func(p string) bool { return strings.HasPrefix(p, "syntax-error ") })
	case "symbol":
		return slices.ContainsFunc(symbols, func(s workspace.Symbol) bool { return s.Citation == claim[1] && s.Name == claim[2] })
	case "nosymbol":
		return !slices.ContainsFunc(symbols, func(s workspace.Symbol) bool { return s.Name == claim[1] })
	case "indexed", "skipped":
		return slices.Contains(paths(v), claim[1]) == (claim[0] == "indexed")
	case "ref", "noref":
		use := firstUse(v, claim[1], claim[2])
		proven := use.Resolution == workspace.Complete && (use.Target == claim[4] ||
			slices.ContainsFunc(symbols, func(s workspace.Symbol) bool { return s.EntityID == use.EntityID && s.Citation == claim[4] }))
		return proven == (claim[0] == "ref")
	}
	panic(fmt.Sprint("an unknown directive: ", claim))
}

func firstUse(v *workspace.View, citation, name string) workspace.Reference {
	for use, err := range v.References(ctx, everything) {
		if check(err); use.Citation == citation && use.Name == name {
			return use
		}
	}
	return workspace.Reference{}
}
