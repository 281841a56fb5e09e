package editor

import (
	"context"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// followPython covers the ways in which Python reaches a name with no reference to it.
func (r *renaming) followPython(ctx context.Context, namesakes []*mention) error {
	if err := r.checkKeywordArguments(namesakes); err != nil || r.isLocal() {
		return err
	}
	r.checkProtocols(namesakes)
	for _, f := range r.state.Files {
		if f.Language == tree.Python && strings.Contains(f.Text(), r.name) && ctx.Err() == nil {
			r.followStrings(f, namesakes)
		}
	}
	return ctx.Err()
}

// checkKeywordArguments refuses over a keyword that may be passed on to the parameter, or to the field of a data class.
func (r *renaming) checkKeywordArguments(namesakes []*mention) error {
	isDataField := slices.ContainsFunc(r.symbols, func(decl index.Decl) bool { return decl.Kind() == tree.Field && !decl.Raw().InBody })
	if len(r.owners) == 0 && !isDataField {
		return nil
	}
	for _, m := range namesakes {
		call := m.node.Parent().Parent()
		if !m.idle || m.node.Role() != role.Label {
			continue
		}
		name := call.LastName()
		callees, err := mentionsIn(m.Host, r.state, func(n tree.Node) bool { return name.Exists() && n.Index() == name.Index() })
		if err != nil {
			return err
		}
		copiesFields := isDataField && slices.Contains([]string{"replace", "_replace", "evolve", "partial"}, name.Text())
		if len(callees) == 0 || !callees[0].isExternal() || copiesFields || slices.ContainsFunc(slices.Collect(call.Subtree()), named(r.owners...)) {
			r.refuse("a keyword argument of this name may reach it", m.At)
		}
	}
	return nil
}

// checkProtocols refuses to part a member from its namesake in a Protocol, which ties classes together without being their base.
func (r *renaming) checkProtocols(namesakes []*mention) {
	var ours, others []index.Decl
	for _, m := range namesakes {
		if m.declared.Exists() && m.declared.Enclosing().Exists() && m.declared.Enclosing().Kind() == tree.Class {
			if m.reaches(r.places...) {
				ours = append(ours, m.declared)
			} else {
				others = append(others, m.declared)
			}
		}
	}
	for _, other := range others {
		if len(ours) > 0 && (isInProtocol(other) || slices.ContainsFunc(ours, isInProtocol)) {
			r.refuse("a Protocol may tie it to another member of this name", other.NamePlace())
		}
	}
}

func isInProtocol(member index.Decl) bool {
	for base := range member.Enclosing().Node().All(role.Base) {
		if slices.ContainsFunc(slices.Collect(base.Subtree()), named(tree.NameOf("Protocol"))) {
			return true
		}
	}
	return false
}

// reflectors take the name of an attribute as a string.
var reflectors = strings.Fields(`getattr setattr hasattr delattr attrgetter methodcaller __getattribute__ __setattr__
	patch object __slots__ __match_args__ __dict__ vars globals TypeVar NewType ParamSpec TypeVarTuple`)

// followStrings renames the entries of __all__, and refuses over other strings that stand for the name.
func (r *renaming) followStrings(f *index.File, namesakes []*mention) {
	for n := range f.Detail().Root().Subtree() {
		if n.Kind() != tree.Literal || n.Op() != token.String {
			continue
		}
		literal := f.Locate(n.Span())
		value := strings.TrimRight(literal.Text(), `"'`)
		before, ends := strings.CutSuffix(value, r.name)
		if !ends || !strings.ContainsAny(before[max(0, len(before)-1):], `"'.`) {
			continue
		}
		name := index.Place{File: f, Span: tree.Span{Start: literal.Start + uint32(len(before)), End: literal.Start + uint32(len(value))}}
		if taker := takerOf(n); taker == "__all__" {
			r.followExport(name, namesakes)
		} else if slices.Contains(reflectors, taker) {
			r.refuse("the name stands in a string that is looked up at run time", name)
		}
	}
}

// takerOf returns the name of what a string is passed to, assigned to or used as a key of.
func takerOf(literal tree.Node) string {
	holder := literal.Parent()
	for slices.Contains([]tree.Kind{tree.List, tree.Tuple, tree.Paren, tree.Binary, tree.Labeled}, holder.Kind()) {
		holder = holder.Parent()
	}
	taker := holder.First()
	switch {
	case holder.Kind() != tree.Call && holder.Kind() != tree.Assign && holder.Kind() != tree.Index:
		return ""
	case taker.Kind() == tree.Member && taker.First().Text() == "__all__":
		return "__all__"
	}
	return taker.LastName().Text()
}

// followExport decides an entry of __all__ by what its module binds to the name.
func (r *renaming) followExport(entry index.Place, namesakes []*mention) {
	if !slices.ContainsFunc(r.symbols, func(decl index.Decl) bool { return !decl.Enclosing().Exists() }) {
		return
	}
	isBound := false
	for _, m := range namesakes {
		atTop := m.declared.Exists() && !m.declared.Enclosing().Exists() || isBoundByImport(m.node) && m.node.File().DeclAround(m.node) == tree.NoDecl
		if m.Host == entry.File && atTop {
			if isBound = true; m.reaches(r.places...) {
				r.edits[entry] = r.newName
			}
		}
	}
	if !isBound {
		r.refuse("a module exports the name without binding it by name", entry)
	}
}

// isBoundByImport reports whether a name is the one that an import brings into scope.
func isBoundByImport(name tree.Node) bool {
	item := name.Whole().Parent()
	return (item.Kind() == tree.ImportItem || item.Kind() == tree.Import) && item.Op() == token.None &&
		(name.Role() == role.Alias || name.Whole().Role() == role.Path && !item.Child(role.Alias).Exists() && item.Child(role.Path) == item.Last())
}
