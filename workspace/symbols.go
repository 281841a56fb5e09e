package workspace

import (
	"context"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/search"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

const (
	maxChoices   = 20 // of an ambiguous target
	maxNearNames = 5
)

func rangeOf(place index.Place) SourceRange {
	lines := place.File.Lines()
	var r SourceRange
	r.Start.Line, r.Start.Character = lines.Position(int(place.Start), text.CodePoints)
	r.End.Line, r.End.Character = lines.Position(int(place.End), text.CodePoints)
	return r
}

func symbolID(d index.Decl) string {
	if !d.Exists() {
		return ""
	}
	return d.ID().With(index.SymbolPrefix)
}

func symbolRecord(d index.Decl) Symbol {
	name, identity := d.NamePlace(), d.Identity()
	s := Symbol{
		ID: symbolID(d), EntityID: identity.Definition.EntityID().With(index.EntityPrefix),
		OwnerID: symbolID(identity.Owner), Name: d.Name(), QualifiedName: identity.QualifiedName,
		Kind: Kind(d.Kind().String()), Role: roleOf(d), Language: languageOf(d.File.Language), Path: name.File.Path,
		FileID: name.File.ID().With(index.FilePrefix), ProjectID: projectID(name.File.Project()),
		Range: rangeOf(d.Place()), NameRange: rangeOf(name), Citation: d.Cited().Citation(),
		Visibility: visibilityOf(d), Inactive: d.Raw().Inactive, Test: d.IsTest(),
	}
	s.Signature, s.Truncated = d.Signature()
	return s
}

func roleOf(d index.Decl) Role {
	switch {
	case d.Is(mod.Forward):
		return RoleDeclaration
	case d.Is(mod.Implementation):
		return RoleImplementation
	}
	return RoleDefinition
}

// visibilityOf names one level. C#'s "protected internal" and "private protected" both count as protected.
func visibilityOf(d index.Decl) string {
	for _, access := range [...]mod.Set{mod.Public, mod.Protected, mod.Internal, mod.Private} {
		if d.Is(access) {
			return access.String()
		}
	}
	return ""
}

// Symbols returns the symbols that filter keeps, by path and then in written order.
func (v *View) Symbols(filter Filter) (List[Symbol], error) {
	return v.Find(context.Background(), "", filter)
}

// Find returns the symbols that match a query, ignoring case: exact matches, then qualified names, prefixes,
// words ("pay serv" finds PaymentService) and substrings. Within each, product code comes before tests.
// An empty query gives Symbols.
func (v *View) Find(ctx context.Context, query string, filter Filter) (List[Symbol], error) {
	s, err := v.compile(filter)
	if err != nil {
		return List[Symbol]{}, err
	}
	if strings.TrimSpace(query) == "" {
		return symbolList(s.scope().All(ctx))
	}
	return symbolList(s.scope().Find(ctx, query))
}

func symbolList(decls []index.Decl, err error) (List[Symbol], error) {
	if err != nil {
		return List[Symbol]{}, err
	}
	return listOf(decls, symbolRecord), nil
}

// aboutSymbol answers a question about the symbol, or the definition of the entity, that has an ID.
func aboutSymbol[T any](v *View, id string, answer func(index.Decl) (T, error)) (none T, _ error) {
	d, found := v.state.DeclByID(id)
	if !found {
		return none, &TargetError{Target: id, Err: ErrTargetNotFound}
	}
	return answer(d)
}

// Symbol returns the symbol that has an ID. Here and in every method that takes one,
// the ID of an entity stands for its definition.
func (v *View) Symbol(id string) (Symbol, error) {
	if t, isOutside := v.outsideOf(id); isOutside {
		return v.outsideRecord(t), nil
	}
	return aboutSymbol(v, id, func(d index.Decl) (Symbol, error) { return symbolRecord(d), nil })
}

// Lookup returns the symbol that a target names, among those that filter keeps. A target is an ID, a name such as
// Class.method, Class::method or Class.method(int, string), a route such as "POST /users/7", path:line, or
// path:line:column, which on a use names its target. Unless it names exactly one entity, the error is a *TargetError.
func (v *View) Lookup(ctx context.Context, target string, filter Filter) (Symbol, error) {
	if isID(target) {
		return v.Symbol(target)
	}
	s, err := v.compile(filter)
	if err != nil {
		return Symbol{}, err
	}
	place, isPlace := search.ParsePlace(target)
	if handler, isRoute, err := v.lookUpRoute(target, s); !isPlace && (isRoute || err != nil) {
		return handler, err
	}
	scope := s.scope()
	var found []index.Decl
	if isPlace {
		found, err = place.Symbols(v.state, s.keepsSymbol)
	} else {
		found, err = scope.Named(ctx, target)
	}
	switch {
	case err != nil:
		return Symbol{}, err
	case len(found) == 1:
		return symbolRecord(found[0]), nil
	case len(found) > 1:
		choices := listOf(found[:min(len(found), maxChoices)], symbolRecord).Collect()
		return Symbol{}, &TargetError{Target: target, Err: ErrAmbiguousTarget, Candidates: choices, Total: len(found)}
	case !isPlace:
		found, err = scope.Near(ctx, target, maxNearNames)
		if err != nil {
			return Symbol{}, err
		}
	}
	near := listOf(found, symbolRecord).Collect()
	return Symbol{}, &TargetError{Target: target, Err: ErrTargetNotFound, Candidates: near}
}

func isID(target string) bool {
	_, isSymbol := index.ParseID(target, index.SymbolPrefix)
	_, isEntity := index.ParseID(target, index.EntityPrefix)
	return isSymbol || isEntity || strings.HasPrefix(target, outsidePrefix)
}
