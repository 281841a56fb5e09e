package rust

import (
	"slices"
	"strings"
	"unicode"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// form is the way in which a name is written.
type form uint8

const (
	anyForm form = iota // a macro may put it anywhere
	bare
	dotted
	qualified
	label
)

// shape is what the text around a name tells about its target.
type shape struct {
	form      form
	qualifier tree.Name // the name before "::", or that of the struct whose field it labels; zero if it tells nothing
	isLoose   bool      // no more is known

	ns        namespace
	isCall    bool
	arguments int // negative if their number varies
	isGeneric bool
}

// clues are the Facts of a Pattern.
type clues struct {
	shape
	isNarrowed bool
	among      []core.Symbol // all the members that it may then mean
}

func shapeOf(name tree.Node) shape {
	whole := name.Whole()
	s := shape{form: bare, ns: namespaceOf(whole), isGeneric: whole.Kind() == tree.Generic}
	switch {
	case isDotted(name):
		s.form = dotted
		s.isLoose = !name.Parent().Child(role.Receiver).Exists()
	case name.Role() == role.Member:
		s.form = qualified
		s.qualifier = name.Parent().Child(role.Receiver).LastName().Name()
		s.isLoose = name.Is(tree.Doubtful)
	case whole.Role() == role.Label:
		s.form = label
		s.qualifier = holderOf(whole.Parent()).Child(role.Type).LastName().Name()
	}
	s.isCall = whole.Role() == role.Callee && whole.Parent().Kind() == tree.Call
	s.arguments = countOf(whole.Parent(), role.Argument)
	if name.Is(tree.Doubtful) {
		s.arguments = -1
	}
	s.isLoose = s.isLoose || importItemAround(whole).Exists()
	return s
}

// countOf returns the number of arguments or parameters, or -1 if cfg or "..." makes it vary.
func countOf(holder tree.Node, as role.Role) int {
	for child := range holder.Children() {
		if child.Kind() == tree.Inactive || child.Kind() == tree.Attribute && as == role.Argument ||
			child.Role() == as && (child.First().Kind() == tree.Attribute || child.Modifiers().Has(mod.Variadic)) {
			return -1
		}
	}
	return holder.Count(as)
}

// fits reports whether the kind and the parameters of a declaration allow a use of this shape.
func (s shape) fits(target core.Symbol) bool {
	kind := target.Kind()
	isMember := kind == tree.Field || target.Parent().Kind() == tree.Impl || target.Parent().Kind() == tree.Trait
	isMethod := takesReceiver(target)
	switch {
	case s.form == anyForm:
		return true
	case s.form == label:
		return kind == tree.Field || kind == tree.Alias && isMember
	case s.form == dotted && s.isLoose:
		return kind == tree.Field || isMethod
	case s.form == dotted && s.isCall:
		return isMethod && s.fitsCall(target, 1)
	case s.form == dotted:
		return kind == tree.Field
	case s.form == bare && isMember, kind == tree.Field:
		return false
	case s.isLoose:
		return true
	case s.ns == macros:
		return kind == tree.Macro || isProcMacro(target) || derivedName(target) != 0
	}
	return kind != tree.Macro && (!s.isCall || !kind.IsRoutine() || s.fitsCall(target, 0))
}

type shapedName struct {
	shape
	name  tree.Name
	sight *sight
}

// fitting is a member, and the impl that it stands in, if any.
type fitting struct {
	core.Symbol
	impl *impl
}

// membersFitting returns the workspace's members in sight that have a name, and allow the shape of its use.
func (r *rules) membersFitting(name tree.Node) []fitting {
	key := shapedName{shapeOf(name), name.Name(), r.sightOf(r.Enclosing(name))}
	key.qualifier = 0
	return r.fitting.Get(r.Resolver, key, func() (members []fitting) {
		for _, s := range core.Keep(r.inSight(key.sight, r.catalog().members[key.name]), key.fits) {
			member := fitting{Symbol: s}
			if s.Parent().Kind() == tree.Impl {
				member.impl = r.implOf(s.Parent())
			}
			members = append(members, member)
		}
		return members
	})
}

// fitsCall follows the Reference, "Call expressions": there are no default arguments and no overloads.
func (s shape) fitsCall(routine core.Symbol, receivers int) bool {
	params := countOf(routine.Node(), role.Param)
	hasRoom := params < 0 || s.arguments < 0 || params == s.arguments+receivers
	return hasRoom && (!s.isGeneric || routine.Node().Child(role.TypeParam).Exists() || s.form == qualified)
}

func (r *rules) PatternOf(name tree.Node) core.Pattern {
	known := &clues{shape: shapeOf(name)}
	isMoved := r.mayBeMoved(name) || r.mayNotBeAUse(name)
	switch {
	case isMoved && known.form == bare && known.ns != macros && !isPrefix(name.Whole()):
		known.form = anyForm
	case isMoved:
		known.arguments = -1
		known.isLoose = known.isLoose || known.form == qualified
	case known.form == bare && name.Parent().Kind() == tree.Labeled && name.Parent().First().Is(rusttree.Shorthand):
		// The name in Point { x } stands for a field too.
		known.form = anyForm
	case known.form == dotted || known.form == qualified:
		known.among, known.isNarrowed = r.findingsAround(name).among[name.Index()]
	}
	pattern := r.Resolver.PatternOf(name)
	pattern.Facts = known
	return pattern
}

func (r *rules) Admits(s core.Symbol, use *core.Pattern) bool {
	known, isParsed := use.Facts.(*clues)
	switch {
	case s.IsFile():
		return true
	case !isParsed:
		return r.admitsWord(s, use)
	case known.isNarrowed && !slices.Contains(known.among, s):
		return false
	}
	return known.fits(s) && r.mayQualify(known.shape, s) && r.canUse(use.From, s)
}

var declaringWord = nameSet("fn struct enum trait mod let")

// cutLastWord splits a text before the word that it ends with, which may be empty.
func cutLastWord(text string) (rest, word string) {
	start := len(text)
	for tree.IsInWord(text, start-1) {
		start--
	}
	return text[:start], text[start:]
}

// admitsWord is Admits for a word that is not in the tree.
func (r *rules) admitsWord(s core.Symbol, use *core.Pattern) bool {
	word := shape{isLoose: true}
	before := strings.TrimRightFunc(use.Before, unicode.IsSpace)
	rest, previous := cutLastWord(strings.TrimRight(before, ": \t"))
	switch {
	case strings.HasSuffix(before, "::"):
		word.form = qualified
		if use.IsEmbedded && previous != "" && r.isOwnName(nameOf(previous), use.From.File) {
			word.qualifier = nameOf(previous)
		}
	case strings.HasSuffix(before, ":"):
		if previous != "" && strings.HasSuffix(rest, "$") {
			// It is the kind of a fragment, as in $value:expr.
			return false
		}
	case strings.HasSuffix(before, ".") && !strings.HasSuffix(before, ".."):
		word.form = dotted
	case declaringWord[nameOf(previous)]:
		// Only an impl that a macro or a doc test writes makes a use of a name by declaring it.
		return previous == "fn" && s.Parent().Kind() == tree.Trait
	}
	if use.IsEmbedded && !r.isOpenToDocTests(s, use.From) {
		return false
	}
	if use.IsEmbedded && word.form == anyForm && s.Kind() != tree.Field {
		word.form = bare
	}
	return word.fits(s) && r.mayQualify(word, s)
}

// isOwnName reports whether a name in a file's doc tests is no alias that they declare themselves.
func (r *rules) isOwnName(name tree.Name, file *core.File) bool {
	mayRename := file.Outline.MayQuote(nameOf("as")) || file.Outline.MayQuote(nameOf("type"))
	return name != words.selfType && (!mayRename || len(r.Named(tree.Rust, name)) > 0)
}

// isOpenToDocTests holds that a doc test is a crate of its own, with the dependencies of a test.
func (r *rules) isOpenToDocTests(s, from core.Symbol) bool {
	isPublic := s.Has(mod.Public) || attribute(s.Node(), words.macroExport).Exists()
	return isPublic && r.sees(&crate{project: r.crateOf(from).project}, r.placeOf(s.File))
}

// mayQualify reports whether the name before a use can stand for what s is a member of.
func (r *rules) mayQualify(use shape, s core.Symbol) bool {
	owner := s.Parent()
	var names []tree.Name
	switch {
	case use.qualifier == 0:
		return true
	case owner.Kind() == tree.Impl:
		self := r.implOf(owner).self
		if self == nil || isAbstract(self) || self.Is(core.Outside) {
			return true
		}
		trait := owner.Node().Child(role.Base).LastName()
		names = []tree.Name{writtenSelf(owner), self.Symbol.Name(), self.Name, trait.Name()}
	case s.Kind() == tree.Field:
		names = []tree.Name{owner.Name()}
	default:
		// Any module may export it again, and any type may have a trait.
		return true
	}
	return r.mayStandFor(use.qualifier, names, maxAliases)
}

// maxAliases bounds a chain of aliases, past which a name may stand for anything.
const maxAliases = 4

func (r *rules) mayStandFor(name tree.Name, names []tree.Name, depth int) bool {
	mayBeMade := !isPrimitive(name) && len(r.macros().writers.files) > 0 && len(r.Named(tree.Rust, name)) == 0 ||
		r.macros().mayBeWritten(name)
	if name == 0 || depth == 0 || slices.Contains(names, name) || mayBeMade {
		return true
	}
	return slices.ContainsFunc(r.catalog().aliases[name], func(next tree.Name) bool {
		return next != name && r.mayStandFor(next, names, depth-1)
	})
}

// canUse reports whether the code in a declaration may use s (the Reference, "Visibility and privacy").
// What a macro writes is judged where it is called, and nothing is known of a file that no crate is seen to mount.
func (r *rules) canUse(from, s core.Symbol) bool {
	here, there := r.placeOf(from.File), r.placeOf(s.File)
	if from.Kind() == tree.Macro || here.crate.isStray || there.crate.isStray {
		return true
	}
	isShared := len(here.further)+len(there.further) > 0
	return (isShared || s.Kind() == tree.Macro || r.canSee(moduleOf(from), s)) &&
		here.some(func(at *placement) bool { return r.sees(at.crate, there) })
}

// sees reports whether a crate holds a file, or depends on a library that does, however indirectly.
func (r *rules) sees(from *crate, file *placement) bool {
	owner := from.project
	return !isPackage(owner) || file.some(func(at *placement) bool {
		to := at.crate
		leadsThere := func(reference project.Reference) bool {
			return from.uses(reference) && r.sightFrom(reference.Project).has(to.project)
		}
		isLibrary := r.graph.libraries[to.project] == to
		return to == from || isLibrary && (to.project == owner || slices.ContainsFunc(owner.References, leadsThere))
	})
}
