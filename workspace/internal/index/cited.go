package index

import (
	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
)

// Cited is NamePlace, but for a name that stands in the body of one of the workspace's macros it is the place there.
func (d Decl) Cited() Place {
	if !d.Raw().Synthetic || d.File.Language.Syntax().MacroWord == "" || d.File.InLibrary() {
		return d.NamePlace()
	}
	detail := d.File.Detail()
	spelled, found := tree.SpelledOf(detail.Node(int(detail.Decls[d.Index].Node)))
	if !found {
		return d.NamePlace()
	}
	cited := d.NamePlace()
	// The macro may have twins, or may itself be written by another.
	try := func(f *File, base uint32) bool {
		start := base + spelled.Offset
		for _, name := range []string{d.Name(), f.Language.Syntax().Escape + d.Name()} {
			if place := f.Locate(tree.Span{Start: start, End: start + uint32(len(name))}); place.Text() == name {
				cited = place
				return true
			}
		}
		return false
	}
	if spelled.Path == "" {
		try(d.File, 0)
	} else if definer := d.File.state.File(spelled.Path); definer != nil {
		for macro := range definer.declaredIn(definer) {
			isMacro := macro.Kind() == tree.Macro && macro.Name() == spelled.Macro
			if isMacro && try(definer, macro.Node().Child(role.Body).Span().Start) && macro.Raw().Inactive == d.Raw().Inactive {
				break
			}
		}
	}
	return cited
}

// Cited is PlaceOf, but goes into the bodies of macros as Decl.Cited does.
func (s *State) Cited(symbol sema.Symbol) Place {
	if symbol.IsFile() {
		return s.PlaceOf(symbol)
	}
	return s.DeclOf(symbol).Cited()
}

// Source returns a place of a declaration or, if it is cited in the body of a macro, its text there.
func (d Decl) Source(own Place) Place {
	place := d.Cited()
	if place == d.NamePlace() {
		return own
	}
	name, depth := place.Start, 0
	place.Start = uint32(place.File.Lines().Start(place.Line()))
	rest := place.File.Text()[name:]
	for _, lexeme := range frontend.Scan(d.File.Language, rest) {
		text := rest[lexeme.Start:lexeme.End]
		switch text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth < 0 {
			break
		}
		place.End = name + lexeme.End
		if depth == 0 && (text == "}" || text == ";" || text == "," && d.Kind().IsData()) {
			break
		}
	}
	return place
}
