package rust

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

type importKey struct {
	leaf *imported
	ns   namespace
}

// importTarget returns what an import binds in one namespace; for a glob, the module or enum that it opens.
func (r *rules) importTarget(leaf *imported, ns namespace) binding {
	r.importDepth++
	defer func() { r.importDepth-- }()
	return r.imports.Get(r.Resolver, importKey{leaf, ns}, func() binding {
		return r.followUsePath(leaf.usePath, ns, leaf)
	})
}

// followUsePath resolves a path whose last segment lies in ns. An import cannot lead through itself, the leaf.
func (r *rules) followUsePath(path usePath, ns namespace, leaf *imported) (found binding) {
	for i, segment := range path.segments {
		wanted := types
		if i == len(path.segments)-1 {
			wanted = ns
		}
		switch {
		case segment.Kind() != tree.Ident && wanted != types:
			return binding{}
		case i == 0:
			found = r.useRoot(path, wanted, leaf)
		case !found.exists():
			return found
		default:
			found = r.step(found, segment, wanted)
		}
	}
	return found
}

// step returns what a segment means after a module or enum.
func (r *rules) step(container binding, segment tree.Node, ns namespace) binding {
	if segment.Kind() != tree.Keyword {
		return r.member(container, segment.Name(), ns)
	}
	if segment.Name() == words.super && container.symbol.Exists() {
		return binding{symbol: r.parentModule(r.contents(container.symbol))}
	}
	return container
}

// useRoot resolves the first segment of an import, which in 2015 is relative to the crate's root
// (the Reference, "Use declarations").
func (r *rules) useRoot(path usePath, ns namespace, leaf *imported) binding {
	head := path.segments[0]
	from, name := r.Enclosing(head), head.Name()
	own := r.crateOf(from)
	switch {
	case path.extern && name == words.self:
		return binding{symbol: own.root.Top()}
	case path.extern && ns == types:
		return r.orOutside(r.externCrate(own, name), name)
	case path.extern:
		return binding{}
	case head.Kind() == tree.Keyword:
		return r.moduleByKeyword(head)
	case path.global || own.edition() == "2015" && ns != macros:
		return r.afterRoot(own, name, ns)
	}
	// A crate's name may not be hidden by a glob here, which spares most imports a search through them.
	if ns == types {
		if found := r.externCrate(own, name); found.exists() && !r.isBoundBesides(leaf, from, name) {
			return found
		}
	}
	found := r.lexical(head, name, ns)
	if !found.exists() && own.edition() == "" {
		found = found.or(r.bindingOf(lookup{scope: own.root.Top(), name: name, ns: ns}))
	}
	if ns == types && found.doubt != core.UnknownMacro {
		return r.orOutside(found, name)
	}
	return found
}

// isBoundBesides reports whether the scopes around an import declare name as a type, or import it from elsewhere.
func (r *rules) isBoundBesides(leaf *imported, from core.Symbol, name tree.Name) bool {
	for ; from.Exists(); from = around(from) {
		for _, declared := range from.Declared(name) {
			if types.holds(declared) && !isExcluded(declared) {
				return true
			}
		}
		for _, other := range r.scopeOf(from).named[name] {
			isRival := other != leaf && !other.inactive && other.segments[0].Name() != name
			if isRival && r.importTarget(other, types).symbol.Exists() {
				return true
			}
		}
	}
	return false
}

// afterRoot returns what ::name means: a crate, or in 2015 an item of the root.
func (r *rules) afterRoot(own *crate, name tree.Name, ns namespace) binding {
	var found binding
	if own.edition() <= "2015" {
		found = r.member(binding{symbol: own.root.Top()}, name, ns)
	}
	if found.exists() || ns != types {
		return found
	}
	return r.orOutside(r.crateNamed(own, name), name)
}

// orOutside takes the start of a path that nothing declares for a crate that no manifest told us of,
// unless the workspace has a module or a library of that name.
func (r *rules) orOutside(found binding, name tree.Name) binding {
	switch {
	case found.exists():
		return found
	case found.doubt != core.External && r.hasModuleNamed(name):
		return found.doubting(core.NotFound)
	}
	return binding{outside: name}
}

func (r *rules) hasModuleNamed(name tree.Name) bool {
	isModule := func(s core.Symbol) bool { return !s.IsOutside() && (s.Kind() == tree.Module || s.Kind() == tree.Enum) }
	return r.graph.libraryNames[name] || slices.ContainsFunc(r.Named(tree.Rust, name), isModule)
}

// moduleByKeyword returns what crate, self or super means at the start of a path.
func (r *rules) moduleByKeyword(keyword tree.Node) binding {
	module := moduleOf(r.Enclosing(keyword))
	if path, isExpanded := strings.CutPrefix(keyword.Text(), rusttree.DollarCrate); isExpanded {
		return binding{symbol: r.crateOf(cmp.Or(r.File(path), module.File).Top()).root.Top()}
	}
	switch keyword.Name() {
	case words.crate:
		return binding{symbol: r.crateOf(module).root.Top()}
	case words.super:
		return binding{symbol: r.parentModule(module)}
	case words.self:
		return binding{symbol: module}
	}
	return binding{}
}

// resolveImported answers for a segment or alias in a use tree.
func (r *rules) resolveImported(name, item tree.Node) core.Answer {
	tail := name.Whole()
	if name.Role() == role.Alias {
		tail = item.Child(role.Path)
	}
	path := usePathOf(item, tail)
	if tail.Role() != role.Path || item.Op() != token.None {
		return r.followUsePath(path, types, nil).answer()
	}
	return r.inAnyNamespace(path).answer()
}

// inAnyNamespace picks one of the things that an import binds: the workspace's first, and a function before its module.
func (r *rules) inAnyNamespace(path usePath) (best binding) {
	rank := func(m binding) int {
		switch {
		case !m.symbol.Exists() && m.outside != 0:
			return 1
		case !m.symbol.Exists():
			return 0
		case m.doubt != core.NoDoubt || m.symbol.IsOutside():
			return 2
		case m.symbol.Kind() == tree.Module || m.symbol.IsFile():
			return 3
		}
		return 4
	}
	for _, ns := range namespaces {
		if found := r.followUsePath(path, ns, nil); ns == types || rank(found) > rank(best) {
			best = found
		}
	}
	return best
}

// Problems lists the imports that enter the workspace and end at a name that is not there.
func (r *rules) Problems(file *core.File) (problems []core.Problem) {
	if r.placeOf(file).inactive {
		return nil
	}
	check := func(owner core.Symbol) {
		if !holdsItems(owner) || isExcluded(owner) {
			return
		}
		for _, leaf := range r.scopeOf(owner).imports {
			if missing := r.missingSegment(leaf); missing.Exists() {
				message := fmt.Sprintf("this import leads nowhere: %s is not declared there", missing.Text())
				problems = append(problems, core.Problem{Code: core.UnresolvedImport, Span: missing.Span(), Message: message})
			}
		}
	}
	check(file.Top())
	for s := range file.Symbols() {
		check(s)
		if isMounting(s) && !isExcluded(s) && !r.contents(s).Exists() && r.doubtOf(s) == core.NoDoubt {
			message := fmt.Sprintf("no file in the workspace holds the module %s", s.Text())
			problems = append(problems, core.Problem{Code: core.UnresolvedImport, Span: s.Decl().NameSpan, Message: message})
		}
	}
	return problems
}

func (r *rules) missingSegment(leaf *imported) tree.Node {
	if leaf.inactive || r.crateOf(leaf.owner).isStray {
		return tree.Node{}
	}
	prefix := leaf.usePath
	for i, segment := range leaf.segments {
		prefix.segments = leaf.segments[:i+1]
		if found := r.inAnyNamespace(prefix); !found.symbol.Exists() || found.symbol.IsOutside() {
			if found.exists() || found.doubt != core.NoDoubt || i == 0 {
				break
			}
			return segment
		}
	}
	return tree.Node{}
}

// traitsOf returns the traits that a scope declares or imports, whose methods can therefore be called there.
func (r *rules) traitsOf(owner core.Symbol) map[core.Symbol]bool {
	return *r.traits.get(r.Resolver, owner, func() *map[core.Symbol]bool {
		traits := map[core.Symbol]bool{}
		s := &search{rules: r, lookup: lookup{scope: owner, inactive: true}, anyCode: true, seen: map[core.Symbol]bool{}}
		s.gatherTraits(traits, owner, owner)
		return &traits
	})
}

func (s *search) gatherTraits(traits map[core.Symbol]bool, owner, importer core.Symbol) {
	if s.seen[owner] || !holdsItems(owner) {
		return
	}
	s.seen[owner] = true
	for declared := range owner.Children() {
		if declared.Kind() == tree.Trait && s.reaches(declared.Node(), declared.Decl().Modifiers, owner, importer) {
			traits[declared] = true
		}
	}
	for _, leaf := range s.scopeOf(owner).imports {
		switch target := s.contents(s.follow(leaf, owner, importer, types).symbol); {
		case leaf.glob && owner == s.scope && target != owner && isModule(target) && s.isWithin(moduleOf(owner), target):
			maps.Copy(traits, s.traitsOf(target))
		case leaf.glob:
			s.gatherTraits(traits, target, owner)
		case target.Kind() == tree.Trait:
			traits[target] = true
		}
	}
}

// traitInScope reports whether the methods of a trait can be called inside a declaration.
func (r *rules) traitInScope(trait, from core.Symbol) bool {
	for s := from; s.Exists(); s = around(s) {
		if s == trait || s.Kind() == tree.Impl && r.implOf(s).trait.Names(trait) || holdsItems(s) && r.traitsOf(s)[trait] {
			return true
		}
	}
	if trait.IsOutside() {
		return r.traitsOf(r.model().prelude)[trait]
	}
	return r.fromPreludes(from, trait.Name(), types).symbol == trait
}

// importsOutsideTrait reports whether a declaration sees an import that may be a trait of which we know nothing.
func (r *rules) importsOutsideTrait(from core.Symbol) bool {
	for s := from; s.Exists(); s = around(s) {
		for _, leaf := range r.scopeOf(s).imports {
			mayBeTrait := leaf.glob || isCapitalized(leaf.segments[len(leaf.segments)-1])
			if mayBeTrait && r.importTarget(leaf, types).outside != 0 {
				return true
			}
		}
	}
	return false
}
