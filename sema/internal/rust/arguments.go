package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

const anyArgument = -1

// treatmentAt reads the summary of a macro, whose last Param stands for all further arguments.
func treatmentAt(macro core.Symbol, position int) (found rusttree.Treatment) {
	if macro.Kind() != tree.Macro {
		return rusttree.AsWord
	}
	at := 0
	for param := range macro.Node().All(role.Param) {
		if position == anyArgument {
			found |= rusttree.TreatmentOf(param)
		} else if at <= position {
			found = rusttree.TreatmentOf(param)
		}
		at++
	}
	return found
}

// treatmentOf returns what a macro does with one of the children of a call's Body.
func treatmentOf(macro core.Symbol, argument tree.Node) rusttree.Treatment {
	arguments, position := argument.Parent(), 0
	if arguments.Op() != token.Comma && arguments.Op() != token.None {
		return treatmentAt(macro, anyArgument)
	}
	for n := arguments.First(); n != argument && position < rusttree.CountedArguments; n = n.Next() {
		position++
	}
	return treatmentAt(macro, position)
}

// mayNotBeAUse reports whether a name starts an argument of a macro that may declare it, or take it as a mere word.
func (r *rules) mayNotBeAUse(name tree.Node) bool {
	argument, doubtful := name, rusttree.AsWord
	if holder := name.Parent(); holder.First() == name && (holder.Kind() == tree.Call || holder.Kind() == tree.New || holder.Kind() == tree.Assign) {
		argument, doubtful = holder, rusttree.AsHead
	}
	arguments := argument.Parent()
	if arguments.Kind() != tree.Block || argument.Role() != role.Argument && argument.Role() != role.Type {
		return false
	}
	call := arguments.Parent()
	if call.Kind() != tree.MacroCall {
		return argument == name || argument.Kind() == tree.Assign
	}
	macro := r.path(call.Child(role.Callee), macros).item()
	return !macro.InModel() && (treatmentOf(macro, argument)&doubtful != 0 || argument.Kind() == tree.Assign && macro.Kind() != tree.Macro)
}

// treatmentAround returns what the workspace's macros around a name may do with the arguments that hold it.
func (r *rules) treatmentAround(name tree.Node) (found rusttree.Treatment) {
	for n := name; len(r.macros().named) > 0 && n.Exists() && !n.Kind().IsDeclaration(); n = n.TopOfChain().Parent() {
		argument := n.TopOfChain()
		call := argument.Parent().Parent()
		if call.Kind() != tree.MacroCall || argument.Parent().Role() != role.Body {
			continue
		}
		for _, macro := range r.macrosCalledBy(call) {
			found |= treatmentOf(macro, argument)
		}
	}
	return found
}

// isAmongTokens reports whether a name stands in an argument or an item that a macro does not take as a whole.
func (r *rules) isAmongTokens(name tree.Node) bool {
	return r.treatmentAround(name)&rusttree.AsWord != 0 || r.isRewritten(r.Enclosing(name))
}

// isRewritten reports whether a macro of the workspace takes apart a declaration, or one that holds it.
func (r *rules) isRewritten(s core.Symbol) bool {
	takesApart := func(macro core.Symbol) bool { return treatmentAt(macro, anyArgument) != 0 }
	for ; !s.IsFile(); s = s.Parent() {
		call := s.Node().Parent().Parent()
		if call.Kind() == tree.MacroCall && slices.ContainsFunc(r.macrosCalledBy(call), takesApart) {
			return true
		}
	}
	return false
}

// mayChangeReceiver reports whether a member stands in an argument that a macro takes apart at the ".".
func (r *rules) mayChangeReceiver(name tree.Node) bool {
	if !isDotted(name) || name.Parent().TopOfChain().Parent().Role() != role.Body {
		return false
	}
	return r.treatmentAround(name)&rusttree.AsParts != 0
}

// bindArguments declares the variables whose names a macro is given. They are taken to last to the end of the block.
func (r *rules) bindArguments(call tree.Node, bind func(tree.Name, tree.Node, core.Reach)) {
	if !r.macros().binding[call.Child(role.Callee).LastName().Name()] || call.Is(tree.Doubtful) {
		return
	}
	macro, block := r.path(call.Child(role.Callee), macros).item(), call.Ancestor(tree.Block)
	var bindIn func(pattern tree.Node)
	bindIn = func(pattern tree.Node) {
		switch kind := pattern.Kind(); {
		case kind == tree.Ident && pattern.Role() != role.Callee && pattern.Role() != role.Label && !isCapitalized(pattern):
			bind(pattern.Name(), pattern, core.After(pattern, block))
		case kind == tree.Section, patternKinds[kind] && (kind != tree.Call || isCapitalized(pattern.LastName())):
			for part := range pattern.Children() {
				bindIn(part)
			}
		}
	}
	for argument := range call.Child(role.Body).Children() {
		if macro.Kind() == tree.Macro && block.Role() != role.Members && treatmentOf(macro, argument)&rusttree.AsVariable != 0 {
			bindIn(argument)
			if call.Child(role.Body).Op() != token.Comma {
				return
			}
		}
	}
}

// localAnswer doubts a variable that a macro may have bound, unless its name could mean nothing else.
func (r *rules) localAnswer(name, local tree.Node) core.Answer {
	answer := core.Answer{Local: local}
	if !isBoundByMacro(local, name) {
		return answer
	}
	for other := range r.localsOf(name).All(name.Name(), name) {
		if other != local {
			return answer.Doubting(core.UnknownMacro)
		}
	}
	if r.path(name, values).exists() {
		return answer.Doubting(core.UnknownMacro)
	}
	return answer
}

// isBoundByMacro reports whether only a macro can make a variable reach a name.
func isBoundByMacro(local, name tree.Node) bool {
	if local.Kind() == tree.Ident {
		return !isCapitalized(local)
	}
	binder := local.Parent()
	for patternKinds[binder.Kind()] {
		binder = binder.Parent()
	}
	return local.Kind() == tree.Local && binder.Kind() == tree.Statement && leakingCall(binder).Exists() && !binder.Parent().Holds(name)
}
