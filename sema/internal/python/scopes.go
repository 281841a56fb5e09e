package python

import (
	"slices"
	"sort"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// scopeTable lists what each scope of one tree binds. A binder is a Written Ident, a Param,
// a TypeParam, an ImportItem, or a definition.
type scopeTable struct {
	binders map[scoped][]tree.Node // in written order
	firsts  []tree.Node            // of each variable

	redirects map[scoped]tree.Name      // "global" or "nonlocal"
	stars     []tree.Node               // the module's "import *" items
	stores    map[tree.Name][]tree.Node // the x of each "a.x = ..."
	tests     map[tree.Name][]tree.Node // what may narrow a type, by the last name of what is tested
}

// nodesPerBinder is the usual density of binders, which sizes their table.
const nodesPerBinder = 12

// scoped is the hash of a name in a scope.
type scoped uint64

func scopedName(scope tree.Node, name tree.Name) scoped { return scoped(name) + scoped(scope.Index()) }

func (b *scopeTable) in(scope tree.Node, name tree.Name) []tree.Node {
	return slices.Clip(b.binders[scopedName(scope, name)])
}

func (r *rules) table(n tree.Node) *scopeTable {
	root := n.File().Root()
	return r.tables.Get(r.Resolver, root, func() *scopeTable {
		size := root.End() / nodesPerBinder
		table := &scopeTable{
			binders: make(map[scoped][]tree.Node, size), firsts: make([]tree.Node, 0, size),
			redirects: map[scoped]tree.Name{}, stores: map[tree.Name][]tree.Node{}, tests: map[tree.Name][]tree.Node{},
		}
		for n := range root.Subtree() {
			table.note(n)
		}
		return table
	})
}

func (b *scopeTable) note(n tree.Node) {
	switch kind := n.Kind(); {
	case kind == tree.Ident:
		if n.Parent().Kind() == tree.Directive {
			b.redirects[scopedName(scopeOf(n), n.Name())] = n.Parent().Name()
		} else if n.Is(tree.Written) && n.Role() == role.Member {
			b.stores[n.Name()] = append(b.stores[n.Name()], n)
		} else if n.Is(tree.Written) && !pytree.IsLiftedAttribute(n) {
			b.bind(boundScope(n), n.Name(), n)
		}
	case kind == tree.Param, kind == tree.TypeParam:
		b.bind(n.Parent(), n.Name(), n)
	case pytree.IsStarImport(n):
		b.stars = append(b.stars, n)
	case kind == tree.ImportItem:
		b.bind(scopeOf(n), boundName(n).Name(), n)
	case kind.IsDeclaration():
		b.bind(scopeOf(n), n.Name(), n)
	default:
		if subject := testedBy(n); subject.Exists() {
			b.tests[subject.LastName().Name()] = append(b.tests[subject.LastName().Name()], n)
		}
	}
}

func (b *scopeTable) bind(scope tree.Node, name tree.Name, binder tree.Node) {
	key := scopedName(b.redirected(scope, name), name)
	if earlier, isBound := b.binders[key]; isBound {
		b.binders[key] = append(earlier, binder)
		return
	}
	// Most variables have one binder, which then needs no slice of its own.
	b.firsts = append(b.firsts, binder)
	b.binders[key] = slices.Clip(b.firsts[len(b.firsts)-1:])
}

// redirected applies "global" and "nonlocal".
func (b *scopeTable) redirected(scope tree.Node, name tree.Name) tree.Node {
	switch b.redirects[scopedName(scope, name)] {
	case 0:
		return scope
	case nameGlobal:
		return scope.File().Root()
	}
	for scope = scopeOf(scope); scope.Kind() != tree.Root; scope = scopeOf(scope) {
		if len(b.in(scope, name)) > 0 && !isClass(scope) {
			break
		}
	}
	return scope
}

func isClass(n tree.Node) bool { return n.Kind() == tree.Class || n.Kind() == tree.Enum }

func isClassSymbol(s core.Symbol) bool { return isClass(s.Node()) }

func isFunction(n tree.Node) bool { return n.Kind().IsRoutine() || n.Kind() == tree.Property }

// scopeOf returns the scope in which n is evaluated. Decorators, defaults, annotations and bases belong to the scope
// around their definition, and so does what a comprehension's first clause loops over.
func scopeOf(n tree.Node) tree.Node {
	for child := n; ; {
		parent := child.Parent()
		switch {
		case !parent.Exists():
			return child
		case isSuite(child):
			return parent
		case parent.Kind() == tree.Comprehension && !parent.First().Next().Child(role.Value).Holds(n):
			return parent
		}
		child = parent.TopOfChain()
	}
}

// isSuite reports whether a node is the body of a function or a class.
func isSuite(n tree.Node) bool { return n.Role() == role.Body || n.Role() == role.Members }

func sharesScope(a, b tree.Node) bool { return a.File() == b.File() && scopeOf(a) == scopeOf(b) }

// reading is a name as it is read: by itself, or after a dot.
type reading struct {
	name     tree.Name
	isMember bool
}

// readsOf returns the places below a node at which a plain name is read.
func (r *rules) readsOf(name tree.Name, around tree.Node) []tree.Node {
	return r.readings(reading{name: name}, around)
}

func (r *rules) readings(key reading, around tree.Node) []tree.Node {
	if !around.Exists() {
		return nil
	}
	root := around.File().Root()
	all := r.reads.Get(r.Resolver, root, func() map[reading][]tree.Node {
		reads := map[reading][]tree.Node{}
		for n := range root.Subtree() {
			if n.Kind() == tree.Ident && n.Role() != role.Label && n.Role() != role.Name && !n.Is(tree.Written) {
				read := reading{n.Name(), n.Role() == role.Member}
				reads[read] = append(reads[read], n)
			}
		}
		return reads
	})[key]
	from := func(index int) int { return sort.Search(len(all), func(i int) bool { return all[i].Index() >= index }) }
	return all[from(around.Index()):from(around.End())]
}

// boundScope is scopeOf, except that ":=" binds outside a comprehension (PEP 572).
func boundScope(name tree.Node) tree.Node {
	scope := scopeOf(name)
	for name.Parent().Op() == token.ColonAssign && scope.Kind() == tree.Comprehension {
		scope = scopeOf(scope)
	}
	return scope
}

func boundText(binder tree.Node) string {
	if binder.Kind() == tree.ImportItem {
		return boundName(binder).Text()
	}
	return binder.Text()
}

func (r *rules) scopeCandidates(at tree.Node) (candidates []core.Candidate) {
	for scope, innermost := scopeOf(at), true; ; scope, innermost = scopeOf(scope), false {
		if innermost || !isClass(scope) {
			candidates = append(candidates, r.boundCandidates(scope)...)
		}
		if scope.Kind() == tree.Root {
			break
		}
	}
	for _, star := range r.table(at).stars {
		candidates = append(candidates, r.moduleCandidates(r.modulePath(star.Parent().Child(role.Path)).module)...)
	}
	return append(candidates, r.moduleCandidates(r.builtins)...)
}

func (r *rules) boundCandidates(scope tree.Node) (candidates []core.Candidate) {
	table := r.table(scope)
	for _, binder := range table.firsts {
		if inScope := table.in(scope, tree.NameOf(boundText(binder))); len(inScope) == 0 || inScope[0] != binder {
			continue
		}
		candidate := core.Candidate{Name: boundText(binder)}
		if symbol := r.symbolAt(r.follow([]tree.Node{binder})[0]); !symbol.IsFile() {
			candidate.Symbol = symbol
		}
		candidates = append(candidates, candidate)
	}
	return candidates
}
