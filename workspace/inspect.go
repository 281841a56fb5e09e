package workspace

import (
	"context"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Excerpt is a stretch of source text, exactly as it is written.
type Excerpt struct {
	Symbol Symbol // the declaration that it belongs to
	Range  SourceRange
	Text   string
}

// Surroundings is what stands around a symbol.
type Surroundings struct {
	Owners  []Symbol `json:"owners,omitempty"`  // the outermost first
	Imports []string `json:"imports,omitempty"` // as written, each on one line
	Doc     string   `json:"doc,omitempty"`
}

// excerpt takes in the indentation of the first line, so that the lines keep their shape.
func excerpt(d index.Decl, place index.Place) (Excerpt, error) {
	place = d.Source(place)
	indented := place
	indented.Start, indented.End = uint32(place.File.Lines().Start(place.Line())), place.Start
	if strings.Trim(indented.Text(), " \t") == "" {
		place.Start = indented.Start
	}
	return Excerpt{symbolRecord(d), rangeOf(place), place.Text()}, place.File.Check()
}

// Declaration returns the text of a symbol up to its body or members.
func (v *View) Declaration(id string) (Excerpt, error) {
	if t, isOutside := v.outsideOf(id); isOutside {
		return v.outsideExcerpt(t, index.Decl.Head), nil
	}
	return aboutSymbol(v, id, func(d index.Decl) (Excerpt, error) { return excerpt(d, d.Head()) })
}

// Body returns the whole text of a symbol or, for a declaration that has one, of its implementation.
func (v *View) Body(id string) (Excerpt, error) {
	if t, isOutside := v.outsideOf(id); isOutside {
		return v.outsideExcerpt(t, index.Decl.Place), nil
	}
	return aboutSymbol(v, id, func(d index.Decl) (Excerpt, error) {
		if definition := d.Definition(); d.Is(mod.Forward) && !definition.Is(mod.Forward) {
			d = definition
		}
		return excerpt(d, d.Place())
	})
}

// Declarations returns every symbol of a symbol's entity, by path and position.
func (v *View) Declarations(id string) ([]Symbol, error) {
	if t, isOutside := v.outsideOf(id); isOutside {
		return v.outsideList(t, t.Symbols).Collect(), nil
	}
	list, err := symbolList(aboutSymbol(v, id, index.Decl.Entity))
	return list.Collect(), err
}

// Members returns the members of a type or namespace, from all its parts, by path and position.
func (v *View) Members(id string) (List[Symbol], error) {
	if t, isOutside := v.outsideOf(id); isOutside {
		return v.outsideMembers(t), nil
	}
	return symbolList(aboutSymbol(v, id, index.Decl.Members))
}

// Implementations returns a declaration's bodies, a member's overrides, and a type's subtypes and implementers.
func (v *View) Implementations(ctx context.Context, id string) (List[Symbol], error) {
	if err := ctx.Err(); err != nil {
		return List[Symbol]{}, err
	}
	return symbolList(aboutSymbol(v, id, index.Decl.Implementations))
}

// Doc returns a symbol's doc comment or docstring without its markers, or else that of another declaration of its
// entity.
func (v *View) Doc(id string) (string, error) {
	if t, isOutside := v.outsideOf(id); isOutside {
		return t.Doc(), nil
	}
	return aboutSymbol(v, id, index.Decl.EntityDoc)
}

// Surroundings returns a symbol's owners, the imports that are in force at it, and its Doc.
func (v *View) Surroundings(id string) (Surroundings, error) {
	if t, isOutside := v.outsideOf(id); isOutside {
		return Surroundings{Doc: t.Doc()}, nil
	}
	return aboutSymbol(v, id, func(d index.Decl) (Surroundings, error) {
		owners, err := symbolList(d.Owners())
		if err != nil {
			return Surroundings{}, err
		}
		doc, err := d.EntityDoc()
		return Surroundings{Owners: owners.Collect(), Imports: d.Imports(), Doc: doc}, err
	})
}
