package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// impl is an impl block, or a derive.
type impl struct {
	symbol   core.Symbol // the Impl, or the type that derives; it owns the generic parameters
	self     *core.Type
	trait    *core.Type // nil for an inherent one
	generics int
	inactive bool
}

func (i *impl) isDerived() bool { return i.symbol.Kind() != tree.Impl }

// head is zero for an impl that can apply to any type.
func (i *impl) head() head {
	if i.self.Is(core.Parameter) || i.self.Is(projection) {
		return head{}
	}
	return headOf(i.self)
}

func (i *impl) member(name tree.Name, ns namespace) core.Symbol {
	if i.isDerived() {
		return core.Symbol{}
	}
	return memberOf(i.symbol, name, ns)
}

func memberOf(owner core.Symbol, name tree.Name, ns namespace) core.Symbol {
	return first(core.PreferActive(core.Keep(owner.Declared(name), ns.holds)))
}

func (r *rules) implOf(block core.Symbol) *impl {
	found := r.impls[block]
	if found == nil {
		found = core.Apart(r.Resolver, func() *impl {
			self := r.lower().selfType(block)
			return &impl{block, self, r.lower().traitRef(block.Node().Child(role.Base), self), genericCount(block), r.isInactive(block)}
		})
		r.impls[block] = found
	}
	return found
}

type traitAndHead struct {
	trait core.Symbol
	head  head
}

type headAndName struct {
	head head
	name tree.Name
}

// implIndex files every impl of the workspace and the model.
type implIndex struct {
	byHead  map[traitAndHead][]*impl
	byTrait map[core.Symbol][]*impl

	inherent map[headAndName][]*impl
	foreign  map[headAndName][]*impl // of traits that neither the workspace nor the model declares

	traitImpls   map[core.Symbol][]core.Symbol // by the workspace's type that they are for
	traitMembers map[tree.Name][]core.Symbol
	overridden   map[traitAndName]bool // by some impl in the workspace
	declared     map[tree.Name]bool    // the names of the workspace's members
	generated    map[typeAndName]bool  // the inherent members that macros may write
	derived      map[tree.Name]bool    // the names in derives that are not the standard ones
}

type traitAndName struct {
	trait core.Symbol
	name  tree.Name
}

func (r *rules) index() *implIndex {
	if r.implIndex == nil {
		r.implIndex = core.Apart(r.Resolver, r.indexImpls)
	}
	return r.implIndex
}

func (r *rules) indexImpls() *implIndex {
	index := &implIndex{
		byHead: map[traitAndHead][]*impl{}, byTrait: map[core.Symbol][]*impl{},
		inherent: map[headAndName][]*impl{}, foreign: map[headAndName][]*impl{},
		traitImpls: map[core.Symbol][]core.Symbol{}, traitMembers: map[tree.Name][]core.Symbol{}, overridden: map[traitAndName]bool{},
		declared: map[tree.Name]bool{}, derived: map[tree.Name]bool{}, generated: map[typeAndName]bool{},
	}
	for _, file := range slices.Concat(r.Files(tree.Rust), r.ModelFiles(tree.Rust)) {
		r.indexGenerated(index, file.Top())
		for s := range file.Symbols() {
			owner := s.Parent().Kind()
			if !file.Model && (owner == tree.Impl || owner.IsType()) {
				index.declared[s.Name()] = true
			}
			switch s.Kind() {
			case tree.Impl:
				if index.add(r.implOf(s)); !file.Model && !s.Node().Child(role.Base).Exists() {
					r.indexGenerated(index, s)
				}
			case tree.Module:
				r.indexGenerated(index, s)
			case tree.Struct, tree.Enum, tree.Union:
				r.indexDerives(index, s)
			case tree.Method, tree.Constant:
				if owner == tree.Trait {
					index.traitMembers[s.Name()] = append(index.traitMembers[s.Name()], s)
				}
			}
		}
	}
	return index
}

func isNegative(block core.Symbol) bool { return block.Node().Op() == token.Bang }

func (index *implIndex) add(i *impl) {
	if isNegative(i.symbol) {
		return
	}
	if declared := declarationOf(i.self); i.trait != nil && !i.isDerived() && declared.Exists() {
		index.traitImpls[declared] = append(index.traitImpls[declared], i.symbol)
	}
	members := index.inherent
	switch {
	case i.trait.Is(core.Named):
		key := traitAndHead{i.trait.Symbol, i.head()}
		index.byHead[key] = append(index.byHead[key], i)
		index.byTrait[key.trait] = append(index.byTrait[key.trait], i)
		if i.symbol.InModel() || i.isDerived() {
			return
		}
		for member := range i.symbol.Children() {
			index.overridden[traitAndName{key.trait, member.Name()}] = true
		}
		return
	case i.self == nil:
		return
	case i.symbol.Node().Child(role.Base).Exists():
		members = index.foreign
	}
	for member := range i.symbol.Children() {
		if key := (headAndName{i.head(), member.Name()}); !slices.Contains(members[key], i) {
			members[key] = append(members[key], i)
		}
	}
}

var standardDerives = nameSet("Clone Copy Debug Default PartialEq Eq PartialOrd Ord Hash")

func (r *rules) indexDerives(index *implIndex, s core.Symbol) {
	for derived := range derives(s.Node()) {
		name := derived.LastName()
		if !standardDerives[name.Name()] {
			index.derived[name.Name()] = true
			continue
		}
		trait, self := r.model().named[name.Text()], r.lower().selfType(s)
		args := slices.Repeat([]*core.Type{self}, genericCount(trait))
		index.add(&impl{s, self, core.NamedType(trait, args...), genericCount(s), r.isInactive(s)})
	}
}

// mayBeGenerated reports whether a macro may implement a trait where we do not see it.
func (r *rules) mayBeGenerated(trait core.Symbol) bool {
	return r.macros().implements[trait.Name()] || r.index().derived[trait.Name()]
}

// whyNoMember tells why a type that is known as far as t has no member that we can see.
func (r *rules) whyNoMember(t *core.Type, name tree.Name) core.Doubt {
	switch generated := r.macros().items[name]; {
	case t == nil || isVariable(t):
		if r.index().declared[name] || generated {
			return core.UnknownReceiver
		}
	case generated:
		return core.UnknownMacro
	case isWorkspaceType(t) && t.Symbol.File.Outline.Damaged():
		return core.DamagedFile
	case isWorkspaceType(t) && r.index().declared[name]:
		return core.NotFound
	case t.Is(core.Outside) && len(t.Args) > 0 && r.index().declared[name]:
		// It may dereference to one of its arguments.
		return core.UnknownReceiver
	}
	return core.External
}
