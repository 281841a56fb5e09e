package cpp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// scope is one definition of a class or enum, or a namespace with all its blocks in all files.
// An unnamed or inline namespace is the same scope as the one around it.
type scope struct {
	name       tree.Name
	class      core.Symbol // none for a namespace
	parent     *scope      // of a namespace
	namespaces map[tree.Name]*scope
	directives []using // in any file; see directivesIn
}

func (s *scope) isNamespace() bool { return s != nil && !s.class.Exists() }

func (s *scope) encloses(inner *scope) bool {
	for inner != nil && inner != s {
		inner = inner.parent
	}
	return inner != nil
}

// bucket is what one scope declares under one name, in view or not.
type bucket struct {
	symbols []core.Symbol
	friends []core.Symbol // only the types of a call's arguments lead to these
	usings  []using
	blocks  int // how many of the symbols are blocks of a namespace
}

// nameIndex is all that is declared under one name.
type nameIndex struct {
	buckets    map[*scope]*bucket
	namespaces []*scope // those among the keys, in a fixed order
	inClass    bool     // a class has it as a member, or as its own name

	specializations []core.Symbol // of functions
}

// using is a using-declaration or a using-directive outside any routine.
type using struct {
	tree.Node
	owner    core.Symbol
	inactive bool
}

type usingIndex struct {
	declarations map[tree.Name][]using
	directives   []using // "using enum" too
	usesEnums    bool
}

// scopeTables are caches: what they hold does not depend on any lookup.
type scopeTables struct {
	global  *scope
	scopes  map[core.Symbol]*scope
	names   map[indexKey]*nameIndex
	inSight map[sightKey]*bucket

	directivesFiled bool
}

type indexKey struct {
	name          tree.Name
	withLibraries bool
}

// sightKey stands for what a file has in sight of a bucket, or of the directives in a scope.
type sightKey struct {
	file   *core.File
	bucket *bucket
	scope  *scope
	reach  reach
}

func newScopeTables() scopeTables {
	return scopeTables{
		global: &scope{namespaces: map[tree.Name]*scope{}}, scopes: map[core.Symbol]*scope{},
		names: map[indexKey]*nameIndex{}, inSight: map[sightKey]*bucket{},
	}
}

func indexUsings(files []*core.File) usingIndex {
	index := usingIndex{declarations: map[tree.Name][]using{}}
	for _, file := range files {
		for i := range file.Outline.Nodes {
			if file.Outline.Nodes[i].Kind == tree.Import {
				index.add(file, file.Outline.Node(i))
			}
		}
	}
	return index
}

func (index *usingIndex) add(file *core.File, n tree.Node) {
	owner := core.Symbol{File: file, Index: int32(file.Outline.DeclAround(n))}
	if !opensScope(owner) || isModuleImport(n) {
		return
	}
	u := using{n, owner, n.Ancestor(tree.Inactive).Exists()}
	if n.Op() != cpptree.UsingDeclaration {
		index.directives, index.usesEnums = append(index.directives, u), index.usesEnums || n.Op() == cpptree.UsingEnum
	} else if name := n.Child(role.Path).LastName().Name(); name != 0 {
		index.declarations[name] = append(index.declarations[name], u)
	}
}

func isClass(kind tree.Kind) bool {
	return kind == tree.Class || kind == tree.Struct || kind == tree.Union
}

func isClassOrEnum(kind tree.Kind) bool { return isClass(kind) || kind == tree.Enum }

func opensScope(s core.Symbol) bool {
	return s.IsFile() || s.Kind() == tree.Namespace || isClassOrEnum(s.Kind())
}

// scopeOf returns the scope that s opens, or nil.
func (r *rules) scopeOf(s core.Symbol) *scope {
	switch {
	case s.IsFile():
		return r.global
	case !opensScope(s):
		return nil
	}
	opened := r.scopes[s]
	if opened == nil {
		if s.Kind() == tree.Namespace {
			opened = r.namespaceOf(s)
		} else {
			opened = &scope{name: s.Name(), class: s}
		}
		r.scopes[s] = opened
	}
	return opened
}

func (r *rules) namespaceOf(block core.Symbol) *scope {
	outer, name := r.namespaceAround(block), block.Name()
	if name == 0 {
		return outer
	}
	if outer.namespaces[name] == nil {
		outer.namespaces[name] = &scope{name: name, parent: outer, namespaces: map[tree.Name]*scope{}}
		// Only the first block has to say "inline".
		if slices.ContainsFunc(r.namesakesOf(block), func(s core.Symbol) bool {
			return s.Kind() == tree.Namespace && s.Has(mod.Inline) && s.Parent().Name() == block.Parent().Name()
		}) {
			outer.namespaces[name] = outer
		}
	}
	return outer.namespaces[name]
}

// blockAround returns the innermost namespace block, or else the file, in which s is written.
func blockAround(s core.Symbol) core.Symbol {
	s = s.Parent()
	for s.Exists() && !s.IsFile() && s.Kind() != tree.Namespace {
		s = s.Parent()
	}
	return s
}

// outermost returns the declaration at the top of its file that s is, or is written in.
func outermost(s core.Symbol) core.Symbol {
	for s.Parent().Exists() && !s.Parent().IsFile() {
		s = s.Parent()
	}
	return s
}

func (r *rules) namespaceAround(s core.Symbol) *scope { return r.scopeOf(blockAround(s)) }

// lendsMembers reports whether the members of s can be named in the scope around it:
// those of a plain enum, and of a struct or union that has neither a name nor a variable ([class.union.anon]).
func lendsMembers(s core.Symbol) bool {
	if s.Kind() == tree.Enum {
		return !s.Has(mod.Scoped)
	}
	return isClass(s.Kind()) && s.Name() == 0 && s.Node().Parent().Kind() != tree.Group
}

func qualifierOf(s core.Symbol) tree.Node { return s.Node().Child(role.Qualifier) }

// isSpecialization reports whether s gives a template's meaning for some arguments, rather than declaring a name.
func isSpecialization(s core.Symbol) bool {
	n := s.Node()
	return n.Is(cpptree.Templated) && (n.Child(role.Argument).Exists() || !n.Child(role.TypeParam).Exists())
}

// introducesName reports whether lookup can find s.
func introducesName(s core.Symbol) bool {
	switch s.Kind() {
	case tree.Macro, tree.Module, tree.Constructor:
		return false
	}
	return !qualifierOf(s).Exists() && !isSpecialization(s)
}

func (r *rules) indexOf(name tree.Name) *nameIndex { return r.indexIn(indexKey{name: name}) }

func (r *rules) indexIn(key indexKey) *nameIndex {
	all := r.names[key]
	if all != nil {
		return all
	}
	all = &nameIndex{}
	named, usings := r.Named(tree.Cpp, key.name), r.graph.usings().declarations[key.name]
	if key.withLibraries {
		named = slices.Concat(named, r.NamedInHeaders(tree.Cpp, key.name))
		usings = slices.Concat(usings, r.graph.libraryUsings().declarations[key.name])
	}
	for _, s := range named {
		all.inClass = all.inClass || isClass(s.Kind())
		if introducesName(s) {
			r.file(all, s)
		} else if isRoutine(s) && isSpecialization(s) && !s.Decl().Inactive && !s.Has(mod.Friend) {
			all.specializations = append(all.specializations, s)
		}
	}
	for _, u := range usings {
		b := all.bucket(r.scopeOf(u.owner))
		b.usings = append(b.usings, u)
	}
	r.names[key] = all
	return all
}

// file puts s in the bucket of each scope that has it as a member.
func (r *rules) file(all *nameIndex, s core.Symbol) {
	if s.Has(mod.Friend) {
		b := all.bucket(r.enclosingNamespace(s.Parent()))
		b.friends = append(b.friends, s)
		return
	}
	for owner := s.Parent(); opensScope(owner); owner = r.Owner(owner) {
		b := all.bucket(r.scopeOf(owner))
		b.symbols = append(b.symbols, s)
		if s.Kind() == tree.Namespace {
			b.blocks++
		}
		if !lendsMembers(owner) {
			return
		}
		// It may be defined within an alias: "using E = enum { a };".
		if owner.Parent().Kind() == tree.Alias {
			owner = owner.Parent()
		}
	}
}

func (all *nameIndex) bucket(in *scope) *bucket {
	b := all.buckets[in]
	if b == nil {
		if all.buckets == nil {
			all.buckets = map[*scope]*bucket{}
		}
		b = &bucket{}
		all.buckets[in] = b
		if in.isNamespace() {
			all.namespaces = append(all.namespaces, in)
		} else {
			all.inClass = true
		}
	}
	return b
}

// directivesIn returns the using-directives that stand in a scope, in any file.
func (r *rules) directivesIn(in *scope) []using {
	if !r.directivesFiled {
		r.directivesFiled = true
		for _, u := range r.graph.usings().directives {
			owner := r.scopeOf(u.owner)
			owner.directives = append(owner.directives, u)
		}
	}
	if in == nil {
		return nil
	}
	return in.directives
}

// narrowed returns b without what a lookup cannot reach from its file. A large bucket is sifted once for each file.
func (r *rules) narrowed(b *bucket, key sightKey, at *lookup) *bucket {
	const small = 12
	if len(b.symbols)+len(b.friends)+len(b.usings) <= small {
		return b
	}
	key.file, key.reach = at.file, at.reach
	sifted := r.inSight[key]
	if sifted == nil {
		sees := func(s core.Symbol) bool { return r.reaches(at, s.File, 0) }
		sifted = &bucket{
			symbols: core.Keep(b.symbols, sees),
			friends: core.Keep(b.friends, sees),
			usings:  core.Keep(b.usings, func(u using) bool { return r.reachesUsing(at, u, 0) }),
		}
		r.inSight[key] = sifted
	}
	return sifted
}
