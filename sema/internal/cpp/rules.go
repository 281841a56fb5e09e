// Package cpp holds the resolver's rules for C++ and C: what a file sees through its includes, name lookup,
// templates, overload resolution, and the joining of declarations with their definitions.
//
// The code is taken to compile. So access is not checked, and a name that lookup finds twice is found once.
package cpp

import (
	"embed"
	"io/fs"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

//go:embed model/*.hpp
var model embed.FS

// Language describes the rules to the resolver.
var Language = &core.Language{
	ID:     tree.Cpp,
	Traits: core.Traits{ExpandsMacros: true, Specializes: true},
	Model:  func() fs.FS { sub, _ := fs.Sub(model, "model"); return sub }(),
	Prepare: func(program *core.Program) func(*core.Resolver) core.Rules {
		graph := newIncludeGraph(program)
		return func(r *core.Resolver) core.Rules {
			return &rules{Resolver: r, graph: graph, scopeTables: newScopeTables()}
		}
	},
}

type rules struct {
	*core.Resolver
	core.PlainRenames
	core.PlainWays
	scopeTables
	graph *includeGraph

	blocks         core.NodeMemo[*blockScopes]
	bindings       core.NodeMemo[binding]
	types          core.NodeMemo[*core.Type]
	values         core.NodeMemo[value]
	origins        core.NodeMemo[origin]
	calls          core.NodeMemo[selection]
	nominees       core.NodeMemo[*scope]
	splicedMacros  core.Memo[splicedMacro, []core.Symbol]
	owners         core.Memo[core.Symbol, core.Symbol]
	selves         core.Memo[core.Symbol, *core.Type]
	baseLists      core.Memo[core.Symbol, []*core.Type]
	ancestorScopes core.Memo[core.Symbol, []*scope]
	specials       core.Memo[core.Symbol, specialMembers]
	headers        core.Memo[core.Symbol, []tree.Node]
	variants       core.Memo[core.Symbol, []specialization]
	patterns       core.Memo[core.Symbol, []specialization]
	signatures     core.Memo[core.Symbol, *signature]
	results        core.Memo[core.Symbol, *core.Type]
	answers        core.Memo[digest, *core.Type]
	families       core.Memo[familyKey, map[tree.Name][]core.Symbol]
	linkages       core.Memo[familyKey, map[core.Symbol]linkage]
	givenToBase    core.Memo[core.Symbol, bool]
	twins          core.Memo[tree.Name, map[digest][]core.Symbol]
	linkageOf      core.Memo[core.Symbol, linkage]
}

func (r *rules) Resolve(name tree.Node) core.Answer {
	switch holder := name.Parent(); {
	case name.Kind() == tree.Keyword:
		return core.Answer{Use: core.NoUse}
	case holder.Kind() == tree.MacroCall && name.Role() == role.Callee:
		return r.inOtherBuilds(r.macro(holder), name)
	case isModuleImport(holder):
		return r.module(name)
	}
	if name.Role() != role.Member {
		// Another build's types change what a member means. They seldom change more.
		return core.Regardless(r.Resolver, func() core.Answer { return r.resolveName(name) })
	}
	return r.resolveName(name)
}

func (r *rules) resolveName(name tree.Node) core.Answer {
	answer := r.answer(name)
	if !answer.Exists() && len(answer.Among) == 0 {
		answer = r.explain(name, answer.Doubt)
	}
	if name.Is(tree.Doubtful) && name.Role() != role.Label && answer.Exists() {
		answer = answer.Doubting(core.UnknownMacro)
	}
	if answer.First().Kind().IsRoutine() {
		answer.Receiver, answer.Direct = r.dispatchOf(name)
		answer.Inert = name.Whole().Parent().Kind() == tree.OtherType
	}
	return r.inOtherBuilds(answer, name)
}

// answer narrows what lookup finds for a name to what its place selects.
func (r *rules) answer(name tree.Node) core.Answer {
	found, whole := r.bindingOf(name), name.Whole()
	call := callOf(whole)
	switch {
	case call.Exists() && r.callsByName(whole, found):
		chosen := r.specialized(r.selected(call), call)
		if meant := (selection{overloads: chosen.misfits}).symbols(); slices.ContainsFunc(meant, inWorkspace) {
			if len(chosen.overloads) == 0 {
				return core.Answer{Doubt: core.Misfit, Among: meant}
			}
			return core.Answer{Targets: meant, Doubt: chosen.doubt}
		}
		return r.linked(core.Answer{Targets: chosen.symbols(), Doubt: chosen.doubt}, name)
	case found.first().Kind().IsRoutine():
		return r.linked(core.Answer{Targets: r.addressed(whole, found), Doubt: found.doubt}, name)
	}
	answer := core.Answer{Targets: found.symbols, Local: found.local, Doubt: found.doubt}
	if answer.Exists() {
		answer.Invokes = r.invoked(whole, found)
		if whole.Role() == role.Callee && call.Role() == role.Init && !found.namesType() {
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
		if why == core.NoDoubt || why == core.UnseenBase || why == core.Misfit {
			why = core.External
		}
		return core.Unresolved(why)
	}
	if why == core.Misfit {
		// The model does not list every overload.
		return core.Unresolved(core.External)
	}
	if r.bindingOf(name).exists() || why == core.Dependent && name.Role() == role.Member {
		return core.Unresolved(why)
	}
	at := r.lookupAt(name)
	at.reach = possibly
	if found := r.lookUp(name, at); found.exists() {
		return core.Answer{Targets: found.symbols, Local: found.local, Doubt: doubtAbout(found)}
	}
	if macros := r.possibleMacros(name, at); len(macros) > 0 {
		return core.Answer{Targets: macros, Doubt: doubtAbout(binding{symbols: macros})}
	}
	if why == core.NoDoubt {
		why = r.whyUndeclared(name, at)
	}
	at.reach = anywhere
	if why == core.UnknownReceiver && !isAccessed(name) {
		// The qualifier may be a class that is out of sight.
		if found := r.lookUp(name, at); found.exists() && found.doubt == core.NoDoubt {
			return core.Answer{Doubt: why, Among: found.symbols}
		}
	}
	if why == core.External || why == core.UnknownReceiver {
		return r.beyondOutsideCode(name, why)
	}
	return core.Unresolved(why)
}

// whyUndeclared tells whether a name that the workspace has, but not in sight, can only be meant for an outside one.
func (r *rules) whyUndeclared(name tree.Node, at lookup) core.Doubt {
	at.reach = anywhere
	// A header may be included inside a namespace, and use what its includer declares there.
	isIncluders := func(s core.Symbol) bool {
		return !s.InModel() && s.Parent().Kind() == tree.Namespace && s.File != at.file && r.graph.mayInclude(s.File, at.file) &&
			slices.ContainsFunc(s.File.Outline.Includes, func(i tree.Include) bool { return blockAround(s).Decl().Span.Contains(i.Span.Start) })
	}
	switch {
	case !at.sight.outside, at.wanted != tags && r.lookUp(name, at).exists():
		return core.NotFound
	case name.Role() == role.Member:
		return core.External
	case name.Is(tree.Doubtful):
		return core.UnknownMacro
	case r.isLackingArguments(name, &at), !isSource(at.file) && slices.ContainsFunc(r.Named(tree.Cpp, name.Name()), isIncluders):
		return core.NotFound
	}
	return core.External
}

func doubtAbout(found binding) core.Doubt {
	if found.local.Exists() || found.first().Decl().Inactive {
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
	case r.bindingOf(name).namesType():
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
