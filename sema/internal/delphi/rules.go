// Package delphi holds the resolver's rules for Delphi, and a model of its run-time library.
//
// A name is looked up in the subjects of "with", the routine, its class and ancestors, the unit so far,
// and then the used units from last to first. Types are those of Win64.
package delphi

import (
	"embed"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

//go:embed model
var model embed.FS

// Language describes the rules to the resolver.
var Language = &core.Language{
	ID:     tree.Delphi,
	Traits: core.Traits{RunsOnImport: true, MapsMethods: true},
	Model:  model,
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

	declared   core.Memo[symbol, *typ]
	structures core.Memo[symbol, *typ]
	supertypes core.Memo[symbol, supertypes]
	signatures core.Memo[symbol, signature]
	helpers    core.Memo[*unit, []helper]
}

// shared is what the rules of all builds have in common.
type shared struct {
	core.PlainWays
	units  *catalog
	builds []*rules

	lastLayout *layout
	layouts    core.NodeMemo[*layout]
	families   core.Memo[symbol, []symbol]
	viewers    core.Memo[*core.File, []tree.Name]
	reflection core.Memo[struct{}, reflection]
}

func nameOf(text string) tree.Name { return tree.Delphi.NameOf(text) }

func namesOf(words string) (names []tree.Name) {
	for word := range strings.FieldsSeq(words) {
		names = append(names, nameOf(word))
	}
	return names
}

// The names that the rules know.
var (
	nameInherited     = nameOf("inherited")
	nameSelf          = nameOf("Self")
	nameResult        = nameOf("Result")
	nameNil           = nameOf("nil")
	nameString        = nameOf("string")
	nameSet           = nameOf("set")
	nameClass         = nameOf("class")
	nameObject        = nameOf("object")
	nameCreate        = nameOf("Create")
	nameGetEnumerator = nameOf("GetEnumerator")
	nameMoveNext      = nameOf("MoveNext")
	nameCurrent       = nameOf("Current")
	nameImplicit      = nameOf("Implicit")
	nameRead          = nameOf("read")
	nameWrite         = nameOf("write")
	nameImplements    = nameOf("implements")
	nameMessage       = nameOf("message")
	nameExplicit      = nameOf("Explicit")
	nameEnd           = nameOf("end")
	nameDispid        = nameOf("dispid")
	nameExit          = nameOf("Exit")
	nameNew           = nameOf("New")
	nameDispose       = nameOf("Dispose")
	nameConstructor   = nameOf("constructor")
	nameStatic        = nameOf("static")
	nameIndex         = nameOf("index")
	nameGUID          = nameOf("TGUID")
	nameVarRec        = nameOf("TVarRec")
	nameExternal      = nameOf("external")
	nameExports       = nameOf("exports")
	nameObjectType    = nameOf("TObject")
	nameInterfaceType = nameOf("IInterface")
)

// Entity joins a routine's headers with its bodies, and a forward type with its declaration.
func (r *rules) Entity(s symbol) []symbol { return r.units.of(s.File).entities[s.Index] }

// Owner gives the body of a method to its class.
func (r *rules) Owner(s symbol) symbol { return r.units.of(s.File).ownerOf(s) }

// Namespace is empty, because a unit is a declaration around all the others.
func (*rules) Namespace(*core.File) string { return "" }

// Candidates makes the search that would find a name, and lets it take everything.
func (r *rules) Candidates(name tree.Node) []core.Candidate {
	q := r.newQuery(name)
	q.name = everyName
	var candidates []core.Candidate
	if name.Role() == role.Member {
		r.searchReceiver(&q, name.Parent().Child(role.Receiver))
	} else {
		candidates = q.site.locals.Candidates(name)
		r.searchScopes(&q)
	}
	for _, found := range q.found {
		candidates = append(candidates, core.Candidate{Name: found.Text(), Symbol: found.symbol})
	}
	return candidates
}

// TypeOf looks through pointers, arrays and class references for a declared type.
func (r *rules) TypeOf(name tree.Node) symbol {
	var t *typ
	switch declaration := name.Parent(); {
	case name.Role() != role.Name:
		t = r.bind(name).typ
	case declaration.Kind().IsDeclaration():
		t = r.valueOf(member{symbol: r.SymbolOf(declaration)})
	default:
		t = r.localType(declaration)
	}
	for t != nil && !t.Is(core.Named) {
		t = t.Arg(0)
	}
	if t == nil {
		return symbol{}
	}
	return t.Symbol
}
