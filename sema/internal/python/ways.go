package python

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

var (
	noteReflects    = tree.NameOf(pytree.Reflects)
	noteBuildsNames = tree.NameOf(pytree.BuildsNames)
	// keyHandedOver is in no file. It asks for the places where objects are handed over.
	keyHandedOver = tree.NameOf("<handed over>")
)

// wayFinder finds the ways of one file.
type wayFinder struct {
	*rules
	wanted func(tree.Name) bool
	report func(core.Way)
}

func (r *rules) Ways(root tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	f := wayFinder{r, wanted, report}
	reflects := mayReflect(f.FileOf(root))
	for statement := range root.Children() {
		handsOver := wanted(keyHandedOver) && f.hasWantedValue(statement)
		for n := range statement.Subtree() {
			f.implicitCalls(n)
			switch n.Kind() {
			case tree.Literal:
				f.namesInString(n)
			case tree.Ident:
				f.wholeClass(n)
			case tree.Call:
				f.computedPath(n)
			}
			if reflects {
				f.reflection(n)
			}
			if handsOver {
				f.handOver(n)
			}
		}
	}
}

// hasWantedValue reports whether a statement names something that may give a wanted object or module.
func (f wayFinder) hasWantedValue(statement tree.Node) bool {
	for n := range statement.Subtree() {
		if n.Kind() == tree.Ident && f.wanted(n.Name()) && (n.Role() != role.Receiver || !f.typeOf(n).Is(moduleForm)) {
			return true
		}
	}
	return false
}

// mayReflect reports whether a file may take attributes by computed names, or list them.
func mayReflect(file *core.File) bool {
	return slices.ContainsFunc([]tree.Name{noteReflects, nameDict, nameGlobals, nameLocals}, file.Outline.MayMention)
}

// reach reports a way to those of some symbols that are the workspace's.
func (f wayFinder) reach(way core.Way, targets ...core.Symbol) {
	way.Targets = core.Keep(targets, func(s core.Symbol) bool { return s.Exists() && !s.InModel() && !s.IsFile() })
	if len(way.Targets) > 0 {
		f.report(way)
	}
}

func (r *rules) WayKeys(s core.Symbol) []tree.Name {
	owner := s.Parent()
	keys := []tree.Name{noteBuildsNames}
	if isClassSymbol(s) || s.Kind() == tree.Constructor {
		keys = append(keys, nameSubclasses)
	}
	isPublic := !strings.HasPrefix(s.Text(), "_")
	switch {
	case owner.IsFile():
		return append(keys, r.moduleKeys(s.File)...)
	case s.Kind() == tree.Constructor:
		return keys
	case !isClassSymbol(owner):
		return nil
	case isSpecialName(s.Text()) && s.Kind().IsRoutine():
		return append(keys, r.objectKeys(owner)...)
	case isPublic && !r.hasUnseenBase(owner), s.Kind() == tree.EnumMember:
		return slices.Concat(keys, []tree.Name{keyHandedOver}, r.objectKeys(owner))
	}
	return keys
}

// WayFiles returns the files that reflect, and can get an object that has a member.
func (r *rules) WayFiles(s core.Symbol) []*core.File {
	owner := s.Parent()
	if !isClassSymbol(owner) || isSpecialName(s.Text()) {
		return nil
	}
	keys := slices.Clip(r.objectKeys(owner))
	for _, class := range r.family(owner) {
		for _, ancestor := range r.class(class).order {
			if name := r.classOf(ancestor).Name(); name != 0 && !slices.Contains(keys, name) {
				keys = append(keys, name)
			}
		}
	}
	return core.Keep(r.Files(tree.Python), func(file *core.File) bool {
		return mayReflect(file) && slices.ContainsFunc(keys, file.Outline.MayMention)
	})
}

// moduleKeys returns the words of the files that can hand a module over: by its path, or as an object.
func (r *rules) moduleKeys(file *core.File) []tree.Name {
	name := path.Base(moduleKey(file))
	keys := []tree.Name{keyHandedOver, tree.NameOf(pytree.EndsPath(name))}
	isImportedAsObject := r.asObject.Get(r.Resolver, file, func() bool {
		return slices.ContainsFunc(r.importItems()[tree.NameOf(name)], func(item tree.Node) bool {
			imported := r.importedModule(item)
			return imported != nil && imported.file == file
		})
	})
	if isImportedAsObject {
		keys = append(keys, tree.NameOf(name))
	}
	return keys
}

// objectKeys returns the names by which a file gets objects that have the members of a class: those of its family,
// and of the functions, fields and variables that are declared to give one.
func (r *rules) objectKeys(class core.Symbol) []tree.Name {
	return r.givers.Get(r.Resolver, class, func() (keys []tree.Name) {
		var names []tree.Name
		for _, subtype := range r.family(class) {
			names = append(names, subtype.Name())
		}
		for _, file := range r.Files(tree.Python) {
			if slices.ContainsFunc(names, file.Outline.MayMention) {
				keys = append(keys, giversIn(file, names)...)
			}
		}
		keys = append(keys, names...)
		slices.Sort(keys)
		return slices.Compact(keys)
	})
}

// giversIn returns the names of the declarations whose annotation or constructor has one of some names.
func giversIn(file *core.File, names []tree.Name) (givers []tree.Name) {
	for s := range file.Symbols() {
		holder := s.Node()
		if holder.Kind() == tree.Ident {
			holder = holder.Parent()
		}
		gives := slices.Contains(names, holder.Child(role.Value).LastName().Name())
		for n := range holder.Child(role.Type).Subtree() {
			gives = gives || slices.Contains(names, n.Name())
		}
		if gives && !s.Decl().InBody && !isSpecialName(s.Text()) {
			givers = append(givers, s.Name())
		}
	}
	return givers
}

// Proxies lets whoever is handed a class run its constructor.
func (r *rules) Proxies(s core.Symbol) (proxies []core.Proxy) {
	for _, class := range r.constructedBy(s) {
		proxies = append(proxies, core.Proxy{Symbol: class, Via: via.Value, Only: true})
	}
	return proxies
}

// constructedBy returns the classes whose constructor s is, if it is one.
func (r *rules) constructedBy(s core.Symbol) []core.Symbol {
	if s.Kind() != tree.Constructor {
		return nil
	}
	return core.Keep(r.family(s.Parent()), func(class core.Symbol) bool {
		return r.search(r.class(class).order, nameInit).symbol.Parent() == s.Parent()
	})
}

func (r *rules) PatternOf(name tree.Node) core.Pattern {
	pattern := r.Resolver.PatternOf(name)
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
	case !s.Kind().IsRoutine() || !keepsSignature(s):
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

var leavesFunction = setOf("staticmethod classmethod abstractmethod overload final override contextmanager asynccontextmanager")

// keepsSignature reports whether a function's name stands for a plain function with its parameters.
func keepsSignature(s core.Symbol) bool {
	for decorator := range s.Node().All(role.Attribute) {
		if !leavesFunction[decorator.LastName().Text()] {
			return false
		}
	}
	return true
}

// canTake reports whether the arguments of a call can fill a function's parameters (Expressions, "Calls").
func canTake(function tree.Node, arguments core.Arguments, isBound bool) bool {
	positional, labels := arguments.Positional, len(arguments.Labels)
	if isBound {
		positional++
	}
	for parameter := range function.All(role.Param) {
		modifiers := parameter.Modifiers()
		switch {
		case modifiers.Has(mod.Variadic) && modifiers.Has(mod.Named):
			labels = 0
		case modifiers.Has(mod.Variadic):
			positional = 0
		case positional > 0 && !modifiers.Has(mod.Named):
			positional--
		case slices.Contains(arguments.Labels, parameter.Name()):
			labels--
		case !parameter.Child(role.Value).Exists() && !arguments.Spreads:
			return false
		}
	}
	return positional == 0 && labels == 0
}

// isOnlyNamed reports whether a function is compared, or asked about itself, and so not handed on.
func isOnlyNamed(n tree.Node) bool {
	switch holder := n.Parent(); holder.Kind() {
	case tree.Member:
		return describesFunction[holder.Last().Text()]
	case tree.Binary:
		return isComparison(holder)
	}
	return false
}

// isOnlyCalledAsLocal reports whether a value goes to a local that its own function calls, and that is all.
func (r *rules) isOnlyCalledAsLocal(value tree.Node) (isCalled bool) {
	local := value.Parent().First()
	if value.Role() != role.Value || value.Parent().Op() != token.Assign || local.Kind() != tree.Ident || local.Next() != value {
		return false
	}
	scope := scopeOf(value)
	if !isFunction(scope) || r.sight(local).scope != scope {
		return false
	}
	for use := range scope.Subtree() {
		if use.Kind() != tree.Ident || use.Name() != local.Name() || use.Role() == role.Member || use.Is(tree.Written) || use == value {
			continue
		}
		if use.Role() != role.Callee || scopeOf(use) != scope {
			return false
		}
		isCalled = true
	}
	return isCalled
}

var describesFunction = setOf("__name__ __qualname__ __doc__ __module__ __annotations__ cache_clear cache_info")

func isComparison(n tree.Node) bool {
	_, isArithmetic := operatorMethods[n.Op()]
	return n.Kind() == tree.Binary && !isArithmetic && !isLogical(n)
}

func (r *rules) Entry(s core.Symbol) core.Entry {
	switch {
	case !s.IsFile():
		return core.NoEntry
	case path.Base(s.File.Path) == "__main__.py":
		return core.Main
	}
	for statement := range s.Node().Children() {
		if isMainGuard(statement) {
			return core.Script
		}
	}
	return core.NoEntry
}
