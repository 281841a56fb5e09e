// Package cpp holds the resolver's rules for C++ and C: what a file sees through its includes, name lookup,
// templates, overload resolution, and the joining of declarations with their definitions.
//
// The code is taken to compile. So access is not checked, and a name that lookup finds twice is found once.
package cpp

import (
	"embed"
	"io/fs"
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

//go:embed model/*.hpp
var model embed.FS

// Language describes the rules to the resolver.
var Language = &core.Language{
	ID:     tree.Cpp,
	Traits: core.Traits{ExpandsMacros: true},
	Model:  func() fs.FS { sub, _ := fs.Sub(model, "model"); return sub }(),
	Prepare: func(program *core.Program) func(*core.Resolver) core.Rules {
		graph := newIncludeGraph(program)
		vocabulary := sync.OnceValue(func() core.Vocabulary { return core.VocabularyOf(program.Files(tree.Cpp)) })
		return func(r *core.Resolver) core.Rules {
			return &rules{Resolver: r, graph: graph, vocabulary: vocabulary, scopeTables: newScopeTables()}
		}
	},
}

// The flags on which the frontend and these rules agree.
const (
	guessed    = tree.FlagA
	templated  = tree.FlagB
	elaborated = tree.FlagC
)

type rules struct {
	*core.Resolver
	core.PlainWays
	scopeTables
	graph      *includeGraph
	vocabulary func() core.Vocabulary

	blocks        core.NodeMemo[*blockScopes]
	meanings      core.NodeMemo[found]
	types         core.NodeMemo[*core.Type]
	values        core.NodeMemo[value]
	calls         core.NodeMemo[selection]
	nominees      core.NodeMemo[*scope]
	splicedMacros core.Memo[splicedMacro, []core.Symbol]
	owners        core.Memo[core.Symbol, core.Symbol]
	selves        core.Memo[core.Symbol, *core.Type]
	baseLists     core.Memo[core.Symbol, []*core.Type]
	lineages      core.Memo[core.Symbol, []*scope]
	specials      core.Memo[core.Symbol, specialMembers]
	headers       core.Memo[core.Symbol, []tree.Node]
	variants      core.Memo[core.Symbol, []specialization]
	patterns      core.Memo[core.Symbol, []specialization]
	routines      core.Memo[core.Symbol, *routine]
	results       core.Memo[core.Symbol, *core.Type]
	answers       core.Memo[digest, *core.Type]
	families      core.Memo[familyKey, map[tree.Name][]core.Symbol]
	linkages      core.Memo[familyKey, map[core.Symbol]linkage]
	linkageOf     core.Memo[core.Symbol, linkage]
}

func (r *rules) Resolve(name tree.Node) core.Answer {
	switch holder := name.Parent(); {
	case name.Kind() == tree.Keyword:
		return core.Answer{Use: core.NoUse}
	case holder.Kind() == tree.MacroCall && name.Role() == role.Callee:
		return r.macro(holder)
	case isModuleImport(holder):
		return r.module(name)
	}
	answer := r.answer(name)
	answer.Direct = isQualified(name) && name.Whole().Role() == role.Callee
	if !answer.Exists() {
		answer = r.explain(name, answer.Doubt)
	}
	if name.Is(tree.Doubtful) && name.Role() != role.Label && answer.Exists() {
		return answer.Doubting(core.UnknownMacro)
	}
	return answer
}

// answer narrows what lookup finds for a name to what its place selects.
func (r *rules) answer(name tree.Node) core.Answer {
	f, whole := r.meaning(name), name.Whole()
	call := callOf(whole)
	switch {
	case call.Exists() && r.callsByName(whole, f):
		chosen := r.specialized(r.selected(call), call)
		return r.linked(core.Answer{Targets: chosen.symbols(), Doubt: chosen.doubt}, name)
	case f.first().Kind().IsRoutine():
		return r.linked(core.Answer{Targets: r.addressed(whole, f), Doubt: f.doubt}, name)
	}
	answer := core.Answer{Targets: f.symbols, Local: f.local, Doubt: f.doubt}
	if answer.Exists() {
		answer.Invokes = r.invoked(whole, f)
		if whole.Role() == role.Callee && call.Role() == role.Init && !f.namesType() {
			answer.Use = core.Write
		}
	}
	return r.linked(answer, name)
}

// explain looks for a name that has no target in what the configuration leaves out or an include may mean,
// and failing that tells a name from outside from one that is missing.
func (r *rules) explain(name tree.Node, why core.Doubt) core.Answer {
	if !slices.ContainsFunc(r.Named(tree.Cpp, name.Name()), inWorkspace) {
		if why == core.NoDoubt && !r.graph.sightOf(r.FileOf(name)).outside {
			return core.Unresolved(core.NotFound)
		}
		if why == core.NoDoubt || why == core.UnseenBase {
			why = core.External
		}
		return core.Unresolved(why)
	}
	if r.meaning(name).exists() || why == core.Dependent && name.Role() == role.Member {
		return core.Unresolved(why)
	}
	at := r.viewFrom(name)
	at.reach = possibly
	if f := r.lookup(name, at); f.exists() {
		return core.Answer{Targets: f.symbols, Local: f.local, Doubt: doubtAbout(f)}
	}
	if macros := r.possibleMacros(name, at); len(macros) > 0 {
		return core.Answer{Targets: macros, Doubt: doubtAbout(found{symbols: macros})}
	}
	if why != core.NoDoubt {
		return core.Unresolved(why)
	}
	if at.reach = anywhere; !at.sight.outside || at.wanted != tags && r.lookup(name, at).exists() {
		return core.Unresolved(core.NotFound)
	}
	return core.Unresolved(core.External)
}

func doubtAbout(f found) core.Doubt {
	if f.local.Exists() || f.first().Decl().Inactive {
		return core.InactiveCode
	}
	return core.UnseenImport
}

func inWorkspace(s core.Symbol) bool { return !s.InModel() }

func (*rules) Namespace(*core.File) string { return "" }

func (r *rules) TypeOf(name tree.Node) core.Symbol {
	var t *core.Type
	switch {
	case name.Role() == role.Name:
		t = r.declaredType(name.Parent())
	case r.meaning(name).namesType():
		t = r.typeOf(name.Whole())
	default:
		t = r.valueOf(name.Whole()).t
	}
	for t.Is(core.Pointer) || t.Is(core.Reference) || t.Is(core.Array) {
		t = t.Arg(0)
	}
	if !t.Is(core.Named) {
		return core.Symbol{}
	}
	if pointee := r.arrowTarget(value{t: t}); t.Symbol.InModel() && pointee.Is(core.Named) {
		return pointee.Symbol
	}
	return t.Symbol
}
