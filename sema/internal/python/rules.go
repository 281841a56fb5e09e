// Package python holds the resolver's rules for Python: modules and scopes as the interpreter has them,
// and types as a static checker infers them from annotations, constructors, returns and isinstance tests.
package python

import (
	"embed"
	"io/fs"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

//go:embed model
var model embed.FS

// Language describes the rules to the resolver.
var Language = &core.Language{
	ID: tree.Python,
	Traits: core.Traits{
		RunsOnImport: true, DuckTyped: true, BindsMethods: true, ShowsFields: true, IsReachedByValue: isReachedByValue,
		InfersResult: func(routine tree.Node) bool { return !routine.Child(role.Type).Exists() },
	},
	Model: func() fs.FS { sub, _ := fs.Sub(model, "model"); return sub }(),
	Prepare: func(program *core.Program) func(*core.Resolver) core.Rules {
		modules := indexModules(program)
		return func(r *core.Resolver) core.Rules { return newRules(r, modules) }
	},
}

func newRules(r *core.Resolver, all *modules) *rules {
	return &rules{
		Resolver: r, modules: all,
		modelTypes: map[modelName]*core.Type{}, installed: map[string]*module{}, libraries: map[tree.Name]string{},
	}
}

type rules struct {
	*core.Resolver
	core.PlainWays
	*modules

	tables        core.NodeMemo[*scopeTable]
	types         core.NodeMemo[*core.Type]
	boundTypes    core.NodeMemo[*core.Type]
	globals       core.Memo[global, []binding]
	exports       core.Memo[*module, exportList]
	roots         core.Memo[*core.File, []string]
	changes       core.Memo[*core.File, []pathChange]
	bases         core.Memo[core.Symbol, []core.Base]
	holders       core.Memo[struct{}, []tree.Name]
	changers      core.Memo[string, []addedPath]
	classes       core.Memo[core.Symbol, *class]
	results       core.Memo[core.Symbol, *core.Type]
	fields        core.Memo[core.Symbol, *core.Type]
	subtypes      core.Memo[core.Symbol, []core.Symbol]
	replacements  core.Memo[core.Symbol, *core.Type]
	replaced      core.Memo[core.Symbol, bool]
	columns       core.Memo[tree.Name, []core.Symbol]
	mappers       core.Memo[tree.Name, []core.Symbol]
	structural    core.Memo[tree.Name, []protocol]
	registrars    core.Memo[core.Symbol, string]
	enumerations  core.Memo[tree.Name, bool]
	namesakes     core.Memo[tree.Name, []core.Symbol]
	successors    core.Memo[core.Symbol, []*core.Type]
	sources       core.Memo[core.Symbol, []tree.Name]
	closedClasses core.Memo[core.Symbol, bool]
	closedModules core.Memo[*core.File, bool]
	reflecting    core.Memo[*core.File, bool]
	mixins        core.Memo[core.Symbol, bool]
	settings      core.Memo[struct{}, []binding]
	relations     core.Memo[struct{}, map[string][]core.Symbol]
	wrappers      core.Memo[core.Symbol, bool]
	reads         core.NodeMemo[map[reading][]tree.Node]
	parameters    core.NodeMemo[map[tree.Node]tree.Node]
	asObject      core.Memo[*core.File, bool]
	recipients    core.NodeMemo[recipient]
	modelTypes    map[modelName]*core.Type
	libraries     map[tree.Name]string // the spelling of each native library's Type.Name
	installed     map[string]*module   // by dotted name
	loaded        []*module            // their indexes follow those of modules.all
	reader        *rules               // see thorough
	isThorough    bool
	extensions    map[string]bool // see NewExtensions
	exported      map[tree.Name]string
}

func (r *rules) Resolve(name tree.Node) core.Answer {
	answer := r.resolve(name)
	return core.Regardless(r.Resolver, func() core.Answer { return r.inLibrary(name, answer) })
}

func (r *rules) resolve(name tree.Node) core.Answer {
	if r.inOrdinaryString(name) {
		return core.Answer{Use: core.NoUse}
	}
	var answer core.Answer
	switch {
	case importOf(name).Exists():
		return r.answer(r.importedName(name))
	case name.Role() == role.Label:
		return core.Regardless(r.Resolver, func() core.Answer { return r.keyword(name) })
	case name.Role() == role.Member:
		answer = r.attributeUse(name)
	default:
		answer = r.variable(name)
	}
	return core.Regardless(r.Resolver, func() core.Answer { return r.describeUse(answer, name.Whole()) })
}

func (r *rules) Candidates(name tree.Node) []core.Candidate {
	switch {
	case importOf(name).Exists():
		return r.thorough().moduleCandidates(r.thorough().importedFrom(name))
	case name.Role() == role.Member:
		receiver := name.Parent().First()
		return append(r.memberCandidates(r.typeOf(receiver)), r.thorough().memberCandidates(r.thorough().typeOf(receiver))...)
	}
	return r.scopeCandidates(name)
}

func (r *rules) typeOfName(name tree.Node) *core.Type {
	if name.Role() == role.Name {
		return r.boundType(name.Parent())
	}
	return r.typeOf(name.Whole())
}

func (r *rules) TypeOf(name tree.Node) core.Symbol {
	for _, alternative := range r.alternatives(r.typeOfName(name)) {
		if alternative.Is(core.Meta) {
			alternative = r.upperBound(alternative.Arg(0))
		}
		if alternative.Is(core.Named) {
			return alternative.Symbol
		}
	}
	return core.Symbol{}
}
