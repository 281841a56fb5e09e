package cpp

import (
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// digest stands for a type or a signature. It is the same however they are spelled.
type digest uint64

func (d digest) with(part uint64) digest {
	const prime = 0x9E3779B97F4A7C15
	mixed := (uint64(d) ^ part) * prime
	return digest(mixed ^ mixed>>29 + 1)
}

// objectQualifiers are those that tell overloads of a member function apart.
const objectQualifiers = qualifiers | mod.Ref | mod.RValue

func allParameters(core.Symbol) bool { return true }
func noParameters(core.Symbol) bool  { return false }

// hashOf digests a type. The template parameters of the declarations that own accepts count by position alone.
func hashOf(t *core.Type, own func(core.Symbol) bool) (d digest) {
	if t == nil {
		return d
	}
	d = d.with(uint64(t.Form)).with(uint64(t.Modifiers)).with(uint64(t.Index)).with(uint64(t.Name))
	if t.Symbol.Exists() && (!t.Is(core.Parameter) || !own(t.Symbol)) {
		d = d.with(uint64(tree.NameOf(t.Symbol.File.Path))).with(uint64(t.Symbol.Index))
	}
	for _, arg := range t.Args {
		d = d.with(uint64(hashOf(arg, own)))
	}
	return d
}

func (r *rules) digestOf(s core.Symbol) (d digest) {
	declared := r.signatureOf(s)
	d = d.with(uint64(s.Decl().Modifiers & objectQualifiers))
	d = d.with(uint64(len(r.templateParameters(s)))).with(uint64(core.FitIf(declared.open)))
	for _, param := range declared.params {
		d = d.with(uint64(hashOf(param, func(owner core.Symbol) bool { return owner == s })))
	}
	if isSpecialization(s) {
		d = d.with(uint64(spellingOf(s.Node(), role.Argument, role.Type)))
	}
	return d
}

// spellingOf digests the words in the parts of a declaration that play some roles, apart from
// the names and defaults of parameters.
func spellingOf(declaration tree.Node, parts ...role.Role) (d digest) {
	for _, part := range parts {
		d = d.with(uint64(part))
		for written := range declaration.All(part) {
			if part == role.Param || part == role.TypeParam {
				written = written.Child(role.Type)
			}
			for n := range written.Subtree() {
				d = d.with(uint64(n.Kind())).with(uint64(n.Op()))
				if !n.Kind().HasModifiers() {
					d = d.with(uint64(n.Name()))
				}
			}
		}
	}
	return d
}

// bySignature divides the members of one scope that share a name into those that are alike.
func (r *rules) bySignature(members []core.Symbol, sort category) map[digest][]core.Symbol {
	if sort != functions {
		return groupBy(members, func(s core.Symbol) digest { return spellingOf(s.Node(), role.Argument) })
	}
	if !slices.ContainsFunc(members, func(s core.Symbol) bool { return !isDefinition(s) }) {
		return nil
	}
	if groups := r.asWritten(members); groups != nil {
		return groups
	}
	inC := core.Keep(members, func(s core.Symbol) bool { return isC(s.File) })
	groups := groupBy(members, func(s core.Symbol) digest {
		// C has no overloads, and its prototypes need not list the parameters.
		if len(inC) > 0 && (isC(s.File) || s.Has(mod.Exported) ||
			slices.ContainsFunc(inC, func(c core.Symbol) bool { return r.graph.includes(c.File, s.File) })) {
			return 0
		}
		return r.digestOf(s)
	})
	splitOverloads(groups)
	r.adoptOrphans(groups)
	return groups
}

// asWritten divides functions without working out a type, which may open a library, or returns nil if it cannot.
func (r *rules) asWritten(members []core.Symbol) map[digest][]core.Symbol {
	isSure := func(groups map[digest][]core.Symbol) bool {
		isUnsure := func(alike []core.Symbol) bool { return !r.isOneFunction(alike) }
		return !slices.ContainsFunc(slices.Collect(maps.Values(groups)), isUnsure)
	}
	// Only a member must have been declared before it is defined ([class.mfct]).
	if groups := groupBy(members, r.shapeOf); !r.home(members[0]).isNamespace() && isSure(groups) {
		return groups
	}
	groups := groupBy(members, func(s core.Symbol) digest {
		return r.shapeOf(s).with(uint64(spellingOf(s.Node(), role.Param)))
	})
	if !isSure(groups) {
		return nil
	}
	return groups
}

// isOneFunction reports whether functions that look alike are one declaration, and definitions that have it in sight.
func (r *rules) isOneFunction(alike []core.Symbol) bool {
	if len(alike) == 1 {
		return isMemberDeclaration(alike[0])
	}
	declarations := core.Keep(alike, func(s core.Symbol) bool { return s.Has(mod.Forward) })
	return len(declarations) == 1 && !holdsOverloads(alike) && !slices.ContainsFunc(alike, func(s core.Symbol) bool {
		return hasTemplateHead(s) || !r.graph.includes(s.File, declarations[0].File)
	})
}

// shapeOf digests what tells a function from its overloads, apart from the types of its parameters.
func (r *rules) shapeOf(s core.Symbol) (d digest) {
	d = d.with(uint64(s.Node().Count(role.Param))).with(uint64(len(r.templateParameters(s))))
	return d.with(uint64(s.Decl().Modifiers & objectQualifiers))
}

// splitOverloads goes by spelling where functions that must be different have one signature,
// as templates do that differ only in their conditions.
func splitOverloads(groups map[digest][]core.Symbol) {
	for signature, alike := range maps.Clone(groups) {
		if signature != 0 && holdsOverloads(alike) {
			delete(groups, signature)
			maps.Copy(groups, groupBy(alike, func(s core.Symbol) digest {
				return signature.with(uint64(spellingOf(s.Node(), role.Type, role.Param, role.TypeParam, role.Constraint)))
			}))
		}
	}
}

func holdsOverloads(alike []core.Symbol) bool {
	isTemplatePrototype := func(s core.Symbol) bool {
		return s.Node().Is(cpptree.Templated) && s.Has(mod.Forward) && !s.Has(mod.Friend) && !s.Decl().Inactive
	}
	return shareFile(core.Keep(alike, isDefinition)) || shareFile(core.Keep(alike, isTemplatePrototype)) ||
		len(core.Keep(alike, isMemberDeclaration)) > 1
}

func shareFile(symbols []core.Symbol) bool {
	return len(groupBy(symbols, func(s core.Symbol) *core.File { return s.File })) < len(symbols)
}

func isMemberDeclaration(s core.Symbol) bool {
	return isClass(s.Parent().Kind()) && !s.Has(mod.Friend) && !s.Decl().Inactive
}

// adoptOrphans gives an out-of-line definition whose types match no declaration the only one that can be meant.
func (r *rules) adoptOrphans(groups map[digest][]core.Symbol) {
	isQualified := func(s core.Symbol) bool { return qualifierOf(s).Exists() }
	var orphans, undefined []digest
	for signature, alike := range groups {
		switch qualified := len(core.Keep(alike, isQualified)); {
		case qualified == len(alike) && !alike[0].Node().Child(role.Argument).Exists() && !isSpecialization(alike[0]):
			orphans = append(orphans, signature)
		case !slices.ContainsFunc(alike, isDefinition):
			undefined = append(undefined, signature)
		}
	}
	shape := func(signature digest) digest { return r.shapeOf(groups[signature][0]) }
	candidates := groupBy(undefined, shape)
	for form, alike := range groupBy(orphans, shape) {
		if len(alike) == 1 && len(candidates[form]) == 1 {
			adopter := candidates[form][0]
			groups[adopter] = append(groups[adopter], groups[alike[0]]...)
			slices.SortFunc(groups[adopter], core.Symbol.Compare)
			delete(groups, alike[0])
		}
	}
}
