package delphi

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// usedUnit is an entry of a uses clause.
type usedUnit struct {
	name        string       // in lower case
	key         tree.Name    // the last part of that
	files       []*core.File // none if it lies outside the workspace and the model; several if it is ambiguous
	units       []*unit      // of files
	exported    bool         // it is used by the interface part
	conditional bool         // some builds lack it
	isNamesake  bool         // it was found by its name alone, and an outside unit has that too
	inactive    bool         // the configured one does
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func unitStem(file string) (string, bool) {
	name := strings.ToLower(path.Base(file))
	if stem, isUnit := strings.CutSuffix(name, ".pp"); isUnit {
		return stem, true
	}
	return strings.CutSuffix(name, ".pas")
}

// used returns the units that u uses in any build: the last first, and then System.
func (c *catalog) used(u *unit) []usedUnit {
	u.usesOnce.Do(func() {
		for item := range importItems(u.file) {
			// Only the interface of a library's unit is ever read.
			if u.file.Origin != core.FromLibrary || item.Parent().Modifiers().Has(mod.Public) {
				u.uses = append(u.uses, c.entriesFor(u.file, item)...)
			}
		}
		slices.Reverse(u.uses)
		u.uses = append(u.uses, usedUnit{name: "system", files: []*core.File{c.system}, exported: true})
		for i, used := range u.uses {
			for _, file := range used.files {
				u.uses[i].units = append(u.uses[i].units, c.of(file))
			}
		}
	})
	return u.uses
}

// entriesFor returns what an item of a uses clause means in other projects, and then in the file's own.
func (c *catalog) entriesFor(from *core.File, item tree.Node) (entries []usedUnit) {
	own := usedUnit{name: strings.ToLower(item.Child(role.Path).Text()), files: c.find(from, item)}
	own.key = nameOf(lastPart(own.name))
	own.exported = item.Ancestor(tree.Import).Modifiers().Has(mod.Public)
	own.isNamesake = item.Child(role.Value).Text() == "" && c.mayMeanOutside(from, own)
	own.inactive = item.Ancestor(tree.Inactive).Exists()
	for _, file := range c.findElsewhere(from, item) {
		other := usedUnit{name: own.name, key: own.key, files: []*core.File{file}, exported: own.exported}
		other.conditional = true
		other.inactive = true
		entries = append(entries, other)
	}
	own.conditional = item.Is(delphitree.Conditional) || len(entries) > 0
	return append(entries, own)
}

func importItems(file *core.File) func(yield func(tree.Node) bool) {
	return func(yield func(tree.Node) bool) {
		more := true
		file.Outline.Root().Walk(func(n tree.Node) bool {
			more = more && (n.Kind() != tree.ImportItem || yield(n))
			return more && (n.Kind() == tree.Module || !n.Kind().IsDeclaration())
		})
	}
}

// defaultUnitScopes are the prefixes that a new project tries before a unit's name.
var defaultUnitScopes = []string{"System", "Winapi", "Vcl", "System.Win", "Data"}

// find returns the files that an entry of a uses, contains or requires clause may name.
func (c *catalog) find(from *core.File, item tree.Node) []*core.File {
	return c.findFor(from.Project(), from, item)
}

// findElsewhere returns the other files that an entry names in the projects that can compile its unit.
// Where a project declares no unit scopes, its command line may give any.
func (c *catalog) findElsewhere(from *core.File, item tree.Node) (others []*core.File) {
	if from.Outside {
		return nil
	}
	name := strings.ToLower(item.Child(role.Path).Text())
	own, sameName := c.find(from, item), c.byLastPart[lastPart(name)]
	isRenamed := len(own) > 0 && !own[0].Outside && !slices.Contains(sameName, own[0])
	isRival := func(file *core.File) bool { return !slices.Contains(own, file) }
	hasRival := isRenamed || slices.ContainsFunc(sameName, isRival)
	for _, p := range c.units[from].projects() {
		if !hasRival && p.UnitAliases[name] == "" {
			continue
		}
		found := c.findFor(p, from, item)
		if len(found) == 0 {
			found = core.Keep(sameName, func(file *core.File) bool {
				declared := strings.ToLower(moduleOf(file).Text())
				return declared == name || len(p.UnitScopes) == 0 && strings.HasSuffix(declared, "."+name)
			})
		}
		for _, file := range found {
			if !file.Outside && !slices.Contains(own, file) && !slices.Contains(others, file) {
				others = append(others, file)
			}
		}
	}
	return others
}

// projectsFor returns those that list a file, or have it on their search path.
func (c *catalog) projectsFor(file *core.File) []*project.Project {
	u := c.units[file]
	return core.Keep(c.program.Projects, func(p *project.Project) bool {
		isOnPath := u.stem != "" && p.Language == tree.Delphi && slices.Contains(p.SearchPaths, u.folder)
		return isOnPath || slices.Contains(file.Projects, p)
	})
}

// findFor is find under the settings of one project.
func (c *catalog) findFor(owner *project.Project, from *core.File, item tree.Node) []*core.File {
	name := strings.ToLower(item.Child(role.Path).Text())
	if owner != nil && item.Ancestor(tree.Import).Modifiers().Has(mod.Extern) {
		return c.requiredPackage(owner, name)
	}
	if file := c.atWrittenPath(from, item); file != nil {
		return []*core.File{file}
	}
	var scopes []string
	if owner != nil {
		scopes = owner.UnitScopes
		name = cmp.Or(owner.UnitAliases[name], name)
		for _, scoped := range scopedNames(name, slices.Concat(owner.UnitScopes, []string{namespaceOf(owner)})) {
			if files := c.byStem[scoped]; len(files) > 0 {
				return c.nearest(owner, from, files)
			}
		}
	}
	if file := c.outsideUnit(from, name, scopes); file != nil {
		return []*core.File{file}
	}
	return nil
}

// aliasesOf returns the last parts of the other names that projects give to a unit, whose name is in lower case.
func (c *catalog) aliasesOf(unit string) []tree.Name { return slices.Clip(c.aliases[lastPart(unit)]) }

func (c *catalog) addAliases(p *project.Project) {
	for _, alias := range slices.Sorted(maps.Keys(p.UnitAliases)) {
		unit, name := lastPart(p.UnitAliases[alias]), nameOf(lastPart(alias))
		if !slices.Contains(c.aliases[unit], name) {
			c.aliases[unit] = append(c.aliases[unit], name)
		}
	}
}

// namespaceOf returns the "A.B" of a program called "A.B.C", which is tried before the names of its units.
func namespaceOf(p *project.Project) string { return strings.TrimSuffix(p.Name, path.Ext(p.Name)) }

func scopedNames(name string, scopes []string) []string {
	names := []string{name}
	for _, scope := range scopes {
		names = append(names, strings.ToLower(scope)+"."+name)
	}
	return names
}

func writtenPath(from *core.File, item tree.Node) string {
	written := item.Child(role.Value).Text()
	if written == "" {
		return ""
	}
	return path.Join(path.Dir(from.Path), strings.ReplaceAll(unquote(written), `\`, "/"))
}

func (c *catalog) atWrittenPath(from *core.File, item tree.Node) *core.File {
	written := writtenPath(from, item)
	stem, _ := unitStem(written)
	for _, file := range c.byStem[stem] {
		if strings.EqualFold(file.Path, written) {
			return file
		}
	}
	return nil
}

func (c *catalog) requiredPackage(owner *project.Project, name string) []*core.File {
	for _, reference := range owner.References {
		for _, file := range reference.Project.Files {
			if strings.EqualFold(path.Base(file), name+".dpk") && c.program.File(file) != nil {
				return []*core.File{c.program.File(file)}
			}
		}
	}
	return nil
}

// nearest chooses among units of one name: those that the project lists, then its search path in order,
// then its packages, then the folder of the file that asks, then its own of several like trees.
func (c *catalog) nearest(owner *project.Project, from *core.File, files []*core.File) []*core.File {
	if len(files) == 1 {
		return files
	}
	folderOf := func(file *core.File) string { return c.units[file].folder }
	preferences := []func(*core.File) bool{func(file *core.File) bool {
		isOnPath := slices.Contains(owner.SearchPaths, folderOf(file))
		return owner.Kind != project.Workspace && slices.Contains(file.Projects, owner) && !isOnPath
	}}
	for _, folder := range owner.SearchPaths {
		preferences = append(preferences, func(file *core.File) bool { return folderOf(file) == folder })
	}
	preferences = append(preferences,
		func(file *core.File) bool {
			isRequired := func(p *project.Project) bool { return p != owner && c.program.Sees(owner, p) }
			return slices.ContainsFunc(file.Projects, isRequired)
		},
		func(file *core.File) bool { return folderOf(file) == folderOf(from) })
	for _, preferred := range preferences {
		if kept := core.Keep(files, preferred); len(kept) > 0 {
			return kept
		}
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	paths = project.WithoutCopies(paths, from.Path, func(path string) bool { return c.program.File(path) != nil })
	return core.Keep(files, func(file *core.File) bool { return slices.Contains(paths, file.Path) })
}

// answerForUnits returns the answer for a name that means one of files.
func (c *catalog) answerForUnits(files []*core.File) core.Answer {
	if len(files) == 0 {
		return core.Unresolved(core.External)
	}
	var answer core.Answer
	for _, file := range files {
		answer.Targets = append(answer.Targets, c.of(file).module)
	}
	return answer
}

// Problems reports the units whose written path lies in the workspace and leads nowhere.
func (r *rules) Problems(file *core.File) (problems []core.Problem) {
	for item := range importItems(file) {
		written, name := writtenPath(file, item), item.Child(role.Path)
		isOutside := written == "" || strings.HasPrefix(written, "../") || strings.ContainsAny(written, ":$")
		if !isOutside && !item.Ancestor(tree.Inactive).Exists() && len(r.units.find(file, item)) == 0 {
			message := fmt.Sprintf("the unit %s is not at %s", name.Text(), written)
			problems = append(problems, core.Problem{Code: core.UnresolvedImport, Span: name.Span(), Message: message})
		}
	}
	return problems
}

func (u *unit) lacksInclude() bool {
	return slices.ContainsFunc(u.file.Outline.Includes, func(i tree.Include) bool { return i.Path == "" && !i.Inactive })
}
