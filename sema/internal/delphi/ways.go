package delphi

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// The keys of the ways that have no name. No file mentions them, so they come with others that choose the files.
var (
	keyIndexing    = nameOf("[index]")
	keyOperators   = nameOf("[operator]")
	keyConversions = nameOf("[conversion]")
)

// finder reports the ways of one tree in one build.
type finder struct {
	*rules
	wanted func(tree.Name) bool
	report func(core.Way)
}

// Ways reports what the language calls unnamed, and what run-time type information can reach.
func (r *rules) Ways(root tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	indexes := wanted(keyIndexing) && len(r.units.facts().defaults) > 0
	operates := wanted(keyOperators) && r.mayCallOperator(root, func(s symbol) bool { return !isConversion(s) })
	converts := wanted(keyConversions) && r.mayCallOperator(root, isConversion)
	isReflective := slices.ContainsFunc(r.units.seekers(), func(s seeker) bool { return s.computed != 0 })
	find := func(n tree.Node, visit func(finder, tree.Node)) {
		r.eachBuild(func(in *rules) bool {
			visit(finder{in, wanted, report}, n)
			return true
		})
	}
	for n := range root.Subtree() {
		switch kind := n.Kind(); {
		case kind == tree.Ident && n.Role() != role.Name && wanted(n.Name()) && r.hasUnnamedWays(n):
			find(n, finder.name)
		case kind == tree.Literal && n.Op() == token.String && isReflective:
			find(n, finder.literal)
		case kind == tree.ForEach && wanted(nameMembership):
			find(n.Child(role.Value), finder.loop)
		case kind == tree.Index && indexes:
			find(n, finder.index)
		case operates && (kind == tree.Binary || kind == tree.Unary || kind == tree.Call || kind == tree.Assign):
			find(n, finder.operator)
		}
		if n.Kind() == tree.Ident && wanted(n.Name()) && r.mayRaise(n) {
			find(n, finder.raise)
		}
		if converts && isConsumed(n) {
			find(n, finder.conversion)
		}
	}
}

// mayCallOperator reports whether a tree can see a record with an operator of some kind.
func (r *rules) mayCallOperator(root tree.Node, isOfKind func(symbol) bool) bool {
	return slices.ContainsFunc(r.units.facts().operators, func(s symbol) bool {
		return isOfKind(s) && r.mayReach(r.FileOf(root), s)
	})
}

// reach reports a way to the workspace's symbols among some, if there are any.
func (f finder) reach(way core.Way, targets []symbol) {
	way.Targets = core.Keep(targets, func(s symbol) bool { return !s.IsOutside() })
	if f.build > 0 {
		way.Doubt = core.InactiveCode
	}
	if len(way.Targets) > 0 {
		f.report(way)
	}
}

// reachMember reports a way to a member, and if that is a property, to its accessors for some specifiers.
func (f finder) reachMember(way core.Way, m member, specifiers ...tree.Name) {
	f.reach(way, []symbol{m.symbol})
	way.IgnoresName = true
	f.reach(way, f.accessors(m, specifiers...))
}

// lead reports a lead to those of some members that a value of an unknown type may have there.
func (f finder) lead(way core.Way, members []symbol, specifiers ...tree.Name) {
	way.Doubt = core.UnknownReceiver
	for _, s := range members {
		if f.build == 0 && f.mayReach(f.FileOf(way.At), s) {
			f.reachMember(way, member{symbol: s}, specifiers...)
		}
	}
}

// WayKeys returns the words of the files that can run s without its name.
func (r *rules) WayKeys(s symbol) (keys []tree.Name) {
	s = r.units.of(s.File).header(s)
	keys = r.eventKeys(s)
	for _, served := range append(r.propertiesNaming(s), s) {
		keys = append(keys, r.reflectionKeys(served)...)
		if slices.Contains(enumeratorNames, served.Name()) {
			keys = append(keys, nameMembership)
		}
		hasName := func(property symbol) bool { return property.Name() == served.Name() }
		if served.Kind() == tree.Property && slices.ContainsFunc(r.units.facts().defaults, hasName) {
			keys = slices.Concat(keys, r.unitsExposing(s.File), []tree.Name{keyIndexing})
		}
	}
	switch {
	case isRecordOperator(s) && isConversion(s):
		keys = slices.Concat(keys, r.unitsExposing(s.File), []tree.Name{keyConversions})
	case isRecordOperator(s):
		keys = slices.Concat(keys, r.unitsExposing(s.File), []tree.Name{keyOperators})
	case s.Kind() == tree.EnumMember:
		keys = append(keys, r.WithAliases(tree.Delphi, s.Parent().Name())...)
	case s.Kind() == tree.Class:
		keys = append(keys, r.WithAliases(tree.Delphi, s.Name())...)
	case s.Kind() == tree.Constructor:
		for _, class := range r.withSubtypes(s.Parent()) {
			keys = slices.Concat(keys, r.SearchKeys(class), r.WithAliases(tree.Delphi, class.Name()))
		}
	}
	return keys
}

// Proxies returns the redeclarations of a property, whose uses are its own.
func (r *rules) Proxies(s symbol) (proxies []core.Proxy) {
	if s.Kind() != tree.Property {
		return nil
	}
	for _, class := range r.withSubtypes(s.Parent())[1:] {
		for _, other := range core.Keep(class.Declared(s.Name()), isRedeclaration) {
			if slices.Contains(symbolsOf(slices.Collect(r.declarationsOf(member{symbol: other}))), s) {
				proxies = append(proxies, core.Proxy{Symbol: other})
			}
		}
	}
	return proxies
}

// clues are the Facts of a Pattern.
type clues struct{ IsOfTypeParameter bool }

// PatternOf allows that another branch qualifies a name by a unit, and that a generic cannot see its arguments.
func (r *rules) PatternOf(name tree.Node) core.Pattern {
	pattern := r.Resolver.PatternOf(name)
	pattern.IsMember = pattern.IsMember && !name.Is(delphitree.Requalified)
	pattern.Spreads = pattern.IsCall && hasInactiveArguments(name.Whole().Parent())
	if name.Role() == role.Member && r.instanceOf(r.typeOf(name.Parent().First())).Is(core.Parameter) {
		pattern.Facts = &clues{IsOfTypeParameter: true}
	}
	return pattern
}

// Admits asks that the use can see s, that only a member follows a value, and that a call fits.
func (r *rules) Admits(s symbol, use *core.Pattern) bool {
	s = r.units.of(s.File).header(s)
	known, _ := use.Facts.(*clues)
	seesAll := known != nil && known.IsOfTypeParameter
	switch {
	case !seesAll && !r.mayReach(use.From.File, s), use.IsMember && !s.Parent().Kind().IsType():
		return false
	case !use.IsCall || use.Spreads || s.Kind().IsType() || use.From.File.Outline.Damaged():
		return true
	}
	if !s.Kind().IsRoutine() {
		return r.mayBeCalled(r.valueOf(member{symbol: s}))
	}
	return r.arityOf(s).Takes(use.Positional)
}

// mayReach reports whether code in a file could use s in some build.
func (r *rules) mayReach(from *core.File, s symbol) bool {
	switch {
	case r.units.hasTwin(from, s.File):
		return false
	case from == s.File || !moduleOf(from).Exists() || !moduleOf(s.File).Exists():
		return true
	case s.Has(mod.Private):
		return false
	case s.Parent().Kind().IsType():
		return r.maySee(from, s.File)
	}
	return r.mayUse(from, r.units.namesFor(s.File))
}

// maySee reports whether a file can have values of the types that another declares.
func (r *rules) maySee(from, to *core.File) bool {
	return from == to || r.mayUse(from, r.unitsExposing(to))
}

// mayUse reports whether a file may use a unit with one of some names. A damaged one may have lost its uses clause.
func (r *rules) mayUse(from *core.File, units []tree.Name) bool {
	u := r.units.of(from)
	if u.lacksInclude() || from.Outline.Damaged() && slices.ContainsFunc(units, from.Outline.MayQuote) {
		return true
	}
	return slices.ContainsFunc(r.units.used(u), func(used usedUnit) bool { return slices.Contains(units, used.key) })
}

// Entry takes the main source of a program or library.
func (r *rules) Entry(s symbol) core.Entry {
	if extension := strings.ToLower(path.Ext(s.File.Path)); s.IsFile() && (extension == ".dpr" || extension == ".lpr") {
		return core.Main
	}
	return core.NoEntry
}

// SearchKeys adds an attribute's short name, the last part of a unit's name, the properties
// that an accessor serves, and the bare "inherited" of a method that is declared again.
func (r *rules) SearchKeys(s symbol) (keys []tree.Name) {
	text := strings.ToLower(s.Text())
	switch kind := s.Kind(); {
	case kind == tree.Module:
		keys = []tree.Name{nameOf(lastPart(text)), nameOf(text[strings.IndexByte(text, '.')+1:])}
		return append(keys, r.units.aliasesOf(text)...)
	case kind == tree.Class:
		return []tree.Name{nameOf(strings.TrimSuffix(text, strings.ToLower(attributeSuffix)))}
	case !kind.IsRoutine():
		return nil
	}
	owner := r.Owner(s)
	for _, property := range r.propertiesNaming(s) {
		keys = append(keys, property.Name())
	}
	isRedeclared := slices.ContainsFunc(r.Named(tree.Delphi, s.Name()), func(other symbol) bool {
		class := other.Parent()
		return class != owner && (isHelper(class) || slices.Contains(r.withSubtypes(owner), class))
	})
	if isRedeclared || delphitree.Directive(r.units.of(s.File).header(s).Node(), nameMessage).Exists() {
		keys = append(keys, nameInherited)
	}
	return keys
}
