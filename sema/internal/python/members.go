package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// memberBinding is one attribute, and how it was reached.
type memberBinding struct {
	symbol   core.Symbol
	owner    *core.Type // the class that declares it, as the receiver sees it
	receiver *core.Type // an instance, or a class as Meta
	doubt    core.Doubt
}

// search looks for a name along a method resolution order. A base outside the workspace may define the name too,
// so a match behind one is not proven.
func (r *rules) search(order []*core.Type, name tree.Name) memberBinding {
	doubt, missing, mayBeOwn := core.NoDoubt, core.NotFound, false
	for i, owner := range order {
		if !owner.Is(core.Named) {
			doubt, missing = core.UnseenBase, core.External
			mayBeOwn = mayBeOwn || owner != nil && owner.Name == nameComputedBase
			continue
		}
		switch declared := r.lastEntity(owner.Symbol.Declared(name)); {
		case declared.Exists() && !r.callsSetter(declared, order[i+1:]):
			return memberBinding{symbol: declared, owner: owner, doubt: doubt}
		case isForeign(owner.Symbol):
			missing = core.External
			if owner.Symbol.IsPartial() && !r.twin(owner.Symbol).Exists() {
				doubt = core.UnseenBase
			}
		case len(owner.Symbol.Declared(nameGetAttr)) > 0:
			missing = core.Dynamic
		}
	}
	if mayBeOwn {
		missing = core.UnknownReceiver
	}
	return memberBinding{doubt: missing}
}

// searchAfter looks for a name as super() does: past an ancestor, in the order of the receiver's class.
func (r *rules) searchAfter(ancestor, class core.Symbol, name tree.Name) memberBinding {
	return r.search(r.class(class).order[r.placeIn(class, ancestor)+1:], name)
}

// callsSetter reports whether a "self.x = ..." makes no attribute, because x is a property of a base.
func (r *rules) callsSetter(field core.Symbol, bases []*core.Type) bool {
	return pytree.IsLiftedAttribute(field.Node()) && slices.ContainsFunc(bases, func(base *core.Type) bool {
		return r.declaredBy(base, field.Name()).Kind() == tree.Property
	})
}

// isForeign reports whether a declaration is a library's, or stands in the model for a part of one.
func isForeign(class core.Symbol) bool {
	return class.IsOutside() && !isFullyModelled[class.File.Path]
}

const builtinsPath = "builtins.pyi"

var isFullyModelled = setOf(builtinsPath + " typing.pyi abc.pyi enum.pyi")

func isDeclaredWithType(s core.Symbol) bool {
	return s.Node().Kind() == tree.Ident && s.Node().Parent().Child(role.Type).Exists()
}

// attributeIn finds a name on one alternative of a receiver.
func (r *rules) attributeIn(receiver *core.Type, name tree.Name) (found memberBinding) {
	switch instance := r.upperBound(receiver); {
	case receiver.Is(superForm):
		found = r.searchAfter(receiver.Symbol, receiver.Arg(0).Symbol, name)
		receiver = receiver.Arg(0)
	case receiver.Is(core.Meta):
		found = r.classAttribute(r.upperBound(receiver.Arg(0)), name)
	case instance.Is(core.Named):
		found = r.search(r.resolutionOrder(instance), name)
		mayBeAny := isOfModel(instance) && instance.Symbol.Name() == nameObject || instance.Index == openIndex
		if mayBeAny && !found.symbol.Exists() {
			found.doubt = core.UnknownReceiver
		}
	case instance.Is(core.Outside), instance.Is(routineForm), instance.Is(specialForm), instance.Is(libraryForm):
		found.doubt = core.External
	default:
		found.doubt = core.UnknownReceiver
	}
	found.receiver = receiver
	return found
}

// isMangled reports whether a name is private to its class, which stores it under a name of its own
// (Expressions, "Private name mangling").
func isMangled(name string) bool {
	return strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__")
}

func mangled(class core.Symbol, name string) string {
	return "_" + strings.TrimLeft(class.Text(), "_") + name
}

// writtenAttribute is attributeIn for a name in the text. A mangled one can only mean
// what the class around it declares, whatever the receiver is.
func (r *rules) writtenAttribute(receiver *core.Type, name tree.Node) memberBinding {
	text := name.Text()
	if !isMangled(text) {
		found := r.attributeIn(receiver, name.Name())
		if at := strings.Index(text, "__"); !found.symbol.Exists() && at > 1 && text[0] == '_' {
			if private := r.attributeIn(receiver, tree.NameOf(text[at:])); mangled(private.symbol.Parent(), text[at:]) == text {
				return private
			}
		}
		return found
	}
	class := r.SymbolOf(name.Ancestor(tree.Class, tree.Enum))
	if own := r.lastEntity(class.Declared(name.Name())); own.Exists() {
		return memberBinding{symbol: own, owner: cmp.Or(r.viewAs(receiver, class), core.NamedType(class)), receiver: receiver}
	}
	found := r.attributeIn(receiver, name.Name())
	if found.symbol.Exists() && found.symbol.Parent().Name() != class.Name() {
		return memberBinding{doubt: core.NotFound}
	}
	return found
}

// classAttribute looks in a class, then in its metaclass.
func (r *rules) classAttribute(instance *core.Type, name tree.Name) memberBinding {
	if !instance.Is(core.Named) {
		return r.attributeIn(instance, name)
	}
	order := r.resolutionOrder(instance)
	found := r.search(order, name)
	if !found.symbol.Exists() {
		if inMetaclass := r.search(r.resolutionOrder(r.metaclass(order)), name); inMetaclass.symbol.Exists() {
			return inMetaclass
		}
	}
	return found
}

func (r *rules) metaclass(order []*core.Type) *core.Type {
	for _, ancestor := range order {
		if !ancestor.Is(core.Named) {
			continue
		}
		for keyword := range ancestor.Symbol.Node().All(role.Argument) {
			if keyword.Child(role.Label).Name() == nameMetaclass {
				return r.annotation(keyword.Child(role.Value))
			}
		}
	}
	return r.builtin("type")
}

// member answers for a name after a dot. An alternative of the receiver that lacks the name is one that the code
// has ruled out; one that is unknown leaves a doubt.
func (r *rules) member(receiver *core.Type, name tree.Node) (answer core.Answer) {
	missing, unknown := core.UnknownReceiver, false
	for _, alternative := range r.alternatives(receiver) {
		if alternative.Is(core.Null) {
			continue
		}
		if bindings := r.inNamespace(alternative, name); bindings != nil {
			inModule := r.answer(bindings)
			if receiver == alternative {
				return inModule
			}
			answer.Targets, unknown = append(answer.Targets, inModule.Targets...), unknown || !inModule.Exists()
			continue
		}
		switch found := r.writtenAttribute(alternative, name); {
		case found.symbol.Exists():
			answer = answer.Doubting(found.doubt)
			answer.Targets = append(answer.Targets, found.symbol)
		case found.doubt == core.UnknownReceiver || found.doubt == core.Dynamic:
			unknown = true
		case found.doubt == core.NotFound && alternative.Is(core.Parameter) && alternative.Index == selfIndex:
			var supplied []core.Symbol
			supplied, missing = r.suppliedBySubtypes(alternative.Symbol, name)
			if len(supplied) > 0 && len(r.withSubtypes(alternative.Symbol)) <= maxBinders {
				answer = answer.Doubting(core.Dynamic)
				answer.Targets = append(answer.Targets, supplied...)
			}
		default:
			missing = found.doubt
			if r.isOutside(alternative) {
				answer = answer.Doubting(core.Dynamic)
			}
		}
	}
	switch inWorkspace := slices.ContainsFunc(answer.Targets, func(s core.Symbol) bool { return !s.IsOutside() }); {
	case unknown && !inWorkspace:
		return core.Unresolved(core.UnknownReceiver)
	case unknown:
		return answer.Doubting(core.Dynamic)
	case !answer.Exists():
		return core.Unresolved(missing)
	}
	return r.dynamicIfSeveral(answer)
}

// inNamespace returns what a name is in a value whose attributes are a module's variables, and nil for any other value.
func (r *rules) inNamespace(value *core.Type, name tree.Node) []binding {
	switch {
	case value.Is(moduleForm):
		return r.attribute(r.FileOf(name), r.moduleOf(value), name)
	case isDjango(value, "LazySettings"):
		return r.setting(name)
	}
	return nil
}

// memberType returns the type of "receiver.name".
func (r *rules) memberType(receiver *core.Type, name tree.Node) *core.Type {
	var types []*core.Type
	for _, alternative := range r.alternatives(receiver) {
		switch {
		case alternative.Is(core.Null):
		case isDjango(alternative, "LazySettings"):
			// Tests and the environment can choose other settings.
			r.Assume(core.Inferred)
			types = append(types, r.typeOfBindings(r.setting(name), name))
		case alternative.Is(moduleForm):
			t := r.typeOfBindings(r.inNamespace(alternative, name), name)
			if t == outsideName && r.isOutside(alternative) && r.isStored(name.Text()) {
				t = nil
			}
			types = append(types, t)
		case alternative == outsideName && r.isStored(name.Text()):
			types = append(types, nil)
		case alternative == outsideName:
			types = append(types, outsideName)
		case name.Name() == nameClient && r.inheritsTestClient(alternative):
			types = append(types, outsideObject)
		case name.Name() == nameClass && alternative != nil:
			types = append(types, core.TypeOf(core.Meta, alternative))
		case alternative.Is(core.Named) && alternative.Symbol.Text() == "LibraryLoader" && name.Text() != "LoadLibrary":
			types = append(types, r.library(name.Text()))
		default:
			found := r.writtenAttribute(alternative, name)
			if made := r.madeOnDemand(found, name.Text()); made != nil {
				r.Assume(core.Inferred)
				types = append(types, made)
			} else if found.doubt == core.External && r.classOf(alternative).Exists() {
				types = append(types, r.reverseRelation(alternative, name.Text()))
			} else if found.doubt != core.NotFound {
				types = append(types, r.attributeType(found))
			}
		}
	}
	return unionOf(types...)
}

// attributeType binds a method, and reads a property or another descriptor.
func (r *rules) attributeType(found memberBinding) *core.Type {
	t := r.writtenAttributeType(found)
	// What a method gives is weighed when it is called.
	if kind := found.symbol.Kind(); t != nil && (kind == tree.Field || kind.HasCode() && !t.Is(routineForm)) {
		r.assumeUnlessOverridden(found.symbol)
	}
	return t
}

func (r *rules) writtenAttributeType(found memberBinding) *core.Type {
	s := found.symbol
	switch {
	case found.receiver == plainValue:
		return plainValue
	case s.Kind() == tree.EnumMember:
		return found.owner
	case s.Kind() == tree.Property && found.receiver.Is(core.Meta):
		return outsideObject
	case s.Kind() == tree.Property:
		return r.substitutionOf(found).apply(r.result(s))
	case s.Kind().IsRoutine():
		return r.methodType(found)
	case s.Kind() != tree.Field:
		return r.boundType(s.Node())
	}
	value := r.substitutionOf(found).apply(r.fieldType(s))
	read := value
	if !pytree.IsLiftedAttribute(s.Node()) {
		read = r.throughDescriptor(value, found)
	}
	if read == value && !isDeclaredWithType(s) {
		r.assumeUnlessStored(s.Node())
	}
	return read
}

// methodType takes a subclass of property to work as property does.
func (r *rules) methodType(found memberBinding) *core.Type {
	views := []*core.Type{found.receiver, found.owner}
	method := core.NewType(core.Type{Form: routineForm, Symbol: found.symbol, Args: views})
	replaced := r.replacement(found.symbol)
	switch {
	case replaced == nil && hasPropertyDecorator(found.symbol):
		return r.called(method, tree.Node{})
	case replaced == nil:
		return r.decorated(found.symbol, method)
	case r.isSubtype(replaced, r.builtin("property")):
		return r.called(method, tree.Node{})
	}
	return r.throughDescriptor(r.substitutionOf(found).apply(replaced), found)
}

// throughDescriptor returns what reading a value that a class holds gives (Data model, "Invoking Descriptors").
func (r *rules) throughDescriptor(value *core.Type, found memberBinding) *core.Type {
	if given := r.modelAttribute(value, found); given != nil {
		return given
	}
	if value.Is(core.Named) {
		if getter := r.attributeIn(value, nameGet); getter.symbol.Exists() {
			return r.descriptorValue(getter, found.receiver)
		}
	}
	// An outside object may be a descriptor or be replaced by one, as the columns of a database model are.
	isObject := value == outsideObject || value.Is(core.Named) && value.Symbol.InLibrary()
	if isObject && !isDeclaredWithType(found.symbol) && found.symbol.Node().Parent().Kind() == tree.Assign {
		return nil
	}
	return value
}

// descriptorValue takes the last overload of __get__ for an instance, which is the convention.
func (r *rules) descriptorValue(getter memberBinding, receiver *core.Type) *core.Type {
	signatures := r.signatures(getter.symbol)
	if receiver.Is(core.Meta) && (len(signatures) > 1 || !getter.symbol.Node().Child(role.Type).Exists()) {
		return getter.receiver
	}
	return r.substitutionOf(getter).apply(r.result(signatures[len(signatures)-1]))
}

func (r *rules) memberCandidates(receiver *core.Type) (candidates []core.Candidate) {
	for _, alternative := range r.alternatives(receiver) {
		switch {
		case alternative.Is(moduleForm):
			candidates = append(candidates, r.moduleCandidates(r.moduleOf(alternative))...)
		case alternative.Is(core.Meta), alternative.Is(superForm):
			alternative = alternative.Arg(0)
		}
		for _, owner := range r.resolutionOrder(r.upperBound(alternative)) {
			if owner.Is(core.Named) && alternative != nil && !alternative.Is(moduleForm) {
				candidates = core.AppendCandidates(candidates, owner.Symbol.Children())
			}
		}
	}
	return core.Keep(candidates, func(c core.Candidate) bool {
		return !c.Symbol.IsOutside() || !strings.HasPrefix(c.Name, "__")
	})
}
