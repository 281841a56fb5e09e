package delphi

import (
	"maps"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// This file has what run-time type information can reach by name.

// reflected is a set of the kinds of declaration that can be looked up ("Working with RTTI").
type reflected uint8

const (
	publishedMethods reflected = 1 << iota
	publishedFields
	publishedProperties
	publicMethods
	publicProperties
	allFields
	constructors
	namedTypes

	state = publicProperties | allFields | constructors // what a serializer reads and writes
)

// reflector is a routine that gets at declarations through run-time type information.
type reflector struct {
	finds   reflected
	subject subjectPlace
	byName  bool // it takes a name, and else goes through all that it can find
}

func (r reflector) takesName() bool { return r.byName || r.subject == inGetType }

// subjectPlace is where a reflector is given the object or type that it looks into.
type subjectPlace uint8

const (
	inArguments subjectPlace = iota
	inReceiver
	inGetType // in a call of TRttiContext.GetType nearby
)

var reflectors = func() map[tree.Name]reflector {
	table := map[tree.Name]reflector{}
	add := func(routine reflector, names string) {
		for _, name := range namesOf(names) {
			table[name] = routine
		}
	}
	add(reflector{publishedMethods, inReceiver, true}, "MethodAddress")
	add(reflector{publishedFields, inReceiver, true}, "FieldAddress")
	add(reflector{publishedProperties, inArguments, true}, `GetPropInfo FindPropInfo IsPublishedProp GetPropValue
		SetPropValue GetOrdProp SetOrdProp GetInt64Prop SetInt64Prop GetStrProp SetStrProp GetFloatProp SetFloatProp
		GetEnumProp SetEnumProp GetSetProp SetSetProp GetObjectProp SetObjectProp GetMethodProp SetMethodProp
		GetVariantProp SetVariantProp GetInterfaceProp SetInterfaceProp`)
	add(reflector{publicMethods, inGetType, true}, "GetMethod")
	add(reflector{publicMethods, inGetType, false}, "GetMethods GetDeclaredMethods")
	add(reflector{publicProperties, inGetType, true}, "GetProperty GetIndexedProperty")
	add(reflector{publicProperties, inGetType, false}, "GetProperties GetDeclaredProperties GetIndexedProperties")
	add(reflector{allFields, inGetType, true}, "GetField")
	add(reflector{allFields, inGetType, false}, "GetFields GetDeclaredFields")
	add(reflector{namedTypes, inArguments, true}, "FindType GetClass FindClass")
	add(reflector{state, inArguments, false}, `TypeInfo ObjectToJsonString ObjectToJsonObject JsonToObject Serialize
		Deserialize Populate Marshal Unmarshal`)
	return table
}()

var (
	nameRtti      = nameOf("Rtti")
	nameGetType   = nameOf("GetType")
	nameTypeInfo  = nameOf("TypeInfo")
	nameClassType = nameOf("ClassType")
	nameClassInfo = nameOf("ClassInfo")
	nameFormat    = nameOf("Format")
)

// reflectedAs returns the kinds of lookup that can find s. These are the compiler's defaults for {$RTTI}.
func (r *rules) reflectedAs(s symbol) (kinds reflected) {
	if s.Kind().IsType() {
		return namedTypes
	}
	if !isStructure(s.Parent()) {
		return 0
	}
	var ifPublished, ifPublic reflected
	switch s.Kind() {
	case tree.Field:
		kinds, ifPublished = allFields, publishedFields
	case tree.Property:
		ifPublic, ifPublished = publicProperties, publishedProperties
	case tree.Method:
		ifPublic, ifPublished = publicMethods, publishedMethods
	case tree.Constructor:
		ifPublic = publicMethods | constructors
	}
	if s.Has(mod.Public) {
		kinds |= ifPublic
	}
	if r.isPublished(s) {
		kinds |= ifPublished
	}
	return kinds
}

// reflection is what one file looks up.
type reflection struct {
	keys     map[tree.Name]reflected // by the name of each reflector or wrapper, what it finds
	computed reflected               // what it looks up by names that are no constants
	wrappers map[symbol]reflector    // its routines that look into whatever they are given
}

// reflectionOf reads the bodies of a file. An answer that asks this rests on them, so it should ask a seeker first.
func (r *rules) reflectionOf(file *core.File) reflection {
	return core.Regardless(r.Resolver, func() reflection {
		return r.reflections.Get(r.Resolver, file, func() reflection {
			all := reflection{keys: map[tree.Name]reflected{}, wrappers: map[symbol]reflector{}}
			for n := range r.Detail(file).Root().Subtree() {
				if n.Kind() == tree.Ident && n.Role() != role.Name && reflectors[n.Name()].finds != 0 {
					r.builds[0].addReflector(&all, n)
				}
			}
			return all
		})
	})
}

// seeker is a file that mentions a reflector, with the most that its reflection can be.
type seeker struct {
	file            *core.File
	finds, computed reflected
	mayWrap         bool
}

func (c *catalog) findSeekers() (seekers []seeker) {
	for _, file := range c.program.Mentioning(tree.Delphi, slices.Collect(maps.Keys(reflectors))...) {
		seekers = append(seekers, c.units[file].seeker())
	}
	return seekers
}

func seekerOf(file *core.File) seeker {
	s := seeker{file: file}
	for name, routine := range reflectors {
		if !file.Outline.MayMention(name) || routine.subject == inGetType && !file.Outline.MayMention(nameRtti) {
			continue
		}
		s.finds |= routine.finds
		s.mayWrap = s.mayWrap || routine.finds != namedTypes && name != nameTypeInfo
		if routine.takesName() {
			s.computed |= routine.finds
		}
	}
	return s
}

// wrappersBeside returns the reflection of the file of a routine or class, if that may be or have a wrapper.
func (r *rules) wrappersBeside(s symbol) reflection {
	if s.IsOutside() || !s.Kind().IsRoutine() && !isStructure(s) || !r.units.of(s.File).seeker().mayWrap {
		return reflection{}
	}
	return r.reflectionOf(s.File)
}

func (r *rules) addReflector(all *reflection, callee tree.Node) {
	routine, isReflector := r.outsideReflector(callee, r.bind(callee))
	if !isReflector {
		return
	}
	all.keys[callee.Name()] |= routine.finds
	found := r.inspect(callee, routine)
	if found.name.isWhole || !found.isOpen && !routine.byName {
		return
	}
	if routine.takesName() {
		all.computed |= routine.finds
	}
	around := r.Enclosing(callee)
	if !found.isOpen || routine.finds == namedTypes || !around.Kind().IsRoutine() {
		return
	}
	header := r.units.of(around.File).header(around)
	for _, s := range append(core.Keep(slices.Collect(header.Parent().Children()), isConstructor), header) {
		wrapper := all.wrappers[s]
		wrapper.byName = routine.byName && (wrapper.byName || wrapper.finds == 0)
		wrapper.finds |= routine.finds
		all.wrappers[s] = wrapper
		if isConstructor(s) {
			s = s.Parent()
		}
		all.keys[s.Name()] |= routine.finds
	}
}

func isConstructor(s symbol) bool { return s.Kind() == tree.Constructor }

// outsideReflector returns the routine of the run-time library that a name calls, if it is a reflector.
func (r *rules) outsideReflector(callee tree.Node, b binding) (routine reflector, found bool) {
	routine, found = reflectors[callee.Name()]
	isOutside := !b.local.Exists() && (len(b.members) == 0 || b.members[0].IsOutside())
	switch {
	case !found || !isOutside:
		return routine, false
	case routine.subject == inGetType:
		return routine, callee.File().MayMention(nameRtti)
	case callee.Name() == nameTypeInfo:
		// That is how a record is given to a serializer. For a class, it mostly serves to register editors.
		return routine, isRecord(r.underlying(r.subjectType(callee.Parent()).Arg(0)))
	}
	return routine, true
}

// reflectionKeys returns the names of the reflectors that the workspace calls, and that could find s.
func (r *rules) reflectionKeys(s symbol) (keys []tree.Name) {
	kinds := r.reflectedAs(s)
	for _, seeker := range core.Keep(r.units.seekers(), func(s seeker) bool { return s.finds&kinds != 0 }) {
		for name, finds := range r.reflectionOf(seeker.file).keys {
			if finds&kinds != 0 {
				keys = append(keys, name)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// inspection is what one call of a reflector is given.
type inspection struct {
	subjects []*typ // of the workspace
	isOpen   bool   // it may be given others
	name     text
	nameAt   tree.Node
}

// text is what is known of a string: all of it, or how it begins and ends.
type text struct {
	prefix, suffix string
	isWhole        bool
}

func (t text) isKnown() bool { return t.prefix != "" || t.suffix != "" }

func (t text) fits(name string) bool {
	name = strings.ToLower(name)
	return name == t.prefix || !t.isWhole && strings.HasPrefix(name, t.prefix) && strings.HasSuffix(name, t.suffix)
}

// textOf reads constants, the ends of a concatenation, and those of a format. Of a dotted name it gives the last part.
func (r *rules) textOf(n tree.Node) text {
	known := func(n tree.Node) string { return strings.ToLower(r.constantText(n)) }
	if whole := known(n); whole != "" {
		return text{prefix: lastPart(whole), isWhole: true}
	}
	if n.Kind() == tree.Call && n.LastName().Name() == nameFormat {
		format := known(n.Child(role.Argument))
		prefix, _, _ := strings.Cut(format, "%")
		return text{prefix: lastPart(prefix), suffix: format[min(len(format), strings.LastIndexByte(format, '%')+len("%s")):]}
	}
	if n.Kind() != tree.Binary {
		return text{}
	}
	first := n
	for first.Kind() == tree.Binary {
		first = first.First()
	}
	return text{prefix: lastPart(known(first)), suffix: lastPart(known(n.Last()))}
}

func (r *rules) inspect(callee tree.Node, routine reflector) (found inspection) {
	given := passedTo(callee)
	for i := 0; routine.takesName() && i < len(given) && !found.name.isKnown(); i++ {
		found.nameAt = given[i]
		found.name = r.textOf(given[i])
	}
	var subjects []*typ
	switch routine.subject {
	case inArguments:
		subjects = r.typesAt(delphitree.TypeArguments(callee))
		for _, argument := range given {
			subjects = append(subjects, r.subjectType(argument))
		}
	case inReceiver:
		subjects = []*typ{r.selfType(r.Owner(r.methodAround(callee)))}
		if callee.Role() == role.Member {
			subjects = []*typ{r.subjectType(callee.Parent().First())}
		}
	case inGetType:
		around := callee.Ancestor(tree.Function, tree.Method, tree.Constructor, tree.Destructor, tree.Module)
		subjects = r.typesAskedIn(around)
		found.isOpen = len(subjects) == 0
	}
	for _, t := range subjects {
		found.add(r, t)
	}
	found.isOpen = found.isOpen && (routine.subject != inArguments || len(found.subjects) == 0)
	return found
}

// typesAskedIn returns the distinct types that a routine gives to GetType.
func (r *rules) typesAskedIn(routine tree.Node) []*typ {
	return r.askedTypes.Get(r.Resolver, routine, func() (types []*typ) {
		for n := range routine.Subtree() {
			if n.Kind() != tree.Call || n.LastName().Name() != nameGetType {
				continue
			}
			t := r.subjectType(n.Child(role.Argument))
			if !slices.ContainsFunc(types, func(known *typ) bool { return core.Equal(known, t) }) {
				types = append(types, t)
			}
		}
		return types
	})
}

// add notes a subject. A value of an outside class may be one of the workspace's descendants.
func (found *inspection) add(r *rules, t *typ) {
	switch subject := r.underlying(r.instanceOf(t)); {
	case isOwn(subject):
		found.subjects = append(found.subjects, subject)
	case !t.Is(core.Meta) || subject.Is(core.Parameter):
		found.isOpen = true
	}
}

// subjectType looks through "X.ClassType", "X.ClassInfo" and "TypeInfo(X)".
func (r *rules) subjectType(n tree.Node) *typ {
	switch name := n.LastName().Name(); {
	case name == nameTypeInfo && n.Kind() == tree.Call:
		return r.typeOf(n.Child(role.Argument))
	case name != nameClassType && name != nameClassInfo:
		return r.typeOf(n)
	case n.Kind() == tree.Member:
		return core.Deeper(r.Resolver, func() *typ { return r.subjectType(n.First()) })
	}
	return r.selfType(r.Owner(r.methodAround(n)))
}

// reflect reports what a call of a reflector can get to.
func (f finder) reflect(callee tree.Node, b binding) {
	routine, isReflector := f.outsideReflector(callee, b)
	isWrapper := false
	for _, m := range b.members {
		if wrapper, found := f.wrappersBeside(m.symbol).wrappers[m.symbol]; found {
			routine, isWrapper = wrapper, true
		}
	}
	if !isReflector && !isWrapper {
		return
	}
	found := f.inspect(callee, routine)
	var candidates []symbol
	switch {
	case routine.finds != namedTypes && (!found.isOpen || isWrapper && !found.name.isKnown()):
		candidates = f.membersOfAll(found.subjects, routine.finds&state == state)
	case found.name.isWhole:
		candidates = f.Named(tree.Delphi, nameOf(found.name.prefix))
	case found.name.isKnown(), routine.finds&(publishedMethods|publishedFields) != 0:
		candidates = f.units.reflectable()
	default:
		candidates = f.membersOfAll(found.subjects, false)
	}
	way := core.Way{At: callee, Via: via.Framework, Note: callee.Text() + " can get to it by RTTI"}
	if found.name.isKnown() {
		way = core.Way{At: found.nameAt, Via: via.String, Note: callee.Text() + " looks it up"}
	}
	f.reachReflected(way, core.Keep(candidates, func(s symbol) bool {
		return f.wanted(s.Name()) && found.name.fits(s.Text()) && f.reflectedAs(s)&routine.finds != 0 &&
			f.units.mayMeet(f.FileOf(callee), s.File)
	}))
}

// literal reports what a string names, if it may get to a place that looks up such things by a computed name.
func (f finder) literal(n tree.Node) {
	holder := n.Parent()
	if holder.Op() == token.Plus {
		return
	}
	name := nameOf(lastPart(unquote(n.Text())))
	if !f.wanted(name) || holder.Kind() == tree.Call && reflectors[holder.LastName().Name()].byName {
		return
	}
	file, around := f.FileOf(n), f.Enclosing(n)
	isShared := around.Kind().IsData() && isExported(around)
	way := core.Way{At: n, Via: via.String, Doubt: core.NamedInString, Note: "RTTI may look it up by this name"}
	f.reachReflected(way, core.Keep(f.Named(tree.Delphi, name), func(s symbol) bool {
		// A published property is exposed whatever names it.
		kinds := f.reflectedAs(s)
		if kinds&publishedProperties != 0 || !f.units.mayMeet(file, s.File) {
			return false
		}
		return slices.ContainsFunc(f.units.seekers(), func(seeker seeker) bool {
			other := seeker.file
			return kinds&seeker.computed != 0 && f.units.mayMeet(file, other) &&
				(isShared || f.maySee(file, s.File) || f.maySee(file, other) || f.maySee(other, file)) &&
				kinds&f.reflectionOf(other).computed != 0
		})
	}))
}

func (f finder) reachReflected(way core.Way, found []symbol) {
	for _, s := range found {
		f.reachMember(way, member{symbol: s}, nameRead, nameWrite)
	}
}

// membersOfAll returns the members that values of some types can have. A deep search goes on into their types.
func (r *rules) membersOfAll(types []*typ, isDeep bool) (members []symbol) {
	seen := map[symbol]bool{}
	for pending := slices.Clone(types); len(pending) > 0; pending = pending[1:] {
		t := r.underlying(pending[0])
		if isDeep && t != nil && !seen[pending[0].Symbol] {
			pending = append(pending, t.Args...)
		}
		if isOwn(pending[0]) && !isStructure(pending[0].Symbol) {
			seen[pending[0].Symbol] = true
		}
		if !isOwn(t) || seen[t.Symbol] {
			continue
		}
		owners := slices.Clone(r.withSubtypes(t.Symbol))
		for ancestor := range r.ancestors(r.parentOf(t)) {
			if isOwn(ancestor) {
				owners = append(owners, ancestor.Symbol)
			}
		}
		for _, owner := range core.Keep(owners, func(s symbol) bool { return !seen[s] }) {
			seen[owner] = true
			for s := range owner.Children() {
				members = append(members, s)
				if isDeep && (s.Kind() == tree.Field || s.Kind() == tree.Property) {
					pending = append(pending, r.valueOf(member{symbol: s}))
				}
			}
		}
	}
	return members
}

// findReflectable returns the workspace's types and their members.
func (c *catalog) findReflectable() (symbols []symbol) {
	for _, file := range c.program.Files(tree.Delphi) {
		for s := range file.Symbols() {
			if s.Kind().IsType() || isStructure(s.Parent()) {
				symbols = append(symbols, s)
			}
		}
	}
	return symbols
}

// constantText returns the value of a string made of literals, constants and "+", or "" if it is anything else.
func (r *rules) constantText(n tree.Node) string {
	const maxParts = 64
	var text strings.Builder
	pending := []tree.Node{n}
	for parts := 0; len(pending) > 0; parts++ {
		n = pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch b := r.bind(nameIn(n)); {
		case parts > maxParts:
			return ""
		case n.Kind() == tree.Literal && strings.HasPrefix(n.Text(), "'"):
			text.WriteString(unquote(n.Text()))
		case n.Kind() == tree.Binary && n.Op() == token.Plus:
			pending = append(pending, n.Last(), n.First())
		case n.Kind() == tree.Paren:
			pending = append(pending, n.First())
		case len(b.members) == 1 && b.members[0].Kind() == tree.Constant && b.doubt == core.NoDoubt:
			pending = append(pending, b.members[0].Node().Child(role.Value))
		default:
			return ""
		}
	}
	return text.String()
}

// unquote returns the text of a string literal that holds no character codes.
func unquote(literal string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(literal, "'"), "'"), "''", "'")
}
