package csharp

import (
	"cmp"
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

// This file finds where a type or an object is handed to code that may use its members by reflection.

// powers are what such code may do.
type powers uint8

const (
	constructs powers = 1 << iota // it runs constructors
	inspects                      // it reads and writes the public fields and properties, as a serializer does
	scans                         // it looks for subtypes, and constructs those
	allPowers  = constructs | inspects | scans
)

// escape is one place where that happens.
type escape struct {
	at     tree.Node
	typ    *core.Type
	powers powers
	to     string // who gets it
}

// scanNames list the types of an assembly.
var scanNames = namesOf("GetTypes GetExportedTypes GetNestedTypes DefinedTypes ExportedTypes DeclaredNestedTypes")

var (
	// plainLibrary matches the namespaces and types of the model that use no member of what they are given by name.
	plainLibrary = regexp.MustCompile(`^(System\.(\w+|(Collections|Linq|Threading|IO|Diagnostics|Buffers)\..*|Text\.\w+)` +
		"(`\\d+)?$|Microsoft.Extensions.Caching|Xunit|Moq)")
	// factories construct a type, and do no more with it.
	factories = regexp.MustCompile(`^(Activator|ActivatorUtilities|Lazy|Mock|` +
		`(Try)?Add(Keyed)?(Singleton|Scoped|Transient)|AddHostedService)$`)
	// locators only use a type as a key.
	locators = regexp.MustCompile(`^(Get(Required)?(Keyed)?Services?|CreateLogger|GetCustomAttributes?)$`)
	// typeFacts are the members of a Type that lead to none of its members.
	typeFacts = regexp.MustCompile(`^(\w*Name|Namespace|Assembly|Module|ToString|Equals|GetHashCode|` +
		`Is[A-Z][a-z]+(Type)?)$`)
)

// findEscapes reports the members that are in reach of other code from a node on.
func (f *finder) findEscapes(n tree.Node) {
	seeksData := f.seeks(wordData)
	if !seeksData && !f.seeks(wordMaking) {
		return
	}
	isSought := func(t *core.Type) bool { return isOwn(t) && f.seeks(t.Symbol.Name()) }
	f.escapesAt(n, seeksData, isSought, func(e escape) {
		for _, t := range core.Keep(f.carriedBy(e.at, e.typ), isSought) {
			key := escaped{f.Enclosing(e.at), t.Symbol, e.powers}
			if !f.escaped[key] {
				f.escaped[key] = true
				f.handOver(e, t.Symbol)
			}
		}
	})
}

// carriedBy returns the workspace's types and the generic parameters that t is made of, or may be if it is not known.
func (r *rules) carriedBy(n tree.Node, t *core.Type) (carried []*core.Type) {
	for pending := []*core.Type{t}; len(pending) > 0; pending = pending[1:] {
		switch t := pending[0]; {
		case t == nil:
			carried = append(carried, core.Keep(r.ownTypesOf(n).types, isOwn)...)
		case isOwn(t) || t.Is(core.Parameter):
			carried = append(carried, t)
			fallthrough
		case t.Symbol.Name() != nameLogger:
			pending = append(pending, t.Args...)
		}
	}
	return carried
}

// nameLogger has a generic argument that only names a category.
var nameLogger = tree.NameOf("ILogger")

// escaped is an escape as far as its repeats in one declaration add nothing.
type escaped struct {
	from, typ core.Symbol
	powers    powers
}

func (f *finder) handOver(e escape, class core.Symbol) {
	way := core.Way{At: e.at, Via: via.Outside, Note: class.Text() + " is handed to " + e.to}
	made := []core.Symbol{class}
	if e.powers&inspects != 0 {
		if f.seeks(wordData) {
			// The data of the type has it as a Proxy, which spares a way for each member.
			data := way
			data.Targets = []core.Symbol{class}
			f.report(data)
		}
		made = append(made, f.contentsOf(class)...)
	}
	if e.powers&constructs == 0 || !f.seeks(wordMaking) {
		return
	}
	way.Via = via.Framework
	if e.powers&scans != 0 {
		subtypes := core.Keep(f.AllSubtypes(class), isConcrete)
		scan := way
		scan.Note = "a scan for " + class.Text() + " can find it"
		for _, subtype := range subtypes {
			f.reach(scan, subtype)
			f.reach(scan, f.constructors(subtype)...)
		}
	}
	for _, s := range core.Keep(made, isConcrete) {
		f.reach(way, core.Keep(f.constructors(s), func(s core.Symbol) bool { return !s.Kind().IsType() })...)
	}
}

func isConcrete(s core.Symbol) bool {
	return s.Kind() != tree.Interface && !s.Has(mod.Abstract|mod.Static)
}

// escapesAt visits the escapes that lie in one node: those of types and, if asked, of values.
// It may leave out those that carry no wanted type.
func (r *rules) escapesAt(n tree.Node, ofValues bool, wanted func(*core.Type) bool, visit func(escape)) {
	matters := func(at tree.Node, t *core.Type) bool { return slices.ContainsFunc(r.carriedBy(at, t), wanted) }
	hand := func(at tree.Node, t *core.Type, can powers, to string) {
		if can != 0 {
			visit(escape{at, t, can, to})
		}
	}
	switch {
	case n.Role() == role.Argument && n.Parent().Kind() == tree.Generic && matters(n, r.writtenType(n)):
		hand(n, r.writtenType(n), r.powersOverArguments(n.Parent()), n.Parent().LastName().Text())
	case n.Kind() == tree.Expression && n.Name() == wordTypeof && !isOnlyCompared(n):
		can := constructs | inspects
		if r.scansTypes() || placeOf(n).Role() == role.Argument && r.powersOfCall(placeOf(n).Parent()) == allPowers {
			can |= scans
		}
		hand(n, r.writtenType(n.Child(role.Type)), can, "reflection")
	case n.Kind() == tree.Method && r.isAction(r.SymbolOf(n)):
		for _, part := range append(slices.Collect(n.All(role.Param)), n) {
			if written := part.Child(role.Type); written.Exists() {
				hand(written, r.writtenType(written), constructs|inspects, "the web framework")
			}
		}
	case n.Kind() == tree.Lambda && placeOf(n).Role() == role.Argument && hasWrittenParams(n):
		// A framework may fill the parameters of a handler.
		call := placeOf(n).Parent()
		for p := range n.All(role.Param) {
			if t := r.binding(p).typ; matters(p, t) && !r.callsOwn(call) {
				hand(p, t, r.powersOfCall(call)&^scans, calleeName(call))
			}
		}
	case n.Kind() == tree.Call:
		if t := r.handedReceiver(n, ofValues); t != nil && matters(n, t) {
			hand(n, t, inspects, calleeName(n))
		}
		for _, t := range r.inferredArguments(n, ofValues) {
			if t != nil && matters(n, t) {
				hand(n, t, r.powersOfCall(n), calleeName(n))
			}
		}
	case !ofValues:
	case n.Kind() == tree.Cast && kindOf(r.typeOf(n)) == tree.Enum:
		hand(n, r.typeOf(n), inspects, "a cast, which may give any of its members")
	}
	if !ofValues || !isConverted(n) || r.binding(n).sort == aType {
		return
	}
	if t := r.typeOf(n); kindOf(r.underlying(t)) != tree.Enum && matters(n, t) {
		can, to := r.powersOfPlace(n)
		hand(n, t, can&inspects, to)
	}
}

// isOnlyCompared reports whether nothing is done with a Type but to compare it, or to ask it for a plain fact.
// What is looked up in it at once is told by the lookup.
func isOnlyCompared(value tree.Node) bool {
	parent := value.Parent()
	name := parent.Child(role.Member)
	if parent.Kind() == tree.Member {
		return typeFacts.MatchString(name.Text()) || lookupKinds[name.Name()] == methods
	}
	return parent.Kind() == tree.Binary && parent.Op() != token.QuestionQuestion
}

func calleeName(call tree.Node) string {
	return cmp.Or(call.Child(role.Callee).LastName().Text(), call.Child(role.Type).LastName().Text(), "other code")
}

// handedReceiver returns the type of the receiver that a call hands to an outside extension or to reflection, or nil.
func (r *rules) handedReceiver(call tree.Node, ofValues bool) *core.Type {
	name := call.Child(role.Callee).LastName()
	switch {
	case !ofValues:
	case name.Name() == nameGetType && !isOnlyCompared(call):
		return r.reflectedType(call)
	case kindOf(r.typeOf(receiverOf(name))) == tree.Enum:
	case r.callsUnknownExtension(call), r.callsForeignExtension(call):
		return r.typeOf(receiverOf(name))
	}
	return nil
}

// callsUnknownExtension reports whether neither the type of a call's receiver nor an extension in sight has the method.
func (r *rules) callsUnknownExtension(call tree.Node) bool {
	name := call.Child(role.Callee).LastName()
	t := r.typeOf(receiverOf(name))
	g := r.binding(call.Child(role.Callee)).group
	return t != nil && g != nil && len(g.members) == 0 && len(r.extensionsNamed(g.lookup, t)) == 0 &&
		(isOwn(t) || !isOutside(t) && r.inheritedCounts(t, name.Text()) == "")
}

func (r *rules) callsForeignExtension(call tree.Node) bool {
	return slices.ContainsFunc(r.binding(call).chosen, func(o *candidate) bool {
		return isExtension(o.Symbol) && r.isOfForeignType(o.Symbol)
	})
}

// inferredArguments returns the generic arguments that a call infers. Only those of the workspace's own methods
// are constructed, so for the library's it resolves the call only if values count too.
func (r *rules) inferredArguments(call tree.Node, ofValues bool) (types []*core.Type) {
	callee := call.Child(role.Callee)
	isOwnGeneric := func(s core.Symbol) bool { return !s.IsOutside() && arityOf(s) > 0 }
	if callee.Kind() == tree.Generic {
		return nil
	}
	if !ofValues && !slices.ContainsFunc(r.Named(tree.CSharp, callee.LastName().Name()), isOwnGeneric) {
		return nil
	}
	for _, chosen := range r.binding(call).chosen {
		for _, s := range chosen.slots {
			types = append(types, s.typ)
		}
	}
	return types
}

// powersOfPlace returns what the place of a value may do with it, and a name for that place.
func (r *rules) powersOfPlace(n tree.Node) (powers, string) {
	place := placeOf(n)
	call := place.Parent()
	if place.Role() == role.Argument && call.Kind() != tree.Index {
		chosen := r.invocation(call).chosen
		passed := passedNodes(call)
		isGeneric := func(o *candidate) bool {
			at := len(o.targets) - len(passed) + slices.Index(passed, place)
			return at >= 0 && o.params[o.targets[at]].typ.IsGeneric()
		}
		if can := r.powersOfCall(call); can != 0 && (!r.callsOwn(call) || slices.ContainsFunc(chosen, isGeneric)) {
			return can, calleeName(call)
		}
		// The library's methods that take any object only print or compare it, but a collection keeps it.
		keeps := func(o *candidate) bool { return o.in != nil && slices.ContainsFunc(o.in.Args, r.isObject) }
		if len(chosen) > 0 && chosen[0].IsOutside() && !keeps(chosen[0]) {
			return 0, ""
		}
	}
	t := r.expectedType(n)
	if r.isObject(t) || t.Is(core.Array) && r.isObject(t.Arg(0)) || r.isStoredOutside(place, t) {
		return inspects, "code that takes any object"
	}
	return 0, ""
}

// isStoredOutside reports whether a value is assigned to what has no known type, or to a member of a foreign one.
func (r *rules) isStoredOutside(place tree.Node, t *core.Type) bool {
	parent := place.Parent()
	target := parent.Child(role.Label)
	if parent.Kind() == tree.Assign && !takesAnyType(parent.First()) {
		target = parent.First()
	}
	return target.Exists() && (t == nil || r.isOfForeignType(r.binding(target).First()))
}

// powersOverArguments returns what a generic type or method may do with its type arguments.
func (r *rules) powersOverArguments(generic tree.Node) powers {
	if generic.Role() == role.Callee {
		return r.powersOfCall(generic.Parent())
	}
	switch m := r.binding(generic); {
	case !isOwn(m.typ) && strings.HasSuffix(generic.LastName().Text(), "Logger"):
		return 0
	case r.isForeign(m.typ):
		return constructs | inspects
	case m.sort != aType || !m.typ.Is(core.Named):
		return 0
	case m.typ.Symbol.IsOutside():
		return r.powersOfLibrary(m.typ.Symbol) &^ scans
	default:
		return r.powersOfGeneric(m.typ.Symbol)
	}
}

// powersOfCall returns what a callee may do with the types that it is given.
func (r *rules) powersOfCall(call tree.Node) (can powers) {
	m := r.invocation(call)
	name := call.Child(role.Callee).LastName()
	callee := r.binding(call.Child(role.Callee))
	for _, chosen := range m.chosen {
		if !chosen.IsOutside() && len(chosen.variables) > 0 {
			can |= r.powersOfGeneric(chosen.Symbol)
		}
	}
	library := r.binding(receiverOf(name)).typ
	switch {
	case r.callsOwn(call), m.Doubt == core.Misfit, r.fits(locators, name.Text()):
		return can
	case r.fits(factories, name.Text()):
		return constructs
	case len(m.chosen) > 0:
		return r.powersOfLibrary(cmp.Or(declaringType(m.chosen[0].Symbol), m.chosen[0].Symbol))
	case !name.Exists():
		library = m.typ
	case kindOf(callee.typ) == tree.Delegate:
		return 0
	case r.callsUnknownExtension(call):
		return allPowers
	case callee.group != nil && len(callee.group.members) == 0:
		// The model lacks an overload of one of its extensions.
		for _, s := range slices.Concat(r.extensionsNamed(callee.group.lookup, library)...) {
			if s.IsOutside() {
				can |= r.powersOfLibrary(declaringType(s))
			}
		}
		if can != 0 {
			return can
		}
	}
	switch {
	case isOwn(library) && !name.Exists(), library.Is(core.Array):
		return 0
	case library.Is(core.Named) && library.Symbol.IsOutside():
		return r.powersOfLibrary(library.Symbol)
	}
	return allPowers
}

func (r *rules) callsOwn(call tree.Node) bool {
	chosen := r.invocation(call).chosen
	return len(chosen) > 0 && !chosen[0].IsOutside()
}

func (r *rules) powersOfLibrary(class core.Symbol) powers {
	return r.powers.Get(r.Resolver, class, func() powers {
		switch {
		case factories.MatchString(class.Text()):
			return constructs
		case class == r.enum.Symbol, r.isForeign(core.NamedType(class)):
		case plainLibrary.MatchString(r.documentationID(class)):
			return 0
		}
		return allPowers
	})
}

// powersOfGeneric returns what the code of a generic type or method, or what stands in for that, does with
// its type parameters.
func (r *rules) powersOfGeneric(s core.Symbol) powers {
	if r.inGeneric {
		return r.powersInBodies(s)
	}
	// Generic code is full of cycles. What is worked out from the outermost question can be kept in spite of them.
	return r.powers.Get(r.Resolver, s, func() powers {
		r.inGeneric = true
		defer func() { r.inGeneric = false }()
		return core.Apart(r.Resolver, func() powers { return r.powersInBodies(s) })
	})
}

func (r *rules) powersInBodies(s core.Symbol) powers {
	return r.bodyPowers.Get(r.Resolver, s, func() (can powers) {
		for i := range arityOf(s) {
			if r.hasConstraint(core.ParameterType(r.canonical(s), outerArity(s)+i), wordNew) {
				can |= constructs
			}
		}
		for _, body := range r.bodiesOf(s) {
			for n := range r.DetailNode(body).Subtree() {
				r.escapesAt(n, true, (*core.Type).IsGeneric, func(e escape) {
					if e.typ.IsGeneric() {
						can |= e.powers
					}
				})
			}
		}
		return can
	})
}

// bodiesOf returns the parts of a generic declaration, and the generic ones that may override or extend it.
func (r *rules) bodiesOf(s core.Symbol) []core.Symbol {
	var others []core.Symbol
	switch {
	case s.Kind() == tree.Interface:
		others = r.AllSubtypes(s)
	case s.Has(mod.Forward | mod.Virtual):
		others = r.loadable(s.File, s.Name())
	}
	return slices.Concat(r.parts(s), core.Keep(others, func(other core.Symbol) bool {
		return other != s && !other.IsOutside() && arityOf(other) > 0 && other.Kind().IsType() == s.Kind().IsType()
	}))
}
