package rust

import (
	"cmp"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Bases gives a trait's supertraits, and the traits that a type derives or has an impl of.
func (r *rules) Bases(s core.Symbol) (bases []core.Base) {
	if s.Kind() == tree.Trait || s.Kind() == tree.Impl {
		return r.writtenBases(s)
	}
	if s.Kind() == tree.Alias {
		return nil
	}
	for derived := range derives(s.Node()) {
		answer := core.Unresolved(core.External)
		if trait := r.path(derived, types); trait.symbol.Kind() == tree.Trait {
			answer = trait.answer()
		}
		bases = append(bases, core.Base{Name: derived.LastName(), Answer: answer, Implements: true})
	}
	for _, block := range r.index(s.Name()).traitImpls[s] {
		bases = append(bases, r.writtenBases(block)...)
	}
	return bases
}

func (r *rules) writtenBases(s core.Symbol) (bases []core.Base) {
	for base := range s.Node().All(role.Base) {
		if name := base.LastName(); name.Exists() && !isNegative(s) {
			answer := r.path(base, types).answer()
			if answer.Exists() {
				answer = answer.Doubting(r.doubtOf(s))
			}
			bases = append(bases, core.Base{Name: name, Answer: answer, Implements: s.Kind() == tree.Impl})
		}
	}
	return bases
}

func (r *rules) Overridden(s core.Symbol) (members []core.Symbol, outside bool) {
	written := s.Parent().Node().Child(role.Base)
	if s.Parent().Kind() != tree.Impl || !written.Exists() {
		return nil, false
	}
	trait := r.path(written, types).symbol
	members = core.Keep(trait.Declared(s.Name()), func(member core.Symbol) bool { return member.Kind() == s.Kind() })
	return members, !trait.Exists() || trait.InModel()
}

// SearchKeys adds the name that a derive macro goes by, and the Self that can construct a tuple struct.
func (r *rules) SearchKeys(s core.Symbol) []tree.Name {
	switch {
	case s.Kind() == tree.Struct && s.Node().Child(role.Param).Exists():
		return []tree.Name{words.selfType}
	case s.IsFile():
		return []tree.Name{nameOf(r.crateOf(s).Name)}
	}
	return []tree.Name{derivedName(s)}
}

// Endpoints lists the items of extern blocks, and what no_mangle or export_name exports.
func (r *rules) Endpoints(file *core.File) (endpoints []core.Endpoint) {
	for s := range file.Symbols() {
		if !s.Kind().IsRoutine() && s.Kind() != tree.Variable {
			continue
		}
		endpoint := core.Endpoint{Symbol: s, Span: s.Decl().NameSpan}
		switch {
		case s.Has(mod.Extern) && s.Has(mod.Forward) && !s.Has(mod.Abstract):
			endpoint.Name = cmp.Or(valueOf(attribute(s.Node(), words.linkName)), s.Text())
			endpoint.Library = linkedLibrary(s.Node().Ancestor(tree.Section))
		case s.Has(mod.Exported):
			endpoint.Name, endpoint.Exports = cmp.Or(valueOf(attribute(s.Node(), words.exportName)), s.Text()), true
		default:
			continue
		}
		endpoints = append(endpoints, endpoint)
	}
	return endpoints
}

// linkedLibrary returns the name in the one #[link] of an extern block, unless that links statically.
func linkedLibrary(block tree.Node) (library string) {
	links := 0
	for link := range directives(block) {
		if link.Name() != words.link {
			continue
		}
		for setting := range link.All(role.Argument) {
			if setting.Name() == words.name {
				library, links = valueOf(setting), links+1
			} else if valueOf(setting) == "static" {
				return ""
			}
		}
	}
	if links != 1 {
		return ""
	}
	return library
}
