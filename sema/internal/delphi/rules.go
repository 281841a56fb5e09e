// Package delphi holds the resolver's rules for Delphi, and a model of its run-time library.
//
// A name is looked up in the subjects of "with", the routine, its class and ancestors, the unit so far,
// and then the used units from last to first. Types are those of Win64.
// A title in quotes is that of a section in the Delphi Language Guide.
package delphi

import (
	"embed"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

//go:embed model
var model embed.FS

// Language describes the rules to the resolver.
var Language = &core.Language{
	ID: tree.Delphi,
	Traits: core.Traits{
		RunsOnImport: true, MapsMethods: true, HiddenParameterWords: []string{"safecall", "array"},
		NewFacts:    func() any { return new(clues) },
		ActsUnnamed: actsUnnamed, OpensScope: tree.Node.Exists,
	},
	Model: model,
	Prepare: func(p *core.Program) func(*core.Resolver) core.Rules {
		units := newCatalog(p)
		return func(r *core.Resolver) core.Rules {
			configured := &rules{Resolver: r, shared: &shared{units: units}}
			configured.builds = []*rules{configured}
			return configured
		}
	},
}

type (
	symbol = core.Symbol
	typ    = core.Type
)

// rules answer for one build.
type rules struct {
	*core.Resolver
	core.PlainRenames
	*shared
	build int

	bindings    core.NodeMemo[binding]
	expressions core.NodeMemo[*typ]
	askedTypes  core.NodeMemo[[]*typ]

	declared   core.Memo[symbol, *typ]
	structures core.Memo[symbol, *typ]
	bases      core.Memo[symbol, bases]
	signatures core.Memo[symbol, signature]
	helpers    core.Memo[*unit, []helper]

	implementers  core.Memo[symbol, []implementer]
	handlers      core.Memo[symbol, []symbol]
	subscriptions core.Memo[mention, []subscription]
	formsByName   core.Memo[tree.Name, []*typ]
}

// shared is what the rules of all builds have in common.
type shared struct {
	core.PlainWays
	units  *catalog
	builds []*rules

	lastLayout  *layout
	layouts     core.NodeMemo[*layout]
	subtypes    core.Memo[symbol, []symbol]
	exposing    core.Memo[*core.File, []tree.Name]
	reflections core.Memo[*core.File, reflection]
	listedBases core.Memo[symbol, []core.Base]
	unnamedWays core.Memo[tree.Name, bool]
}

// Namespace is empty, because a unit is a declaration around all the others.
func (*rules) Namespace(*core.File) string { return "" }

// Candidates makes the search that would find a name, and lets it take everything.
func (r *rules) Candidates(name tree.Node) []core.Candidate {
	l := r.search(name, everyName)
	var candidates []core.Candidate
	if name.Role() != role.Member {
		candidates = l.site.locals.Candidates(name)
	}
	for _, found := range l.found {
		candidates = append(candidates, core.Candidate{Name: found.Text(), Symbol: found.symbol})
	}
	return candidates
}

func (r *rules) typeOfName(name tree.Node) *typ {
	switch declaration := name.Parent(); {
	case name.Role() != role.Name:
		return r.bind(name).typ
	case declaration.Kind().IsDeclaration():
		return r.valueOf(member{symbol: r.SymbolOf(declaration)})
	default:
		return r.localType(declaration)
	}
}

// TypeOf looks through pointers, arrays and class references for a declared type.
func (r *rules) TypeOf(name tree.Node) symbol {
	t := r.typeOfName(name)
	for t != nil && !t.Is(core.Named) {
		t = t.Arg(0)
	}
	if t == nil {
		return symbol{}
	}
	return t.Symbol
}
