package python

import (
	"iter"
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

// dottedPath also takes an entry point, "name = module:object", and logging's "ext://module.object".
var dottedPath = regexp.MustCompile(
	`^(?:[\w .-]+= *|ext://)?([\pL_][\pL\w]*(?:[.:][\pL_][\pL\w]*)+)(?:\(\)| *\[.*\])?$`)

// namesInString reports what a literal may stand for, as a name or as a dotted path.
func (f wayFinder) namesInString(literal tree.Node) {
	if call := splitOf(literal); call.Exists() {
		for word, span := range f.wantedWords(literal) {
			f.nameInString(core.Way{At: call, Span: span, Via: via.String}, word)
		}
		return
	}
	text, isString := stringValue(literal)
	if !isString || text == "" {
		return
	}
	start := literal.Span().Start + uint32(strings.Index(literal.Text(), text))
	if pytree.MayBeType(text) && f.mayBeLookedUp(literal) {
		for word, span := range f.wantedWords(literal) {
			way := core.Way{At: literal, Span: span, Via: via.String, Doubt: core.NamedInString}
			f.reach(way, core.Keep(f.attributesNamed(word), isClassSymbol)...)
		}
	}
	if !strings.ContainsAny(text, ".:") {
		if f.wanted(tree.NameOf(text)) {
			f.nameInString(core.Way{At: literal, Span: spanOf(start, text), Via: via.String}, tree.NameOf(text))
		}
	} else if match := dottedPath.FindStringSubmatchIndex(text); match != nil {
		f.pathInString(literal, start+uint32(match[2]), text[match[2]:match[3]])
	}
}

// splitOf returns the call that makes a list of names from a string, or none.
func splitOf(literal tree.Node) tree.Node {
	if method := literal.Parent(); method.Role() == role.Callee && method.Last().Text() == "split" {
		return method.Parent()
	}
	return tree.Node{}
}

func (f wayFinder) wantedWords(text tree.Node) iter.Seq2[tree.Name, tree.Span] {
	return func(yield func(tree.Name, tree.Span) bool) {
		for offset, word := range tree.Words(sourceOf(text)) {
			name := tree.NameOf(word)
			if f.wanted(name) && !yield(name, spanOf(text.Span().Start+uint32(offset), word)) {
				return
			}
		}
	}
}

func sourceOf(n tree.Node) string {
	if !n.Exists() {
		return ""
	}
	text := n.File().Text
	return text[min(int(n.Span().Start), len(text)):min(int(n.Span().End), len(text))]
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
	case f.namesItsVariable(literal, name):
		way.Via, way.Use, way.Note = via.Name, core.Import, "it gives the value the name of its variable"
		targets = append(targets, f.SymbolOf(statement.Parent().First()))
	case accessBy(literal).Exists():
		object := f.objectOf(accessBy(literal))
		targets, isKnown = f.attributes(object, name)
		// An inferred instance may turn out to be of any class that has the name.
		isExact := object.Is(moduleForm) || object.Is(core.Meta) || object.Is(core.Parameter)
		way.IgnoresName = isKnown && !f.isOutside(object) && (isExact || len(f.attributesNamed(name)) == 1)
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
			way.IgnoresName = len(targets) > 0 && statement.First().Text() == "__slots__"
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
	if way.Doubt == core.NamedInString && len(targets) > mostNamesakes && targets[0].Kind() != tree.Constructor {
		way.Pattern = core.Pattern{Name: name, IsMember: true}
		f.report(way)
		return
	}
	f.reach(way, targets...)
}

// mostNamesakes bounds the ways that one string makes by its spelling alone. Past it, the string is one lead.
const mostNamesakes = 128

var takesOwnName = setOf("TypeVar ParamSpec TypeVarTuple NewType NamedTuple TypedDict namedtuple")

// namesItsVariable reports whether a string is the "T" of T = TypeVar("T").
func (r *rules) namesItsVariable(literal tree.Node, name tree.Name) bool {
	call := literal.Parent()
	return call.Role() == role.Value && call.Parent().First().Name() == name && call.Child(role.Argument) == literal &&
		takesOwnName[call.LastName().Text()] && r.isPassive(call)
}

// isOnlyAsked reports whether a string names an attribute that is tested for or replaced, and not taken.
func isOnlyAsked(name tree.Node) bool {
	taker := accessBy(name).LastName().Text()
	return taker == "hasattr" || taker == "object" || isPatch[taker]
}

// looselyNamed returns what a string may stand for that is not seen to be looked up. Besides a forward reference
// to a class, that takes a computed lookup in the workspace, since outside code is only given objects that are exposed.
func (r *rules) looselyNamed(literal tree.Node, name tree.Name) []core.Symbol {
	alike := r.attributesNamed(name)
	if len(alike) == 0 {
		return nil
	}
	if !isSpecialName(alike[0].Text()) && r.isMentioned(noteReflects) && !r.leavesWorkspace(literal) {
		return alike
	}
	return append(core.Keep(alike, isClassSymbol), r.namedBeside(literal, name)...)
}

// namedBeside returns what a string names on the objects that another argument of its call holds,
// as in LocalProxy(context_variable, "session").
func (r *rules) namedBeside(literal tree.Node, name tree.Name) (members []core.Symbol) {
	for argument := range literal.Parent().All(role.Argument) {
		if holder := r.typeOf(argument); isOfModel(holder) && r.classOf(holder.Arg(0)).Exists() {
			found, _ := r.attributes(holder.Arg(0), name)
			members = append(members, found...)
		}
	}
	return members
}

// leavesWorkspace reports whether a value is an argument of outside code that does not give it back.
func (r *rules) leavesWorkspace(value tree.Node) bool {
	call := containerOf(value).Parent()
	name := call.Child(role.Callee).LastName()
	isOption := name.Name() == nameFixture && containerOf(value).Child(role.Label).Text() != "params"
	if !name.Exists() || givesBack[name.Text()] && !isOption {
		return false
	}
	answer := r.resolve(name)
	if answer.First().IsBuiltIn() {
		return strings.HasPrefix(answer.First().File.Path, "django")
	}
	return r.isOutsideCallee(name)
}

var givesBack = setOf("parametrize param fixture Thread submit partial add_argument set_defaults Choice field")

// attributesNamed returns the workspace's attributes of a name, of any class or module.
func (r *rules) attributesNamed(name tree.Name) []core.Symbol {
	return r.namesakes.Get(r.Resolver, name, func() []core.Symbol {
		return slices.Clip(core.Keep(r.Named(tree.Python, name), func(s core.Symbol) bool {
			isGlobal := s.Parent().IsFile() && !isMainGuard(s.Node().Parent().Parent())
			return !s.IsOutside() && (isGlobal || isClassSymbol(s.Parent()))
		}))
	})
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
	if target.Kind() != tree.Ident || !isFunction(scopeOf(target)) || r.lookUp(target).scope != scopeOf(target) {
		return false
	}
	for _, use := range r.readsOf(target.Name(), scopeOf(target)) {
		value := containerOf(use)
		isText := value.Parent().Kind() == tree.Call && r.takesOnlyText(value.Parent())
		if !isText && !isComparison(value.Parent()) && value.Role() != role.Condition &&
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
	if takesNamesAlone[name] || isPatch[name] || name == "parametrize" {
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
	isLookedUp := (isPatch[taker] || isLoader[taker]) && literal.Parent().Child(role.Argument) == literal
	for i, part := range parts {
		way := core.Way{At: literal, Span: spanOf(start, part), Via: via.String}
		start += uint32(len(part)) + 1
		var targets []core.Symbol
		switch {
		case takesNamesAlone[taker]:
			targets, way.Doubt = f.attributesNamed(tree.NameOf(part)), core.NamedInString
		case i == 0, value == nil && isDictKey(literal):
			continue
		default:
			value, targets, way.Doubt = f.nextInPath(file, value, parts[i-1], part)
		}
		way.IgnoresName = isLookedUp && way.Doubt == core.NoDoubt
		f.reach(way, targets...)
		way.IgnoresName = false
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
		return r.moduleType(r.subModule(from, r.moduleOf(value), part)), nil, core.NoDoubt
	}
	if value == nil {
		doubt = core.NamedInString
		targets = core.Keep(r.Named(tree.Python, tree.NameOf(part)), func(s core.Symbol) bool {
			isModule := path.Base(moduleKey(s.File)) == last || last == "__main__" && s.File == from
			return s.Parent().Text() == last || s.Parent().IsFile() && isModule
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
			answer := r.answer(r.global(r.moduleOf(alternative), name))
			targets = slices.Concat(targets, answer.Targets, answer.Others)
		case class.Exists():
			before := len(targets)
			for _, subtype := range r.withSubtypes(class) {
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

// stringValue returns the text of a string literal that has no escapes.
func stringValue(n tree.Node) (string, bool) {
	if n.Kind() != tree.Literal || n.Op() != token.String || n.Text() == "" {
		return "", false
	}
	return pytree.Unquoted(n.Text()), true
}
