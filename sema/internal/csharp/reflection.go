package csharp

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// This file finds the members and types that reflection looks up.

// memberKinds are the kinds of member that a lookup finds.
type memberKinds uint8

const (
	methods memberKinds = 1 << iota
	properties
	fields
	events
	nestedTypes
	allKinds = methods | properties | fields | events | nestedTypes
)

func (kinds memberKinds) has(s core.Symbol) bool {
	switch kind := s.Kind(); {
	case kind == tree.Method:
		return kinds&methods != 0
	case kind == tree.Property:
		return kinds&properties != 0
	case kind == tree.Event:
		return kinds&events != 0
	case kind.IsData():
		return kinds&fields != 0
	}
	return s.Kind().IsType() && kinds&nestedTypes != 0
}

// lookupKinds has the members of Type that find members.
var lookupKinds = func() map[tree.Name]memberKinds {
	byName := map[tree.Name]memberKinds{}
	for kinds, words := range map[memberKinds]string{
		methods: "GetMethod GetMethods GetRuntimeMethod GetRuntimeMethods GetDeclaredMethod DeclaredMethods",
		properties: `GetProperty GetProperties GetRuntimeProperty GetRuntimeProperties
			GetDeclaredProperty DeclaredProperties`,
		fields:      "GetField GetFields GetRuntimeField GetRuntimeFields GetDeclaredField DeclaredFields",
		events:      "GetEvent GetEvents GetRuntimeEvent GetRuntimeEvents GetDeclaredEvent DeclaredEvents",
		nestedTypes: "GetNestedType GetNestedTypes DeclaredNestedTypes",
		allKinds:    "GetMember GetMembers InvokeMember DeclaredMembers",
	} {
		for _, name := range namesOf(words) {
			byName[name] = kinds
		}
	}
	return byName
}()

func findReflecting(program *core.Program) map[*core.File]memberKinds {
	found := map[*core.File]memberKinds{}
	for _, file := range program.Mentioning(tree.CSharp, slices.Collect(maps.Keys(lookupKinds))...) {
		for name, kinds := range lookupKinds {
			if file.Outline.MayMention(name) {
				found[file] |= kinds
			}
		}
	}
	return found
}

func (x *index) indexReflectors() (reflectors map[tree.Name][]core.Symbol) {
	for file := range x.reflecting() {
		for s := range file.Symbols() {
			if !s.Has(mod.Override) && (arityOf(s) > 0 || s.Node().Child(role.Param).Exists()) {
				reflectors = appendAt(reflectors, s.Name(), s)
			}
		}
	}
	return reflectors
}

// spelling is what is known of a string: all of it, or how it begins and ends.
type spelling struct {
	prefix, suffix string
	whole          bool
}

func (s spelling) fits(name string) bool {
	if s.whole {
		return name == s.prefix
	}
	return strings.HasPrefix(name, s.prefix) && strings.HasSuffix(name, s.suffix)
}

var interpolated = regexp.MustCompile(`^[$@]*"([\w.]*)\{.*\}([\w.+]*)(,[^{}]*)?"$`)

func (r *rules) spellingOf(n tree.Node) spelling {
	if text := r.stringConstant(n); text != "" {
		return spelling{prefix: text, whole: true}
	}
	switch local := r.binding(n).Local; {
	case n.Kind() == tree.Ident && local.Kind() == tree.Local && !isReassigned(local) && !local.Holds(n):
		return core.Deeper(r.Resolver, func() spelling { return r.spellingOf(local.Child(role.Value)) })
	case n.Kind() == tree.Call && n.LastName().Text() == "Format":
		return formatSpelling(n.Child(role.Argument))
	case n.Kind() == tree.Interpolation:
		return formatSpelling(n)
	case n.Kind() == tree.Binary && n.Op() == token.Plus:
		first := n
		for first.Kind() == tree.Binary {
			first = first.First()
		}
		return spelling{prefix: r.stringConstant(first), suffix: r.stringConstant(n.Last())}
	}
	return spelling{}
}

func formatSpelling(format tree.Node) spelling {
	if !format.Exists() || !format.File().Detailed {
		return spelling{}
	}
	if parts := interpolated.FindStringSubmatch(format.File().Text[format.Span().Start:format.Span().End]); parts != nil {
		return spelling{prefix: parts[1], suffix: parts[2]}
	}
	return spelling{}
}

func isReassigned(local tree.Node) bool {
	return cmp.Or(local.Ancestor(tree.Method, tree.Constructor), local.File().Root()).Any(func(n tree.Node) bool {
		return n.Is(tree.Written) && n.Name() == local.Name()
	})
}

// reflectedType returns the type that a value of type Type stands for, or nil.
func (r *rules) reflectedType(n tree.Node) *core.Type {
	return core.Deeper(r.Resolver, func() *core.Type {
		name := n.Child(role.Callee).LastName()
		switch m := r.binding(n); {
		case n.Kind() == tree.Expression && n.Name() == wordTypeof:
			return r.writtenType(n.Child(role.Type))
		case name.Name() == nameGetTypeInfo, name.Text() == "MakeGenericType":
			return r.reflectedType(receiverOf(name))
		case name.Name() == nameGetType && n.Child(role.Argument).Exists():
			return nil
		case name.Name() == nameGetType && name.Role() == role.Member:
			return r.typeOf(receiverOf(name))
		case name.Name() == nameGetType:
			return r.selfType(r.enclosingType(n))
		case m.Local.Kind() == tree.Local && n.Kind() == tree.Ident && !isReassigned(m.Local):
			return r.reflectedType(m.Local.Child(role.Value))
		case m.First().Kind() == tree.Field:
			return r.reflectedType(m.First().Node().Child(role.Value))
		case m.First().Kind() == tree.Property && m.First().File == r.FileOf(n) && m.First().Has(mod.Static):
			return r.reflectedType(r.DetailNode(m.First()).Child(role.Body).First())
		}
		return nil
	})
}

// reflection is one lookup of members.
type reflection struct {
	kinds   memberKinds
	subject *core.Type // nil if it is not known, or no type of the workspace
	name    tree.Node  // none if it lists them all
	spelling
}

// reflectionAt returns the lookup that a member's name makes, if it is one.
func (r *rules) reflectionAt(name tree.Node) (found reflection, is bool) {
	if name.Role() != role.Member || lookupKinds[name.Name()] == 0 {
		return found, false
	}
	if t := r.typeOf(receiverOf(name)); t != nil && r.view(t, r.systemType.Symbol) == nil {
		return found, false
	}
	found.kinds = lookupKinds[name.Name()]
	subject := r.reflectedType(receiverOf(name))
	if isOwn(subject) {
		found.subject = subject
	} else if (subject.Is(core.Named) || isOutside(subject)) && kindOf(subject) != tree.Interface && !r.isObject(subject) {
		return found, false
	}
	if call := name.Whole().Parent(); call.Kind() == tree.Call && !strings.HasSuffix(name.Text(), "s") {
		found.name = r.argumentOf(call.Child(role.Argument)).node
		found.spelling = r.spellingOf(found.name)
	}
	return found, true
}

// isBlind reports whether neither the type nor the name is known where the lookup stands.
func (l reflection) isBlind() bool { return l.subject == nil && l.spelling == spelling{} }

// findNamed reports the members and types that a node names in a string, or has looked up.
func (f *finder) findNamed(n tree.Node) {
	switch n.Kind() {
	case tree.Ident:
		if search, is := f.reflectionAt(n); is {
			f.lookUpMembers(n, search)
		}
		if n.Role() != role.Name && f.mayBeReflector(n.Name()) {
			f.handToReflector(n)
		}
	case tree.Call:
		if n.Child(role.Callee).LastName().Name() == nameGetType && n.Child(role.Argument).Exists() {
			f.lookUpType(n.Child(role.Argument))
		}
	case tree.Literal:
		f.findInString(n)
	case tree.Method:
		// With no Name in its attribute, an accessor is named as what it reaches.
		if findAttribute(n, nameUnsafeAccessor).Exists() {
			way := core.Way{At: n.Child(role.Name), Via: via.String, Note: "UnsafeAccessor reaches it"}
			for _, s := range f.membersNamed(f.ownTypesOf(n.Child(role.Param)), n.Name()) {
				f.reach(way, s)
			}
		}
	}
}

var nameUnsafeAccessor = tree.NameOf("UnsafeAccessor")

func (f *finder) lookUpMembers(at tree.Node, search reflection) {
	way := core.Way{At: cmp.Or(search.name, at), Via: via.String, Note: at.Text() + " looks it up"}
	var members []core.Symbol
	switch {
	case search.subject != nil:
		members = f.reflectedMembers(search.subject.Symbol)
	case search.whole:
		members = f.loadable(f.file, tree.NameOf(search.prefix))
	case !search.isBlind():
		way.Doubt = core.NamedInString
		way.Pattern = core.Pattern{Prefix: search.prefix, Suffix: search.suffix, IsMember: true}
		f.report(way)
	}
	if search.spelling == (spelling{}) && !search.name.Exists() {
		way.Via, way.Note = via.Outside, at.Text()+" lists it"
	}
	// Only the lookups whose names begin with "Get" leave out what is not public, unless they are told otherwise.
	seesAll := search.whole || at.File().MayMention(nameNonPublic) || reflectsAll.MatchString(at.Text())
	for _, s := range members {
		if search.kinds.has(s) && search.fits(s.Text()) && (seesAll || s.Has(mod.Public) || isData(s)) {
			f.reach(way, s)
		}
	}
}

var reflectsAll = regexp.MustCompile(`Declared|Runtime`)

// reflectedMembers returns the members that a value of a type may have when the program runs.
func (r *rules) reflectedMembers(class core.Symbol) []core.Symbol {
	members := r.allMembers(class)
	for _, subtype := range r.AllSubtypes(class) {
		members = append(members, r.ownMembers(subtype)...)
	}
	return members
}

// lookUpType covers the names that are put together for Type.GetType. A whole one is a string like any other.
func (f *finder) lookUpType(name tree.Node) {
	known := f.spellingOf(name)
	known.suffix, _, _ = strings.Cut(known.suffix, ",")
	dot := strings.LastIndexByte(known.prefix, '.')
	qualifier, prefix := known.prefix[:max(dot, 0)], known.prefix[dot+1:]
	way := core.Way{At: name, Via: via.String, Note: "GetType looks it up"}
	switch space := f.global.find(qualifier); {
	case known.whole && name.Kind() != tree.Literal:
		last, _, _ := strings.Cut(prefix, ",")
		f.reachTypes(way, f.loadable(f.file, tree.NameOf(last)))
	case known.whole:
	case strings.ContainsAny(known.suffix, ".+"):
		f.reachTypes(way, f.loadable(f.file, tree.NameOf(known.suffix[strings.LastIndexAny(known.suffix, ".+")+1:])))
	case space != nil:
		for _, key := range slices.Sorted(maps.Keys(space.types)) {
			if (spelling{prefix: prefix, suffix: known.suffix}).fits(space.types[key][0].Text()) {
				f.reachTypes(way, space.types[key])
			}
		}
	case prefix != "" || known.suffix != "":
		way.Doubt = core.NamedInString
		way.Pattern = core.Pattern{Prefix: prefix, Suffix: known.suffix}
		f.report(way)
	}
}

// reachTypes reports the types among some symbols, and the constructors by which they may then be made.
func (f *finder) reachTypes(way core.Way, symbols []core.Symbol) {
	for _, s := range symbols {
		if s.Kind().IsType() && s.Kind() != tree.Alias && !s.IsOutside() {
			f.reach(way, s)
			f.reach(way, f.constructors(s)...)
		}
	}
}

// blindLookups returns, by their names, the routines and generic types of a file that look members up in whatever
// they are given. An answer that asks this rests on the file's bodies, so it should ask last.
func (r *rules) blindLookups(file *core.File) map[tree.Name]memberKinds {
	return r.in(nil).lookups.Get(r.Resolver, file, func() map[tree.Name]memberKinds {
		return core.Apart(r.Resolver, func() map[tree.Name]memberKinds {
			return r.in(file.Project()).blindLookupsIn(r.Detail(file).Root())
		})
	})
}

func (r *rules) mayBeReflector(name tree.Name) bool {
	named := r.reflectors()[name]
	return len(named) > 0 &&
		r.anyTakers.Get(r.Resolver, name, func() bool { return slices.ContainsFunc(named, r.takesAnything) })
}

// reflectorKinds returns what the blindLookups of a name look up. An outside callee stands only for those that
// may implement it.
func (f *finder) reflectorKinds(name tree.Name, callee core.Symbol) (kinds memberKinds) {
	for _, s := range f.loadableOf(f.file, f.reflectors()[name]) {
		mayBeMeant := !callee.IsOutside() ||
			callee.Parent().Kind() == tree.Interface && f.derives(f.canonical(s.Parent()), callee.Parent())
		if mayBeMeant && f.takesAnything(s) {
			kinds |= f.blindLookups(s.File)[name]
		}
	}
	return kinds
}

func (r *rules) blindLookupsIn(root tree.Node) map[tree.Name]memberKinds {
	found := map[tree.Name]memberKinds{}
	add := func(at tree.Node, kinds memberKinds) {
		for s := r.Enclosing(at); !isContainer(s); s = s.Parent() {
			if r.takesAnything(s) {
				found[s.Name()] |= kinds
			}
		}
	}
	for n := range root.Subtree() {
		if search, is := r.reflectionAt(n); is && search.isBlind() {
			add(n, search.kinds)
		}
	}
	// A public routine often leaves the lookup to a private one.
	for n := range root.Subtree() {
		if n.Kind() == tree.Ident && n.Role() == role.Callee && found[n.Name()] != 0 {
			add(n, found[n.Name()])
		}
	}
	return found
}

// takesAnything reports whether s can be given any type, or an object of any.
func (r *rules) takesAnything(s core.Symbol) bool {
	isAny := func(t *core.Type) bool { return r.isObject(t) || t.Names(r.systemType.Symbol) }
	return !s.Has(mod.Override) && (arityOf(s) > 0 || slices.ContainsFunc(r.signature(s).params, func(p param) bool {
		return isAny(p.typ) || isAny(p.typ.Arg(0))
	}))
}

// handToReflector reports the members of the types that are given to one of the blindLookups.
func (f *finder) handToReflector(name tree.Node) {
	whole := name.Whole()
	given := slices.Collect(whole.All(role.Argument))
	if whole.Role() == role.Callee || whole.Parent().Kind() == tree.New {
		given = slices.AppendSeq(given, whole.Parent().All(role.Argument))
	}
	callee := f.resolve(name).First()
	if f.reflecting()[callee.File] == 0 && !callee.Has(mod.Forward|mod.Virtual|mod.Partial) {
		return
	}
	if isExtension(callee) && name.Role() == role.Member && f.binding(receiverOf(name)).sort == aValue {
		given = append(given, receiverOf(name))
	}
	seesAll := callee.Has(mod.Forward) || callee.File.Outline.MayMention(nameNonPublic)
	way := core.Way{At: name, Via: via.Outside, Note: name.Text() + " looks up the members of what it is given"}
	for _, n := range given {
		n = f.argumentOf(n).node
		t := cmp.Or(f.reflectedType(n), f.binding(n).typ)
		if !isOwn(t) {
			continue
		}
		kinds := f.reflectorKinds(name.Name(), callee)
		for _, s := range f.allMembers(t.Symbol) {
			if kinds.has(s) && (seesAll || s.Has(mod.Public)) {
				f.reach(way, s)
			}
		}
	}
}
