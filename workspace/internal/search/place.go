package search

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Place is path:line or path:line:column. Both count from one, and Column is zero when it is not given.
type Place struct {
	Path         string
	Line, Column int
}

var placeForm = regexp.MustCompile(`^(.+?):(\d{1,9})(?::(\d{1,9}))?:?$`)

// ParsePlace reads a Place.
func ParsePlace(written string) (Place, bool) {
	parts := placeForm.FindStringSubmatch(strings.TrimSpace(written))
	if parts == nil {
		return Place{}, false
	}
	line, _ := strconv.Atoi(parts[2])
	column, _ := strconv.Atoi(parts[3])
	return Place{parts[1], line, column}, true
}

// filesAt returns the files that a path may mean: as people type it, or as another machine's stack trace shows it.
func filesAt(state *index.State, written string) []*index.File {
	path := strings.TrimPrefix(strings.ReplaceAll(written, `\`, "/"), "./")
	if relative, inside := state.Layout.Root.Relative(written); filepath.IsAbs(written) && inside {
		path = relative
	}
	fileAt := func(path string) *index.File { return state.File(disk.TrueCase(state.Layout.Root.Path, path)) }
	if f := fileAt(path); f != nil {
		return []*index.File{f}
	}
	isForeign := strings.HasPrefix(path, "/") || strings.Contains(path, ":/") || strings.HasPrefix(path, "../")
	if !isForeign {
		ending := disk.FoldCase("/" + path)
		return slices.DeleteFunc(slices.Clone(state.Files), func(f *index.File) bool {
			return !strings.HasSuffix(disk.FoldCase(f.Path), ending)
		})
	}
	for rest, more := path, true; more; _, rest, more = strings.Cut(rest, "/") {
		if f := fileAt(rest); f != nil {
			return []*index.File{f}
		}
	}
	return nil
}

// Symbols returns what the place may mean: the target of a use or the symbol that is named there,
// else the innermost symbol around it. A use with no target in the workspace means nothing.
// Of several symbols that are named on the line, it takes the first that is preferred, or else the first.
func (p Place) Symbols(state *index.State, preferred func(index.Decl) bool) (found []index.Decl, _ error) {
	for _, f := range filesAt(state, p.Path) {
		symbols, err := p.in(state, f, preferred)
		if err != nil {
			return nil, err
		}
		found = append(found, symbols...)
	}
	return found, nil
}

// firstNamed chooses among the symbols of one line. Of those that a macro makes, it takes the ones whose name is
// written in the call, which may be overloads.
func firstNamed(named []index.Decl) []index.Decl {
	first := prefer(named, func(d index.Decl) bool { return !d.Raw().Synthetic })[0]
	same := keep(named, func(d index.Decl) bool {
		return d.Kind().IsRoutine() && d.Name() == first.Name() && d.Place() == first.Place()
	})
	if entities := Entities(same); len(entities) > 1 {
		return entities
	}
	return []index.Decl{first}
}

func (p Place) in(state *index.State, f *index.File, preferred func(index.Decl) bool) ([]index.Decl, error) {
	lines := f.Lines()
	if p.Line < 1 || p.Line > f.LineCount {
		return nil, nil
	}
	code, end := strings.TrimLeft(lines.Line(p.Line-1), " \t"), lines.End(p.Line-1)
	span := tree.Span{Start: uint32(end - len(code)), End: uint32(end)}
	if p.Column > 0 {
		span.Start = p.cursorIn(f)
		span.End = span.Start
		uses, err := p.usesIn(f)
		if err != nil {
			return nil, err
		}
		if len(uses) > 0 && !uses[0].IsLocal {
			return state.DeclsOf(append([]sema.Symbol{uses[0].Target}, uses[0].Candidates...)), nil
		}
	}
	var named []index.Decl
	for d := range f.Symbols() {
		if name := d.NamePlace(); name.Start <= span.End && span.Start <= name.End {
			named = append(named, d)
		}
	}
	if len(named) > 0 {
		return firstNamed(prefer(named, preferred)), nil
	}
	around := f.SymbolAround(span)
	if made := madeAt(state, around, span); len(made) > 0 {
		return Entities(prefer(made, preferred)), nil
	}
	if around.Exists() {
		return []index.Decl{around}, nil
	}
	return nil, nil
}

// madeAt returns the symbols that a macro makes with the first name in a span of its body that it declares.
func madeAt(state *index.State, macro index.Decl, span tree.Span) (made []index.Decl) {
	if !macro.Exists() || macro.Kind() != tree.Macro {
		return nil
	}
	line := index.Place{File: macro.Written(), Span: span}
	for _, word := range tree.Words(line.File.Lines().Line(line.Line())) {
		key := macro.File.Language.NameOf(word)
		for _, f := range state.FilesMentioning(macro.File.Language, key) {
			for d := range f.Symbols() {
				if d.Key() != key || !d.Raw().Synthetic {
					continue
				}
				if name := d.Cited(); name.File == line.File && name.Start <= span.End && span.Start <= name.End {
					made = append(made, d)
				}
			}
		}
		if len(made) > 0 {
			break
		}
	}
	return made
}

func (p Place) cursorIn(f *index.File) uint32 {
	return uint32(f.Lines().Offset(p.Line-1, p.Column-1, text.CodePoints))
}

func (p Place) usesIn(f *index.File) ([]index.Use, error) {
	cursor := p.cursorIn(f)
	return f.WrittenUses(nil, func(name tree.Span) bool { return name.Start <= cursor && cursor < name.End })
}

// Uses returns the use at the place's column, in each file that it may mean.
func (p Place) Uses(state *index.State) (found []index.Use, _ error) {
	for _, f := range filesAt(state, p.Path) {
		if p.Column == 0 || p.Line < 1 || p.Line > f.LineCount {
			continue
		}
		uses, err := p.usesIn(f)
		if err != nil {
			return nil, err
		}
		found = append(found, uses[:min(len(uses), 1)]...)
	}
	return found, nil
}

// HasName reports whether the place is where a symbol is declared, or with a column, where its name is written.
func (p Place) HasName(state *index.State, d index.Decl) bool {
	if p.Column == 0 {
		files := filesAt(state, p.Path)
		isHere := func(name index.Place) bool { return slices.Contains(files, name.File) && name.Line() == p.Line-1 }
		return isHere(d.NamePlace()) || isHere(d.Cited())
	}
	return slices.ContainsFunc(p.Cursors(state), func(cursor index.Place) bool {
		lines := cursor.File.Lines()
		at := int(cursor.Start) - lines.Start(p.Line-1)
		for start, word := range tree.Words(lines.Line(p.Line - 1)) {
			if start <= at && at <= start+len(word) {
				return cursor.File.Language.NameOf(word) == d.Key()
			}
		}
		return false
	})
}

// Cursors returns where the place's column is, in each file that it may mean. Without a column there are none.
func (p Place) Cursors(state *index.State) (cursors []index.Place) {
	for _, f := range filesAt(state, p.Path) {
		if p.Column > 0 && 1 <= p.Line && p.Line <= f.LineCount {
			offset := uint32(f.Lines().Offset(p.Line-1, p.Column-1, text.CodePoints))
			cursors = append(cursors, index.Place{File: f, Span: tree.Span{Start: offset, End: offset}})
		}
	}
	return cursors
}
