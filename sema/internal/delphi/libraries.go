package delphi

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// outsideUnit returns the unit of an installed library that has a name under some scopes, or else the model's, or nil.
// The model's own imports come here too, so that each outside type has one declaration.
func (c *catalog) outsideUnit(from *core.File, name string, scopes []string) *core.File {
	names := scopedNames(name, slices.Concat(scopes, defaultUnitScopes))
	modelled := slices.IndexFunc(names, func(scoped string) bool { return c.models[scoped] != nil })
	if modelled >= 0 {
		// Free Pascal, and Delphi before XE2, have the same unit with no scope.
		_, unscoped, _ := strings.Cut(names[modelled], ".")
		names = append(names, unscoped)
	}
	for _, scoped := range names {
		if scoped == "system" || scoped == "" {
			break
		}
		if file, _ := c.program.Libraries.Module(from, scoped); file != nil {
			return file
		}
	}
	if modelled < 0 {
		return nil
	}
	return c.models[names[modelled]]
}

// commonUnits come with a compiler, and have no model.
var commonUnits = namesOf(`Actions ActiveX Buttons Character Clipbrd ComCtrls ComObj Consts Crt DB Dos Grids Hash JSON
	Masks Menus Objects Printers Process Registry ShellAPI Sockets Strings Themes Threading WinSock ZLib Zip`)

// mayMeanOutside reports whether the compiler may take an outside unit for one of the workspace,
// since neither a project nor the folder of its user leads to that.
func (c *catalog) mayMeanOutside(from *core.File, used usedUnit) bool {
	owner := from.Project()
	isReached := func(file *core.File) bool {
		isSeen := func(p *project.Project) bool { return p.Kind != project.Workspace && c.program.Sees(owner, p) }
		return file.Outside || path.Dir(file.Path) == path.Dir(from.Path) || slices.ContainsFunc(file.Projects, isSeen)
	}
	if from.Outside || len(used.files) == 0 || slices.ContainsFunc(used.files, isReached) {
		return false
	}
	return slices.Contains(commonUnits, nameOf(used.name)) || c.outsideUnit(from, used.name, nil) != nil
}

func (c *catalog) usesNamesake(file *core.File) bool {
	return slices.ContainsFunc(c.used(c.of(file)), func(used usedUnit) bool { return used.isNamesake })
}

// isFreePascals reports whether a file belongs to Free Pascal or Lazarus.
func isFreePascals(file *core.File) bool {
	return file.Origin == core.FromLibrary && (file.Library.Name == "fpc" || file.Library.Name == "lazarus")
}

// isWholeFor reports whether a unit has just what the compiler of another file finds in it.
func isWholeFor(unit, user *core.File) bool {
	isCompiledAlike := user.Project() != nil && strings.EqualFold(path.Ext(user.Project().Path), ".lpr")
	return !unit.Partial && (!isFreePascals(unit) || isCompiledAlike)
}
