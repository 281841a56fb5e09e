package refactor

import (
	"context"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
)

// checkCollisions refuses a name that is taken, even if no use would show it.
func (r *Rename) checkCollisions(ctx context.Context) error {
	key := r.language.NameOf(r.newName)
	if key == r.language.NameOf(r.name) {
		return nil
	}
	rivals, err := uses.NamesAcross(ctx, r.filesWithNewName(), func(n tree.Node) bool {
		binds := n.Role() == role.Name || n.Is(tree.Declares|tree.Written)
		return n.Name() == key && (binds || isBoundByImport(n) || r.scoping.ValuesHideTypes)
	})
	if err != nil || len(rivals) == 0 {
		return err
	}
	return rivals[0].Host.Ask(func(resolver *sema.Resolver) {
		for _, rival := range rivals {
			if r.hidesOrIsHidden(rival) {
				r.refuse("one of a type and a value called "+r.newName+" could hide the other", rival.At)
			} else if r.collides(resolver, rival) {
				r.refuse(r.newName+" is already declared there", rival.At)
			}
		}
	})
}

func (r *Rename) filesWithNewName() []*index.File {
	if r.isLocal() && len(r.scoping.Patterns) == 0 {
		return r.hosts
	}
	return r.state.FilesMentioning(r.language, r.language.NameOf(r.newName))
}

func (r *Rename) hidesOrIsHidden(rival *uses.Name) bool {
	switch {
	case !r.scoping.ValuesHideTypes || !r.covers(rival.Host, rival.Node.Span()):
		return false
	case !r.isLocal() && r.symbols[0].Kind().IsType():
		return rival.Declares() && !rival.Target.Kind().IsType()
	}
	usesType := rival.Use.Use == sema.TypeUse || rival.Use.Use == sema.Construct
	return usesType || !r.isLocal() && rival.Target.Kind().IsType()
}

func (r *Rename) collides(resolver *sema.Resolver, rival *uses.Name) bool {
	var declared sema.Symbol
	if rival.Declared.Exists() {
		declared = rival.Declared.Symbol()
	}
	isPattern := func(s sema.Symbol) bool { return slices.Contains(r.scoping.Patterns, s.Kind()) }
	isImport := isBoundByImport(rival.Node)
	switch {
	case r.isLocal() && isPattern(declared), rival.IsLocal && slices.ContainsFunc(r.symbols, isPattern):
		return true
	case r.isLocal():
		isMember := rival.Node.Role() == role.Member || rival.Node.Role() == role.Label
		return !isMember && r.covers(rival.Host, rival.Node.Span()) && (rival.Declares() || isImport)
	case r.symbols[0].Kind() == tree.Macro, declared.Kind() == tree.Macro && r.scoping.TextualMacros:
		return true
	case declared.Exists():
		return slices.ContainsFunc(r.symbols, func(s sema.Symbol) bool { return resolver.ShareScope(s, declared) })
	case isImport:
		return !resolver.Owner(r.symbols[0]).Kind().IsType() && slices.Contains(r.hosts, rival.Host)
	}
	return rival.Declares() && r.isBesideLocal(rival)
}

// isBesideLocal reports whether a parameter or local is declared by one of the family, or in one place with it.
func (r *Rename) isBesideLocal(local *uses.Name) bool {
	around := sema.Symbol{File: local.Host.Sema, Index: int32(local.Node.File().DeclAround(local.Node))}
	// A type may not share the name of its type parameter.
	seesOwnName := r.scoping.ResultVariable || local.Node.Parent().Kind() == tree.TypeParam
	return slices.ContainsFunc(r.symbols, func(ours sema.Symbol) bool {
		return ours == around && seesOwnName || ours.Parent() == around && !around.IsFile()
	})
}

// isBoundByImport reports whether a name is the one that an import brings into scope.
func isBoundByImport(name tree.Node) bool {
	item := name.Whole().Parent()
	if item.Kind() != tree.ImportItem && item.Kind() != tree.Import || item.Op() != token.None {
		return false
	}
	return name.Role() == role.Alias || name.Whole().Role() == role.Path && item.Child(role.Path) == item.Last()
}
