package delphi

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// checkCall reports a call that the routines of its name cannot take in any build.
func (r *rules) checkCall(name tree.Node) (finding core.Finding) {
	whole, arguments := name.Whole(), passedTo(name)
	if !isStatement(whole) && (whole.Role() != role.Callee || hasInactiveArguments(whole.Parent())) {
		return finding
	}
	fits := false
	isWhole := r.eachBuild(func(in *rules) bool {
		found := in.misfit(name, arguments)
		if in.build == 0 {
			finding = found
		}
		fits = !found.Exists()
		return !fits
	})
	if fits || !isWhole {
		return core.Finding{}
	}
	return finding
}

func isStatement(n tree.Node) bool {
	place := n.Role()
	holder := n.Parent().Kind()
	return holder == tree.Block || holder.IsStatement() && (place == role.Then || place == role.Else)
}

func (r *rules) misfit(name tree.Node, arguments []tree.Node) core.Finding {
	b := r.bind(name)
	if !b.isRoutine() {
		return r.misfitOfValue(name, b, len(arguments))
	}
	l := r.search(name, name.Name())
	if !l.exists() || l.doubt != core.NoDoubt || len(l.helped) > 0 || r.mayMeanUnseen(&l) {
		return core.Finding{}
	}
	counted := core.Keep(l.found, func(m member) bool { return r.arityOf(m.symbol).Takes(len(arguments)) })
	first := l.found[0]
	switch {
	case len(counted) > 0:
		return r.misfitOfTypes(name, counted, arguments)
	case len(l.found) > 1:
		given := core.Arity{Least: len(arguments), Most: len(arguments)}
		return wrongArguments(name, first, "no overload of %s takes %s", titleOf(first.symbol), given)
	}
	wanted := r.arityOf(first.symbol)
	return wrongArguments(name, first, "%s takes %s, not %d", titleOf(first.symbol), wanted, len(arguments))
}

func wrongArguments(name tree.Node, callee member, format string, arguments ...any) core.Finding {
	return core.Findingf(core.WrongArguments, name, format, arguments...).Against(callee.symbol)
}

// misfitOfValue counts the arguments of a procedural value. Its type keeps no defaults, so only a surplus is sure.
func (r *rules) misfitOfValue(name tree.Node, b binding, count int) core.Finding {
	t := r.underlying(b.typ)
	if !t.Is(core.Function) || t.Index == takesVarargs || count < len(t.Args) || b.doubt != core.NoDoubt {
		return core.Finding{}
	}
	if len(t.Args) == 1 && r.mayBeCalled(t.Result()) || len(b.members) > 0 && b.members[0].IsOutside() {
		return core.Finding{}
	}
	most := core.Arity{Least: len(t.Args) - 1, Most: len(t.Args) - 1}
	return core.Findingf(core.WrongArguments, name, "%s takes %s, not %d", name.Text(), most, count)
}

// arityOf returns how many arguments may follow a routine's name. Those after one that has no parameters
// go to its result.
func (r *rules) arityOf(s symbol) core.Arity {
	sig := r.signatureOf(s)
	takesMore := s.Has(mod.Variadic) || len(sig.params) == 0 && r.mayBeCalled(r.valueOf(member{symbol: s}))
	return core.Arity{Least: sig.required, Most: len(sig.params), IsVariadic: takesMore && s.Kind() != tree.Constructor}
}

func (r *rules) mayBeCalled(t *typ) bool {
	t = r.underlying(t)
	return t == nil || t.Is(core.Function) || t.Is(core.Outside) || t.Is(core.Parameter) ||
		builtinOf(t).class == variants
}

// mayMeanUnseen reports whether something that is not known in full can hide or overload what a search found.
func (r *rules) mayMeanUnseen(l *lookup) bool {
	first := l.found[0]
	isOpen := slices.ContainsFunc(l.found, func(m member) bool { return m.Has(mod.Overload | mod.Override) })
	isSketch := func(m member) bool { return !isWholeFor(m.File, l.site.file) }
	switch {
	case delphitree.Directive(first.Node(), nameDispid).Exists():
		return true // Automation may let a call leave arguments out.
	case first.in != nil:
		isKnown := r.isSeenInFull(l.site.file, r.selfType(first.Parent()))
		return (isOpen || isSketch(first)) && !isKnown || first.IsBuiltIn() && l.at.Role() != role.Member
	case slices.ContainsFunc(l.found, isSketch), isOpen && !r.seesAllUnits(l):
		return true
	case l.at.Role() == role.Member:
		return false
	}
	// An unknown base or a later unit is taken to have only such names as the model has.
	return r.isModelled(l.name) && (first.File != l.site.file || len(r.typesSearched(l)) > 0)
}

// misfitOfTypes reports an argument that each of some overloads refuses for certain.
func (r *rules) misfitOfTypes(name tree.Node, overloads []member, arguments []tree.Node) core.Finding {
	refused := -1
	for _, m := range overloads {
		refused = -1
		for i, param := range r.signatureOf(m.symbol).params {
			if refused < 0 && i < len(arguments) && r.refuses(within(param.typ, m.in), arguments[i]) {
				refused = i
			}
		}
		if refused < 0 {
			return core.Finding{}
		}
	}
	first := overloads[0]
	if len(overloads) > 1 {
		return wrongArguments(name, first, "no overload of %s takes arguments of these types", titleOf(first.symbol))
	}
	param := slices.Collect(first.Node().All(role.Param))[refused]
	given := r.kindOf(r.typeOf(arguments[refused]))
	return wrongArguments(name, first, "%s cannot take %s as %s", titleOf(first.symbol), given, param.Text())
}

// refuses trusts only the plainest types, and only those that no model and no doubt has supplied.
func (r *rules) refuses(wanted *typ, argument tree.Node) bool {
	given := r.typeOf(argument)
	arePlain := r.kindOf(wanted) != "" && r.kindOf(given) != ""
	if !arePlain || r.convert(given, wanted).fit != core.No || r.units.facts().hasGlobalOperators {
		return false
	}
	for n := range argument.Subtree() {
		if n.Kind() != tree.Ident {
			continue
		}
		b := r.bind(n)
		isEstimated := b.isRoutine() && (b.members[0].IsOutside() || b.members[0].Has(mod.Overload))
		if b.doubt != core.NoDoubt || isEstimated {
			return false
		}
	}
	return true
}

var classWords = map[class]string{
	integers: "an integer", reals: "a real number", booleans: "a Boolean", texts: "a string", characters: "a character",
}

// kindOf words a number, Boolean or text, or a class, record or enumeration of the workspace. Any other type gives "".
func (r *rules) kindOf(t *typ) string {
	t = r.underlying(t)
	if isOwn(t) && t.Symbol.Name() != 0 && len(t.Args) == 0 && !isInterface(t) {
		return "a " + t.Symbol.Text()
	}
	return classWords[builtinOf(t).class]
}
