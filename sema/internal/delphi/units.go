package delphi

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// This file looks names up in the units that a file uses.

// export is what one used unit has to say about a name.
type export struct {
	*usedUnit
	declared []symbol
	doubt    core.Doubt
}

// exportsOf lists the used units that declare name, in the order of lookup
// ("Unit References and the Uses Clause").
func (r *rules) exportsOf(site *layout, name tree.Name) []export {
	exports, known := site.imported[name]
	if known {
		return exports
	}
	uses := r.units.used(site.unit)
	for i := range uses {
		e := export{usedUnit: &uses[i]}
		for _, u := range e.units {
			e.declared = append(e.declared, core.Keep(u.declared(u.module, name), isExported)...)
			if len(e.declared) == 0 && u.skipped[name] {
				e.doubt = core.DamagedFile
			}
		}
		if len(e.declared) > 0 || e.doubt != core.NoDoubt {
			exports = append(exports, e)
		}
	}
	site.imported[name] = exports
	return exports
}

func (l *lookup) sees(used *usedUnit) bool {
	return l.isInScopeOf(used) && (!used.inactive || l.inactive)
}

func (l *lookup) isInScopeOf(used *usedUnit) bool {
	return used.exported || l.at.Index() > l.site.privateUses
}

func (r *rules) searchUsedUnits(l *lookup) {
	for _, e := range r.exportsOf(l.site, l.name) {
		if r.offerExports(l, e) {
			return
		}
	}
	// The model of System is taken to be whole for the workspace. Other outside units may be of another version.
	isOutside := func(used usedUnit) bool {
		return l.sees(&used) && (len(used.files) == 0 || used.files[0].Outside && used.files[0] != r.units.system)
	}
	isInLibrary := l.site.file.Origin == core.FromLibrary
	l.outside = l.outside || isInLibrary || slices.ContainsFunc(r.units.used(l.site.unit), isOutside)
}

// offerExports takes what each of the files behind an ambiguous unit name declares.
func (r *rules) offerExports(l *lookup, e export) bool {
	if !l.sees(e.usedUnit) {
		if l.isInScopeOf(e.usedUnit) {
			r.vary()
		}
		return false
	}
	l.doubting(e.doubt)
	l.inBranch = e.conditional
	defer func() { l.inBranch = false }()
	if len(e.files) == 1 || l.name == everyName {
		return r.offer(l, e.declared, nil)
	}
	declared := core.Keep(e.declared, l.accepts)
	if !l.inactive {
		declared = r.activeAmong(declared)
	}
	if len(declared) > 0 {
		l.found = append(l.found, membersIn(nil, declared)...)
		l.doubting(core.UnseenImport)
	}
	return len(declared) > 0
}

// unitPrefix finds the unit whose name starts at the first name of a qualified one, preferring the longest.
// It returns the type that stands for the unit, or nil.
func (r *rules) unitPrefix(l *lookup) *typ {
	var prefix *typ
	consider := func(name string, position int) {
		if parts := spellsUnit(l.at, name); parts > 0 && (prefix == nil || parts > int(prefix.Index)) {
			prefix = core.NewType(typ{Form: unitForm, Index: int32(parts), Name: tree.Name(position)})
		}
	}
	consider(l.site.module.Text(), 0)
	uses := r.units.used(l.site.unit)
	for i := range uses {
		if used := &uses[i]; l.sees(used) {
			consider(used.name, i+1)
			if len(used.files) == 1 {
				consider(used.units[0].module.Text(), i+1)
			}
		}
	}
	return prefix
}

// spellsUnit returns the number of parts in a unit's name if the names from first on spell it, with more to follow.
func spellsUnit(first tree.Node, unitName string) (parts int) {
	if size := len(first.Text()); len(unitName) < size || len(unitName) > size && unitName[size] != '.' {
		return 0
	}
	name, whole := first, first
	for more := true; more; parts++ {
		var part string
		part, unitName, more = strings.Cut(unitName, ".")
		if !strings.EqualFold(part, name.Text()) || whole.Role() != role.Receiver || whole.Parent().Kind() != tree.Member {
			return 0
		}
		whole = whole.Parent()
		name = whole.Child(role.Member)
	}
	return parts
}

// filesOf returns the files of the unit that a prefix stands for.
func (r *rules) filesOf(site *layout, prefix *typ) []*core.File {
	if prefix.Name == 0 {
		return []*core.File{site.file}
	}
	return r.units.used(site.unit)[prefix.Name-1].files
}

// searchUnit looks in the unit that stands before a dot.
func (r *rules) searchUnit(l *lookup, prefix *typ) {
	if prefix.Name == 0 {
		r.searchDeclared(l, l.site.module)
		return
	}
	used := &r.units.used(l.site.unit)[prefix.Name-1]
	l.outside = len(used.files) == 0 || used.files[0].Outside
	for _, e := range r.exportsOf(l.site, l.name) {
		if e.name == used.name && r.offerExports(l, e) {
			return
		}
	}
}

// unitAnswer gives a unit to the last part of its name. The parts before it name nothing.
func (r *rules) unitAnswer(name tree.Node, prefix *typ) core.Answer {
	if prefix.Index > 1 {
		return core.Answer{Use: core.NoUse}
	}
	return r.units.answerForUnits(r.filesOf(r.layoutOf(name), prefix)).As(core.Read)
}
