// Package python holds the resolver's rules for Python: modules and scopes as the interpreter has them,
// and types as a static checker infers them from annotations, constructors, returns and isinstance tests.
package python

import (
	"embed"
	"io/fs"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

//go:embed model
var model embed.FS

// Language describes the rules to the resolver.
var Language = &core.Language{
	ID:     tree.Python,
	Traits: core.Traits{RunsOnImport: true, DuckTyped: true, BindsMethods: true},
	Model:  func() fs.FS { sub, _ := fs.Sub(model, "model"); return sub }(),
	Prepare: func(program *core.Program) func(*core.Resolver) core.Rules {
		modules := indexModules(program)
		return func(r *core.Resolver) core.Rules {
			return &rules{Resolver: r, modules: modules, modelTypes: map[modelName]*core.Type{}}
		}
	},
}

type rules struct {
	*core.Resolver
	core.PlainWays
	*modules

	tables       core.NodeMemo[*bindings]
	types        core.NodeMemo[*core.Type]
	boundTypes   core.NodeMemo[*core.Type]
	globals      core.Memo[global, []origin]
	exports      core.Memo[*module, exportList]
	roots        core.Memo[*core.File, []string]
	changers     core.Memo[struct{}, []*core.File]
	classes      core.Memo[core.Symbol, *class]
	results      core.Memo[core.Symbol, *core.Type]
	fields       core.Memo[core.Symbol, *core.Type]
	families     core.Memo[core.Symbol, []core.Symbol]
	replacements core.Memo[core.Symbol, *core.Type]
	replaced     core.Memo[core.Symbol, bool]
	registrars   core.Memo[core.Symbol, string]
	givers       core.Memo[core.Symbol, []tree.Name]
	wrappers     core.Memo[core.Symbol, bool]
	asObject     core.Memo[*core.File, bool]
	recipients   core.NodeMemo[recipient]
	modelTypes   map[modelName]*core.Type
	libraries    map[tree.Name]string // the spelling of each native library's Type.Name
	nativeKeys   []tree.Name
}

func (r *rules) Resolve(name tree.Node) core.Answer {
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

// describeUse adds what the place of a name does with its target.
func (r *rules) describeUse(answer core.Answer, whole tree.Node) core.Answer {
	target := answer.First()
	isDecorator := whole.Parent().Kind() == tree.Attribute
	isCalled := whole.Role() == role.Callee || isDecorator
	switch {
	case target.InModel():
	case target.Kind().IsRoutine() && (isDecorator || r.isOnlyCalledAsLocal(whole)):
		answer.Invokes = answer.Targets
	case target.Kind().IsRoutine():
		answer.Inert = isOnlyNamed(whole)
	case isCalled:
		answer.Invokes = r.invoked(r.typeOf(whole))
		for _, other := range core.Keep(answer.Others, isClassSymbol) {
			answer.Others = append(slices.Clip(answer.Others), r.invoked(classValue(other))...)
		}
	case target.Kind() == tree.Class:
		answer.HandedOn = r.handsOnClass(whole)
	}
	// A class that is called by its name runs its own constructor.
	answer.Direct = answer.Direct || target.Kind().IsType()
	return answer
}

// inOrdinaryString reports whether the frontend's guess that a string holds a type was wrong.
func (r *rules) inOrdinaryString(name tree.Node) bool {
	// A quoted type is short; the bound keeps a long chain of operators linear.
	for n, steps := name.Parent(), 0; steps < 12; n, steps = n.Parent(), steps+1 {
		switch n.Kind() {
		case tree.Paren:
			if n.Op() == token.String && !r.holdsType(n) {
				return true
			}
		case tree.Member, tree.Index, tree.Binary, tree.List, tree.Tuple:
		default:
			return false
		}
	}
	return false
}

// holdsType reports whether a string stands where the language takes it for a type.
func (r *rules) holdsType(quoted tree.Node) bool {
	for n := quoted; n.Role() != role.Type && n.Role() != role.Constraint; n = n.Parent() {
		switch holder := n.Parent(); holder.Kind() {
		case tree.Index:
			if generic := r.typeOf(holder.First()); generic.Is(specialForm) || r.isGenericClass(generic) {
				return true
			}
		case tree.Call:
			return r.isSpecial(holder.First(), nameCast) || r.isSpecial(holder.First(), nameTypeVar)
		case tree.Binary, tree.List, tree.Tuple, tree.Paren, tree.Labeled:
		default:
			return false
		}
	}
	return true
}

// answer gathers the places that a name leads to. Several mean that the program's flow decides.
func (r *rules) answer(origins []origin) (answer core.Answer) {
	isSure := true
	for _, o := range origins {
		target := r.symbolAt(o)
		if o.isFallback {
			if target.Exists() {
				answer.Others = append(answer.Others, target)
			}
			continue
		}
		answer = answer.Doubting(o.doubt)
		isSure = isSure && (o.doubt == core.NoDoubt || o.doubt == core.External)
		switch {
		case target.Exists():
			answer.Targets = append(answer.Targets, target)
		case o.binding.Exists():
			answer.Local = o.binding
		case o.module != nil:
			// A namespace package has no file to point at.
			answer.Use = core.NoUse
		}
	}
	if answer.Exists() && (answer.Doubt == core.External || len(answer.Targets) > 0 && answer.Local.Exists()) {
		answer.Doubt = core.Dynamic
	}
	answer = r.dynamicIfSeveral(answer)
	if isSure && answer.Doubt == core.Dynamic && !answer.Local.Exists() {
		answer.Dispatched = answer.Targets
	}
	return answer
}

func (r *rules) dynamicIfSeveral(answer core.Answer) core.Answer {
	if len(answer.Targets) > 1 && slices.ContainsFunc(answer.Targets, func(target core.Symbol) bool {
		return target != answer.First() && (target.IsFile() || !slices.Contains(r.Entity(target), answer.First()))
	}) {
		return answer.Doubting(core.Dynamic)
	}
	return answer
}

func (r *rules) Candidates(name tree.Node) []core.Candidate {
	switch {
	case importOf(name).Exists():
		return r.moduleCandidates(r.importedFrom(name))
	case name.Role() == role.Member:
		return r.memberCandidates(r.typeOf(name.Parent().First()))
	}
	return r.scopeCandidates(name)
}

func (r *rules) TypeOf(name tree.Node) core.Symbol {
	var t *core.Type
	if name.Role() == role.Name {
		t = r.boundType(name.Parent())
	} else {
		t = r.typeOf(name.Whole())
	}
	for _, alternative := range r.alternatives(t) {
		if alternative.Is(core.Meta) {
			alternative = r.upperBound(alternative.Arg(0))
		}
		if alternative.Is(core.Named) {
			return alternative.Symbol
		}
	}
	return core.Symbol{}
}
