package rust

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// checkTypes finds the values that surely have another type than their places take.
func (b *body) checkTypes() (found []core.Finding) {
	for i := 1; i < len(b.records); i++ {
		before, met := b.records[i-1], b.records[i]
		var finding core.Finding
		switch kind := met.node.Kind(); {
		case met.kind == isExpected && before.kind == isValue && before.node == met.node:
			finding = b.checkValue(before, met.t)
		case met.kind != isValue:
			// An arm of select! need not await.
		case kind == tree.Postfix && before.node == met.node.First() && met.node.Parent().Kind() != tree.Case:
			finding = b.checkOperand(met.node, b.shallow(before.t))
		case (kind == tree.Call || kind == tree.New) && isInPattern(met.node):
			finding = b.checkPattern(met)
		}
		if finding.Exists() && !b.restsOnGuess(finding.At) {
			found = append(found, finding)
		}
	}
	return found
}

// restsOnGuess reports whether the type of an expression or pattern is only likely, through the variables that it
// reads too. That is enough to resolve code that compiles, but not to reject it.
func (b *body) restsOnGuess(start tree.Node) bool {
	pending, seen := []tree.Node{start}, map[tree.Node]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if seen[pending[0]] {
			continue
		}
		seen[pending[0]] = true
		for n := range pending[0].Subtree() {
			if b.guesses[n.Index()] || n.Kind() == tree.Attribute {
				return true
			}
			if n.Kind() == tree.Ident && n.Role() != role.Member {
				pending = append(pending, sourcesOf(b.localNamed(n))...)
			}
		}
		if pending[0] == start && isInPattern(start) {
			pending = append(pending, sourcesOf(start)...)
		}
	}
	return false
}

// sourcesOf returns what gives a variable or a pattern its type.
func sourcesOf(local tree.Node) []tree.Node {
	holder := local
	if local.Kind() != tree.Param {
		holder = local.Ancestor(tree.Param, tree.Statement, tree.Case, tree.ForEach, tree.TypeTest)
	}
	switch {
	case holder.Kind() == tree.Param && holder.Parent().Kind() == tree.Lambda:
		return []tree.Node{holder, holder.Parent().Parent().First()}
	case holder.Kind() == tree.Param:
		return []tree.Node{holder}
	case holder.Kind() == tree.Case:
		return []tree.Node{holder.Child(role.Target), holder.Child(role.Value), holder.Parent().Child(role.Value)}
	}
	return []tree.Node{holder.Child(role.Target), holder.Child(role.Value)}
}

func (b *body) checkValue(value record, declared *core.Type) core.Finding {
	n := value.node
	if n.Role() == role.Body && n.Last().Role() == role.Value {
		n = n.Last()
	}
	// The clone of a reference is another, unless the type has an impl that we do not see.
	isPlain := n.Kind().IsExpression() && n.Kind() != tree.MacroCall && n.LastName().Text() != "clone"
	if !isPlain || !b.cannotCoerce(value.t, declared) {
		return core.Finding{}
	}
	wanted, actual := b.spell(declared), b.spell(value.t)
	if holder := n.Parent().Kind(); holder == tree.Block || holder == tree.Return || holder == tree.Statement {
		return core.Findingf(core.MismatchedType, n, "this must be %s, not %s", wanted, actual)
	}
	taker := b.takerOf(n)
	if !b.isSole(taker) {
		return core.Finding{}
	}
	return core.Findingf(core.WrongArguments, n, "%s takes %s here, not %s", b.title(taker), wanted, actual).Against(taker)
}

// checkOperand takes that of "?" or ".await".
func (b *body) checkOperand(n tree.Node, t *core.Type) core.Finding {
	isAwaited := n.Op() != token.Question
	isFallible := t.Names(b.std.option) || t.Names(b.std.result)
	isPlain := t.Is(core.Tuple) || t.Is(core.Builtin) && !isNever(t) || t.Names(b.std.str) || t.Names(b.std.vec)
	switch {
	case isAwaited && (isPlain || isFallible):
		return core.Findingf(core.MismatchedType, n, "%s cannot be awaited", b.spell(t))
	case !isAwaited && (isPlain || b.hasKnownImpls(t)):
		return core.Findingf(core.MismatchedType, n, "? takes a Result or an Option, not %s", b.spell(t))
	case !isAwaited && t.Is(opaque) && t.Arg(0).Names(b.std.future):
		return core.Findingf(core.MismatchedType, n, "this future must be awaited before ?")
	}
	return core.Finding{}
}

func (b *body) checkPattern(pattern record) core.Finding {
	t := b.shallow(pattern.t)
	for t.Is(core.Reference) {
		t = b.shallow(t.Arg(0))
	}
	if !isRigid(t) {
		return core.Finding{}
	}
	variant := b.variantIn(pattern.node)
	if !variant.Exists() || variant.Parent().Name() == t.Symbol.Name() {
		return core.Finding{}
	}
	return core.Findingf(core.MismatchedType, pattern.node, "%s cannot match %s", b.title(variant), b.spell(t))
}

// takerOf returns the field, or the routine or constructor of the right arity, to which a value surely goes.
func (b *body) takerOf(value tree.Node) core.Symbol {
	holder := value.Parent()
	if holder.Kind() != tree.Call && holder.Kind() != tree.Labeled {
		return core.Symbol{}
	}
	name := holder.First().LastName()
	answer, isAnswered := b.answers[name.Index()]
	if at := slices.IndexFunc(b.traitUses, func(use traitUse) bool { return use.name == name }); at >= 0 {
		answer = b.traitUses[at].answer()
	} else if !isAnswered && name.Exists() && !b.localNamed(name).Exists() {
		answer = b.path(holder.First(), values).answer()
	}
	taker := answer.First()
	isTaker := taker.Kind() == tree.Field || countOf(holder, role.Argument) > 0 && shapeOf(name).fits(taker) &&
		!b.checkCount(name, taker).Exists()
	if len(answer.Targets) != 1 || answer.Doubt != core.NoDoubt || !isTaker {
		return core.Symbol{}
	}
	return taker
}

// cannotCoerce follows the Reference, "Type coercions".
func (b *body) cannotCoerce(actual, declared *core.Type) bool {
	actual = b.shallow(actual)
	if actual.Is(core.Reference) && declared.Is(core.Reference) && actual.Modifiers < declared.Modifiers {
		return true
	}
	if !actual.Is(core.Reference) || !declared.Is(core.Reference) || !isRigid(declared.Arg(0)) {
		return b.differs(actual, declared)
	}
	var last *core.Type
	for last = range b.autoderef(actual.Arg(0)) {
		if !b.differs(last, declared.Arg(0)) {
			return false
		}
	}
	return !last.Is(core.Named) || last.Symbol.IsBuiltIn() || b.hasKnownImpls(last)
}

// rigidTypes are the standard ones that the model never puts in the place of another.
var rigidTypes = nameSet(`Option Result Vec String Box Arc Rc Path PathBuf HashMap HashSet BTreeMap Duration Pin NonNull
	Poll Waker Cell RefCell UnsafeCell Mutex RwLock VecDeque Instant OsString Cow PhantomData`)

// isRigid reports whether no coercion changes the head of a type, and no other head can stand for it.
func isRigid(t *core.Type) bool {
	if t.Is(core.Named) {
		return !t.Symbol.IsBuiltIn() && !isExcluded(t.Symbol) || rigidTypes[t.Symbol.Name()]
	}
	return t.Is(core.Builtin) && !isNever(t) || t.Is(core.Tuple) || t.Is(core.Reference) || t.Is(core.Pointer)
}

// differs reports whether a type surely is not the declared one. What is inferred of the latter does not count,
// and namesakes may be twins in other builds.
func (tb *table) differs(actual, declared *core.Type) bool {
	actual = tb.shallow(actual)
	switch {
	case !isRigid(declared):
		return false
	case isVariable(actual):
		return !tb.isOpen(actual) && tb.classOf(actual) != tb.classOf(declared)
	case !isRigid(actual):
		return actual.Is(core.Parameter)
	case declared.Is(core.Pointer) && (actual.Is(core.Reference) || actual.Is(core.Pointer)):
		return tb.differs(actual.Arg(0), declared.Arg(0))
	case actual.Form != declared.Form || actual.Name != declared.Name || actual.Symbol.Name() != declared.Symbol.Name():
		return true
	case actual.Is(core.Reference):
		// The parts of a tuple or a constructor are coerced too.
		return false
	case actual.Is(core.Tuple) && len(actual.Args) != len(declared.Args):
		return true
	}
	for i, arg := range actual.Args {
		if actual.Symbol == declared.Symbol && tb.differs(arg, declared.Arg(i)) {
			return true
		}
	}
	return false
}

// spell words an inferred type for a message.
func (b *body) spell(t *core.Type) string {
	t = b.deep(t)
	if isVariable(t) && !b.isOpen(t) {
		return "a number"
	}
	return b.spellDeclared(t)
}

func (r *rules) spellDeclared(t *core.Type) string { return core.Notation(r.notation).Spell(t) }
