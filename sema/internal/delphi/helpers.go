package delphi

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// helper is a class or record helper, as one unit sees it.
type helper struct {
	symbol
	extended    *typ
	conditional bool // some builds lack it
	inactive    bool // the configured one does
}

// helpersOf returns the helpers that a unit can see in any build, nearest first.
func (r *rules) helpersOf(u *unit) []helper {
	// The types that they extend would otherwise let every name in the unit vary.
	return core.Regardless(r.Resolver, func() []helper {
		return r.helpers.Get(r.Resolver, u, func() (helpers []helper) {
			add := func(declared []symbol, used usedUnit) {
				for _, s := range slices.Backward(declared) {
					h := helper{symbol: s, extended: r.selfType(s), inactive: used.inactive || s.Decl().Inactive}
					h.conditional = used.conditional || delphitree.IsConditional(s.Node())
					if h.extended != nil {
						helpers = append(helpers, h)
					}
				}
			}
			add(u.helpers, usedUnit{})
			for _, used := range r.units.used(u) {
				for _, other := range used.units {
					add(core.Keep(other.helpers, isExported), used)
				}
			}
			return helpers
		})
	})
}

// helpersFor returns those of a unit's helpers that extend t itself.
func (r *rules) helpersFor(u *unit, t *typ) (helpers []helper) {
	name := t.Name
	switch {
	case t.Is(core.Builtin):
		name = builtinOf(t).declaredAs
	case !t.Is(core.Named) && (!t.Is(core.Outside) || name == 0):
		return nil
	}
	for _, h := range r.helpersOf(u) {
		hasSameHead := h.extended.Symbol == t.Symbol && h.extended.Name == name
		if hasSameHead && (len(t.Args) == 0 || core.Same(h.extended, t) != core.No) {
			helpers = append(helpers, h)
		}
	}
	return helpers
}

// searchHelper tries the one helper of t that applies, which is the nearest in scope ("Class and Record Helpers").
func (r *rules) searchHelper(l *lookup, t *typ) bool {
	if l.typesOnly {
		return false
	}
	for _, h := range r.helpersFor(l.site.unit, t) {
		switch {
		case h.File == l.site.file && !l.follows(h.symbol):
		case h.inactive && !l.inactive:
			r.vary()
		case r.searchHelperAncestors(l, h):
			return true
		case !h.inactive && (r.build == 0 || !h.conditional):
			return false
		}
	}
	return false
}

// searchHelperAncestors tries a helper and those that it inherits from.
func (r *rules) searchHelperAncestors(l *lookup, h helper) bool {
	l.inBranch = h.conditional
	defer func() { l.inBranch = false }()
	for ancestor := range r.ancestors(genericInstance(h.symbol)) {
		if ancestor.Is(core.Named) && r.searchMembers(l, ancestor, false) {
			return true
		}
	}
	return false
}

// noteHelpers collects the members of the helpers that may apply at an outside ancestor of t.
// What that one is an alias of, or descends from, is not known; the model leaves out some classes too.
func (r *rules) noteHelpers(l *lookup, t, ancestor *typ) {
	class := ancestor.Symbol
	isModel := class.IsPartial() && class.Kind() == tree.Class && class.Name() != nameObjectType
	// Free Pascal's string may be an AnsiString.
	isString := ancestor.Is(core.Builtin) && builtinOf(ancestor).class == texts
	if l.typesOnly || l.name == everyName || len(l.helped) > 0 || !ancestor.Is(core.Outside) && !isModel && !isString {
		return
	}
	isClass := isModel || t.Symbol.Kind() == tree.Class
	for _, h := range r.helpersOf(l.site.unit) {
		isOfOtherKind := isClass && h.Kind() != tree.Class || isModel && !h.extended.Is(core.Outside)
		if h.IsOutside() || isOwn(h.extended) || isOfOtherKind || isString && h.extended != ansiString {
			continue
		}
		trial := lookup{name: l.name, arity: l.arity, at: l.at, site: l.site, inactive: true}
		r.searchHelperAncestors(&trial, h)
		l.helped = append(l.helped, trial.found...)
	}
}
