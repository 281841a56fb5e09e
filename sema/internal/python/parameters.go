package python

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// slot is a parameter as a call fills it: a written one, or a field from which a constructor is made.
type slot struct {
	name       tree.Node
	modifiers  mod.Set
	isOptional bool
}

// slotsOf returns the parameters of a function, less the one that takes the receiver.
func slotsOf(function tree.Node, isBound bool) (slots []slot) {
	for parameter := range function.All(role.Param) {
		slots = append(slots, slot{parameter, parameter.Modifiers(), parameter.Child(role.Value).Exists()})
	}
	if isBound && len(slots) > 0 && !slots[0].modifiers.Has(mod.Variadic|mod.Named) {
		return slots[1:]
	}
	return slots
}

// misfit is why arguments cannot fill parameters. The zero misfit is none.
type misfit struct {
	isExcess bool      // there are too many by position
	missing  tree.Node // the parameter that gets nothing
	repeated tree.Node // the one that is filled twice
	unknown  tree.Name // the keyword that fills none
}

// misfitOf fills parameters as a call does (Expressions, "Calls").
func misfitOf(slots []slot, arguments core.Arguments) (found misfit) {
	positional, labels := arguments.Positional, arguments.Labels
	for _, s := range slots {
		isNamed := !s.modifiers.Has(pytree.PositionalOnly) && slices.Contains(labels, s.name.Name())
		switch {
		case s.modifiers.Has(mod.Variadic) && s.modifiers.Has(mod.Named):
			labels = nil
		case s.modifiers.Has(mod.Variadic):
			positional = 0
		case positional > 0 && !s.modifiers.Has(mod.Named):
			positional--
			if isNamed {
				found.repeated = s.name
			}
		case isNamed:
			labels = core.Keep(labels, func(label tree.Name) bool { return label != s.name.Name() })
		case !s.isOptional && !arguments.Spreads:
			found.missing = cmp.Or(found.missing, s.name)
		}
	}
	found.isExcess = positional > 0
	if len(labels) > 0 {
		found.unknown = labels[0]
	}
	return found
}

// canTake reports whether the arguments of a call can fill a function's parameters.
func canTake(function tree.Node, arguments core.Arguments, isBound bool) bool {
	return misfitOf(slotsOf(function, isBound), arguments) == misfit{}
}

// describe words a misfit, to follow the name of what is called.
func (m misfit) describe(slots []slot, call tree.Node, passed int) string {
	switch {
	case m.isExcess:
		var arity core.Arity
		for _, s := range core.Keep(slots, func(s slot) bool { return !s.modifiers.Has(mod.Named) }) {
			arity.Most++
			if !s.isOptional {
				arity.Least++
			}
		}
		return fmt.Sprintf("takes %s by position, not %d", arity, passed)
	case m.repeated.Exists():
		return "gets " + m.repeated.Text() + " both by position and by name"
	}
	for argument := range call.All(role.Argument) {
		if label := argument.Child(role.Label); label.Exists() && label.Name() == m.unknown {
			return "takes no argument named " + label.Text()
		}
	}
	return "needs the argument " + m.missing.Text()
}

// isDataClass reports whether the standard library writes the constructor of a class.
func (r *rules) isDataClass(class core.Symbol) bool {
	return r.standardDecorator(class.Node(), nameDataclass).Exists()
}

// fieldSlots returns the parameters that dataclass or NamedTuple makes of the fields of a class and its bases
// (PEP 557, "Inheritance"), and whether those are sure.
func (r *rules) fieldSlots(class core.Symbol) (slots []slot, isSure bool) {
	for _, ancestor := range slices.Backward(r.class(class).order) {
		owner := ancestor.Symbol
		decorator := r.standardDecorator(owner.Node(), nameDataclass)
		if !decorator.Exists() && owner != class {
			continue
		}
		if option(decorator, "init").Exists() || decorator.Last().Kind() == tree.Spread {
			return nil, false
		}
		kind := keywordOnlyBy(decorator, 0)
		body := r.DetailNode(owner)
		for statement := range body.Child(role.Members).Children() {
			written, value := statement.Child(role.Type), statement.Child(role.Value)
			switch {
			case statement.Kind() == tree.If, statement.Kind() == tree.Try, option(value, "init").Exists():
				return nil, false
			case statement.Kind() != tree.Assign, !written.Exists(), r.isClassVariable(written):
			case hasName(written, nameKeywordOnly):
				kind = mod.Named
			default:
				isOptional := hasDefault(value) || len(r.table(body).in(body, statement.First().Name())) > 1
				slots = r.withField(slots, owner, slot{statement.First(), keywordOnlyBy(value, kind), isOptional})
			}
		}
	}
	return slots, true
}

// isClassVariable also takes ClassVar under another name.
func (r *rules) isClassVariable(annotation tree.Node) bool {
	written := genericPart(r.valueOf(annotation))
	return hasName(written, nameClassVar) || r.isSpecial(written, nameClassVar)
}

// withField adds a field in the place of the one that it redeclares. Its default may be a base's attribute.
func (r *rules) withField(slots []slot, owner core.Symbol, field slot) []slot {
	field.isOptional = field.isOptional || slices.ContainsFunc(r.class(owner).order[1:], func(base *core.Type) bool {
		inherited := r.declaredBy(base, field.name.Name())
		return inherited.Exists() && !isBareAnnotation(inherited.Node())
	})
	if at := slices.IndexFunc(slots, func(s slot) bool { return s.name.Name() == field.name.Name() }); at >= 0 {
		slots[at] = field
		return slots
	}
	return append(slots, field)
}

func keywordOnlyBy(call tree.Node, usual mod.Set) mod.Set {
	switch option(call, "kw_only").Text() {
	case "True":
		return mod.Named
	case "False":
		return 0
	}
	return usual
}

func hasDefault(value tree.Node) bool {
	if value.Kind() != tree.Call || value.LastName().Text() != "field" {
		return value.Exists()
	}
	isSpread := value.Last().Kind() == tree.Spread
	return isSpread || option(value, "default").Exists() || option(value, "default_factory").Exists()
}

// option returns the value of a call's keyword argument, or none.
func option(call tree.Node, keyword string) tree.Node {
	for argument := range call.All(role.Argument) {
		if argument.Child(role.Label).Text() == keyword {
			return argument.Last()
		}
	}
	return tree.Node{}
}

// hasName reports whether one of some names is written in or below a node.
func hasName(around tree.Node, names ...tree.Name) bool {
	return around.Any(func(n tree.Node) bool { return n.Kind() == tree.Ident && slices.Contains(names, n.Name()) })
}
