package python

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// bindings lists what each scope of one tree binds. A binding is a Written Ident, a Param,
// a TypeParam, an ImportItem, or a definition.
type bindings struct {
	byScope      map[scoped][]tree.Node    // in written order
	redirects    map[scoped]tree.Name      // "global" or "nonlocal"
	stars        []tree.Node               // the module's "import *" items
	stores       map[tree.Name][]tree.Node // the x of each "a.x = ..."
	privateReads map[tree.Name][]tree.Node // the _x of each "a._x" that is read
	tests        map[tree.Name][]tree.Node // what may narrow a type, by the last name of what is tested

	firsts []tree.Node // most names are bound once, and those share one backing array
}

// nodesPerBinding is the usual density of bindings, which sizes their table.
const nodesPerBinding = 16

type scoped struct {
	scope int
	name  tree.Name
}

func (b *bindings) in(scope tree.Node, name tree.Name) []tree.Node {
	return b.byScope[scoped{scope.Index(), name}]
}

func (r *rules) table(n tree.Node) *bindings {
	root := n.File().Root()
	return r.tables.Get(r.Resolver, root, func() *bindings {
		table := &bindings{
			byScope: make(map[scoped][]tree.Node, root.End()/nodesPerBinding), redirects: map[scoped]tree.Name{},
			stores: map[tree.Name][]tree.Node{}, tests: map[tree.Name][]tree.Node{},
			privateReads: map[tree.Name][]tree.Node{},
		}
		for n := range root.Subtree() {
			table.note(n)
		}
		return table
	})
}

func (b *bindings) note(n tree.Node) {
	switch kind := n.Kind(); {
	case kind == tree.Ident:
		if n.Parent().Kind() == tree.Directive {
			b.redirects[scoped{scopeOf(n).Index(), n.Name()}] = n.Parent().Name()
		} else if n.Is(tree.Written) && n.Role() == role.Member {
			b.stores[n.Name()] = append(b.stores[n.Name()], n)
		} else if n.Is(tree.Written) && !pytree.IsLiftedAttribute(n) {
			b.bind(bindingScope(n), n.Name(), n)
		} else if n.Role() == role.Member && strings.HasPrefix(n.Text(), "_") {
			b.privateReads[n.Name()] = append(b.privateReads[n.Name()], n)
		}
	case kind == tree.Param, kind == tree.TypeParam:
		b.bind(n.Parent(), n.Name(), n)
	case kind == tree.ImportItem && n.Op() == token.Star:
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

func (b *bindings) bind(scope tree.Node, name tree.Name, binding tree.Node) {
	scope = b.redirected(scope, name)
	key := scoped{scope.Index(), name}
	if earlier := b.byScope[key]; earlier != nil {
		b.byScope[key] = append(earlier, binding)
		return
	}
	if len(b.firsts) == cap(b.firsts) {
		b.firsts = make([]tree.Node, 0, 64)
	}
	b.firsts = append(b.firsts, binding)
	b.byScope[key] = slices.Clip(b.firsts[len(b.firsts)-1:])
}

// redirected applies "global" and "nonlocal".
func (b *bindings) redirected(scope tree.Node, name tree.Name) tree.Node {
	if len(b.redirects) == 0 {
		return scope
	}
	switch b.redirects[scoped{scope.Index(), name}] {
	case 0:
		return scope
	case nameGlobal:
		return scope.File().Root()
	}
	for scope = scopeOf(scope); scope.Kind() != tree.Root; scope = scopeOf(scope) {
		if !isClass(scope) && len(b.in(scope, name)) > 0 {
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
		case child.Role() == role.Body, child.Role() == role.Members:
			return parent
		case parent.Kind() == tree.Comprehension && !parent.First().Next().Child(role.Value).Holds(n):
			return parent
		}
		child = parent.TopOfChain()
	}
}

// bindingScope is scopeOf, except that ":=" binds outside a comprehension.
func bindingScope(name tree.Node) tree.Node {
	scope := scopeOf(name)
	for name.Parent().Op() == token.ColonAssign && scope.Kind() == tree.Comprehension {
		scope = scopeOf(scope)
	}
	return scope
}

func bindingText(binding tree.Node) string {
	if binding.Kind() == tree.ImportItem {
		return boundName(binding).Text()
	}
	return binding.Text()
}

// sighting is the scope that has a name, as seen from one use.
type sighting struct {
	scope    tree.Node
	bindings []tree.Node // all that the scope has; none when the scope is the module and it lacks the name
	at       tree.Node   // the use, or none if it runs later than the scope's own code
}

// sight finds the scope of a name. Functions do not see the class around them, and a class that has not bound
// a name yet falls back on the scopes outside it.
func (r *rules) sight(use tree.Node) sighting {
	table, name, at := r.table(use), use.Name(), use
	if use.Is(tree.Written) {
		scope := table.redirected(bindingScope(use), name)
		return sighting{scope, table.in(scope, name), at}
	}
	if parameter := typeParameter(use); parameter.Exists() {
		return sighting{parameter.Parent(), []tree.Node{parameter}, tree.Node{}}
	}
	for scope, innermost := scopeOf(use), true; ; scope, innermost = scopeOf(scope), false {
		if target := table.redirected(scope, name); target != scope {
			scope, at = target, tree.Node{}
		}
		found := table.in(scope, name)
		if isClass(scope) && len(found) > 0 && found[0].Kind() != tree.TypeParam && (!innermost || !isBoundBefore(found[0], use)) {
			found = nil
		}
		if len(found) > 0 || scope.Kind() == tree.Root {
			return sighting{scope, found, at}
		}
		if isFunction(scope) || scope.Kind() == tree.Lambda {
			at = tree.Node{}
		}
	}
}

// typeParameter finds a name among the type parameters of the definition whose header holds it.
func typeParameter(use tree.Node) tree.Node {
	for n, steps := use, 0; n.Exists() && n.Role() != role.Body && n.Role() != role.Members && steps < 12; n, steps = n.Parent(), steps+1 {
		if !n.Kind().IsDeclaration() {
			continue
		}
		for parameter := range n.All(role.TypeParam) {
			if parameter.Name() == use.Name() {
				return parameter
			}
		}
	}
	return tree.Node{}
}

// origins returns where a plain name leads: its scope, then the builtins.
func (r *rules) origins(use tree.Node, seen sighting) []origin {
	if seen.scope.Kind() != tree.Root {
		return r.follow(r.reaching(seen.scope, seen.bindings, seen.at))
	}
	origins := r.atModuleLevel(seen.scope, use.Name(), seen.at)
	isBound := len(seen.bindings) > 0 && isBoundBefore(seen.bindings[0], use)
	// An annotation with no value gives nothing that flows to a use, and yet declares the name, as in a stub.
	if len(origins) > 0 && origins[0] != outside[0] || isBound && !isBareAnnotation(seen.bindings[0]) {
		return origins
	}
	if builtin := r.global(r.builtins, use.Name()); len(builtin) > 0 && (len(origins) == 0 || len(seen.bindings) == 0) {
		return builtin
	}
	// An annotation may name what is defined further down.
	if len(origins) == 0 && seen.at.Exists() {
		return r.atModuleLevel(seen.scope, use.Name(), tree.Node{})
	}
	return origins
}

// variable answers for a name that has no receiver.
func (r *rules) variable(use tree.Node) core.Answer {
	seen := r.sight(use)
	if seen.scope.Kind() != tree.Root && !isClass(seen.scope) {
		if len(seen.bindings) > 0 && onlyVariables(seen.bindings) {
			return core.Answer{Local: seen.bindings[0]}
		}
	}
	if use.Is(tree.Written) {
		return r.answer([]origin{{binding: use}})
	}
	return r.answer(r.origins(use, seen))
}

func isVariable(binding tree.Node) bool {
	return binding.Kind() == tree.Ident || binding.Kind() == tree.Param || binding.Kind() == tree.TypeParam
}

func onlyVariables(bindings []tree.Node) bool {
	// Only the first few are read, so that a variable with thousands of assignments stays cheap.
	return !slices.ContainsFunc(bindings[:min(len(bindings), maxBindings)], func(b tree.Node) bool { return !isVariable(b) })
}

// symbolAt returns the symbol that an origin binds, or none for a local. Every assignment to a name
// belongs to the declaration that its scope has for it.
func (r *rules) symbolAt(o origin) core.Symbol {
	if o.module != nil && o.module.file != nil {
		return o.module.file.Top()
	}
	if declared := r.SymbolOf(o.binding); declared.Exists() || o.binding.Kind() != tree.Ident {
		return declared
	}
	scope := r.table(o.binding).redirected(bindingScope(o.binding), o.binding.Name())
	if scope.Kind() == tree.Lambda || scope.Kind() == tree.Comprehension {
		return core.Symbol{}
	}
	return r.lastEntity(r.Enclosing(scope).Declared(o.binding.Name()))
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
	var firsts []tree.Node
	for key, bindings := range r.table(scope).byScope {
		if key.scope == scope.Index() {
			firsts = append(firsts, bindings[0])
		}
	}
	slices.SortFunc(firsts, func(a, b tree.Node) int { return a.Index() - b.Index() })
	for _, binding := range firsts {
		candidate := core.Candidate{Name: bindingText(binding)}
		if symbol := r.symbolAt(r.follow([]tree.Node{binding})[0]); !symbol.IsFile() {
			candidate.Symbol = symbol
		}
		candidates = append(candidates, candidate)
	}
	return candidates
}
