package rust

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// catalog files impls and members by the names that are written. It resolves nothing, so all goroutines share it.
type catalog struct {
	bySelf       map[tree.Name][]core.Symbol // impls and deriving types; under zero, those whose type has no name
	byMember     map[tree.Name][]core.Symbol // the workspace's impls of traits
	traitMembers map[tree.Name][]core.Symbol
	members      map[tree.Name][]core.Symbol // of the workspace's types, traits and impls
	derived      map[tree.Name]bool          // the names in derives that are not the standard ones
	aliases      map[tree.Name][]tree.Name   // the last names of what each may stand for; zero for any type
	renamed      map[tree.Name]bool          // the names that an import gives another
}

var standardDerives = nameSet("Clone Copy Debug Default PartialEq Eq PartialOrd Ord Hash")

func newCatalog(files []*core.File) *catalog {
	c := &catalog{
		bySelf: map[tree.Name][]core.Symbol{}, byMember: map[tree.Name][]core.Symbol{},
		traitMembers: map[tree.Name][]core.Symbol{}, members: map[tree.Name][]core.Symbol{},
		derived: map[tree.Name]bool{}, aliases: map[tree.Name][]tree.Name{}, renamed: map[tree.Name]bool{},
	}
	isAlias := map[tree.Name]bool{}
	for _, file := range files {
		c.addAliases(file, isAlias)
	}
	for _, file := range files {
		for s := range file.Symbols() {
			c.add(s, isAlias)
		}
	}
	return c
}

// addAliases also notes in isAlias those that can stand alone, as an associated type cannot.
func (c *catalog) addAliases(file *core.File, isAlias map[tree.Name]bool) {
	for i := range file.Outline.Nodes {
		if n := file.Outline.Node(i); n.Role() == role.Alias {
			original := n.Parent().Child(role.Path).LastName().Name()
			isAlias[n.Name()] = true
			c.renamed[original] = true
			enlist(&c.aliases, n.Name(), original)
		}
	}
	for s := range file.Symbols() {
		if s.Kind() != tree.Alias || s.IsOutside() && !holdsItems(s.Parent()) {
			continue
		}
		isAlias[s.Name()] = isAlias[s.Name()] || holdsItems(s.Parent())
		if written := s.Node().Child(role.Type); written.Exists() {
			enlist(&c.aliases, s.Name(), nameOfType(s, written))
		}
	}
}

func (c *catalog) add(s core.Symbol, isAlias map[tree.Name]bool) {
	owner := s.Parent()
	isMember := owner.Kind() == tree.Impl || owner.Kind().IsType() || s.Kind() == tree.Field || takesReceiver(s)
	if isMember && !s.IsOutside() {
		enlist(&c.members, s.Name(), s)
	}
	switch s.Kind() {
	case tree.Impl:
		name := writtenSelf(s)
		if isAlias[name] {
			name = 0
		}
		enlist(&c.bySelf, name, s)
	case tree.Struct, tree.Enum, tree.Union:
		enlist(&c.bySelf, s.Name(), s)
		for _, derived := range derives(s.Node()) {
			if name := derived.LastName().Name(); !standardDerives[name] {
				c.derived[name] = true
			}
		}
	case tree.Method, tree.Constant:
		if owner.Kind() == tree.Trait {
			enlist(&c.traitMembers, s.Name(), s)
		} else if isTraitImpl(owner) && !s.IsOutside() {
			enlist(&c.byMember, s.Name(), owner)
		}
	}
}

// declares reports whether a type, trait or impl of the workspace has a member of some name.
func (c *catalog) declares(name tree.Name) bool { return len(c.members[name]) > 0 }

func takesReceiver(s core.Symbol) bool {
	return s.Kind().IsRoutine() && s.Node().Child(role.Param).Modifiers().Has(mod.This)
}

func isTraitImpl(s core.Symbol) bool {
	return s.Kind() == tree.Impl && s.Node().Child(role.Base).Exists()
}

func writtenSelf(block core.Symbol) tree.Name {
	return nameOfType(block, block.Node().Child(role.Qualifier))
}

// nameOfType returns the last name of a type that is written in owner, unless that is no plain path or a parameter.
func nameOfType(owner core.Symbol, written tree.Node) tree.Name {
	path := withoutArguments(written)
	switch {
	case path.Kind() == tree.Member && path.First().Kind() != tree.Cast:
		return path.LastName().Name()
	case path.Kind() != tree.Ident, genericNamed(owner, path.Name(), types).exists():
		return 0
	case owner.Parent().Kind() == tree.Impl && genericNamed(owner.Parent(), path.Name(), types).exists():
		return 0
	}
	return path.Name()
}

// implsOfHead are the impls for the types of one head.
type implsOfHead struct {
	byTrait  map[core.Symbol][]*impl
	inherent map[tree.Name][]*impl
	foreign  map[tree.Name][]*impl // of traits that neither the workspace nor the model declares
	blocks   []core.Symbol         // the inherent ones
}

var noImpls implsOfHead

// implIndex holds the impls that have been lowered: first those that no name gives away, then the others name by name.
type implIndex struct {
	byHead     map[head]*implsOfHead
	loaded     map[tree.Name]bool
	unnamed    map[core.Symbol][]*impl       // by trait: the blanket impls, and those for numbers among others
	traitImpls map[core.Symbol][]core.Symbol // by the type that they are for
}

// traitImplsOf returns the impls of traits that the workspace and the model have for a type.
func (r *rules) traitImplsOf(s core.Symbol) []core.Symbol {
	return r.indexOf(nil, s.Name()).traitImpls[s]
}

// indexOf returns that of a library, or for nil of the workspace, with the impls for the types that are called name.
func (r *rules) indexOf(l *library, name tree.Name) *implIndex {
	index := r.implIndexes[l]
	if index == nil {
		index = &implIndex{byHead: map[head]*implsOfHead{}, loaded: map[tree.Name]bool{}}
		r.implIndexes[l] = index
		r.load(l, 0)
	}
	if name != 0 && !index.loaded[name] {
		index.loaded[name] = true
		r.load(l, name)
	}
	return index
}

// implsOn returns the impls that stand where a type is declared: in its library, or else in the workspace or model.
func (r *rules) implsOn(h head) *implsOfHead { return r.implsIn(r.libraryOf(h.symbol.File), h) }

func (r *rules) implsIn(l *library, h head) *implsOfHead {
	return cmp.Or(r.indexOf(l, cmp.Or(h.symbol.Name(), h.name)).byHead[h], &noImpls)
}

func (r *rules) load(l *library, name tree.Name) {
	written := r.catalog
	if l != nil {
		written = l.catalog
	}
	for _, s := range written().bySelf[name] {
		if s.Kind() == tree.Impl {
			r.implIndexes[l].add(r.implOf(s), name)
			continue
		}
		for _, derived := range r.derivedImpls(s) {
			r.implIndexes[l].add(derived, name)
		}
	}
}

// argument is a place in the header of an impl.
type argument uint8

const (
	selfArgument  argument = iota // the first of its type
	traitArgument                 // the first of its trait
)

type sieveKey struct {
	list   **impl
	length int
	argument
}

// sift leaves out of a long list of the index those impls that have another declared type in a place.
func (r *rules) sift(impls []*impl, place argument, actual *core.Type) []*impl {
	const longList = 16
	if len(impls) < longList || !actual.Is(core.Named) {
		return impls
	}
	byType := r.sieves.Get(r.Resolver, sieveKey{&impls[0], len(impls), place}, func() (byType map[core.Symbol][]*impl) {
		for _, i := range impls {
			written := [...]*core.Type{selfArgument: i.self.Arg(0), traitArgument: i.trait.Arg(1)}[place]
			if written.Is(core.Named) {
				enlist(&byType, written.Symbol, i)
			} else {
				enlist(&byType, core.Symbol{}, i)
			}
		}
		return byType
	})
	return slices.Concat(byType[actual.Symbol], byType[core.Symbol{}])
}

func isNegative(block core.Symbol) bool { return block.Node().Op() == token.Bang }

func (index *implIndex) add(i *impl, name tree.Name) {
	h := i.head()
	// An impl for a name that we cannot resolve is for no type that we know.
	isUnresolved := name != 0 && cmp.Or(h.symbol.Name(), h.name) != name || i.self == nil && !i.trait.Is(core.Named)
	if isUnresolved || isNegative(i.symbol) {
		return
	}
	if declared := declarationOf(i.self); i.trait != nil && !i.isDerived() && declared.Exists() {
		enlist(&index.traitImpls, declared, i.symbol)
	}
	on := index.byHead[h]
	if on == nil {
		on = &implsOfHead{}
		index.byHead[h] = on
	}
	switch {
	case i.trait.Is(core.Named):
		enlist(&on.byTrait, i.trait.Symbol, i)
		if name == 0 {
			enlist(&index.unnamed, i.trait.Symbol, i)
		}
		// A crate that is not at hand may export the trait again.
		if i.trait.Symbol.InLibrary() && !i.symbol.IsOutside() {
			enlistMembers(&on.foreign, i)
		}
	case isTraitImpl(i.symbol):
		enlistMembers(&on.foreign, i)
	default:
		enlistMembers(&on.inherent, i)
		on.blocks = append(on.blocks, i.symbol)
	}
}

func enlistMembers(lists *map[tree.Name][]*impl, i *impl) {
	for member := range i.symbol.Children() {
		enlist(lists, member.Name(), i)
	}
}

// enlist adds an element to the list under key, unless it was the last to be added there.
func enlist[K, V comparable](lists *map[K][]V, key K, element V) {
	if *lists == nil {
		*lists = map[K][]V{}
	}
	if list := (*lists)[key]; len(list) == 0 || list[len(list)-1] != element {
		(*lists)[key] = append(list, element)
	}
}

// isOverridden reports whether some impl in the workspace has its own version of a trait's item.
func (r *rules) isOverridden(item core.Symbol) bool {
	return r.overridden.Get(r.Resolver, item, func() bool {
		implements := func(block core.Symbol) bool { return r.implOf(block).trait.Names(item.Parent()) }
		return slices.ContainsFunc(r.catalog().byMember[item.Name()], implements)
	})
}
