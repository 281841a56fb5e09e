// Package cpp holds the resolver's rules for C++ and C: what a file sees through its includes, name lookup,
// templates, overload resolution, and the joining of declarations with their definitions.
//
// Lookup takes the code to compile: it ignores access, and a name that it finds twice is found once.
// Only the rules in the check files question that.
package cpp

import (
	"embed"
	"io/fs"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

//go:embed model/*.hpp
var model embed.FS

// Language describes the rules to the resolver.
var Language = &core.Language{
	ID: tree.Cpp,
	Traits: core.Traits{
		ExpandsMacros: true, Specializes: true, IsReachedByValue: isReachedByValue, InfersResult: infersResult,
		ShowsFields: true,
		ActsUnnamed: func(s core.Symbol) bool { return s.Name() == nameBegin || s.Name() == nameEnd || s.Name() == nameGet },
	},
	Model: func() fs.FS { sub, _ := fs.Sub(model, "model"); return sub }(),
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
	operators      core.NodeMemo[[]candidate]
	nominees       core.NodeMemo[*scope]
	splicedMacros  core.Memo[splicedMacro, []core.Symbol]
	owners         core.Memo[core.Symbol, core.Symbol]
	selves         core.Memo[core.Symbol, *core.Type]
	baseLists      core.Memo[core.Symbol, []*core.Type]
	ancestorScopes core.Memo[core.Symbol, []*scope]
	specials       core.Memo[core.Symbol, specialMembers]
	headers        core.Memo[core.Symbol, []tree.Node]
	variants       core.Memo[core.Symbol, []core.Symbol]
	patterns       core.Memo[core.Symbol, []specialization]
	signatures     core.Memo[core.Symbol, *signature]
	results        core.Memo[core.Symbol, *core.Type]
	answers        core.Memo[digest, *core.Type]
	families       core.Memo[familyKey, map[tree.Name][]core.Symbol]
	linkages       core.Memo[familyKey, map[core.Symbol]linkage]
	givenToBase    core.Memo[core.Symbol, bool]
	twins          core.Memo[tree.Name, map[digest][]core.Symbol]
	searchers      core.Memo[*core.File, []*project.Project]
	rivals         core.Memo[core.Symbol, []rival]
	absences       core.Memo[*core.File, absence]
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
	if name.Role() != role.Member || r.isSoleInNamespace(name) {
		// Another build's types change what a member means. They seldom change more.
		return core.Regardless(r.Resolver, func() core.Answer { return r.resolveName(name) })
	}
	return r.resolveName(name)
}

// isSoleInNamespace reports whether a qualified name means a member of a namespace that has no overloads.
func (r *rules) isSoleInNamespace(name tree.Node) bool {
	return !isAccessed(name) && core.Regardless(r.Resolver, func() bool {
		found := r.bindingOf(name)
		return found.in == nil && len(found.symbols) == 1
	})
}

func inWorkspace(s core.Symbol) bool { return !s.IsOutside() }

func (*rules) Namespace(*core.File) string { return "" }

func (r *rules) typeOfName(name tree.Node) *core.Type {
	switch {
	case name.Role() == role.Name:
		return r.declaredType(name.Parent())
	case r.bindingOf(name).namesType():
		return r.typeOf(name.Whole())
	default:
		return r.valueOf(name.Whole()).t
	}
}

func (r *rules) TypeOf(name tree.Node) core.Symbol {
	t := r.typeOfName(name)
	for t.Is(core.Pointer) || t.Is(core.Reference) || t.Is(core.Array) {
		t = t.Arg(0)
	}
	if !t.Is(core.Named) {
		return core.Symbol{}
	}
	if pointee := r.arrowTarget(value{t: t}); t.Symbol.IsOutside() && pointee.Is(core.Named) {
		return pointee.Symbol
	}
	return t.Symbol
}
