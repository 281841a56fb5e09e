package csharp

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Candidates implements core.Rules.
func (r *rules) Candidates(name tree.Node) []core.Candidate {
	r = r.in(r.FileOf(name).Project())
	if name.Role() != role.Member {
		return r.candidatesInScope(name)
	}
	switch receiver := r.binding(name.Parent().Child(role.Receiver)); {
	case receiver.sort == aNamespace:
		return r.appendNamespace(nil, receiver.space, name)
	case receiver.typ == nil:
		return nil
	case receiver.sort == aType:
		return r.appendMembers(nil, receiver.typ, name, staticMember)
	default:
		t := receiver.typ
		if name.Parent().Op() == token.QuestionDot {
			t = r.underlying(t)
		}
		return r.appendExtensions(r.appendMembers(r.elementCandidates(t), t, name, instanceMember), t, name)
	}
}

func (r *rules) elementCandidates(t *core.Type) (candidates []core.Candidate) {
	if t.Is(core.Tuple) || t.Is(anonymous) {
		for _, known := range core.Keep(r.labels[t.Name], func(l label) bool { return l.name != 0 }) {
			candidates = append(candidates, core.Candidate{Name: known.text})
		}
	}
	return candidates
}

func (r *rules) candidatesInScope(name tree.Node) []core.Candidate {
	candidates := r.localsOf(name).Candidates(name)
	for scope := r.Enclosing(name); !isContainer(scope); scope = scope.Parent() {
		for declared := range scope.Node().All(role.TypeParam) {
			candidates = append(candidates, core.Candidate{Name: declared.Text()})
		}
		if scope.Kind().IsType() {
			candidates = r.appendMembers(candidates, r.selfType(scope), name, anyMember)
		}
	}
	for _, space := range r.namespacesInScope(name) {
		candidates = r.appendNamespace(candidates, space, name)
	}
	for scope := r.Enclosing(name); scope.Exists(); scope = scope.Parent() {
		candidates = appendIf(candidates, slices.Collect(scope.Children()), func(s core.Symbol) bool {
			return s.Kind() == tree.Alias
		})
	}
	for _, t := range r.staticsAround(r.Enclosing(name)) {
		candidates = r.appendMembers(candidates, t, name, staticMember)
	}
	return candidates
}

// namespacesInScope returns the namespaces around a name and those that their usings import, nearest first.
func (r *rules) namespacesInScope(name tree.Node) (spaces []*namespace) {
	for scope := r.Enclosing(name); scope.Exists(); scope = scope.Parent() {
		if isContainer(scope) {
			for space := r.space(scope); space != nil && !slices.Contains(spaces, space); space = space.parent {
				spaces = append(spaces, space)
			}
			spaces = append(spaces, r.importsOf(scope).spaces...)
		}
	}
	return spaces
}

func (r *rules) appendNamespace(candidates []core.Candidate, space *namespace, site tree.Node) []core.Candidate {
	var found []core.Candidate
	if space.inLibraries() != nil {
		for _, name := range space.inLibraries().Names() {
			if space.types[tree.NameOf(name)] == nil {
				found = append(found, core.Candidate{Name: name})
			}
		}
	}
	for _, types := range space.types {
		if at := slices.IndexFunc(types, func(s core.Symbol) bool { return s != r.array && r.canSee(site, s) }); at >= 0 {
			found = append(found, core.Candidate{Name: types[at].Text(), Symbol: types[at]})
		}
	}
	for _, child := range space.children {
		if r.seesNamespace(r.FileOf(site), child) {
			found = append(found, core.Candidate{Name: child.name, Symbol: namespaceBinding(child).First()})
		}
	}
	return appendSorted(candidates, found)
}

func appendSorted(candidates, more []core.Candidate) []core.Candidate {
	slices.SortStableFunc(more, func(a, b core.Candidate) int { return cmp.Compare(a.Name, b.Name) })
	return append(candidates, more...)
}

func (r *rules) appendMembers(candidates []core.Candidate, t *core.Type, site tree.Node, only filter) []core.Candidate {
	for _, root := range core.Keep(r.roots(t), func(root *core.Type) bool { return root.Is(core.Named) }) {
		h := r.ancestors(root.Symbol)
		for _, class := range h.types[:h.classes] {
			candidates = appendIf(candidates, r.ownMembers(class.Symbol), func(s core.Symbol) bool {
				static := s.Has(mod.Static) || s.Kind().IsType()
				return hasUsableName(s) && (only == anyMember || static == (only == staticMember)) && r.canSee(site, s)
			})
		}
	}
	return candidates
}

func appendIf(candidates []core.Candidate, symbols []core.Symbol, test func(core.Symbol) bool) []core.Candidate {
	return core.AppendCandidates(candidates, slices.Values(core.Keep(symbols, test)))
}

func hasUsableName(s core.Symbol) bool {
	kind := s.Kind()
	return kind != tree.Constructor && kind != tree.Destructor && kind != tree.Operator && s.Name() != wordThis &&
		!s.Has(cstree.OfInterface)
}

func (r *rules) appendExtensions(candidates []core.Candidate, t *core.Type, site tree.Node) []core.Candidate {
	var found []core.Candidate
	for _, space := range r.namespacesInScope(site) {
		for _, set := range space.extensions {
			if at := slices.IndexFunc(set, func(s core.Symbol) bool { return r.extends(s, t, site) }); at >= 0 {
				found = append(found, core.Candidate{Name: set[at].Text(), Symbol: set[at]})
			}
		}
	}
	return appendSorted(candidates, found)
}

// extends reports whether an extension member can be used on a value of type t.
func (r *rules) extends(s core.Symbol, t *core.Type, site tree.Node) bool {
	isUsable := !isStaticExtension(s) && hasUsableName(s) && r.canSee(site, declaringType(s)) && r.canSee(site, s)
	return isUsable && r.extensionFit(s, t) == core.Yes
}

func (r *rules) mayExtend(s core.Symbol, t *core.Type) bool { return r.extensionFit(s, t) != core.No }

// extensionFit tells whether a value of type t can be the receiver of an extension member.
func (r *rules) extensionFit(s core.Symbol, t *core.Type) core.Fit {
	declared := r.signature(s)
	in := &inference{r, &candidate{signature: declared}, make([]slot, len(declared.variables))}
	in.fromType(t, declared.params[0].typ, false)
	if in.constraintsFit() == core.No {
		return core.No
	}
	return r.receiverConverts(t, in.apply(declared.params[0].typ))
}
