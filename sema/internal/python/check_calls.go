package python

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// checkCall reports a call that nothing which its name may run can take.
func (r *rules) checkCall(name tree.Node, answer core.Answer) core.Finding {
	whole := name.Whole()
	isSure := answer.Doubt == core.NoDoubt && len(answer.Others) == 0
	if whole.Role() != role.Callee || !isSure {
		return core.Finding{}
	}
	pattern := r.Resolver.PatternOf(name)
	if name.Role() != role.Member || !answer.First().Kind().IsRoutine() {
		r.typeOf(whole)
	}
	isInferred := r.Assumed() != core.NoDoubt
	var finding core.Finding
	for _, callee := range r.alternatives(r.typeOf(whole)) {
		switch {
		case callee.Is(routineForm) && slices.Contains(r.Entity(callee.Symbol), answer.First()):
			finding = r.checkRoutineCall(name, callee, pattern.Arguments)
		case callee.Is(core.Meta) && (isClassSymbol(answer.First()) || callee.Arg(0).Is(core.Parameter)):
			finding = r.checkConstruction(name, callee, pattern.Arguments)
		case callee.Is(core.Named) && r.attributeType(r.attributeIn(callee, nameCall)).Is(routineForm):
			finding = r.checkRoutineCall(name, r.attributeType(r.attributeIn(callee, nameCall)), pattern.Arguments)
		default:
			finding = core.Finding{}
		}
		if !finding.Exists() {
			return finding
		}
	}
	// A receiver whose class is only inferred may have any of the name's other members.
	admits := func(s core.Symbol) bool { return r.Admits(s, &pattern) }
	if isInferred && (finding.Conflict.InLibrary() || slices.ContainsFunc(r.attributesNamed(name.Name()), admits)) {
		return core.Finding{}
	}
	return finding
}

func (r *rules) checkRoutineCall(name tree.Node, callee *core.Type, arguments core.Arguments) core.Finding {
	function, through, receiver := callee.Symbol, callee.Arg(0), name.Whole().Child(role.Receiver)
	isSuper := r.typeOf(receiver).Is(superForm)
	// What super() gives for a class binds no method to an instance.
	object := receiver.Child(role.Argument).Next()
	if isSuper && (r.typeOf(object).Is(core.Meta) || !object.Exists() && takesClass(scopeOf(name))) {
		through = core.TypeOf(core.Meta, through)
	}
	finding := r.checkArguments(name, function, arguments, binds(through, function))
	class := r.writtenClass(callee.Arg(0))
	if !finding.Exists() || !class.Exists() {
		return finding
	}
	for _, subtype := range r.withSubtypes(class) {
		found := r.search(r.class(subtype).order, function.Name())
		if isSuper {
			found = r.searchAfter(class, subtype, function.Name())
		}
		mayTake := !r.checkArguments(name, found.symbol, arguments, binds(through, found.symbol)).Exists()
		if found.doubt != core.NoDoubt || mayTake || r.mayReplaceMethods(subtype) || r.mayBeShadowed(name, subtype) {
			return core.Finding{}
		}
	}
	return finding
}

// mayReplaceMethods reports whether a hook of the workspace can give something else for what a class's body defines.
func (r *rules) mayReplaceMethods(class core.Symbol) bool {
	order := r.class(class).order
	return isOwn(r.search(order, nameGetAttribute).symbol) || isOwn(r.attributeIn(r.metaclass(order), nameNew).symbol)
}

// mayBeShadowed reports whether an object that sets computed attributes may have been given one in place of a method:
// the file has the method's name as a keyword or a string.
func (r *rules) mayBeShadowed(name tree.Node, class core.Symbol) bool {
	if !r.isOpenClass(class) {
		return false
	}
	for n := range name.File().Root().Subtree() {
		if n.Role() == role.Label && n.Name() == name.Name() {
			return true
		}
	}
	return r.FileOf(name).Outline.MayQuote(name.Name())
}

var passesArguments = setOf(plainDecorators + " cache lru_cache deprecated")

// checkArguments reports the arguments that no definition of a plain function takes.
func (r *rules) checkArguments(name tree.Node, function core.Symbol, passed core.Arguments, isBound bool) core.Finding {
	mayTake := func(part core.Symbol) bool {
		return !part.Kind().IsRoutine() || !hasOnlyDecorators(part, passesArguments) || canTake(part.Node(), passed, isBound)
	}
	if !function.Exists() || slices.ContainsFunc(function.Parent().Declared(function.Name()), mayTake) ||
		!r.runsAsWritten(function) || r.isRebound(function, r.FileOf(name)) {
		return core.Finding{}
	}
	return wrongArguments(name, function, slotsOf(function.Node(), isBound), passed)
}

// runsAsWritten reports whether calls of a function run it with its written parameters. A library may declare one
// for checkers alone, or as the base of those of its subclasses.
func (r *rules) runsAsWritten(function core.Symbol) bool {
	if !function.InLibrary() || !isExact(function.File) {
		return isExact(function.File)
	}
	owner := function.Parent()
	isBase := function.Has(mod.Abstract) || hasName(r.DetailNode(function), nameNotImplemented) ||
		isClassSymbol(owner) && r.class(owner).protocol
	return !isBase && r.keepsClass(owner) && isUnconditional(function.Node())
}

func wrongArguments(name tree.Node, callee core.Symbol, slots []slot, passed core.Arguments) core.Finding {
	found := misfitOf(slots, passed)
	isPrivate := func(s slot) bool { return isMangled(s.name.Text()) } // Its keyword is spelled otherwise.
	if found == (misfit{}) || len(passed.Labels) > 0 && slices.ContainsFunc(slots, isPrivate) {
		return core.Finding{}
	}
	title := callee.Text()
	if isClassSymbol(callee.Parent()) {
		title = strings.TrimSuffix(callee.Parent().Text()+"."+title, ".__init__")
	}
	why := found.describe(slots, name.Whole().Parent(), passed.Positional)
	return core.Findingf(core.WrongArguments, name, "%s %s", title, why).Against(callee)
}

var changesSignature = namesOf("__defaults__ __kwdefaults__ __code__")

// isRebound reports whether something else may take the place of a function: its scope binds the name again, or code
// assigns to it. What is assigned to an unknown object counts only in its own file and in that of the call.
func (r *rules) isRebound(s core.Symbol, caller *core.File) bool {
	definition := r.DetailNode(s)
	isOther := func(binder tree.Node) bool { return !binder.Kind().IsDeclaration() }
	isChanged := func(name tree.Name) bool { return len(r.storesIn(s.File, name)) > 0 }
	if slices.ContainsFunc(r.table(definition).in(scopeOf(definition), s.Name()), isOther) ||
		slices.ContainsFunc(changesSignature, isChanged) {
		return true
	}
	for _, file := range append(slices.Clip(r.storing(s.Text())), s.File) {
		for _, store := range r.storesIn(file, s.Name()) {
			targets, isKnown := r.attributes(r.typeOf(store.Parent().First()), s.Name())
			if slices.Contains(targets, s) || !isKnown && (file == s.File || file == caller) {
				return true
			}
		}
	}
	return false
}

// checkConstruction reports a class that cannot be made, or not from these arguments. That of cls may be any subclass.
func (r *rules) checkConstruction(name tree.Node, callee *core.Type, passed core.Arguments) (finding core.Finding) {
	class := r.writtenClass(callee)
	if !class.Exists() {
		return finding
	}
	classes := r.withSubtypes(class)[:1]
	if callee.Arg(0).Is(core.Parameter) {
		if r.awaitsSubclass(class) {
			return finding
		}
		classes = r.withSubtypes(class)
	} else if finding = r.checkAbstract(name, class); finding.Exists() {
		return finding
	}
	for _, made := range slices.Backward(classes) {
		if finding = r.checkConstructor(name, made, passed); !finding.Exists() {
			break
		}
	}
	return finding
}

var changesAbstract = namesOf("__abstractmethods__ update_abstractmethods")

// checkAbstract reports the making of a class whose metaclass, ABCMeta, refuses while abstract members are left.
func (r *rules) checkAbstract(name tree.Node, class core.Symbol) core.Finding {
	left, order := r.abstractMembers(class), r.class(class).order
	// Only object.__new__ refuses, and the other builtins have their own.
	isSpared := func(t *core.Type) bool {
		suppliesOne := func(member core.Symbol) bool { return r.bindsUndeclared(t.Symbol, member.Name()) }
		return isBuiltin(t) && t.Symbol.Name() != nameObject || slices.ContainsFunc(left, suppliesOne)
	}
	isEnforced := r.metaclass(order).Names(r.modelType("abc", "ABCMeta").Symbol)
	if len(left) == 0 || !isEnforced || r.isOpenClass(class) || slices.ContainsFunc(order, isSpared) ||
		slices.ContainsFunc(changesAbstract, name.File().MayMention) || name.File().MayQuote(changesAbstract[0]) {
		return core.Finding{}
	}
	var names []string
	for _, member := range left {
		names = append(names, member.Text())
	}
	return core.Findingf(core.MissingMember, name, "%s cannot be made: it does not implement %s",
		class.Text(), strings.Join(names, ", ")).Against(left[0])
}

// checkConstructor finds the constructor along the method resolution order. A data class writes its own.
func (r *rules) checkConstructor(name tree.Node, class core.Symbol, passed core.Arguments) core.Finding {
	order := r.class(class).order
	isGivenInit := func(class core.Symbol) bool {
		namesClass := func(file *core.File) bool { return file.Outline.MayMention(class.Name()) }
		return r.isStored("__init__") && slices.ContainsFunc(r.storing("__init__"), namesClass)
	}
	mayIntervene := func(t *core.Type) bool {
		return isInexact(t) || !t.Symbol.IsBuiltIn() && (!r.keepsClass(t.Symbol) || len(t.Symbol.Declared(nameNew)) > 0 ||
			len(t.Symbol.Declared(nameInitSubclass)) > 0 || len(r.Entity(t.Symbol)) > 1 || isGivenInit(t.Symbol))
	}
	// To call an enumeration is to look up a member.
	isEnumeration := r.placeIn(class, r.modelType("enum", "Enum").Symbol) >= 0
	if slices.ContainsFunc(order, mayIntervene) || r.hasOwnMetaclass(class) || isEnumeration {
		return core.Finding{}
	}
	for i, ancestor := range order {
		owner := ancestor.Symbol
		isTuple := i+1 < len(order) && order[i+1].Names(r.modelType("typing", "NamedTuple").Symbol)
		switch constructor := r.declaredBy(ancestor, nameInit); {
		case owner.IsBuiltIn() && owner.Name() == nameObject:
			return wrongArguments(name, class, nil, passed)
		case owner.IsBuiltIn() && owner.Text() != "ABC":
			return core.Finding{}
		case constructor.Exists() && !r.isDataClass(owner):
			return r.checkArguments(name, constructor, passed, !constructor.Has(mod.Static))
		case isTuple, r.isDataClass(owner):
			if slots, isSure := r.fieldSlots(owner); isSure && !constructor.Exists() {
				return wrongArguments(name, owner, slots, passed)
			}
			return core.Finding{}
		}
	}
	return core.Finding{}
}
