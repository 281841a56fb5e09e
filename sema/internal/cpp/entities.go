package cpp

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// category is a sort of thing that can be declared more than once.
type category uint8

const (
	declaredOnce category = iota
	namespaces
	classes
	specializations
	functions
	variables
)

// familyKey stands for the declarations that may be of one entity, as far as their spelling tells.
type familyKey struct {
	name, owner tree.Name
	category    category
}

// linkage is what one declaration is joined with.
type linkage struct {
	entity []core.Symbol
	rivals []core.Symbol // the definitions that it could belong to, when there are several
}

func categoryOf(s core.Symbol) category {
	inClass := isClass(s.Parent().Kind())
	switch kind := s.Kind(); {
	case s.Name() == 0 || s.IsOutside():
	case kind == tree.Namespace:
		return namespaces
	case isClassOrEnum(kind) && isSpecialization(s):
		return specializations
	case isClassOrEnum(kind) && opensScope(s.Parent()):
		return classes
	case kind.IsRoutine() && (s.Has(mod.Forward) || !isTestCase(s) && (!inClass || s.Has(mod.Friend))):
		return functions
	case (kind == tree.Variable || kind == tree.Constant || kind == tree.Field) && (!inClass || s.Has(mod.Static)):
		return variables
	}
	return declaredOnce
}

// isTestCase tells a test from the other members of a fixture, which are test code too.
func isTestCase(s core.Symbol) bool { return isRoutine(s) && s.Node().Modifiers().Has(mod.Test) }

func (r *rules) Entity(s core.Symbol) []core.Symbol { return r.linkage(s).entity }

// definition returns the declaration that stands for the entity of s in types.
func (r *rules) definition(s core.Symbol) core.Symbol {
	if !s.Has(mod.Forward) {
		return s
	}
	declarations := r.Entity(s)
	if s.IsOutside() {
		declarations = core.Keep(s.Parent().Declared(s.Name()), introducesName)
	}
	declarations = core.PreferActive(declarations)
	if at := slices.IndexFunc(declarations, func(d core.Symbol) bool { return !d.Has(mod.Forward) }); at >= 0 {
		return declarations[at]
	}
	return r.definitionInLibraries(cmp.Or(binding{symbols: declarations}.first(), s))
}

func (r *rules) linkage(s core.Symbol) linkage {
	sort := categoryOf(s)
	if sort == declaredOnce || len(r.Named(tree.Cpp, s.Name())) == 1 {
		return linkage{}
	}
	return core.Regardless(r.Resolver, func() linkage {
		return r.linkageOf.Get(r.Resolver, s, func() linkage {
			key := familyKey{s.Name(), r.ownerName(s), sort}
			return r.linkages.Get(r.Resolver, key, func() map[core.Symbol]linkage { return r.link(r.family(key), sort) })[s]
		})
	})
}

// declarationOf returns the declaration that a member has in its class, also for one of several definitions, or else s.
func (r *rules) declarationOf(s core.Symbol) core.Symbol {
	if !qualifierOf(s).Exists() {
		return s
	}
	if at := slices.IndexFunc(r.Entity(s), isMemberDeclaration); at >= 0 {
		return r.Entity(s)[at]
	}
	for _, member := range r.Owner(s).Declared(s.Name()) {
		if slices.Contains(r.Entity(s), member) || slices.Contains(r.linkage(member).rivals, s) {
			return member
		}
	}
	return s
}

func (r *rules) family(key familyKey) []core.Symbol {
	anyOwner := familyKey{name: key.name, category: key.category}
	return r.families.Get(r.Resolver, anyOwner, func() map[tree.Name][]core.Symbol {
		isKin := func(s core.Symbol) bool { return categoryOf(s) == key.category }
		return groupBy(core.Keep(r.Named(tree.Cpp, key.name), isKin), r.ownerName)
	})[key.owner]
}

// ownerName returns the name of the scope that s is a member of, without a lookup where its qualifier spells it.
func (r *rules) ownerName(s core.Symbol) tree.Name {
	if written := qualifierOf(s).LastName().Name(); written != 0 &&
		slices.ContainsFunc(r.Named(tree.Cpp, written), func(other core.Symbol) bool { return isClass(other.Kind()) }) {
		return written
	}
	if home := r.home(s); home != nil {
		return home.name
	}
	return 0
}

// home returns the scope that s is a member of, or nil if its qualifier leads nowhere.
func (r *rules) home(s core.Symbol) *scope {
	switch {
	case qualifierOf(s).Exists():
		return r.scopeOf(r.qualifiedOwner(s))
	case s.Has(mod.Friend):
		return r.enclosingNamespace(s.Parent())
	case !opensScope(s.Parent()):
		return r.namespaceAround(s)
	}
	return r.scopeOf(s.Parent())
}

func (r *rules) Owner(s core.Symbol) core.Symbol {
	switch {
	case qualifierOf(s).Exists():
		return cmp.Or(r.qualifiedOwner(s), s.Parent())
	case s.Has(mod.Friend):
		return r.enclosingBlock(s.Parent())
	}
	return s.Parent()
}

// qualifiedOwner returns the class or namespace that the qualifier of s names, or none.
func (r *rules) qualifiedOwner(s core.Symbol) core.Symbol {
	return r.owners.Get(r.Resolver, s, func() core.Symbol {
		qualifier := qualifierOf(s)
		named := r.bindingOf(writtenName(qualifier)).first()
		for steps := 0; isNamespaceAlias(named) && steps < maxNesting; steps++ {
			named = r.bindingOf(named.Node().Child(role.Type).LastName()).first()
		}
		if named.Kind() == tree.Namespace {
			return named
		}
		return r.definitionSpelled(qualifier)
	})
}

// definitionSpelled returns the class, or the specialisation of one, whose members a qualifier introduces.
func (r *rules) definitionSpelled(qualifier tree.Node) core.Symbol {
	t := r.typeOf(qualifier)
	if !t.Is(core.Named) {
		if qualifier.LastName().Role() != role.Member {
			return core.Symbol{}
		}
		// In "A<T>::B" the member is found in the definition that A<T> spells, however dependent it is.
		receiver := qualifier.LastName().Parent().Child(role.Receiver)
		outer := core.Deeper(r.Resolver, func() core.Symbol { return r.definitionSpelled(receiver) })
		inner := core.Keep(outer.Declared(qualifier.LastName().Name()), func(s core.Symbol) bool { return isClass(s.Kind()) })
		return r.definition(binding{symbols: inner}.first())
	}
	at := r.lookupAt(qualifier)
	t = r.completed(t, &at)
	if !t.IsGeneric() {
		if body, doubt := r.instantiation().body(t); doubt == core.NoDoubt {
			return body.Symbol
		}
		return core.Symbol{}
	}
	for _, variant := range r.specializationsOf(t.Symbol) {
		if hashOf(r.self(variant), allParameters) == hashOf(t, allParameters) {
			return variant
		}
	}
	return t.Symbol
}

// link divides a family into entities.
func (r *rules) link(family []core.Symbol, sort category) map[core.Symbol]linkage {
	if len(family) == 1 {
		return nil
	}
	linkages := map[core.Symbol]linkage{}
	for home, members := range groupBy(family, r.home) {
		if home == nil {
			continue
		}
		for _, alike := range r.bySignature(members, sort) {
			if sort == namespaces {
				join(linkages, alike)
			} else {
				r.linkAlike(linkages, alike)
			}
		}
	}
	return linkages
}

func groupBy[T any, K comparable](all []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, element := range all {
		k := key(element)
		groups[k] = append(groups[k], element)
	}
	return groups
}

func join(linkages map[core.Symbol]linkage, entity []core.Symbol) {
	slices.SortFunc(entity, core.Symbol.Compare)
	for _, s := range entity {
		linkages[s] = linkage{entity: entity, rivals: linkages[s].rivals}
	}
}

// isDefinition is false for a static member in its class, which may be defined outside as well.
func isDefinition(s core.Symbol) bool {
	return !s.Has(mod.Forward) && !s.Decl().Inactive && (categoryOf(s) != variables || !isClass(s.Parent().Kind()))
}

// linkAlike joins each of the declarations that share a scope and a signature with the definition that it belongs to.
// Every definition is an entity of its own, since two can only be in different programs.
func (r *rules) linkAlike(linkages map[core.Symbol]linkage, alike []core.Symbol) {
	var definitions, declarations []core.Symbol
	for _, s := range alike {
		// C lets a file define a variable tentatively, any number of times.
		repeated := len(definitions) > 0 && definitions[len(definitions)-1].File == s.File && categoryOf(s) == variables
		if isDefinition(s) && !repeated {
			definitions = append(definitions, s)
		} else {
			declarations = append(declarations, s)
		}
	}
	entities := map[core.Symbol][]core.Symbol{}
	var undefined []core.Symbol
	for _, s := range declarations {
		best, all := r.definitionsFor(s, definitions)
		if len(all) > 1 {
			linkages[s] = linkage{rivals: all}
		}
		if len(best) != 1 {
			at := slices.IndexFunc(undefined, func(other core.Symbol) bool { return r.affinity(s, other) > 0 })
			if at < 0 {
				undefined = append(undefined, s)
				continue
			}
			best = undefined[at:]
		}
		entities[best[0]] = append(entities[best[0]], s)
	}
	for first, others := range entities {
		join(linkages, append(others, first))
	}
}

// definitionsFor returns the definitions with the best claim to a declaration, and all those with external linkage.
func (r *rules) definitionsFor(declaration core.Symbol, definitions []core.Symbol) (best, all []core.Symbol) {
	if own := core.Keep(definitions, func(s core.Symbol) bool { return s.File == declaration.File }); len(own) > 0 {
		return own, nil
	}
	highest := 1
	for _, definition := range definitions {
		affinity := r.affinity(declaration, definition)
		if affinity > highest {
			best, highest = nil, affinity
		}
		if affinity == highest {
			best = append(best, definition)
		}
		if affinity > 0 || !isInternal(definition) && !isInternal(declaration) {
			all = append(all, definition)
		}
	}
	return best, all
}

// affinity tells how strong the claim of another declaration is to declare the same thing as s; zero if it has none.
func (r *rules) affinity(s, other core.Symbol) int {
	const linked, built, shared, included = 1, 1, 1, 4
	var affinity int
	switch {
	case inlineNamespaceOf(s) != inlineNamespaceOf(other) && inlineNamespaceOf(s) != 0 && inlineNamespaceOf(other) != 0,
		isUnnamed(s) != isUnnamed(other) && !qualifierOf(s).Exists() && !qualifierOf(other).Exists():
		return 0
	case r.graph.includes(other.File, s.File) || r.graph.includes(s.File, other.File):
		affinity = included
	case isInternal(s) || isInternal(other) || !r.mayLink(s.File, other):
		return 0
	case isClass(s.Kind()) && s.Node().Is(cpptree.Templated) && other.Has(mod.Forward) &&
		!r.graph.mayMeet(s.File, other.File):
		// A template that is never defined means something only where its specializations are in sight.
		return 0
	default:
		affinity = linked
	}
	if isBuilt(other.File) {
		affinity += built
	}
	// A class in a source can serve only one of the includers of a header.
	if isClass(s.Kind()) && !isSource(s.File) && !isSource(other.File) {
		affinity += shared
	}
	return affinity
}

func inlineNamespaceOf(s core.Symbol) tree.Name {
	if block := blockAround(s); block.Has(mod.Inline) {
		return block.Name()
	}
	return 0
}

func isUnnamed(s core.Symbol) bool {
	for block := blockAround(s); !block.IsFile(); block = blockAround(block) {
		if block.Name() == 0 {
			return true
		}
	}
	return false
}

// isInternal reports whether only the translation unit of s can name it ([basic.link]).
func isInternal(s core.Symbol) bool {
	return isUnnamed(s) || !isClass(s.Parent().Kind()) && s.Has(mod.Static)
}

// isBuilt reports whether a project file says that file is compiled.
func isBuilt(file *core.File) bool {
	owner := file.Project()
	return owner != nil && owner.Kind != project.Workspace && owner.Unread == ""
}

// mayLink reports whether s can be in one program with a file that does not include it.
func (r *rules) mayLink(file *core.File, s core.Symbol) bool {
	isAnywhere := !isBuilt(file) || !isBuilt(s.File) || !isSource(s.File)
	return file == s.File || !isUnnamed(s) && (isAnywhere || r.buildsOn(file, s.File) || r.buildsOn(s.File, file))
}

// buildsOn reports whether a project of from is, or references, one of to.
func (r *rules) buildsOn(from, to *core.File) bool {
	return slices.ContainsFunc(from.Projects, func(user *project.Project) bool {
		return slices.ContainsFunc(to.Projects, func(used *project.Project) bool { return r.Sees(user, used) })
	})
}

// linked settles a target that several programs define: it is the definition that the user's own program has.
func (r *rules) linked(answer core.Answer, use tree.Node) core.Answer {
	if len(answer.Targets) != 1 || !answer.First().Has(mod.Forward) {
		return answer
	}
	rivals, file := r.linkage(answer.First()).rivals, r.FileOf(use)
	if len(rivals) == 0 {
		return answer
	}
	own := core.Keep(rivals, func(s core.Symbol) bool { return r.graph.includes(file, s.File) })
	if len(own) == 0 && isBuilt(file) && isSource(file) {
		own = core.Keep(rivals, func(s core.Symbol) bool { return r.buildsOn(file, s.File) && !isInternal(s) })
	}
	isIncluded := len(own) > 0 && r.graph.includes(file, own[0].File)
	switch {
	case len(own) == 1:
		answer.Targets = own
	case isRoutine(answer.First()) && r.definition(answer.First()).Has(mod.Forward):
		answer.Invokes = rivals
		return answer
	}
	// Another platform, or another program that takes the file, links it with another.
	chosen := r.definition(answer.First())
	answer.Others = core.Keep(rivals, func(s core.Symbol) bool {
		isOther := s != chosen && !isIncluded && !s.Kind().IsType() && !isInternal(s)
		return isOther && r.mayLink(file, s) && !r.isInCopy(s, file)
	})
	return answer
}

// isInCopy reports whether a definition belongs to another copy of a library than the one that a file uses,
// such as an amalgamated one: it has a header of its own, with its own definition of a class that the file sees.
func (r *rules) isInCopy(definition core.Symbol, file *core.File) bool {
	return r.SeeksWays && slices.ContainsFunc(r.Entity(definition), func(part core.Symbol) bool {
		if isSource(part.File) || r.graph.mayMeet(file, part.File) {
			return false
		}
		r.DependOn(part.File) // The file need not name those classes.
		isTwinned := func(s core.Symbol) bool { return isClass(s.Kind()) && !s.Has(mod.Forward) && r.hasOwnTwin(s, file) }
		return slices.ContainsFunc(slices.Collect(part.File.Symbols()), isTwinned)
	})
}
