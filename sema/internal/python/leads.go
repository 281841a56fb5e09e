package python

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

func (r *rules) PatternOf(name tree.Node) core.Pattern {
	pattern := r.Resolver.PatternOf(name)
	pattern.IsMember = pattern.IsMember || name.Role() == role.Label && pytree.IsClassPattern(name.Parent().Parent())
	pattern.IsData = isUsedAsData(name.Whole())
	pattern.MayPassSelf = isSpecialName(name.Text()) || isReceiverParameter(name.Whole().Next())
	return pattern
}

// isUsedAsData reports whether an expression stands where a plain function would raise an error.
func isUsedAsData(n tree.Node) bool {
	switch holder := n.Parent(); holder.Kind() {
	case tree.Member:
		attribute := holder.Last()
		return !isSpecialName(attribute.Text()) && (!attribute.Is(tree.Written) || isMockSetting[attribute.Text()])
	case tree.Index:
		return n.Role() == role.Receiver
	case tree.Binary:
		_, isArithmetic := operatorMethods[holder.Op()]
		return isArithmetic && holder.Op() != token.Percent && holder.Op() != token.Pipe
	case tree.ForEach, tree.Spread:
		return n.Role() != role.Target && n.Role() != role.Condition
	case tree.Assign:
		// Special methods are looked up on the class (Data model, "Special method lookup").
		return n.Role() == role.Target && isSpecialName(n.LastName().Text()) && startsLower(n.First().LastName().Text())
	}
	return false
}

var isMockSetting = setOf("return_value side_effect")

func startsLower(name string) bool { return name != "cls" && name != "" && name[0] >= 'a' }

// Admits lets a member of an unknown value be a module's function too, since a module is a value.
func (r *rules) Admits(s core.Symbol, use *core.Pattern) bool {
	isMember := isClassSymbol(s.Parent())
	switch {
	case use.Unparsed || use.Name == 0:
		return true
	case isMember && !use.IsMember:
		return false
	case s.Kind() == tree.Field || s.Kind() == tree.Property:
		return !use.IsCall || !r.isNeverCallable(s)
	case !s.Kind().IsRoutine() || !hasOnlyDecorators(s, leavesFunction):
		return true
	case !use.IsCall:
		// Who has the constructor of an unknown class was handed that class.
		return !use.IsData && s.Kind() != tree.Constructor
	}
	isBound := isMember && !s.Has(mod.Static)
	return slices.ContainsFunc(r.Entity(s), func(part core.Symbol) bool {
		return canTake(part.Node(), use.Arguments, isBound) || use.MayPassSelf && canTake(part.Node(), use.Arguments, false)
	})
}

// isNeverCallable reports whether a member is declared to give a string, a number or a container.
func (r *rules) isNeverCallable(member core.Symbol) bool {
	if !isDeclaredWithType(member) && !member.Node().Child(role.Type).Exists() {
		return false
	}
	return !slices.ContainsFunc(r.alternatives(r.valueType(member)), func(t *core.Type) bool {
		return !isBuiltin(t) || t.Is(core.Named) && (t.Symbol.Name() == nameObject || t.Symbol.Name() == nameType)
	})
}

// plainDecorators leave a name to stand for a function with its parameters.
const plainDecorators = `staticmethod classmethod abstractmethod overload final override contextmanager
	asynccontextmanager`

var leavesFunction = setOf(plainDecorators)
