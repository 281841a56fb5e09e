package cpp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// A Named type has one argument for each template parameter, a Tuple for a pack, and last, wrapped in Meta,
// the instance of the template that it is nested in. A Reference with Index 1 is an rvalue reference.
//
// The memberForm holds all that waits for template arguments: with no Name it is the template Args[0] applied
// to the rest, and with only an Index that operator applied to Args. It may also name an intrinsic, or be the decltype
// of the outline node Index in the instance Args[0].
const (
	memberForm        = core.FirstPrivateForm + iota // "typename T::Name<Args[1:]>", where Args[0] is T
	expansionForm                                    // "Args[0]..."
	constantForm                                     // a template argument whose value is Index
	typedForm                                        // the constant Args[0] of type Args[1], given for an "auto"
	templateForm                                     // the template Symbol itself, as an argument
	memberPointerForm                                // to Args[0] in Args[1]
	closureForm                                      // a lambda; Args[0] is its Function
	bracesForm                                       // a list in braces, of Args
)

const qualifiers = mod.Const | mod.Volatile

const arithmeticNames = "bool,char,signed char,unsigned char,char8_t,short,unsigned short,char16_t,wchar_t,char32_t," +
	"int,unsigned int,long,unsigned long,long long,unsigned long long,__int128,unsigned __int128," +
	"float,double,long double"

// arithmetic lists the arithmetic types. Each has its place here as its Index, and two meet in the later one.
var arithmetic = func() (types []*core.Type) {
	for name := range strings.SplitSeq(arithmeticNames, ",") {
		rank := int32(len(types) + 1)
		types = append(types, core.NewType(core.Type{Form: core.Builtin, Name: tree.NameOf(name), Index: rank}))
	}
	return types
}()

var builtins = func() map[tree.Name]*core.Type {
	byName := map[tree.Name]*core.Type{}
	for _, t := range append([]*core.Type{voidType}, arithmetic...) {
		byName[t.Name] = t
	}
	for synonym, name := range map[string]string{
		"_Bool": "bool", "__wchar_t": "wchar_t",
		"__int8": "char", "__int16": "short", "__int32": "int", "__int64": "long long",
		"unsigned __int32": "unsigned int", "unsigned __int64": "unsigned long long",
	} {
		byName[tree.NameOf(synonym)] = byName[tree.NameOf(name)]
	}
	return byName
}()

func builtin(name string) *core.Type { return builtins[tree.NameOf(name)] }

var (
	voidType   = core.NewType(core.Type{Form: core.Builtin, Name: tree.NameOf("void")})
	nullType   = core.TypeOf(core.Null)
	boolType   = builtin("bool")
	intType    = builtin("int")
	sizeType   = builtin("unsigned long")
	floatType  = builtin("float")
	doubleType = builtin("double")

	// placeholder is "auto", and the parameter of a generic lambda.
	placeholder = core.ParameterType(core.Symbol{}, 0)
)

func symbolOf(t *core.Type) core.Symbol {
	if !t.Is(core.Named) {
		return core.Symbol{}
	}
	return t.Symbol
}

func isArithmetic(t *core.Type) bool { return t.Is(core.Builtin) && t.Index > 0 }
func isVoid(t *core.Type) bool       { return t.Is(core.Builtin) && t.Index == 0 }
func isEnum(t *core.Type) bool       { return symbolOf(t).Kind() == tree.Enum }
func isClassType(t *core.Type) bool  { return isClass(symbolOf(t).Kind()) }

// isDependent reports whether nothing is known of t until a template has its arguments.
func isDependent(t *core.Type) bool {
	return t.Is(core.Parameter) || t.Is(memberForm) || t.Is(expansionForm)
}

func qualifiersOf(t *core.Type) mod.Set {
	for t.Is(core.Array) {
		t = t.Arg(0)
	}
	if t == nil {
		return 0
	}
	return t.Modifiers
}

// qualify adds const or volatile. An array passes them to its elements, and a reference has none.
func qualify(t *core.Type, added mod.Set) *core.Type {
	switch {
	case t == nil || added == 0 || t.Is(core.Reference) || t.Is(core.Function):
		return t
	case t.Is(core.Array):
		return arrayOf(qualify(t.Arg(0), added), t.Index)
	}
	return t.WithModifiers(t.Modifiers | added)
}

func pointerTo(t *core.Type) *core.Type { return core.TypeOf(core.Pointer, t) }

// arrayOf keeps the bound as the Index, where zero stands for one that is not known.
func arrayOf(element *core.Type, bound int32) *core.Type {
	return core.NewType(core.Type{Form: core.Array, Index: bound, Args: []*core.Type{element}})
}

// boundOf is negative for a template's argument "T[]", except in the model, which matches any array so.
func (r *rules) boundOf(array tree.Node) int32 {
	written := array.Child(role.Value)
	switch bound := r.typeOf(written); {
	case array.Parent().Kind() == tree.ArrayType || array.Child(role.Type).Kind() == tree.ArrayType:
		// The tree nests the bounds of "a[2][3]" as they are written, which is inside out.
	case bound.Is(constantForm):
		return bound.Index
	case !written.Exists() && array.Role() == role.Argument && !r.Enclosing(array).IsBuiltIn():
		return -1
	}
	return 0
}

func referenceTo(t *core.Type, rvalue bool) *core.Type {
	if t.Is(core.Reference) {
		t, rvalue = t.Arg(0), rvalue && isRValueReference(t)
	}
	reference := core.Type{Form: core.Reference, Args: []*core.Type{t}}
	if rvalue {
		reference.Index = 1
	}
	return core.NewType(reference)
}

func isRValueReference(t *core.Type) bool { return t.Is(core.Reference) && t.Index == 1 }

func withoutReference(t *core.Type) *core.Type {
	if t.Is(core.Reference) {
		return t.Arg(0)
	}
	return t
}

// decay returns the type that a value of type t has when it is copied.
func decay(t *core.Type) *core.Type {
	switch {
	case t.Is(core.Array):
		return pointerTo(t.Arg(0))
	case t.Is(core.Function):
		return pointerTo(t)
	}
	return t.WithModifiers(0)
}

// typeOf returns the type that n spells, or for a template argument that is a value, that constant.
func (r *rules) typeOf(n tree.Node) *core.Type {
	if n.Kind() == tree.Keyword {
		if n.Name() == nameAuto {
			return placeholder
		}
		if t := builtins[n.Name()]; t != nil {
			return t
		}
	}
	return r.types.Get(r.Resolver, n, func() *core.Type { return r.spelledType(n) })
}

func (r *rules) spelledType(n tree.Node) *core.Type {
	if n.Is(tree.Pruned) {
		return nil
	}
	inner := n.Child(role.Type)
	switch n.Kind() {
	case tree.Ident, tree.Member, tree.Generic:
		return r.typeNamed(r.bindingOf(n.LastName()), n)
	case tree.QualifiedType:
		return qualify(r.typeOf(inner), n.Modifiers()&qualifiers)
	case tree.PointerType:
		if class := n.Child(role.Qualifier); class.Exists() {
			return core.TypeOf(memberPointerForm, r.typeOf(inner), r.typeOf(class))
		}
		return pointerTo(r.typeOf(inner))
	case tree.ReferenceType:
		return referenceTo(r.typeOf(inner), n.Op() == token.AmpAmp)
	case tree.ArrayType:
		return arrayOf(r.typeOf(inner), r.boundOf(n))
	case tree.FunctionType:
		function := core.TypeOf(core.Function, append(r.parameterTypes(n), r.typeOf(inner))...)
		return function.WithModifiers(n.Modifiers() & qualifiers)
	case tree.Spread:
		return core.TypeOf(expansionForm, r.typeOf(n.Child(role.Value)))
	case tree.OtherType:
		return r.otherType(n)
	case tree.Class, tree.Struct, tree.Union, tree.Enum:
		return r.self(r.SymbolOf(n))
	}
	return r.constant(n)
}

func (r *rules) otherType(n tree.Node) *core.Type {
	switch operand := n.Child(role.Value); n.Name() {
	case nameAuto:
		return placeholder
	case nameUnnamed:
		for defined := range n.Ancestor(tree.Group).Children() {
			if isClassOrEnum(defined.Kind()) {
				return r.self(r.SymbolOf(defined))
			}
		}
	case nameDecltype:
		return r.decltypeOf(operand)
	}
	return nil
}

// decltypeOf gives a name its declared type, and any other expression that of its value ([dcl.type.decltype]).
func (r *rules) decltypeOf(operand tree.Node) *core.Type {
	switch found := r.bindingOf(writtenName(operand)); {
	case found.namesType() || operand.Kind() == tree.Keyword && operand.Name() == nameAuto || isTypeSyntax(operand):
		return r.typeOf(operand)
	case found.exists() && !isRoutine(found.first()):
		return r.variableType(found)
	case operand.Role() == role.Value && operand.Parent().Kind() == tree.OtherType && r.mayWait(operand):
		return r.waitingDecltype(operand)
	}
	return r.valueOf(operand).declared()
}

func isTypeSyntax(n tree.Node) bool { return isDerivedType(n) || n.Kind() == tree.OtherType }

func isDerivedType(n tree.Node) bool {
	return n.Kind() == tree.PointerType || n.Kind() == tree.ReferenceType || n.Kind() == tree.ArrayType
}

// voidAliases are how libraries spell the "void" of an empty list of parameters.
var voidAliases = nameSet(`VOID GLvoid`)

// parameterTypes returns the types of the parameters of a routine, lambda or function type, without a C ellipsis.
func (r *rules) parameterTypes(n tree.Node) (types []*core.Type) {
	for param := range n.All(role.Param) {
		written := param.Child(role.Type)
		t := decay(r.typeOf(written))
		switch {
		case param.Modifiers().Has(mod.This), isVoid(t), t.Is(core.Outside) && voidAliases[t.Name]:
		case !param.Modifiers().Has(mod.Variadic):
			types = append(types, t)
		case written.Exists():
			types = append(types, core.TypeOf(expansionForm, t))
		}
	}
	return types
}

// typeNamed returns the type that a written name, for which lookup gave found, stands for.
func (r *rules) typeNamed(found binding, written tree.Node) *core.Type {
	var args []*core.Type
	name, hasArgs := written, written.Kind() == tree.Generic
	if hasArgs {
		name, args = written.Child(role.Receiver), r.argumentsFor(found.first(), written)
	}
	switch {
	case found.local.Kind() == tree.TypeParam && hasArgs:
		return core.TypeOf(memberForm, slices.Insert(args, 0, r.parameterType(found.local, written))...)
	case found.local.Kind() == tree.TypeParam:
		return r.parameterType(found.local, written)
	case name.Kind() == tree.Member &&
		(found.doubt == core.Dependent || found.doubt == core.External && r.isOutsideInstance(name.Child(role.Receiver))):
		owner := r.typeOf(name.Child(role.Receiver))
		return core.NewType(core.Type{Form: memberForm, Name: name.LastName().Name(), Args: slices.Insert(args, 0, owner)})
	case !found.exists() && (found.doubt == core.NoDoubt || found.doubt == core.External):
		return r.outsideType(name.LastName(), args)
	case found.doubt != core.NoDoubt:
		return nil
	case !found.namesType():
		return r.instantiation().constantNamed(found, args)
	case !hasArgs && written.Role() == role.Argument && !found.in.Names(found.first()) &&
		len(r.templateParameters(found.first())) > 0:
		return core.NewType(core.Type{Form: templateForm, Symbol: r.definition(found.first())})
	}
	return r.instantiation().named(found, args, hasArgs)
}

// isOutsideInstance reports whether a qualifier is a template from outside whose members hang on template parameters.
func (r *rules) isOutsideInstance(qualifier tree.Node) bool {
	return qualifier.Kind() == tree.Generic && r.typeOf(qualifier).IsGeneric()
}

// outsideType returns the type of a name that is not in view, unless the workspace may declare it after all.
func (r *rules) outsideType(name tree.Node, args []*core.Type) *core.Type {
	if len(r.indexOf(name.Name()).namespaces) > 0 {
		at := r.lookupAt(name)
		at.reach = anywhere
		found := r.lookUp(name, at)
		// A library's class is the same whether or not a declaration such as "class QWidget;" is in sight.
		if class := r.definition(found.first()); isClassAhead(class) && len(args) == 0 && !r.mayBeGenerated(class) {
			return core.NamedType(class)
		}
		if found.exists() {
			return nil
		}
	}
	// "QList<Item>::iterator" leads to an Item, in a way that is not known.
	if qualifier := name.Parent().Child(role.Receiver); name.Role() == role.Member && qualifier.Kind() == tree.Generic {
		if slices.ContainsFunc(r.templateArguments(qualifier), holdsWorkspaceType) {
			return nil
		}
	}
	return newOutside(name.Text(), args)
}

// The Index of an Outside type holds what its spelling suggests.
const (
	holderIndex    = iota + 1 // a container or a smart pointer
	interfaceIndex            // an interface of COM or the Windows Runtime
)

func newOutside(name string, args []*core.Type) *core.Type {
	t := core.Type{Form: core.Outside, Name: tree.NameOf(name), Args: args}
	switch {
	case isInterfaceName(name):
		t.Index = interfaceIndex
	case len(args) > 0 && holderName.MatchString(name):
		t.Index = holderIndex
	}
	return core.NewType(t)
}

func (r *rules) templateArguments(n tree.Node) (args []*core.Type) {
	for argument := range n.All(role.Argument) {
		args = append(args, r.typeOf(argument))
	}
	return args
}

// variableType returns the declared type of the variable, field or enumerator that lookup found.
func (r *rules) variableType(found binding) *core.Type {
	s := found.first()
	switch {
	case found.local.Exists():
		return r.declaredType(found.local)
	case !s.Exists() || found.doubt != core.NoDoubt:
		return nil
	case s.Kind() == tree.EnumMember:
		return r.substitute(r.self(s.Parent()), found.in)
	}
	r.assumeBuild(s)
	t := r.declaredType(s.Node())
	if !t.IsGeneric() {
		return t
	}
	return r.substitute(t, r.holderOf(s, found.in))
}

// declaredType returns the type of what a declaration declares, with "auto" deduced.
func (r *rules) declaredType(declaration tree.Node) *core.Type {
	written, kind := declaration.Child(role.Type), declaration.Kind()
	t := r.typeOf(written)
	switch {
	case kind == tree.Param && (t.Is(core.Array) || t.Is(core.Function)):
		return decay(t)
	case kind == tree.Param, kind == tree.TypeParam, written.Exists() && !hasPlaceholder(t):
	case isClassOrEnum(kind):
		return r.self(r.SymbolOf(declaration))
	default:
		pattern := cmp.Or(t, placeholder)
		t = r.types.Get(r.Resolver, declaration, func() *core.Type { return r.deducedType(declaration, pattern) })
	}
	if kind == tree.Constant || kind == tree.Local && declaration.Modifiers().Has(mod.Const) {
		return qualify(t, mod.Const)
	}
	return t
}

func hasPlaceholder(t *core.Type) bool {
	for t.Is(core.Pointer) || t.Is(core.Reference) {
		t = t.Arg(0)
	}
	return t.Is(core.Parameter) && !t.Symbol.Exists()
}

func (r *rules) deducedType(declaration tree.Node, pattern *core.Type) *core.Type {
	holder, initializer := declaration.Parent(), declaration.Child(role.Value)
	switch {
	case holder.Kind() == tree.Lambda && declaration.Op() == token.Amp:
		pattern = referenceTo(pattern, false)
	case declaration.Role() == role.Target && holder.Kind() == tree.Local:
		return r.boundPart(declaration)
	case declaration.Role() == role.Target:
		return r.deduceAuto(pattern, r.rangeElement(r.valueOf(holder.Child(role.Value))))
	case !declaration.File().Detailed && initializer.Any(isPruned):
		initializer = r.DetailNode(r.SymbolOf(declaration)).Child(role.Value)
	}
	if initializer.Kind() == tree.Tuple ||
		initializer.Kind() == tree.Initializer && initializer.Count(role.Argument) == 1 {
		initializer = initializer.First()
	}
	return r.deduceFrom(declaration, pattern, initializer)
}

func isPruned(n tree.Node) bool { return n.Is(tree.Pruned) }

// deduceFrom is deduceAuto for an expression, which "decltype(auto)" takes as it is.
func (r *rules) deduceFrom(declaration tree.Node, pattern *core.Type, initializer tree.Node) *core.Type {
	if written := declaration.Child(role.Type); written.Kind() == tree.OtherType && written.Name() == nameDecltype {
		return r.decltypeOf(initializer)
	}
	return r.deduceAuto(pattern, r.valueOf(initializer))
}

func infersResult(routine tree.Node) bool {
	isAuto := func(n tree.Node) bool { return n.Kind() == tree.Keyword && n.Name() == nameAuto }
	return routine.Child(role.Type).Any(isAuto)
}

// deduceAuto returns what a type with "auto" in it becomes for an initialiser ([dcl.type.auto.deduct]).
func (r *rules) deduceAuto(pattern *core.Type, initializer value) *core.Type {
	d := r.newDeduction(core.Symbol{}, 1)
	d.argument(pattern, initializer)
	if d.args[0] == nil {
		return nil
	}
	return r.substitute(pattern, core.NewType(core.Type{Form: core.Named, Args: d.args}))
}

// boundPart returns the type of one name in a structured binding ([dcl.struct.bind]).
func (r *rules) boundPart(name tree.Node) *core.Type {
	whole, position := withoutReference(r.declaredType(name.Parent())), positionOf(name)
	switch {
	case whole.Is(core.Array), whole.Is(core.Pointer):
		return whole.Arg(0)
	case !isClassType(whole):
		return nil
	case whole.Symbol.IsBuiltIn() && whole.Arg(0).Is(core.Tuple):
		return qualify(whole.Arg(0).Arg(position), whole.Modifiers)
	case whole.Symbol.IsBuiltIn() && whole.Symbol.Text() == "array":
		return qualify(whole.Arg(0), whole.Modifiers)
	case !whole.Symbol.IsBuiltIn() && (r.memberNamed(whole, nameGet).exists() || len(r.tupleAccessors(whole)) > 0):
		return nil
	}
	for _, body := range r.ancestors(whole) {
		if fields := fieldsOf(body.Symbol); position < len(fields) {
			return asFieldOf(whole, fields[position], r.variableType(binding{symbols: fields[position:][:1], in: body}))
		}
	}
	return nil
}

func isDefinedClass(t *core.Type) bool {
	return isClassType(t) && !t.Symbol.IsOutside() && !t.Symbol.Has(mod.Forward)
}

func holdsWorkspaceType(t *core.Type) bool {
	return t != nil && (t.Is(core.Named) && !t.Symbol.IsOutside() || slices.ContainsFunc(t.Args, holdsWorkspaceType))
}
