// Package csharp holds the resolver's rules for C#, and a model of the .NET class library.
//
// Every expression, name and written type has one binding, which is worked out on demand. The model is not
// complete, so a name that it lacks is external rather than missing. A title in quotes is that of a section
// of the C# specification.
package csharp

import (
	"cmp"
	"embed"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

//go:embed model
var model embed.FS

// Language describes the rules to the resolver.
var Language = &core.Language{
	ID:    tree.CSharp,
	Model: model,
	Traits: core.Traits{
		HiddenParameterWords: []string{"preservesig"}, IsReachedByValue: isReachedByValue, ActsUnnamed: isUsedUnnamed,
		OpensScope: func(using tree.Node) bool { return !isGlobalUsing(using) },
	},
	Prepare: func(program *core.Program) func(*core.Resolver) core.Rules {
		shared := newIndex(program)
		return func(r *core.Resolver) core.Rules {
			first := &rules{Resolver: r, index: shared}
			first.builds = map[*project.Project]*rules{nil: first}
			return first
		}
	},
}

type rules struct {
	*core.Resolver
	core.PlainRenames
	core.PlainWays
	*index
	*library // set on first use, so that a question about outlines alone opens no assembly

	build  *project.Project            // reads the files that it shares; nil leaves each to its first project
	builds map[*project.Project]*rules // the same for all the rules of one Resolver

	typeSets  core.NodeMemo[typeSet]
	bindings  core.NodeMemo[*binding]
	locals    core.NodeMemo[*core.Locals]
	constants core.NodeMemo[string]
	integers  core.NodeMemo[integer]
	trial     *trial
	inGeneric bool // the powers of some generic code are being worked out
	variances int  // the comparisons of generic arguments that are under way

	entities    core.Memo[core.Symbol, []core.Symbol]
	ancestries  core.Memo[core.Symbol, *ancestry]
	directBases core.Memo[core.Symbol, []*core.Type]
	otherBases  core.Memo[core.Symbol, []*core.Type]
	holders     core.Memo[core.Symbol, []core.Symbol]
	contents    core.Memo[core.Symbol, []core.Symbol]
	powers      core.Memo[core.Symbol, powers]
	bodyPowers  core.Memo[core.Symbol, powers]
	matches     core.Memo[match, bool]
	lookups     core.Memo[*core.File, map[tree.Name]memberKinds]
	anyTakers   core.Memo[tree.Name, bool]
	loaded      core.Memo[string, [][]string]
	rivals      core.Memo[*project.Project, map[*project.Project]bool]
	aliasRoots  core.Memo[externAlias, *namespace]
	signatures  core.Memo[core.Symbol, *signature]
	bounds      core.Memo[typeVariable, *bounds]
	imports     core.Memo[core.Symbol, *imports]
	globalNames core.Memo[scopeKey, *binding]
	sharedNames core.Memo[scopeKey, *binding]
	selfTypes   core.Memo[core.Symbol, *core.Type]
	memberLists core.Memo[scopedName, []member]
	realMethods core.Memo[core.Symbol, string]
	sights      core.Memo[*project.Project, sight]
	labels      map[tree.Name][]label

	extensions       core.Memo[extensionKey, [][]core.Symbol]
	extensionsByType core.Memo[extensionKey, map[core.Symbol][]core.Symbol]
}

// scopedName is a name as it is looked for in, or from, one declaration.
type scopedName struct {
	scope core.Symbol
	name  tree.Name
}

// sort is the class of thing that an expression or name stands for.
type sort uint8

const (
	aValue sort = iota
	aType
	aNamespace
	aMethodGroup
	anOutsideName // a namespace, type or static member that neither the workspace nor the model has
)

// binding is what a node stands for. It never changes once it is returned.
type binding struct {
	core.Answer // what its name refers to
	sort        sort
	lifted      bool       // it follows a "?.", so its value may be null whatever its type
	refused     bool       // a call whose candidates are all in sight, and none fits
	typ         *core.Type // of a value, or the type that is named
	space       *namespace
	group       *group
	chosen      []*candidate // by a call, creation or index
	trials      *trials      // of a lambda
}

var (
	unknown  = &binding{Answer: core.Unresolved(core.UnknownReceiver)}
	external = &binding{Answer: core.Unresolved(core.External)}
	notFound = &binding{Answer: core.Unresolved(core.NotFound)}
)

// members returns the targets, or the methods of a group.
func (m *binding) members() []core.Symbol {
	if m.group != nil {
		return symbolsOf(m.group.members)
	}
	return m.Targets
}

func valueOf(t *core.Type) *binding { return &binding{Answer: unknown.Answer, typ: t} }

func typeNamed(t *core.Type) *binding { return &binding{Answer: external.Answer, sort: aType, typ: t} }

// binding returns what n stands for; inside a lambda on trial, under the parameter types being tried.
func (r *rules) binding(n tree.Node) (m *binding) {
	if !n.Exists() {
		return unknown
	}
	current := r.trial
	for r.trial != nil && !r.trial.lambda.Holds(n) {
		r.trial = r.trial.outer
	}
	work := func() *binding { return r.evaluate(n) }
	if r.trial != nil {
		m = r.trial.bindings.Get(r.Resolver, n, work)
	} else {
		m = r.bindings.Get(r.Resolver, n, work)
	}
	r.trial = current
	return cmp.Or(m, unknown)
}

// Resolve implements core.Rules.
func (r *rules) Resolve(name tree.Node) core.Answer {
	home := r.in(r.FileOf(name).Project())
	home.bindings.Shed(r.Resolver)
	home.globalNames.Shed(r.Resolver)
	home.sharedNames.Shed(r.Resolver)
	answer := home.resolve(name)
	if name.Parent().Kind() == tree.Error {
		// Only the names are left of this code, so one may have stood after any receiver.
		r.Assume(core.Unparsed)
	}
	if !answer.Exists() {
		answer = home.narrow(name, answer)
	}
	if !r.SeeksWays {
		return answer
	}
	// A base access binds to that implementation, with no virtual dispatch ("Base access").
	answer.Direct = receiverOf(name).Name() == wordBase
	answer.Inert = isOnlySpelled(name)
	answer.Others = home.otherTargets(name, answer)
	if len(answer.Others) == 0 && answer.First().Kind().CanOverride() {
		answer.Receiver = home.receiverType(name, answer.First())
	}
	return answer
}

// receiverOf returns what stands before the dot of a name, or none.
func receiverOf(name tree.Node) tree.Node {
	if name.Role() != role.Member {
		return tree.Node{}
	}
	return name.Parent().Child(role.Receiver)
}

// receiverType returns the declared type of the value whose member a name is, or none.
func (r *rules) receiverType(name tree.Node, target core.Symbol) core.Symbol {
	if name.Is(cstree.MatchedMember) {
		return core.Symbol{}
	}
	for _, t := range r.searchedTypes(name) {
		if isOwn(t) && r.derives(t.Symbol, r.canonical(target.Parent())) {
			return t.Symbol
		}
	}
	return core.Symbol{}
}

func (r *rules) resolve(name tree.Node) core.Answer {
	if name.Kind() == tree.Keyword {
		// "this(...)", "base(...)" and "new(...)" stand for a constructor.
		return core.Found(r.invocation(name.Parent()).Invokes...)
	}
	whole := name.Whole()
	m, holder := r.binding(whole), whole.Parent()
	answer := m.Answer
	switch {
	case m.sort == aMethodGroup:
		return r.methodUse(whole, m.group)
	case holder.Kind() == tree.Error:
		return answer.Doubting(core.DamagedFile)
	case whole.Role() == role.Type && isCreation(holder):
		answer.Invokes = r.binding(holder).Invokes
	case whole.Role() == role.Receiver && name == whole && m.sort == aValue:
		if named := r.typeOfSameName(name, m); named != nil {
			switch r.selectsStatic(holder, m.typ) {
			case core.Yes:
				return named.Answer
			case core.Maybe:
				return answer.Doubting(core.UnseenBase)
			}
		}
	}
	return answer
}

// methodUse answers for the name of a method group, which a call or a delegate type narrows to one method.
func (r *rules) methodUse(whole tree.Node, methods *group) core.Answer {
	holder := whole.Parent()
	switch {
	case whole.Role() == role.Callee:
		return r.binding(holder).Answer
	case holder.Kind() == tree.Error:
		return r.withExtensions(methods).Doubting(core.DamagedFile)
	case holder.Kind() == tree.Expression && holder.Name() == wordNameof, whole.Role() == role.Target:
		return methods.all()
	}
	if invoke := r.delegateSignature(r.expectedType(whole)); invoke != nil {
		return r.selectMethod(methods, invoke.arguments()).Answer
	}
	return r.withExtensions(methods)
}

// selectsStatic tells whether an access to a member of t ends at a static member or a nested type.
func (r *rules) selectsStatic(access tree.Node, t *core.Type) core.Fit {
	if access.Kind() != tree.Member || access.Op() == token.QuestionDot {
		return core.No
	}
	answer := r.binding(access).Answer
	if generic := access.Parent(); generic.Kind() == tree.Generic && access.Role() == role.Receiver {
		access = generic
	}
	if m := r.binding(access); m.sort == aMethodGroup {
		answer = r.methodUse(access, m.group)
		if !answer.Exists() && len(m.group.members) > 0 {
			answer = m.group.all()
		}
	}
	switch target := answer.First(); {
	case target.Exists():
		return core.FitIf(target.Kind().IsType() || target.Has(mod.Static) && !r.extendsInstances(target))
	case kindOf(t) == tree.Enum:
		return core.FitIf(access.Role() != role.Callee)
	case kindOf(t) == tree.Delegate:
		return core.No
	}
	return core.Maybe
}

// Owner implements core.Rules.
func (r *rules) Owner(s core.Symbol) core.Symbol { return s.Parent() }

// Namespace implements core.Rules.
func (r *rules) Namespace(*core.File) string { return "" }

func (r *rules) typeOfName(name tree.Node) *core.Type {
	n := name.Whole()
	if name.Role() == role.Name || n.Role() == role.Callee {
		n = n.Parent()
	}
	r = r.in(r.FileOf(name).Project())
	t := r.binding(n).typ
	if declared := r.SymbolOf(n); declared.Exists() {
		t = r.signature(declared).result
	}
	return t
}

// TypeOf implements core.Rules.
func (r *rules) TypeOf(name tree.Node) core.Symbol {
	t := r.typeOfName(name)
	for t.Is(core.Array) || t.Is(core.Pointer) || r.isNullable(t) {
		t = t.Arg(0)
	}
	if !t.Is(core.Named) {
		return core.Symbol{}
	}
	return t.Symbol
}
