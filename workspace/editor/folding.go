package editor

import (
	"maps"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// FoldKind marks the folds that an editor can close all at once.
type FoldKind string

// The kinds of fold. That of code is empty.
const (
	FoldComment FoldKind = "comment"
	FoldImports FoldKind = "imports"
)

// Fold is a run of lines that can be hidden behind the first.
type Fold struct {
	First, Last int
	Kind        FoldKind
}

// folds keeps the longest fold that starts on each line.
type folds map[int]Fold

func (f folds) add(fold Fold) {
	if fold.Last > max(fold.First, f[fold.First].Last) {
		f[fold.First] = fold
	}
}

// Folds returns the declarations, statements, lists, comments and runs of imports that span lines, by first line.
func (d *Document) Folds() []Fold {
	found := folds{}
	d.foldComments(found)
	if d.host() != nil {
		d.foldTree(found)
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Fold) int { return a.First - b.First })
}

func (d *Document) foldTree(found folds) {
	host, imports := d.host(), Fold{}
	var lastImport tree.Node
	for n := range host.Detail().Root().Subtree() {
		if n.Kind() != tree.Import && !isFoldable(n) {
			continue
		}
		place := host.Locate(n.Span())
		if place.File != d.file {
			continue
		}
		end := int(place.Start) + len(strings.TrimSpace(place.Text()))
		fold := Fold{First: place.Line(), Last: d.Lines().LineOf(end - 1)}
		if n.Kind() == tree.Import {
			if lastImport.Next() != n {
				imports = Fold{First: fold.First, Kind: FoldImports}
			}
			imports.Last, lastImport = fold.Last, n
			found.add(imports)
			continue
		}
		if n.Kind().IsDeclaration() && n.Child(role.Name).Exists() {
			fold.First = host.Locate(n.Child(role.Name).Span()).Line()
		}
		if startsWithCloser(d.Lines().Line(fold.Last)) {
			fold.Last--
		}
		found.add(fold)
	}
}

func isFoldable(n tree.Node) bool {
	switch kind := n.Kind(); kind {
	case tree.Block:
		// A body folds with its declaration, and an indented block has no line of its own to fold behind.
		return n.Role() != role.Body && n.Role() != role.Members && !n.File().Language.Syntax().Indents
	case tree.Lambda, tree.Accessor, tree.Initializer, tree.List, tree.Tuple,
		tree.Comprehension, tree.New, tree.Literal, tree.Inactive:
		return !n.Is(tree.Synthetic)
	case tree.Call:
		return n.Child(role.Argument).Exists()
	default:
		return kind.IsDeclaration() || kind >= tree.If && kind <= tree.With
	}
}

// startsWithCloser reports whether a line should stay in sight, because it ends one thing and may begin another.
func startsWithCloser(line string) bool {
	line = strings.TrimSpace(line)
	firstWord := strings.TrimSuffix(line, strings.TrimLeftFunc(line, text.IsNamePart))
	isEnd := strings.EqualFold(firstWord, "end") && strings.Trim(line[len(firstWord):], ";.") == ""
	return isEnd || strings.IndexAny(line, ")]}") == 0
}

// foldComments folds each run of lines that have text but no lexeme.
func (d *Document) foldComments(found folds) {
	lines := d.Lines()
	hasCode := make([]bool, lines.Len())
	for _, lexeme := range frontend.Scan(d.file.Language, d.file.Text()) {
		for line := lines.LineOf(int(lexeme.Start)); line <= lines.LineOf(int(lexeme.End)-1); line++ {
			hasCode[line] = true
		}
	}
	first := 0
	for line := range hasCode {
		if hasCode[line] || strings.TrimSpace(lines.Line(line)) == "" {
			first = line + 1
		} else {
			found.add(Fold{first, line, FoldComment})
		}
	}
}
