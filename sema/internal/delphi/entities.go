package delphi

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// everyName stands for all names in a search.
const everyName tree.Name = 1

// index is what one file declares, worked out from the shape of its outline alone.
type index struct {
	module   symbol                // the file itself if it has no heading
	scopes   map[scopeKey][]symbol // one declaration of each entity: a routine's header, or a type's full declaration
	filter   keyFilter
	entities [][]symbol       // by declaration; nil where there is only one
	owners   map[int32]symbol // the classes of the bodies of methods
	helpers  []symbol
	skipped  map[tree.Name]bool // the names in active text that did not parse
}

// scopeKey mixes a scope into a name, which is a hash already.
type scopeKey uint64

func keyOf(owner symbol, name tree.Name) scopeKey {
	const spread = 0x9E3779B97F4A7C15
	return scopeKey(name) + scopeKey(owner.Index)*spread
}

// keyFilter has a bit for each key in an index. Most lookups miss, and it answers those from the cache.
type keyFilter []uint64

func (f keyFilter) bit(key scopeKey) (word *uint64, mask uint64) {
	return &f[uint64(key>>32)*uint64(len(f))>>32], 1 << (key & 63)
}

func newIndex(file *core.File) index {
	count := len(file.Outline.Decls)
	x := index{
		module: file.Top(), scopes: make(map[scopeKey][]symbol, count*2/3), filter: make(keyFilter, 1+count/4),
		entities: make([][]symbol, count), owners: map[int32]symbol{}, skipped: skippedNames(file.Outline),
	}
	var unmatched []symbol
	for s := range file.Symbols() {
		switch kind := s.Kind(); {
		case kind == tree.Module:
			x.module = s
		case s.Name() == 0:
		case kind.IsRoutine():
			if !x.addRoutine(s) {
				unmatched = append(unmatched, s)
			}
		case kind.IsType():
			x.addType(s)
		case kind == tree.EnumMember:
			x.addEnumMember(s)
		default:
			x.add(s.Parent(), s)
		}
	}
	for _, body := range unmatched {
		x.addRespelledBody(body)
	}
	return x
}

func skippedNames(outline *tree.File) map[tree.Name]bool {
	if !outline.Damaged() {
		return nil
	}
	names := map[tree.Name]bool{}
	outline.Root().Walk(func(n tree.Node) bool {
		if n.Kind() == tree.Ident && n.Parent().Kind() == tree.Error {
			names[n.Name()] = true
		}
		return n.Kind() != tree.Inactive
	})
	return names
}

// declared returns what is called name in the scope of owner.
func (x *index) declared(owner symbol, name tree.Name) []symbol {
	if name == everyName {
		return x.allDeclared(owner)
	}
	key := keyOf(owner, name)
	if word, mask := x.filter.bit(key); *word&mask == 0 {
		return nil
	}
	return x.scopes[key]
}

func (x *index) allDeclared(owner symbol) (all []symbol) {
	for s := range x.module.File.Symbols() {
		if slices.Contains(x.declared(owner, s.Name()), s) {
			all = append(all, s)
		}
	}
	return all
}

func (x *index) add(owner, s symbol) {
	key := keyOf(owner, s.Name())
	word, mask := x.filter.bit(key)
	x.scopes[key] = append(x.scopes[key], s)
	*word |= mask
}

// join adds s to the entity that the scope entry stands for.
func (x *index) join(entry, s symbol) {
	entity := x.entities[entry.Index]
	if entity == nil {
		entity = []symbol{entry}
	}
	entity = append(entity, s)
	if entity[len(entity)-2].Index > s.Index {
		slices.SortFunc(entity, symbol.Compare)
	}
	for _, part := range entity {
		x.entities[part.Index] = entity
	}
}

// first returns the declaration from which on the entity of s is known.
func (x *index) first(s symbol) symbol {
	if entity := x.entities[s.Index]; entity != nil {
		return entity[0]
	}
	return s
}

func (x *index) ownerOf(s symbol) symbol {
	if owner, isBody := x.owners[s.Index]; isBody {
		return owner
	}
	return s.Parent()
}

func (x *index) addType(s symbol) {
	if isHelper(s) {
		x.helpers = append(x.helpers, s)
	}
	sameName := x.declared(s.Parent(), s.Name())
	for i, earlier := range sameName {
		announces := earlier.Kind() == s.Kind() && earlier.Has(mod.Forward) && arity(earlier) == arity(s)
		if announces && (earlier.Decl().Inactive || !s.Decl().Inactive) {
			x.join(earlier, s)
			sameName[i] = s
			return
		}
	}
	x.add(s.Parent(), s)
}

// addEnumMember lets the value of an unscoped enumeration be seen in every type around it, and in the unit or routine
// ("Scoped Enumerations"). A record does not have those of a field's anonymous type.
func (x *index) addEnumMember(s symbol) {
	enum := s.Parent()
	owner := enum
	x.add(owner, s)
	for scoped := owner.Has(mod.Scoped); !scoped && owner != x.module && !owner.IsFile() && !owner.Kind().IsRoutine(); {
		owner = owner.Parent()
		if enum.Name() != 0 || owner.Kind() != tree.Record {
			x.add(owner, s)
		}
	}
}

// addRoutine returns false for a body that none of its possible headers spells alike.
func (x *index) addRoutine(s symbol) bool {
	if qualifier := s.Node().Child(role.Qualifier); qualifier.Exists() {
		owner := x.qualified(qualifier)
		if !owner.Exists() {
			return true
		}
		x.owners[s.Index] = owner
	}
	sameName := x.declared(x.ownerOf(s), s.Name())
	for i, earlier := range sameName {
		if mayJoin(earlier, s) && writtenSignature(earlier) == writtenSignature(s) {
			x.join(earlier, s)
			if earlier.Decl().Inactive && !s.Decl().Inactive {
				sameName[i] = s
			}
			return true
		}
	}
	if !isForward(s) && slices.ContainsFunc(sameName, isForward) {
		return false
	}
	x.add(x.ownerOf(s), s)
	return true
}

func isForward(s symbol) bool { return s.Has(mod.Forward) }

func isActiveBody(s symbol) bool { return !isForward(s) && !s.Decl().Inactive }

// mayJoin holds for a header and its body, and for the alternatives that conditional branches declare.
func mayJoin(earlier, s symbol) bool {
	return earlier.Kind() == s.Kind() && earlier.Has(mod.Static) == s.Has(mod.Static) &&
		(earlier.Has(mod.Forward) && !s.Has(mod.Forward) || earlier.Decl().Inactive || s.Decl().Inactive)
}

// addRespelledBody pairs a body that leaves out its parameters, or names their types through
// aliases, with the first header of that shape that still lacks one. A header that is not overloaded takes any.
func (x *index) addRespelledBody(body symbol) {
	count := body.Node().Count(role.Param)
	for _, header := range x.declared(x.ownerOf(body), body.Name()) {
		hasBody := slices.ContainsFunc(x.entities[header.Index], isActiveBody)
		fits := header.Node().Count(role.Param) == count || count == 0 || !header.Has(mod.Overload)
		if header.Has(mod.Forward) && !header.Has(mod.Abstract) && mayJoin(header, body) && fits &&
			(body.Decl().Inactive || !hasBody && !header.Decl().Inactive) {
			x.join(header, body)
			return
		}
	}
	x.add(x.ownerOf(body), body)
}

// qualified returns the type that the body of a method names. It is always one of the same file.
func (x *index) qualified(qualifier tree.Node) symbol {
	var parts []tree.Node
	for n := qualifier; n.Exists(); n = n.Child(role.Receiver) {
		if n.Kind() != tree.Generic {
			parts = append(parts, n.LastName())
		}
	}
	owner := x.module
	for _, part := range slices.Backward(parts) {
		types := core.PreferActive(core.Keep(x.declared(owner, part.Name()), func(s symbol) bool {
			count := delphitree.TypeArguments(part).Count(role.Argument)
			return isStructure(s) && (arity(s) == count || s.Has(delphitree.NamesItself))
		}))
		if len(types) == 0 {
			return symbol{}
		}
		owner = types[len(types)-1]
	}
	return owner
}

// writtenSignature digests how a routine spells the types that tell it from its overloads.
func writtenSignature(routine symbol) uint64 {
	digest := uint64(arity(routine))
	mix := func(written tree.Node) {
		const prime = 1099511628211
		digest = digest*prime + 1
		for n := range written.Subtree() {
			if n.Kind() != tree.Member && (n.Role() != role.Receiver || n.Parent().Kind() != tree.Member) {
				digest = digest*prime + uint64(n.Name()) + uint64(n.Kind())
			}
		}
	}
	for param := range routine.Node().All(role.Param) {
		mix(delphitree.HolderOfType(param).Child(role.Type))
	}
	if routine.Kind() == tree.Operator {
		mix(routine.Node().Child(role.Type))
	}
	return digest
}

func isStructure(s symbol) bool {
	return s.Kind() == tree.Class || s.Kind() == tree.Record || s.Kind() == tree.Interface
}

func isHelper(s symbol) bool { return isStructure(s) && s.Node().Child(role.Type).Exists() }

// isExported reports whether a declaration at the top of a unit stands in its interface part.
func isExported(s symbol) bool { return s.Has(mod.Public) && !s.Has(mod.Implementation) }

// Entity joins a routine's headers with its bodies, and a forward type with its declaration.
func (r *rules) Entity(s symbol) []symbol { return r.units.of(s.File).entities[s.Index] }

// Owner gives the body of a method to its class.
func (r *rules) Owner(s symbol) symbol { return r.units.of(s.File).ownerOf(s) }

// header returns the declaration that stands for a routine in its scope.
func (x *index) header(routine symbol) symbol {
	for _, entry := range x.declared(x.ownerOf(routine), routine.Name()) {
		if x.first(entry) == x.first(routine) {
			return entry
		}
	}
	return routine
}
