package csharp

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cstree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// narrow tells what a name with no target can still mean. It is external only if that is nothing in the workspace.
func (r *rules) narrow(name tree.Node, answer core.Answer) core.Answer {
	receiver := r.binding(receiverOf(name))
	isLabel := name.Role() == role.Label || name.Is(cstree.MatchedMember)
	switch {
	case answer.Doubt == core.UnknownReceiver && (isLabel || name.Role() == role.Member):
	case answer.Doubt == core.External && receiver.sort == anOutsideName && r.mayBeValue(receiverOf(name)):
	case answer.Doubt == core.NotFound && isOwn(receiver.typ):
		// Its member of that name may just have been made private.
		answer.Among = symbolsOf(r.memberList(receiver.typ.Symbol, name.Name()))
		return answer
	default:
		return answer
	}
	o := r.ownTypesOfReceiver(name)
	q := lookup{site: name, name: name.Name()}
	isArgument := name.Parent().Role() == role.Argument && isLabel
	isElement := slices.ContainsFunc(o.types, func(t *core.Type) bool { return r.element(t, q) != nil })
	if !o.known || isElement || isArgument && len(o.types) > 0 || r.projectOf(r.FileOf(name)).Unread != "" {
		if answer.Doubt == core.External && !r.Declares(tree.CSharp, q.name) {
			return answer
		}
		return core.Unresolved(core.UnknownReceiver)
	}
	use := r.PatternOf(name)
	among := core.Keep(r.membersAmong(o, q, receiver.sort == aType), func(s core.Symbol) bool { return r.takes(s, &use) })
	if len(among) == 0 {
		return external.Answer
	}
	return core.Answer{Doubt: core.UnknownReceiver, Among: among}
}

// membersAmong returns the workspace's members and extensions that a name can mean in one of some types.
func (r *rules) membersAmong(o typeSet, q lookup, static bool) (among []core.Symbol) {
	types := core.Keep(o.types, isOwn)
	for _, t := range types {
		among = append(among, core.Keep(symbolsOf(r.memberList(t.Symbol, q.name)), func(s core.Symbol) bool {
			return static == (s.Has(mod.Static) || s.Kind().IsType())
		})...)
	}
	for _, s := range slices.Concat(r.extensionsNamed(q, nil)...) {
		extended := r.signature(s).params[0].typ
		isExtended := func(t *core.Type) bool { return r.derives(t.Symbol, extended.Symbol) }
		if !isOwn(extended) || slices.ContainsFunc(types, isExtended) {
			among = append(among, s)
		}
	}
	return core.Keep(among, func(s core.Symbol) bool {
		return !s.IsOutside() && (s.Decl().Inactive || r.canSee(q.site, s))
	})
}

// brokenCode has the doubts about names whose shape and arguments prove nothing.
var brokenCode = []core.Doubt{core.Unparsed, core.DamagedFile, core.NotFound, core.Misfit}

// Admits implements core.WayRules.
func (r *rules) Admits(s core.Symbol, use *core.Pattern) bool {
	r.needLibrary()
	isInstance := s.Parent().Kind().IsType() && !s.Has(mod.Static) && !s.Kind().IsType() && s.Kind() != tree.Constructor
	switch {
	case use.Reason == core.UnreadProject:
		return true
	case use.Name == 0 && !use.IsCall:
		// Reflection sees everything. A name with a receiver is a member's, and any other a type's.
		return use.IsMember != s.Kind().IsType() && s.Kind() != tree.Namespace
	case use.Reason == core.Dynamic:
		// The run-time binder calls a method, but makes no delegate of one.
		isRead := use.IsMember && !use.IsCall && !use.Unparsed && isMethod(s)
		return !isRead && (isInstance || !use.IsMember || s.Has(mod.Static)) && r.takes(s, use)
	case !r.isInSight(s, use.From):
		return false
	case use.Unparsed || slices.Contains(brokenCode, use.Reason):
		return true
	case use.Name == 0:
		return s.Kind() == tree.Constructor && r.takes(s, use)
	case use.Reason == core.UnknownReceiver && !isInstance && !isExtension(s):
		return false
	}
	return r.takes(s, use)
}

// isInSight reports whether the projects and the access of s let a declaration name it. It goes by files,
// since a damaged one may have lost the bounds of its types.
func (r *rules) isInSight(s, from core.Symbol) bool {
	if !s.Has(mod.Private) || s.Has(mod.Protected|mod.Partial) {
		return s.Kind() == tree.Namespace || r.seesInSomeBuild(from.File, s.File)
	}
	parts := r.in(from.File.Project()).parts(s.Parent())
	return from.File == s.File || slices.ContainsFunc(parts, func(part core.Symbol) bool { return part.File == from.File })
}

// takes reports whether s can be used in the way that a name is: a call needs parameters for its arguments.
func (r *rules) takes(s core.Symbol, use *core.Pattern) bool {
	if !use.IsCall || s.Kind().IsType() {
		return !use.IsCall
	}
	declared := r.signature(s)
	if !s.Kind().IsRoutine() {
		return r.isInvocable(declared.result) || declared.result.Is(core.Parameter)
	}
	arguments := make([]argument, use.Positional)
	for _, label := range use.Labels {
		arguments = append(arguments, argument{label: label})
	}
	withReceiver := append([]argument{{}}, arguments...)
	return declared.takes(arguments) || isExtension(s) && use.IsMember && declared.takes(withReceiver)
}
