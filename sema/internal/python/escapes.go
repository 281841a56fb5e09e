package python

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// recipient is code that gets hold of a value, and can reach its members by their names.
type recipient struct {
	via  via.Kind
	note string
	// expects is the class that it declares, for which an object of another class would stand in.
	expects *core.Type
}

// mostAskedFor is the size of a large interface. Of an object with more members, a recipient uses only some.
const mostAskedFor = 20

// handOver reports the members of an object, class or module that an expression gives to a recipient.
func (f wayFinder) handOver(n tree.Node) {
	if n.Kind() != tree.Ident && n.Kind() != tree.Member && n.Kind() != tree.Call || n.Role() == role.Label {
		return
	}
	if !f.mayLeave(containerOf(n)) {
		return
	}
	objects := f.classesIn(f.typeOf(n))
	if f.typeOf(n).Is(moduleForm) {
		objects = append(objects, f.typeOf(n))
	}
	for _, object := range objects {
		if class := f.classOf(object); class.Exists() && f.hasUnseenBase(class) {
			continue
		}
		taker := f.recipientOf(n)
		if taker.via == via.Name || f.accepts(taker.expects, object) {
			continue
		}
		members := core.Keep(f.publicMembers(object), func(member core.Symbol) bool {
			expected, isKnown := f.attributes(taker.expects, member.Name())
			return taker.expects == nil || len(expected) > 0 || !isKnown && f.mayHave(taker.expects, member.Name())
		})
		way := core.Way{At: n, Via: viaMembersOf(object, taker.via), Note: taker.note}
		if taker.expects == nil && !object.Is(core.Meta) {
			f.reach(way, f.invoked(object)...)
		}
		if len(members) > mostAskedFor {
			way.Doubt = core.UsedOutside
		}
		f.reach(way, members...)
	}
}

// mayLeave rules out most places by what takes the value, which costs less than to infer its type.
func (r *rules) mayLeave(value tree.Node) bool {
	switch holder := value.Parent(); {
	case holder.Kind() == tree.Call && value.Role() == role.Argument:
		return !isHarmless(holder.LastName().Text())
	case holder.Kind() == tree.Assign && value.Role() == role.Value:
		return holder.First().Kind() != tree.Ident || isClass(scopeOf(holder))
	}
	return isResult(value) && r.returnsToOutside(r.SymbolOf(scopeOf(value)))
}

// viaMembersOf tells apart the members of a module, which are functions and classes that are asked for by a string.
func viaMembersOf(object *core.Type, way via.Kind) via.Kind {
	if object.Is(moduleForm) {
		return via.String
	}
	return way
}

// isResult reports whether an expression is returned or yielded.
func isResult(n tree.Node) bool {
	return n.Parent().Kind() == tree.Return || n.Parent().Kind() == tree.Expression
}

// classesIn returns the workspace's classes and instances that a type is, or has as elements.
func (r *rules) classesIn(t *core.Type) (found []*core.Type) {
	switch {
	case r.classOf(t).Exists():
		return []*core.Type{t}
	case t.Is(core.Union), isBuiltin(t):
		for _, part := range t.Args {
			found = append(found, r.classesIn(part)...)
		}
	}
	return found
}

// accepts reports whether the members of an object are reached through a declared type, as overrides of its own.
func (r *rules) accepts(declared, object *core.Type) bool {
	return declared != nil && slices.ContainsFunc(r.alternatives(declared), func(t *core.Type) bool {
		class := r.classOf(t)
		return r.isSubtype(object, t) || r.isSubtype(object, t.Arg(0)) || class.Exists() && r.class(class).protocol
	})
}

func (r *rules) mayHave(t *core.Type, name tree.Name) bool {
	return slices.ContainsFunc(r.alternatives(t), func(alternative *core.Type) bool {
		return !alternative.Is(core.Null) && r.attributeIn(alternative, name).doubt != core.NotFound
	})
}

// recipientOf tells who gets the value of an expression, if that is code which we cannot follow.
func (r *rules) recipientOf(n tree.Node) recipient {
	value := containerOf(n)
	switch holder := value.Parent(); {
	case holder.Kind() == tree.Call && value.Role() == role.Argument:
		return r.recipientOfArgument(n, holder)
	case holder.Kind() == tree.Assign && value.Role() == role.Value:
		target := holder.Child(role.Target)
		if r.isReadOutside(target) {
			return recipient{via: via.Outside, note: "its object is stored for outside code"}
		}
		if value == n && target.Kind() == tree.Member {
			return standIn(r.memberType(r.typeOf(target.First()), target.Last()))
		}
	case isResult(value) && r.returnsToOutside(r.SymbolOf(scopeOf(holder))):
		return recipient{via: via.Outside, note: "its object is returned to outside code"}
	}
	return recipient{}
}

// isReadOutside reports whether a target is an attribute that outside code has, or may look for.
func (r *rules) isReadOutside(target tree.Node) bool {
	if target.Kind() == tree.Index {
		target = target.First()
	}
	if target.Kind() != tree.Member {
		class := r.SymbolOf(scopeOf(target))
		return isClassSymbol(class) && r.isConfiguration(class)
	}
	object := r.typeOf(target.First())
	if class := r.classOf(object); class.Exists() && r.isConfiguration(class) {
		// What its own methods make is the workspace's.
		return !pytree.IsLiftedAttribute(r.attributeIn(object, target.Last().Name()).symbol.Node())
	}
	return r.isOutside(object) && !isMockSetting[target.Last().Text()]
}

// returnsToOutside reports whether outside code calls a function. Most methods of a class with an outside base
// override nothing, so one that declares its result is taken to be the workspace's.
func (r *rules) returnsToOutside(function core.Symbol) bool {
	if !function.Kind().HasCode() || hasDecorator(function.Node(), nameFixture) || isSpecialName(function.Text()) {
		return false
	}
	_, overrides := r.Overridden(function)
	return overrides && !function.Node().Child(role.Type).Exists() || r.outsideDecorator(function) != ""
}

// standIn returns the recipient that uses a value as one of a declared class, whichever it really has.
func standIn(declared *core.Type) recipient {
	isVague := declared == nil || declared.Is(core.Union) && slices.Contains(declared.Args, nil)
	if isVague || isBuiltin(declared) || declared.IsGeneric() {
		return recipient{}
	}
	return recipient{via: via.Outside, note: "its object stands in for another class", expects: declared}
}

var harmlessCalls = setOf(`print isinstance issubclass getLogger debug info warning error exception critical log
	patch object spy setattr Mock MagicMock AsyncMock create_autospec raises warns fail skip subTest`)

// isHarmless reports whether functions of a name only compare, print or give back what they get.
func isHarmless(callee string) bool {
	return harmlessCalls[callee] || strings.HasPrefix(callee, "assert")
}

func (r *rules) recipientOfArgument(argument, call tree.Node) recipient {
	name := call.First().LastName()
	callee := r.typeOf(call.First())
	function, isBoundCall := core.Symbol{}, true
	if callee.Is(routineForm) {
		function, isBoundCall = callee.Symbol, isBound(callee)
	} else if routines := r.invoked(callee); len(routines) > 0 {
		function = routines[0]
	}
	outside := recipient{via: via.Outside, note: "its object is handed to " + name.Text()}
	switch {
	case function.IsBuiltIn() && strings.HasSuffix(name.Text(), "closing"):
		outside.expects = r.modelType("typing", "Generator")
		return outside
	case function.IsBuiltIn(), !name.Exists(), isHarmless(name.Text()), r.isPassive(call.First()):
	case isOwn(function):
		return r.recipientOfParameter(function, argument, call, isBoundCall)
	case callee != plainValue && r.isOutside(callee) && !callee.Is(core.Outside):
		return outside
	case callee.Is(core.Meta):
		if class := r.classOf(callee); class.Exists() && r.registrar(class) != "" {
			return outside
		}
	case callee != plainValue && r.isOutsideCallee(name):
		return outside
	}
	return recipient{}
}

// isOutsideCallee reports whether a called name is shown to be outside, or is one that no known class has.
func (r *rules) isOutsideCallee(name tree.Node) bool {
	answer := r.resolve(name)
	switch variable := answer.First(); {
	case answer.Local.Exists():
		return r.isOutsideResult(answer.Local)
	case variable.Kind().IsData() && !variable.IsOutside():
		return r.isOutside(r.typeOf(name.Whole())) || r.isOutsideResult(r.DetailNode(variable))
	case answer.Exists():
		return slices.ContainsFunc(answer.Targets, core.Symbol.InLibrary)
	}
	return answer.Doubt == core.External || len(r.Named(tree.Python, name.Name())) == 0
}

// isOutsideResult reports whether a target is given what a call of outside code returns.
// A getter takes only the attributes that it was given, and each of those has its own way.
func (r *rules) isOutsideResult(target tree.Node) bool {
	value := target.Parent().Child(role.Value)
	isCall := value.Kind() == tree.Call && !takesNamesAlone[value.LastName().Text()]
	return target.Role() == role.Target && isCall && r.isOutside(r.typeOf(value.First()))
}

// recipientOfParameter follows an argument into a function of the workspace.
func (r *rules) recipientOfParameter(function core.Symbol, argument, call tree.Node, isBound bool) recipient {
	value := containerOf(argument)
	if value.Kind() == tree.Labeled {
		value = value.Last()
	}
	parameter := r.parameters.Get(r.Resolver, call, func() map[tree.Node]tree.Node {
		byValue := map[tree.Node]tree.Node{}
		matchArguments(function.Node(), call, isBound, func(parameter, value tree.Node) { byValue[value] = parameter })
		return byValue
	})[value]
	declared := r.annotation(parameter.Child(role.Type))
	if found := standIn(declared); value == argument && found.via != via.Name {
		return found
	}
	if len(r.classesIn(declared)) > 0 {
		return recipient{}
	}
	return r.recipients.Get(r.Resolver, parameter, func() recipient { return r.recipientIn(function, parameter) })
}

// recipientIn returns the first recipient to which a function passes a parameter whose class it does not know.
func (r *rules) recipientIn(function core.Symbol, parameter tree.Node) recipient {
	for _, use := range r.readsOf(parameter.Name(), r.DetailNode(function).Child(role.Body)) {
		if r.isReflectedOn(use) {
			return recipient{via: via.String, note: function.Text() + " takes its attributes by computed names"}
		}
		if found := r.recipientOf(use); found.via != via.Name && found.expects == nil {
			return found
		}
	}
	return recipient{}
}

// isReflectedOn reports whether all attributes of an expression are listed, or one is read whose name may be any.
func (r *rules) isReflectedOn(n tree.Node) bool {
	if isNamespace(n.Parent()) {
		return subjectOf(n.Parent()) == n
	}
	name := n.Next()
	if !accessBy(name).Exists() || n.Parent().LastName().Text() != "getattr" || r.isChosenAmongLiterals(name) {
		return false
	}
	prefix, suffix := r.affixes(name)
	return strings.Trim(prefix+suffix, "_") == ""
}

// allMembers returns the attributes that a module has, or an object of a class or of one that descends from it.
func (r *rules) allMembers(value *core.Type) (members []core.Symbol) {
	if value.Is(moduleForm) {
		return r.moduleMembers(r.moduleOf(value))
	}
	class := r.classOf(value)
	if !class.Exists() {
		return nil
	}
	seen := map[core.Symbol]bool{}
	for _, subtype := range r.withSubtypes(class) {
		for _, ancestor := range r.class(subtype).order {
			if owner := r.classOf(ancestor); !seen[owner] {
				seen[owner] = true
				members = slices.AppendSeq(members, owner.Children())
			}
		}
	}
	return members
}

// moduleMembers returns what a module declares, and what it imports from the workspace.
func (r *rules) moduleMembers(m *module) (members []core.Symbol) {
	if m.file == nil || m.file.Outside {
		return nil
	}
	r.DependOn(m.file) // Its user names none of them.
	for _, name := range r.globalNames(m.file) {
		members = append(members, r.answer(r.global(m, tree.NameOf(name))).Targets...)
	}
	return members
}

// publicMembers returns what outside code may ask a value for. Of a module that is only what it declares.
func (r *rules) publicMembers(value *core.Type) (members []core.Symbol) {
	if value.Is(moduleForm) && r.moduleOf(value).file != nil {
		members = slices.Collect(r.moduleOf(value).file.Top().Children())
	} else if class := r.classOf(value); class.Exists() && !r.hasUnseenBase(class) {
		for _, ancestor := range r.class(class).order {
			members = slices.AppendSeq(members, r.classOf(ancestor).Children())
		}
	}
	return core.Keep(members, func(member core.Symbol) bool { return !strings.HasPrefix(member.Text(), "_") })
}
