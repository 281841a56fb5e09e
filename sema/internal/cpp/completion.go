package cpp

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

func (r *rules) Candidates(name tree.Node) []core.Candidate {
	at, holder := r.lookupAt(name), name.Parent()
	at.wanted = anything
	switch {
	case name.Role() == role.Label:
		return r.appendMembers(nil, r.designated(name))
	case isAccessed(name):
		return r.appendMembers(nil, r.objectOf(holder).t)
	case name.Role() != role.Member:
		return r.candidatesInScope(&at)
	}
	qualifier, space := holder.Child(role.Receiver), r.global
	if qualifier.Exists() {
		space = r.namespaceNamed(r.bindingOf(writtenName(qualifier)).first())
	}
	if space == nil {
		return r.appendMembers(nil, r.typeOf(qualifier))
	}
	return r.appendDeclared(nil, r.nominate(nil, space, &at), &at)
}

func (r *rules) candidatesInScope(at *lookup) []core.Candidate {
	candidates := core.Keep(at.blocks.Candidates(at.node), func(c core.Candidate) bool { return c.Name != "" })
	around := at.inside
	for steps := 0; !r.scopeOf(around).isNamespace() && steps < maxNesting; steps++ {
		if isClass(around.Kind()) {
			candidates = r.appendMembers(candidates, r.self(around))
		}
		around = r.scopeAround(around, at)
	}
	var spaces []*scope
	for directive := range at.blocks.All(directiveName, at.node) {
		spaces = r.nominate(spaces, r.nominee(directive), at)
	}
	for space := r.scopeOf(around); space != nil; space = space.parent {
		spaces = r.nominate(spaces, space, at)
	}
	return r.appendDeclared(candidates, spaces, at)
}

func (r *rules) appendMembers(candidates []core.Candidate, t *core.Type) []core.Candidate {
	for _, body := range r.ancestors(t) {
		candidates = appendNamed(candidates, body.Symbol, func(core.Symbol) bool { return true })
	}
	return candidates
}

// appendDeclared adds what is in view in some namespaces, in their order.
func (r *rules) appendDeclared(candidates []core.Candidate, spaces []*scope, at *lookup) []core.Candidate {
	blocks := map[*scope][]core.Symbol{}
	for _, file := range slices.Concat(r.Files(tree.Cpp), r.ModelFiles(tree.Cpp), r.Headers(tree.Cpp)) {
		if r.graph.extent(at.sight, file) == 0 {
			continue
		}
		blocks[r.global] = append(blocks[r.global], file.Top())
		for s := range file.Symbols() {
			if s.Kind() == tree.Namespace {
				blocks[r.scopeOf(s)] = append(blocks[r.scopeOf(s)], s)
			}
		}
	}
	for _, space := range spaces {
		for _, block := range blocks[space] {
			candidates = appendNamed(candidates, block, func(s core.Symbol) bool { return r.sees(at, s) })
		}
	}
	return candidates
}

// appendNamed adds the members of owner that can be written as a plain name.
func appendNamed(candidates []core.Candidate, owner core.Symbol, visible func(core.Symbol) bool) []core.Candidate {
	for s := range owner.Children() {
		if lendsMembers(s) {
			candidates = appendNamed(candidates, s, visible)
		}
		isHelper := s.IsOutside() && (s.Kind() == tree.Macro || strings.HasPrefix(s.Text(), "__"))
		if s.Name() != 0 && !isHelper && (introducesName(s) || s.Kind() == tree.Macro) && s.Kind() != tree.Operator &&
			s.Kind() != tree.Destructor && !s.Has(mod.Friend) && !isTestCase(s) && visible(s) {
			candidates = append(candidates, core.Candidate{Name: s.Text(), Symbol: s})
		}
	}
	return candidates
}
