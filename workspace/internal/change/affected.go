package change

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Affected returns the files of After that the edits may have broken. The edit of a body costs its own file, and that
// of a routine's heading the files that name it. Any other can reach all the files of its language.
func (c *Change) Affected(edits []Edit) (map[*index.File]bool, error) {
	affected := map[*index.File]bool{}
	var isWide [tree.LanguageCount]bool
	for _, edit := range edits {
		old, now := c.Before.File(edit.Path), c.After.File(edit.Path)
		affected[now] = true
		if old != nil && (now == nil || old.Outline == nil || losesImport(old, now)) {
			isWide[old.Language] = true
		}
	}
	predecessors := map[index.Decl]index.Decl{}
	for old, now := range c.successors {
		predecessors[now] = old
	}
	for _, s := range c.Symbols {
		isNamed := s.Index != tree.NoDecl && (s.Decl.Kind() == tree.Function || s.Decl.Kind() == tree.Method)
		switch {
		case isWide[s.File.Language]:
		case s.Index != tree.NoDecl && addsRoute(cmp.Or(predecessors[s.Decl], s.Decl)):
			isWide[s.File.Language] = true
		case s.Kind == Changed && s.Index != tree.NoDecl && differsInBodyAlone(predecessors[s.Decl], s.Decl):
		case isNamed:
			if err := c.addNaming(s.Decl, affected); err != nil {
				return nil, err
			}
		default:
			isWide[s.File.Language] = true
		}
	}
	for _, f := range c.After.Files {
		affected[f] = affected[f] || isWide[f.Language]
	}
	return affected, nil
}

func losesImport(old, now *index.File) bool {
	kept := map[string]bool{}
	for _, statement := range importsOf(now) {
		kept[now.Locate(statement.Span()).Text()] = true
	}
	isLost := func(statement tree.Node) bool { return !kept[old.Locate(statement.Span()).Text()] }
	return now.Outline == nil || old.Outline.Directives != now.Outline.Directives ||
		slices.ContainsFunc(importsOf(old), isLost)
}

// differsInBodyAlone reports whether a routine shows its callers what it did: its result does not hang on its body.
func differsInBodyAlone(old, now index.Decl) bool {
	infersResult := sema.TraitsOf(now.File.Language).InfersResult
	hasResult := infersResult == nil || !infersResult(now.Node())
	return old.Exists() && now.Kind().IsRoutine() && hasResult && old.Head().Text() == now.Head().Text()
}

// addsRoute reports whether a routine's body registers a route, whose name any file may ask for.
func addsRoute(routine index.Decl) (adds bool) {
	if !routine.Exists() || !routine.Kind().IsRoutine() {
		return false
	}
	body := tree.Span{Start: routine.Head().End, End: routine.Place().End}
	isInBody := func(route sema.Endpoint) bool { return body.Contains(route.Span.Start) }
	err := routine.File.Ask(func(r *sema.Resolver) { adds = slices.ContainsFunc(r.RoutesIn(routine.File.Sema), isInBody) })
	return adds || err != nil
}

// addNaming adds the files that name a routine, its type or a subtype of that, which may have to implement it.
func (c *Change) addNaming(routine index.Decl, affected map[*index.File]bool) error {
	return routine.File.Ask(func(r *sema.Resolver) {
		symbols := []sema.Symbol{routine.Symbol()}
		if owner := r.Owner(routine.Symbol()); owner.Kind().IsType() {
			symbols = slices.Concat(symbols, []sema.Symbol{owner}, r.AllSubtypes(owner))
		}
		for _, f := range r.Search(symbols...).Files {
			affected[c.After.File(f.Path)] = true
		}
	})
}
