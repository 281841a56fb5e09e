package rust

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

func (r *rules) localsOf(n tree.Node) *core.Locals {
	root := n.File().Root()
	return r.locals.Get(r.Resolver, root, func() *core.Locals {
		return core.NewLocals(func(bind func(tree.Name, tree.Node, core.Reach)) {
			for n := range root.Subtree() {
				if target, reach := bindingsOf(n); target.Exists() {
					r.bindAll(target, reach, bind)
					if call := leakingCall(n); call.Exists() {
						r.bindAll(target, core.After(n.Parent(), call.Ancestor(tree.Block)), bind)
					}
				} else if n.Kind() == tree.Directive && macroOf(n).Name() == words.instrument {
					r.bindParams(n, bind)
				}
			}
		})
	})
}

// bindParams lets the code in an attribute see the parameters of its function.
func (r *rules) bindParams(directive tree.Node, bind func(tree.Name, tree.Node, core.Reach)) {
	for param := range directive.Ancestor(tree.Function, tree.Method).All(role.Param) {
		r.bindAll(cmp.Or(param.Child(role.Target), param), core.Throughout(directive), bind)
	}
}

// localNamed returns the parameter or variable that a name in a detail tree stands for.
func (r *rules) localNamed(name tree.Node) tree.Node {
	if !name.File().Detailed {
		return tree.Node{}
	}
	local := r.hygienicLocal(name)
	if local.Exists() && len(r.Enclosing(name).Declared(name.Name())) > 0 && r.isHiddenByItem(local, name) {
		return tree.Node{}
	}
	return local
}

// hygienicLocal finds a variable that the same expansion wrote, or else one that the macro's definition sees
// (the Reference, "Hygiene").
func (r *rules) hygienicLocal(name tree.Node) tree.Node {
	find := func(at tree.Node, hygiene token.Kind) tree.Node {
		for local := range r.localsOf(name).All(name.Name(), at) {
			if rusttree.Hygiene(cmp.Or(local.Child(role.Name), local)) == hygiene {
				return local
			}
		}
		return tree.Node{}
	}
	local := find(name, rusttree.Hygiene(name))
	if local.Exists() || rusttree.Hygiene(name) == 0 {
		return local
	}
	for call := name.Ancestor(tree.MacroCall); call.Exists(); call = call.Ancestor(tree.MacroCall) {
		for _, macro := range r.Enclosing(name).Declared(call.Child(role.Callee).Name()) {
			if macro.Kind() == tree.Macro && macro.Decl().InBody {
				return find(r.DetailNode(macro), 0)
			}
		}
	}
	return tree.Node{}
}

// isHiddenByItem reports whether a block around a name declares an item of that name, and the variable lies outside it.
func (r *rules) isHiddenByItem(local, name tree.Node) bool {
	owner := r.Enclosing(name)
	return slices.ContainsFunc(owner.Declared(name.Name()), func(item core.Symbol) bool {
		block := r.DetailNode(item).Parent()
		return values.holds(item) && block.Holds(name) && !block.Holds(local)
	})
}

// bindingsOf returns the pattern or parameter by which n binds names, and how far they reach.
func bindingsOf(n tree.Node) (tree.Node, core.Reach) {
	if !binders[n.Kind()] {
		return tree.Node{}, core.Reach{}
	}
	switch target := n.Child(role.Target); n.Kind() {
	case tree.Param:
		if !target.Exists() {
			target = n
		}
		return target, core.Throughout(holderOf(n).Child(role.Body))
	case tree.Statement:
		// The bindings of an expansion, or of a branch of cfg_if!, outlive it.
		block := n.Parent()
		for block.Role() == role.Members || block.Kind() == tree.MacroCall {
			block = block.Parent()
		}
		return target, core.After(n, block)
	case tree.Case:
		if n.Child(role.Value).Exists() {
			return target, core.Throughout(n.Child(role.Then))
		}
		return target, core.After(target, n)
	case tree.ForEach:
		return target, core.Throughout(n.Child(role.Then))
	default:
		condition := n
		if n.Parent().Kind() == tree.Binary {
			condition = n.Parent().TopOfChain()
		}
		if governed := condition.Next(); governed.Exists() {
			condition = governed
		}
		return target, core.After(n, condition)
	}
}

// leakingCall returns the macro call or loose tokens whose block a let stands in.
// The macro may write it out without the braces.
func leakingCall(let tree.Node) tree.Node {
	if let.Kind() != tree.Statement || let.Parent().Role() == role.Members || let.Is(tree.Doubtful) {
		return tree.Node{}
	}
	if holder := let.Parent().Parent(); holder.Kind() == tree.MacroCall || holder.Kind() == tree.Section {
		return holder
	}
	return tree.Node{}
}

var binders = [256]bool{
	tree.Param: true, tree.Statement: true, tree.Case: true, tree.ForEach: true, tree.TypeTest: true,
}

func holderOf(n tree.Node) tree.Node {
	n = n.Parent()
	if n.Kind() == tree.Inactive {
		return n.Parent()
	}
	return n
}

// bindAll takes the first of a pattern's alternatives, since all bind the same names. Those in the others are uses.
func (r *rules) bindAll(pattern tree.Node, reach core.Reach, bind func(tree.Name, tree.Node, core.Reach)) {
	switch {
	case pattern.Kind() == tree.Local || pattern.Kind() == tree.Param:
		bind(pattern.Name(), pattern, reach)
	case pattern.Kind() == tree.Ident:
		if r.isCapitalizedVariable(pattern) {
			bind(pattern.Name(), pattern, core.Throughout(pattern))
			bind(pattern.Name(), pattern, reach)
		}
	case pattern.Kind() == tree.Pattern && pattern.Op() == token.Pipe:
		r.bindAll(pattern.First(), reach, bind)
		for n := range pattern.First().Subtree() {
			if n.Kind() == tree.Local && n.Name() != 0 {
				bind(n.Name(), n, core.After(pattern.First(), pattern))
			}
		}
	case pattern.Kind() == tree.MacroCall:
		r.bindAll(pattern.Child(role.Members).First(), reach, bind)
	case patternKinds[pattern.Kind()]:
		for part := range pattern.Children() {
			r.bindAll(part, reach, bind)
		}
	}
}

// isCapitalizedVariable reports whether a name in a pattern binds after all, because it is no constant or variant.
// Where one could be out of sight, only a pattern that must always match is taken to bind.
func (r *rules) isCapitalizedVariable(name tree.Node) bool {
	if as := name.Role(); name.Is(tree.Doubtful) || as == role.Callee || as == role.Type || as == role.Label {
		return false
	}
	found := r.path(name, values)
	holder := name.Parent()
	always := holder.Kind() == tree.Param || holder.Kind() == tree.ForEach ||
		holder.Kind() == tree.Statement && !holder.Child(role.Else).Exists()
	return !found.exists() && (always || found.doubt == core.NoDoubt)
}
