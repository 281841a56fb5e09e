package python

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/pytree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

var (
	// takesName holds the functions that take an object, and then the name of one of its attributes.
	takesName = setOf("getattr setattr hasattr delattr getattr_static object spy")
	// takesNamesAlone holds those that take names alone, for any object.
	takesNamesAlone = setOf("attrgetter methodcaller")
	isPatch         = setOf("patch setattr delattr")
	isLoader        = setOf("import_string import_attribute resolve_name locate")
	listsAll        = setOf("vars dir getmembers getmembers_static")
)

// accessBy returns the call or subscript that takes an expression for the name of an attribute, or none.
func accessBy(name tree.Node) tree.Node {
	holder := name.Parent()
	if name.Role() != role.Argument {
		return tree.Node{}
	}
	if table := keyedBy(name); isNamespace(table) {
		return table
	}
	callee, first := holder.First().LastName().Text(), holder.Child(role.Argument)
	isSecond := takesName[callee] && first.Next() == name
	isFirst := first == name && (takesNamesAlone[callee] || callee == "__getattribute__" && !name.Next().Exists())
	isFirst = isFirst || callee == "attrgetter" // It takes any number of names.
	if holder.Kind() == tree.Call && (isSecond || isFirst || callee == "__getattribute__" && first.Next() == name) {
		return holder
	}
	return tree.Node{}
}

// isNamespace reports whether an expression gives the attributes of an object or of its own module, by their names.
func isNamespace(n tree.Node) bool {
	name := n.LastName().Text()
	if n.Kind() == tree.Member {
		return name == "__dict__"
	}
	isLocal := name == "locals" || name == "vars"
	isOwn := name == "globals" || isLocal && scopeOf(n).Kind() == tree.Root
	return n.Kind() == tree.Call && (isOwn || listsAll[name] && n.Child(role.Argument).Exists())
}

// subjectOf returns the expression whose attributes a lookup or a namespace has, if it is written.
func subjectOf(access tree.Node) tree.Node {
	name := access.LastName().Text()
	switch {
	case access.Kind() == tree.Member:
		return access.First()
	case takesNamesAlone[name]:
		return tree.Node{}
	case name == "__getattribute__" && access.Count(role.Argument) == 1:
		return access.First().First()
	}
	return access.Child(role.Argument)
}

// objectOf returns the type of the object whose attributes a lookup or a namespace has.
func (r *rules) objectOf(access tree.Node) *core.Type {
	subject := subjectOf(access)
	entry := r.valueOf(subject)
	isOwnEntry := (entry.Kind() == tree.Index || entry.LastName().Text() == "import_module") &&
		entry.Last().Text() == "__name__"
	name := access.LastName().Text()
	switch object := r.typeOf(subject); {
	case isOwnEntry, name == "globals", name == "locals", name == "vars" && !subject.Exists():
		return r.ownModule(access)
	case object.Is(superForm):
		return object.Arg(0)
	default:
		return object
	}
}

// reflection reports what can be taken by a name that is computed, or by none.
func (f wayFinder) reflection(n tree.Node) {
	if _, isWritten := stringValue(n); isWritten {
		return
	}
	f.loadedPackage(n)
	access := accessBy(n)
	taker := access.LastName().Text()
	switch {
	case isNamespace(n) && !accessBy(keyOf(n)).Exists():
		way := core.Way{At: n, Via: via.String, Doubt: core.Dynamic, Note: "all attributes are listed here"}
		f.reach(way, f.reflected(n, "", "")...)
	case access.Exists() && n.LastName().Text() == "__name__" && f.loopedOver(n.First()).Exists():
		f.namesOfFunctions(access, f.loopedOver(n.First()))
	case access.Exists() && taker != "hasattr" && !f.isChosenAmongLiterals(n):
		prefix, suffix := f.affixes(n)
		way := core.Way{At: n, Via: via.String, Doubt: core.Dynamic, Note: "the name is computed, and may be this one"}
		if !f.isKnownObject(f.objectOf(access)) && strings.Trim(prefix+suffix, "_") != "" {
			way.Pattern = core.Pattern{Prefix: prefix, Suffix: suffix, IsMember: true}
			f.report(way)
		} else {
			mayBeNamed := func(s core.Symbol) bool { return !s.Kind().IsRoutine() || !f.namesField(n) || f.isAlsoField(s) }
			f.reach(way, core.Keep(f.reflected(access, prefix, suffix), mayBeNamed)...)
		}
	}
}

var (
	listsFields = setOf("model_fields __fields__ __dataclass_fields__ __annotations__ __slots__")
	viewsTable  = setOf("items keys values")
)

// namesField reports whether the name in a lookup is taken from a loop over the fields of that very object,
// or over its constructor's parameters.
func (r *rules) namesField(name tree.Node) bool {
	access := accessBy(name)
	if name.Kind() == tree.Member && name.Last().Text() == "name" {
		name = name.First()
	}
	loop := containerOf(r.onlyBinder(name)).Parent()
	if loop.Kind() != tree.ForEach {
		return false
	}
	listed := r.fieldOwner(r.valueOf(loop.Child(role.Value)))
	switch {
	case listed.Kind() == tree.Call && listed.First().Name() == nameType:
		listed = listed.Last()
	case listed.LastName().Name() == nameClass:
		listed = listed.First()
	}
	class := r.classOf(r.typeOf(listed))
	return sameReference(listed, subjectOf(access)) || class.Exists() && class == r.classOf(r.objectOf(access))
}

// fieldOwner returns the object or class whose fields an expression lists, or none.
func (r *rules) fieldOwner(list tree.Node) tree.Node {
	if viewsTable[list.LastName().Text()] {
		list = r.valueOf(list.First().First())
	}
	switch name := list.LastName(); {
	case name.Text() == "fields", name.Text() == "get_type_hints":
		if r.isPassive(list) {
			return list.Child(role.Argument)
		}
	case name.Text() == "parameters":
		signature := r.valueOf(list.First())
		if function := signature.Child(role.Argument); r.isPassive(signature) && function.LastName().Name() == nameInit {
			return function.First()
		}
	case listsFields[name.Text()] && (isSpecialName(name.Text()) || len(r.attributesNamed(name.Name())) == 0):
		return list.First()
	}
	return tree.Node{}
}

// isAlsoField reports whether a method shares its name with an annotated field, or a parameter of the constructor.
func (r *rules) isAlsoField(method core.Symbol) bool {
	return slices.ContainsFunc(r.withSubtypes(method.Parent()), func(class core.Symbol) bool {
		constructor := r.search(r.class(class).order, nameInit).symbol.Node()
		isNamesake := func(s slot) bool { return s.name.Name() == method.Name() }
		return slices.ContainsFunc(slotsOf(constructor, true), isNamesake) ||
			slices.ContainsFunc(class.Declared(method.Name()), isDeclaredWithType)
	})
}

// takesMethodsByName reports whether a file lists attributes, or reads one by a computed name that may be a method's.
func (r *rules) takesMethodsByName(file *core.File) bool {
	return r.reflecting.Get(r.Resolver, file, func() bool {
		for n := range r.Detail(file).Root().Subtree() {
			taker := accessBy(n).LastName().Text()
			reads := taker != "" && taker != "hasattr" && !isPatch[taker]
			if isNamespace(n) || reads && n.Kind() != tree.Literal && !r.namesField(n) {
				return true
			}
		}
		return false
	})
}

// isKnownObject reports whether all that a value can have of the workspace is known.
func (r *rules) isKnownObject(value *core.Type) bool {
	return !slices.ContainsFunc(r.alternatives(value), func(t *core.Type) bool {
		return !t.Is(moduleForm) && !r.classOf(t).Exists() && t != plainValue && t != outsideName && !t.Is(core.Null)
	})
}

// keyOf returns the key by which one entry is taken from a table, or none.
func keyOf(table tree.Node) tree.Node {
	holder := table.Parent()
	if holder.Kind() == tree.Member {
		holder = holder.Parent()
	}
	if key := holder.Child(role.Argument); keyedBy(key) == table {
		return key
	}
	return tree.Node{}
}

// pathTail matches the written end of a dotted path whose start is computed.
var pathTail = regexp.MustCompile(`(?:\}|%s|^["'])((?:[.:][\pL_][\pL\w]*)+)["']$`)

// computedPath reports the end of a path that may be patched or loaded, as in f"{MODULE}.send".
func (f wayFinder) computedPath(text tree.Node) {
	source, whole := sourceOf(text), wholeText(text)
	isComputed := text.Kind() != tree.Literal || whole != text
	if !isComputed || !strings.ContainsAny(source, ".:") || strings.Contains(source, " ") {
		return
	}
	match := pathTail.FindStringSubmatchIndex(source)
	if match == nil {
		return
	}
	taker := containerOf(whole).Parent().Child(role.Callee).LastName().Text()
	isTaken, last := isPatch[taker] || isLoader[taker], ""
	for offset, word := range tree.Words(source[match[2]:]) {
		if f.wanted(tree.NameOf(word)) && f.mayBeLookedUp(whole) {
			start := text.Span().Start + uint32(match[2]+offset)
			way := core.Way{At: text, Span: spanOf(start, word), Via: via.String, Doubt: core.NamedInString}
			// Elsewhere it is more often a file's extension than a member of a class that is not written.
			f.reach(way, core.Keep(f.attributesNamed(tree.NameOf(word)), func(s core.Symbol) bool {
				return isTaken || s.Parent().IsFile() || s.Parent().Text() == last
			})...)
		}
		last = word
	}
}

// wholeText returns the outermost expression that joins or formats a string.
func wholeText(text tree.Node) tree.Node {
	for range maxLinks {
		switch holder := text.Parent(); {
		case holder.Kind() == tree.Member && holder.Last().Text() == "format" && holder.Role() == role.Callee:
			text = holder.Parent()
		case holder.Kind() == tree.Interpolation, holder.Kind() == tree.Paren,
			holder.Kind() == tree.Binary && (holder.Op() == token.Plus || holder.Op() == token.Percent):
			text = holder
		default:
			return text
		}
	}
	return text
}

var (
	moduleLoaders = namesOf("import_module __import__ iter_modules walk_packages")
	// packagePrefix matches the written start of a module's computed name. One with no name is the importer's package.
	packagePrefix = regexp.MustCompile(`^f?["'](?:([\w.]*)|\{__(?:name|package)__\})\.(?:[{%]|["']\s*\+)`)
)

// mayLoad reports whether a file loads modules, and lies in or names a package that holds another file.
func mayLoad(loader, loaded *core.File) bool {
	isNamed := func(folder string) bool {
		return loader.Outline.Lists(tree.NameOf(folder)) || loader.Outline.ListsQuoted(tree.NameOf(folder))
	}
	return slices.ContainsFunc(moduleLoaders, loader.Outline.Lists) &&
		(strings.HasPrefix(loaded.Path, path.Dir(loader.Path)+"/") ||
			slices.ContainsFunc(strings.Split(path.Dir(loaded.Path), "/"), isNamed))
}

// loadedPackage reports what the modules of a package declare, where a file that reflects loads them as plug-ins.
func (f wayFinder) loadedPackage(call tree.Node) {
	if call.Kind() != tree.Call || !slices.Contains(moduleLoaders, call.LastName().Name()) {
		return
	}
	isLoaded := f.loadedBy(call)
	if isLoaded == nil {
		return
	}
	way := core.Way{At: call, Via: via.String, Doubt: core.NamedInString, Note: "its module may be loaded here"}
	for _, m := range f.all {
		if isLoaded(m) && m.file != f.FileOf(call) {
			f.reach(way, f.publicMembers(f.moduleType(m))...)
		}
	}
}

// loadedBy returns the test for the modules that a loader's call may give, or nil if it names no package.
func (r *rules) loadedBy(call tree.Node) func(*module) bool {
	file, argument := r.FileOf(call), r.valueOf(call.Child(role.Argument))
	prefix := packagePrefix.FindStringSubmatch(sourceOf(argument))
	anchor, isAnchored := stringValue(cmp.Or(option(call, "package"), call.Child(role.Argument).Next()))
	switch owner := argument.Child(role.Receiver); {
	case prefix != nil && prefix[1] != "":
		return r.inPackageNamed(file, prefix[1])
	case prefix != nil && isAnchored:
		return r.inPackageNamed(file, anchor)
	case prefix == nil && argument.LastName().Text() != "__path__":
		return nil
	case prefix == nil && r.typeOf(owner).Is(moduleForm):
		return r.moduleOf(r.typeOf(owner)).holds
	}
	return r.byKey[path.Dir(file.Path)].holds
}

// inPackageNamed takes a package that an import does not find for any folder of its name.
func (r *rules) inPackageNamed(from *core.File, dotted string) func(*module) bool {
	if found := r.importDotted(from, dotted); found != nil {
		return found.holds
	}
	folder := "/" + strings.ReplaceAll(strings.Trim(dotted, "."), ".", "/") + "/"
	return func(m *module) bool { return strings.Contains("/"+m.key, folder) }
}

func (m *module) holds(inner *module) bool { return strings.HasPrefix(inner.key, m.key+"/") }

// reflected returns the members that a lookup or a namespace may give, of those whose names start and end so.
func (f wayFinder) reflected(access tree.Node, prefix, suffix string) (targets []core.Symbol) {
	taker := access.LastName().Text()
	for _, object := range f.alternatives(f.objectOf(access)) {
		if class := f.classOf(object); class.Exists() && !f.wanted(reflectionKey(class.Name())) {
			continue
		}
		// An instance holds only its data, and so does what setattr is given, as a rule.
		isInstance := !object.Is(core.Meta) && !object.Is(moduleForm)
		onlyData := isPatch[taker] || isInstance && (taker == "vars" || taker == "__dict__")
		for _, member := range f.allMembers(object) {
			name := member.Text()
			fits := strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) && !isSpecialName(name)
			if fits && (!onlyData || member.Kind().IsData() || member.Kind() == tree.Property && isPatch[taker]) {
				targets = append(targets, member)
			}
		}
	}
	return targets
}

// namesOfFunctions reports what getattr(x, f.__name__) takes for each function of a display.
// That follows the renaming of the function itself.
func (f wayFinder) namesOfFunctions(access, display tree.Node) {
	for item := range display.Children() {
		way := core.Way{At: access, Via: via.String, Note: "it is taken by the name of a function"}
		function := f.typeOf(item)
		if !function.Is(routineForm) || !hasOnlyDecorators(function.Symbol, leavesFunction) {
			way.Doubt = core.Dynamic
			f.reach(way, f.reflected(access, "", "")...)
			continue
		}
		targets, _ := f.attributes(f.objectOf(access), function.Symbol.Name())
		way.IgnoresName = slices.Contains(targets, function.Symbol)
		f.reach(way, targets...)
	}
}

// loopedOver returns the display over which a name is the variable of a loop, or none.
func (r *rules) loopedOver(n tree.Node) tree.Node {
	loop := r.onlyBinder(n).Parent()
	if loop.Kind() != tree.ForEach {
		return tree.Node{}
	}
	display := loop.Child(role.Value)
	if display.Kind() == tree.Call && keepsElements[display.First().Text()] {
		display = display.Child(role.Argument)
	}
	if variable := r.onlyBinder(display); variable.Parent().Op() == token.Assign && r.isOnlyLoopedOver(variable) {
		display = variable.Parent().Child(role.Value)
	}
	if !isDisplay(display) {
		return tree.Node{}
	}
	return display
}

var keepsElements = setOf("sorted reversed")

// isOnlyLoopedOver reports whether nothing can add to what a variable holds.
func (r *rules) isOnlyLoopedOver(variable tree.Node) bool {
	scope := boundScope(variable)
	if !isFunction(scope) && r.CountMentioning(tree.Python, variable.Name()) > 1 {
		return false
	}
	return !slices.ContainsFunc(r.readsOf(variable.Name(), scope), func(use tree.Node) bool {
		holder := use.Parent()
		return holder.Kind() != tree.ForEach && !isComparison(holder) && !keepsElements[holder.First().Text()]
	})
}

func isDisplay(n tree.Node) bool {
	return n.Kind() == tree.List || n.Kind() == tree.Tuple || n.Kind() == tree.Initializer
}

// isChosenAmongLiterals reports whether a name is the variable of a loop over written strings, or a test's parameter
// that is given only such. Each of them makes its own way.
func (r *rules) isChosenAmongLiterals(n tree.Node) bool {
	display := r.loopedOver(n)
	if parameter := r.onlyBinder(n); parameter.Kind() == tree.Param {
		for decorator := range parameter.Parent().All(role.Attribute) {
			names := decorator.First().Child(role.Argument)
			if text, _ := stringValue(names); text == n.Text() && decorator.LastName().Text() == "parametrize" {
				display = names.Next()
			}
		}
	}
	for item := range display.Children() {
		if item.Kind() != tree.Literal {
			return false
		}
	}
	return isDisplay(display)
}

// onlyBinder returns the one binder in its own file that reaches a name, or none.
func (r *rules) onlyBinder(n tree.Node) tree.Node {
	if n.Kind() != tree.Ident {
		return tree.Node{}
	}
	if bindings := r.bindingsOf(n, r.lookUp(n)); len(bindings) == 1 && bindings[0].binder.File() == n.File() {
		return bindings[0].binder
	}
	return tree.Node{}
}

// valueOf returns what the one assignment that reaches a name gives it, and any other expression as it is.
func (r *rules) valueOf(n tree.Node) tree.Node {
	if binder := r.onlyBinder(n); binder.Parent().Op() == token.Assign && isBoundBefore(binder, n) {
		return binder.Parent().Child(role.Value)
	}
	return n
}

var (
	leadingWord  = regexp.MustCompile(`^[\pL\w]*`)
	trailingWord = regexp.MustCompile(`(?:%(?:\(\w+\))?\w)?([\pL\w]*)$`)
)

// affixes returns the parts of a name with which a computed string surely starts and ends.
func (r *rules) affixes(n tree.Node) (prefix, suffix string) {
	of := func(part tree.Node) [2]string {
		return core.Deeper(r.Resolver, func() (both [2]string) {
			both[0], both[1] = r.affixes(part)
			return both
		})
	}
	var first, last tree.Node
	switch {
	case n.Kind() == tree.Interpolation, n.Kind() == tree.Literal && n.Op() == token.String:
		text := pytree.Unquoted(sourceOf(n))
		return leadingWord.FindString(text), trailingWord.FindStringSubmatch(text)[1]
	case n.Kind() == tree.Binary && n.Op() == token.Plus:
		first, last = n.First(), n.Last()
	case n.Kind() == tree.Paren, n.Kind() == tree.Binary && n.Op() == token.Percent:
		first = n.First()
	case n.Kind() == tree.Call && n.LastName().Text() == "format":
		first = n.First().First()
	case r.valueOf(n) != n:
		first = r.valueOf(n)
	default:
		return "", ""
	}
	both := of(first)
	if last.Exists() {
		both[1] = of(last)[1]
	}
	return both[0], both[1]
}
