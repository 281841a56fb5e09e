package python

import (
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

// dottedPath also takes an entry point: "name = module:object".
var dottedPath = regexp.MustCompile(`^(?:[\w .-]+= *)?([\pL_][\pL\w]*(?:[.:][\pL_][\pL\w]*)+)(?:\(\)| *\[.*\])?$`)

// namesInString reports what a literal may stand for, as a name or as a dotted path.
func (f wayFinder) namesInString(literal tree.Node) {
	text, isString := stringValue(literal)
	if !isString || text == "" {
		return
	}
	start := literal.Span().Start + uint32(strings.Index(literal.Text(), text))
	if !strings.ContainsAny(text, ".:") {
		if f.wanted(tree.NameOf(text)) {
			f.nameInString(core.Way{At: literal, Span: spanOf(start, text), Via: via.String}, tree.NameOf(text))
		}
	} else if match := dottedPath.FindStringSubmatchIndex(text); match != nil {
		f.pathInString(literal, start+uint32(match[2]), text[match[2]:match[3]])
	}
}

func spanOf(start uint32, text string) tree.Span {
	return tree.Span{Start: start, End: start + uint32(len(text))}
}

// nameInString reports the ways of a string that is one name.
func (f wayFinder) nameInString(way core.Way, name tree.Name) {
	literal := way.At
	statement := containerOf(literal).Parent()
	var targets []core.Symbol
	isKnown := true
	switch subject := keyedBy(literal); {
	case rootOf(statement.First()).Name() == nameAll:
		way.Via, way.Use, way.Note = via.Name, core.Import, "__all__ lists it"
		targets, _ = f.attributes(f.ownModule(literal), name)
	case lookupBy(literal).Exists():
		targets, isKnown = f.attributes(f.objectOf(lookupBy(literal)), name)
	case subject.Exists():
		way.Use = core.Read
		for _, alternative := range f.alternatives(f.typeOf(subject)) {
			if f.isTypedDict(alternative) {
				targets = append(targets, f.attributeIn(alternative, name).symbol)
			}
		}
	case f.mayBeLookedUp(literal):
		// A string in a class's own body, as in __slots__, means its member if it has one.
		if scope := scopeOf(literal); isClass(scope) {
			targets = f.SymbolOf(scope).Declared(name)
		}
		if len(targets) == 0 {
			targets, way.Doubt = f.looselyNamed(literal, name), core.NamedInString
		}
	}
	if !isKnown && isOnlyAsked(literal) {
		targets, way.Doubt = f.attributesNamed(name), core.NamedInString
	} else if !isKnown {
		lead := way
		lead.Doubt, lead.Pattern = core.UnknownReceiver, core.Pattern{Name: name, IsMember: true}
		f.report(lead)
	}
	f.reach(way, targets...)
}

// isOnlyAsked reports whether a string names an attribute that is tested for or replaced, and not taken.
func isOnlyAsked(name tree.Node) bool {
	taker := lookupBy(name).LastName().Text()
	return taker == "hasattr" || taker == "object" || isPatch[taker]
}

// looselyNamed returns what a string may stand for that is not seen to be looked up. Besides a forward reference
// to a class, that takes a computed lookup in the workspace, since outside code is only given objects that are exposed.
func (r *rules) looselyNamed(literal tree.Node, name tree.Name) []core.Symbol {
	namesakes := r.attributesNamed(name)
	if len(namesakes) == 0 || !isSpecialName(namesakes[0].Text()) && r.vocabulary().MayHave(noteReflects) && !r.leavesWorkspace(literal) {
		return namesakes
	}
	return core.Keep(namesakes, isClassSymbol)
}

// leavesWorkspace reports whether a value is an argument of outside code that does not give it back.
func (r *rules) leavesWorkspace(value tree.Node) bool {
	call := containerOf(value).Parent()
	name := call.Child(role.Callee).LastName()
	if !name.Exists() || givesBack[name.Text()] {
		return false
	}
	answer := r.Resolve(name)
	if answer.First().InModel() {
		return strings.HasPrefix(answer.First().File.Path, "django")
	}
	return r.isOutsideCallee(name)
}

var givesBack = setOf("parametrize param fixture Thread submit partial add_argument set_defaults Choice field")

// attributesNamed returns the workspace's attributes of a name, of any class or module.
func (r *rules) attributesNamed(name tree.Name) []core.Symbol {
	return core.Keep(r.Named(tree.Python, name), func(s core.Symbol) bool {
		isGlobal := s.Parent().IsFile() && !isMainGuard(s.Node().Parent().Parent())
		return !s.InModel() && (isGlobal || isClassSymbol(s.Parent()))
	})
}

// containerOf returns the outermost expression that holds a value as it is: a display, a choice or a named argument.
func containerOf(n tree.Node) tree.Node {
	for {
		switch holder := n.Parent(); holder.Kind() {
		case tree.List, tree.Tuple, tree.Initializer, tree.Paren, tree.Labeled, tree.Spread:
		case tree.Pair:
			if holder.Parent().Kind() == tree.With {
				return n
			}
		case tree.Conditional, tree.Binary:
			isChoice := holder.Kind() == tree.Conditional || holder.Name() == nameOr
			if n.Role() == role.Condition || !isChoice && (holder.Op() != token.Plus || n.Kind() != tree.List) {
				return n
			}
		default:
			return n
		}
		n = n.Parent()
	}
}

var takesKey = setOf("get pop setdefault")

// keyedBy returns the expression of which a string is a key, or none.
func keyedBy(key tree.Node) tree.Node {
	holder := key.Parent()
	switch callee := holder.First(); {
	case key.Role() != role.Argument:
	case holder.Kind() == tree.Index:
		return callee
	case callee.Kind() == tree.Member && callee.Next() == key && takesKey[callee.Last().Text()]:
		return callee.First()
	}
	return tree.Node{}
}

func isDictKey(n tree.Node) bool {
	return n.Parent().Kind() == tree.Pair && n == n.Parent().First() || keyedBy(n).Exists()
}

// mayBeLookedUp reports whether a string can get to code that takes it for a name. One that is compared, joined,
// printed or used as a key cannot.
func (r *rules) mayBeLookedUp(literal tree.Node) bool {
	if isDictKey(literal) {
		return false
	}
	value := containerOf(literal)
	switch holder := value.Parent(); holder.Kind() {
	case tree.Assign, tree.Param, tree.ForEach:
		return value.Role() == role.Value && !r.staysInFunction(holder.Child(role.Target))
	case tree.Return, tree.Expression, tree.Lambda, tree.Class:
		return true
	case tree.Call:
		return !r.takesOnlyText(holder)
	}
	return false
}

// staysInFunction reports whether a target is a local that is never passed on, stored or returned.
func (r *rules) staysInFunction(target tree.Node) bool {
	if target.Kind() != tree.Ident || !isFunction(scopeOf(target)) || r.sight(target).scope != scopeOf(target) {
		return false
	}
	for use := range scopeOf(target).Subtree() {
		if use.Kind() != tree.Ident || use.Name() != target.Name() || use.Is(tree.Written) {
			continue
		}
		value := containerOf(use)
		isText := value.Parent().Kind() == tree.Call && r.takesOnlyText(value.Parent())
		if !isText && !isComparison(value.Parent()) && value.Role() != role.Condition && value.Role() != role.Label &&
			(value.Parent().Kind() != tree.Interpolation || mayReflect(r.FileOf(use))) {
			return false
		}
	}
	return true
}

// takesOnlyText reports whether a call is known to look up none of its strings, and to keep none.
func (r *rules) takesOnlyText(call tree.Node) bool {
	callee := call.First()
	name := callee.LastName().Text()
	if isLookup[name] || isPatch[name] || name == "parametrize" {
		return false
	}
	t := r.typeOf(callee)
	isOfString := callee.Kind() == tree.Member && core.Equal(r.typeOf(callee.First()), r.builtin("str"))
	return isHarmless(name) || t == plainValue || isOfString || t.Is(core.Meta) && isBuiltin(t.Arg(0)) && !isMutable[name]
}

// pathInString reports what the parts of a dotted path name. What is loaded by its path is handed to the loader.
func (f wayFinder) pathInString(literal tree.Node, start uint32, dotted string) {
	parts := strings.FieldsFunc(dotted, func(r rune) bool { return r == '.' || r == ':' })
	isWanted := func(part string) bool { return f.wanted(tree.NameOf(part)) }
	if !slices.ContainsFunc(parts, isWanted) && !isWanted(pytree.EndsPath(parts[len(parts)-1])) {
		return
	}
	taker := containerOf(literal).Parent().Child(role.Callee).LastName().Text()
	if isHarmless(taker) && !isPatch[taker] || isComparison(literal.Parent()) || isLoggerName(literal) {
		return
	}
	file := f.FileOf(literal)
	value := f.moduleType(f.moduleIn(f.importRoots(file), parts[0]))
	for i, part := range parts {
		way := core.Way{At: literal, Span: spanOf(start, part), Via: via.String}
		start += uint32(len(part)) + 1
		var targets []core.Symbol
		switch {
		case isLookup[taker]:
			targets, way.Doubt = f.attributesNamed(tree.NameOf(part)), core.NamedInString
		case i == 0, value == nil && isDictKey(literal):
			continue
		default:
			value, targets, way.Doubt = f.nextInPath(file, value, parts[i-1], part)
		}
		f.reach(way, targets...)
		if i < len(parts)-1 || isPatch[taker] || !f.mayBeLookedUp(literal) {
			continue
		}
		f.reach(way, f.invoked(value)...)
		way.Via, way.Note = viaMembersOf(value, via.Outside), "its class or module is loaded by this path"
		f.reach(way, f.publicMembers(value)...)
	}
}

// isLoggerName reports whether a string is given as a logger, which is mostly named for a module.
func isLoggerName(literal tree.Node) bool {
	return strings.HasPrefix(literal.Parent().First().LastName().Text(), "logg")
}

// nextInPath takes one step along a dotted path. One that has lost its way goes on from any owner of the last name.
func (r *rules) nextInPath(
	from *core.File, value *core.Type, last, part string,
) (next *core.Type, targets []core.Symbol, doubt core.Doubt) {
	targets, _ = r.attributes(value, tree.NameOf(part))
	if len(targets) == 0 && value.Is(moduleForm) {
		return r.moduleType(r.subModule(from, r.all[value.Index], part)), nil, core.NoDoubt
	}
	if value == nil {
		doubt = core.NamedInString
		targets = core.Keep(r.Named(tree.Python, tree.NameOf(part)), func(s core.Symbol) bool {
			return s.Parent().Text() == last || s.Parent().IsFile() && path.Base(moduleKey(s.File)) == last
		})
	}
	switch {
	case len(targets) == 0:
	case targets[0].IsFile():
		next = r.moduleType(r.byKey[moduleKey(targets[0].File)])
	case !targets[0].Kind().IsRoutine():
		next = r.boundType(targets[0].Node())
	}
	return next, targets, doubt
}

func (r *rules) moduleType(m *module) *core.Type {
	if m == nil {
		return nil
	}
	return core.NewType(core.Type{Form: moduleForm, Index: m.index})
}

func (r *rules) ownModule(n tree.Node) *core.Type {
	return r.moduleType(r.byKey[moduleKey(r.FileOf(n))])
}

// attributes returns what a name is on a value or on those of its subclasses, and whether that is all it can be.
func (r *rules) attributes(value *core.Type, name tree.Name) (targets []core.Symbol, isKnown bool) {
	isKnown = true
	for _, alternative := range r.alternatives(value) {
		class := r.classOf(alternative)
		switch {
		case alternative.Is(moduleForm):
			answer := r.answer(r.global(r.all[alternative.Index], name))
			targets = slices.Concat(targets, answer.Targets, answer.Others)
		case class.Exists():
			before := len(targets)
			for _, subtype := range r.family(class) {
				if found := r.search(r.class(subtype).order, name).symbol; found.Exists() {
					targets = append(targets, found)
				}
			}
			// To ask for what the declared class lacks is to expect another.
			isKnown = isKnown && (len(targets) > before || r.hasUnseenBase(class) || alternative.Is(core.Parameter))
		case alternative != plainValue && alternative != outsideName && !alternative.Is(core.Null):
			isKnown = false
		}
	}
	return targets, isKnown
}

var (
	// takesName holds the functions that take an object, and then the name of one of its attributes.
	takesName = setOf("getattr setattr hasattr delattr getattr_static object spy")
	// isLookup holds those that take names alone, for any object.
	isLookup = setOf("attrgetter methodcaller")
	isPatch  = setOf("patch setattr delattr")
	isLoader = setOf("import_string import_attribute resolve_name locate")
	listsAll = setOf("vars dir getmembers getmembers_static")
)

// lookupBy returns the call or subscript that takes an expression for the name of an attribute, or none.
func lookupBy(name tree.Node) tree.Node {
	holder := name.Parent()
	if name.Role() != role.Argument {
		return tree.Node{}
	}
	if table := keyedBy(name); isNamespace(table) {
		return table
	}
	callee, first := holder.First().LastName().Text(), holder.Child(role.Argument)
	isSecond := takesName[callee] && first.Next() == name
	isFirst := first == name && (isLookup[callee] || callee == "__getattribute__" && !name.Next().Exists())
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
	isOwn := name == "globals" || name == "locals" && scopeOf(n).Kind() == tree.Root
	return n.Kind() == tree.Call && (isOwn || listsAll[name] && n.Child(role.Argument).Exists())
}

// subjectOf returns the expression whose attributes a lookup or a namespace has, if it is written.
func subjectOf(lookup tree.Node) tree.Node {
	name := lookup.LastName().Text()
	switch {
	case lookup.Kind() == tree.Member:
		return lookup.First()
	case isLookup[name]:
		return tree.Node{}
	case name == "__getattribute__" && lookup.Count(role.Argument) == 1:
		return lookup.First().First()
	}
	return lookup.Child(role.Argument)
}

// objectOf returns the type of the object whose attributes a lookup or a namespace has.
func (r *rules) objectOf(lookup tree.Node) *core.Type {
	subject := subjectOf(lookup)
	isOwnEntry := subject.Kind() == tree.Index && subject.Last().Text() == "__name__"
	if name := lookup.LastName().Text(); name == "globals" || name == "locals" || isOwnEntry {
		return r.ownModule(lookup)
	}
	return r.typeOf(subject)
}

// reflection reports what can be taken by a name that is computed, or by none.
func (f wayFinder) reflection(n tree.Node) {
	if _, isWritten := stringValue(n); isWritten {
		return
	}
	lookup := lookupBy(n)
	taker := lookup.LastName().Text()
	switch {
	case isNamespace(n) && !lookupBy(keyOf(n)).Exists():
		way := core.Way{At: n, Via: via.String, Doubt: core.Dynamic, Note: "all attributes are listed here"}
		f.reach(way, f.reflected(n, "", "")...)
	case lookup.Exists() && taker != "hasattr" && !f.isChosenAmongLiterals(n):
		prefix, suffix := f.affixes(n)
		way := core.Way{At: n, Via: via.String, Doubt: core.Dynamic, Note: "a computed name may be its"}
		_, isKnown := f.attributes(f.objectOf(lookup), nameInit)
		if !isKnown && strings.Trim(prefix+suffix, "_") != "" {
			way.Pattern = core.Pattern{Prefix: prefix, Suffix: suffix, IsMember: true}
			f.report(way)
		} else {
			f.reach(way, f.reflected(lookup, prefix, suffix)...)
		}
	}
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

// computedPath reports the end of a path that is patched or loaded, as in patch(f"{MODULE}.send").
func (f wayFinder) computedPath(call tree.Node) {
	n := call.Child(role.Argument)
	if n.Kind() != tree.Interpolation && n.Kind() != tree.Binary && n.Kind() != tree.Call {
		return
	}
	if taker := call.LastName().Text(); !isPatch[taker] && !isLoader[taker] {
		return
	}
	_, last := f.affixes(n)
	source := sourceOf(n)
	if at := strings.LastIndex(source, "."+last); at >= 0 && last != "" {
		way := core.Way{At: n, Span: spanOf(n.Span().Start+uint32(at)+1, last), Via: via.String, Doubt: core.NamedInString}
		f.reach(way, f.attributesNamed(tree.NameOf(last))...)
	}
}

func sourceOf(n tree.Node) string {
	text := n.File().Text
	return text[min(int(n.Span().Start), len(text)):min(int(n.Span().End), len(text))]
}

// reflected returns the members that a lookup or a namespace may give, of those whose names start and end so.
func (r *rules) reflected(lookup tree.Node, prefix, suffix string) (targets []core.Symbol) {
	taker := lookup.LastName().Text()
	for _, object := range r.alternatives(r.objectOf(lookup)) {
		// An instance holds only its data, and so does what setattr is given, as a rule.
		onlyData := isPatch[taker] || (taker == "vars" || taker == "__dict__") && !object.Is(core.Meta) && !object.Is(moduleForm)
		for _, member := range r.allMembers(object) {
			name := member.Text()
			fits := strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) && !isSpecialName(name)
			if fits && (!onlyData || member.Kind().IsData() || member.Kind() == tree.Property && isPatch[taker]) {
				targets = append(targets, member)
			}
		}
	}
	return targets
}

// isChosenAmongLiterals reports whether a name is the variable of a loop over written strings,
// each of which makes its own way.
func (r *rules) isChosenAmongLiterals(n tree.Node) bool {
	loop := r.onlyBinding(n).Parent()
	if loop.Kind() != tree.ForEach {
		return false
	}
	display := loop.Child(role.Value)
	for item := range display.Children() {
		if item.Kind() != tree.Literal {
			return false
		}
	}
	return display.Kind() == tree.List || display.Kind() == tree.Tuple || display.Kind() == tree.Initializer
}

// onlyBinding returns the one binding in its own file that reaches a name, or none.
func (r *rules) onlyBinding(n tree.Node) tree.Node {
	if n.Kind() != tree.Ident {
		return tree.Node{}
	}
	if origins := r.origins(n, r.sight(n)); len(origins) == 1 && origins[0].binding.File() == n.File() {
		return origins[0].binding
	}
	return tree.Node{}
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
	switch binding := r.onlyBinding(n); {
	case n.Kind() == tree.Interpolation, n.Kind() == tree.Literal && n.Op() == token.String:
		text := pytree.Unquoted(sourceOf(n))
		return leadingWord.FindString(text), trailingWord.FindStringSubmatch(text)[1]
	case n.Kind() == tree.Binary && n.Op() == token.Plus:
		first, last = n.First(), n.Last()
	case n.Kind() == tree.Paren, n.Kind() == tree.Binary && n.Op() == token.Percent:
		first = n.First()
	case n.Kind() == tree.Call && n.LastName().Text() == "format":
		first = n.First().First()
	case binding.Parent().Op() == token.Assign && isBoundBefore(binding, n):
		first = binding.Parent().Child(role.Value)
	default:
		return "", ""
	}
	both := of(first)
	if last.Exists() {
		both[1] = of(last)[1]
	}
	return both[0], both[1]
}
