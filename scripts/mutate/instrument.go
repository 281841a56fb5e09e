package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

//go:embed probe.go.txt
var probeSource string

// condition is one that can be forced to false.
type condition struct {
	path   string // from the module's root
	line   int
	number int // within its package
	text   string
}

func (c condition) folder() string { return path.Dir(c.path) }

// id is how the probe names the condition.
func (c condition) id() string { return fmt.Sprintf("%s#%d", c.folder(), c.number) }

func (c condition) compare(d condition) int {
	return cmp.Or(cmp.Compare(c.path, d.path), cmp.Compare(c.number, d.number))
}

// instrument writes copies of packages with probes into scratch, and an overlay file that puts them in place.
func instrument(root, scratch string, folders []string) (all []condition, overlay string, _ error) {
	sources := map[string]string{}
	for _, folder := range folders {
		conditions, err := instrumentPackage(root, folder, sources)
		if err != nil {
			return nil, "", err
		}
		all = append(all, conditions...)
	}
	copies := map[string]string{}
	for name, source := range sources {
		copied := filepath.Join(scratch, "source", name)
		copies[filepath.Join(root, name)] = copied
		if err := script.WriteFile(copied, []byte(source)); err != nil {
			return nil, "", err
		}
	}
	overlay = filepath.Join(scratch, "overlay.json")
	return all, overlay, script.WriteJSON(overlay, map[string]any{"Replace": copies})
}

func instrumentPackage(root, folder string, sources map[string]string) ([]condition, error) {
	found, err := build.ImportDir(filepath.Join(root, folder), 0)
	if err != nil {
		return nil, err
	}
	var conditions []condition
	for _, name := range found.GoFiles {
		name = path.Join(folder, name)
		source, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			return nil, err
		}
		sources[name], conditions, err = instrumentFile(name, string(source), conditions)
		if err != nil {
			return nil, err
		}
	}
	blanks := strings.NewReplacer("PACKAGE", found.Name, "FOLDER", folder, "COUNT", fmt.Sprint(len(conditions)))
	sources[path.Join(folder, "mutant_probe.go")] = blanks.Replace(probeSource)
	return conditions, nil
}

// instrumentFile wraps each condition in a call of the probe, and appends it to conditions. No line moves.
func instrumentFile(name, source string, conditions []condition) (string, []condition, error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
	if err != nil {
		return "", nil, err
	}
	offset := positions.File(file.Pos()).Offset
	insertions := map[int]string{}
	for _, alternatives := range conditionsOf(file) {
		for _, e := range alternatives {
			insertions[offset(e.Pos())] += fmt.Sprintf(" mutantProbe(%d, ", len(conditions))
			insertions[offset(e.End())] += ")"
		}
		start, end := alternatives[0].Pos(), alternatives[len(alternatives)-1].End()
		text := strings.Join(strings.Fields(source[offset(start):offset(end)]), " ")
		conditions = append(conditions, condition{name, positions.Position(start).Line, len(conditions), text})
	}
	var out strings.Builder
	done := 0
	for _, at := range slices.Sorted(maps.Keys(insertions)) {
		out.WriteString(source[done:at] + insertions[at])
		done = at
	}
	return out.String() + source[done:], conditions, nil
}

// conditionsOf returns a file's conditions in written order. That of a case may be a list.
func conditionsOf(file *ast.File) [][]ast.Expr {
	var found [][]ast.Expr
	for node := range ast.Preorder(file) {
		switch statement := node.(type) {
		case *ast.IfStmt:
			found = append(found, []ast.Expr{statement.Cond})
		case *ast.SwitchStmt:
			for _, clause := range statement.Body.List {
				if list := clause.(*ast.CaseClause).List; statement.Tag == nil && list != nil {
					found = append(found, list)
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b []ast.Expr) int { return cmp.Compare(a[0].Pos(), b[0].Pos()) })
	return found
}
