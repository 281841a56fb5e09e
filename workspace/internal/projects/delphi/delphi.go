// Package delphi reads Delphi programs, libraries, packages and project groups.
package delphi

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/msbuild"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

type reader struct {
	*msbuild.Loader
	mainSources repo.Memo[string, *mainSource]
	units       repo.Memo[string, folderUnits]
}

// folderUnits are the units that lie directly in a folder.
type folderUnits struct {
	files  []string
	byName map[string]string // in lower case
}

// draft is a project whose references are still names.
type draft struct {
	*project.Project
	main   *mainSource
	listed []string
}

// Read adds a project for each .dproj, for each .dpr and .dpk that has none, for each .lpr, and for each group.
func Read(r *repo.Repo) {
	d := &reader{Loader: &msbuild.Loader{Repo: r}}
	drafts := repo.Map(r.Named(".dproj"), d.fromDproj)
	described := map[string]bool{}
	for _, p := range drafts {
		described[p.main.Path] = true
	}
	bare := slices.DeleteFunc(r.Named(".dpr", ".dpk"), func(file string) bool { return described[file] })
	drafts = append(drafts, repo.Map(bare, d.fromMainSource)...)
	forDelphi := len(drafts)
	drafts = append(drafts, repo.Map(r.Named(".lpr"), d.fromLazarusProgram)...)

	byPath := map[string]draft{}
	var projects []*project.Project
	for _, p := range slices.Backward(drafts) {
		byPath[p.Path], byPath[p.main.Path] = p, p
		projects = append(projects, p.Project)
		r.Add(p.Project)
	}
	// Units that both compilers build are read as Delphi reads them.
	taken := d.claimSources(drafts[:forDelphi], nil)
	d.claimSources(drafts[forDelphi:], taken)
	linkPackages(drafts)
	r.ReportCycles(projects, func(from, to *project.Project) repo.Place { return byPath[from.Path].main.Of(to.Name) })
	readGroup := func(file string) *project.Project { return d.group(file, byPath) }
	for _, group := range repo.Map(r.Named(".groupproj"), readGroup) {
		r.Add(group)
	}
}

func (d *reader) mainSource(file string) *mainSource {
	return d.mainSources.Get(file, func() *mainSource { return readMainSource(d.Repo, file) })
}

// declare makes a project of a main source and the settings in an evaluation.
func (d *reader) declare(e *msbuild.Evaluation, main *mainSource) draft {
	folder := path.Dir(main.Path)
	p := &project.Project{
		Name: repo.Stem(e.Path), Kind: main.kind, Path: e.Path, Language: tree.Delphi,
		UnitAliases: unitAliases(e.Property("DCC_UnitAlias").Strings()),
		UnitScopes:  repo.Unique(e.Property("DCC_Namespace").Strings()),
		SearchPaths: repo.Unique(slices.Concat([]string{folder}, searchFolders(e, "DCC_UnitSearchPath"),
			searchFolders(e, "DCC_SourcePath"))),
		Test: slices.ContainsFunc(main.units, isTestFramework),
	}
	p.Defines, p.Undefines = symbols(e)
	p.IncludePaths = repo.Unique(slices.Concat([]string{folder}, searchFolders(e, "DCC_IncludePath"), p.SearchPaths))
	p.Testing.Program = programOf(e, main)
	if !main.renamed && e.Get("DllPrefix")+e.Get("DllSuffix") == "" {
		p.Library = main.name
	}
	e.Check("DCC_Define", "DCC_UnitSearchPath", "DCC_UnitAlias", "DCC_Namespace")
	e.Underlie(p)
	return draft{p, main, append(d.usedUnits(p, main), main.Path)}
}

func programOf(e *msbuild.Evaluation, main *mainSource) project.Program {
	return e.Output(e.Get("DCC_ExeOutput"), repo.Stem(main.Path))
}

// unitAliases reads entries such as WinTypes=Windows. The first for a name wins, as a configuration puts its own first.
func unitAliases(entries []string) map[string]string {
	aliases := map[string]string{}
	for _, entry := range slices.Backward(entries) {
		if alias, unit, found := strings.Cut(strings.ToLower(entry), "="); found {
			aliases[strings.TrimSpace(alias)] = strings.TrimSpace(unit)
		}
	}
	return aliases
}

// claimSources claims, and returns, what is not taken yet. It lets a project's folder
// and search paths count only for the units that no project lists.
func (d *reader) claimSources(drafts []draft, taken map[string]bool) map[string]bool {
	claimed := map[string]bool{}
	claim := func(p draft, strength repo.Strength, file string) {
		if !taken[file] {
			claimed[file] = true
			d.Claim(p.Project, strength, file)
		}
	}
	for _, p := range drafts {
		for _, file := range p.listed {
			claim(p, repo.Listed, file)
		}
	}
	listed := maps.Clone(claimed)
	for _, p := range drafts {
		strength := repo.Implied
		for _, folder := range p.SearchPaths {
			for _, file := range d.unitsIn(folder).files {
				if !listed[file] {
					claim(p, strength, file)
				}
			}
			strength = repo.Reached
		}
	}
	return claimed
}

// searchFolders passes over the folders that the compiler writes to, which hold no source and need not exist.
func searchFolders(e *msbuild.Evaluation, list string) []string {
	var folders []string
	for _, entry := range e.Property(list).Entries() {
		if entry.Is(e.Get("DCC_DcuOutput"), e.Get("DCC_DcpOutput")) && entry.Known() {
			folder, presence := e.Find(e.Folder, entry.String())
			if presence != repo.Folder || len(e.In(folder, tree.Delphi)) == 0 {
				continue
			}
		}
		folders = append(folders, e.SearchFolders(entry)...)
	}
	return folders
}

func isTestFramework(u unit) bool {
	return strings.HasSuffix(u.name, "TestFramework") || strings.HasSuffix(u.name, "TestRunner")
}

func (d *reader) unitsIn(folder string) folderUnits {
	return d.units.Get(folder, func() folderUnits {
		units := folderUnits{byName: map[string]string{}}
		for _, file := range d.In(folder, tree.Delphi) {
			if repo.HasExtension(file, ".pas", ".pp") {
				units.files, units.byName[strings.ToLower(repo.Stem(file))] = append(units.files, file), file
			}
		}
		return units
	})
}

// usedUnits finds the units that a main source names.
// One under a condition may be meant for another platform, and need not exist.
func (d *reader) usedUnits(p *project.Project, main *mainSource) []string {
	var files []string
	for _, u := range main.units {
		var file string
		var found bool
		name := strings.ToLower(u.name)
		if u.path != "" {
			file, found = d.FindFile(p.SearchPaths[0], u.path)
		}
		for _, folder := range p.SearchPaths {
			if !found && !strings.ContainsAny(u.path, `/\`) {
				file, found = d.unitsIn(folder).byName[cmp.Or(p.UnitAliases[name], name)]
			}
		}
		if found {
			files = append(files, file)
		} else if u.path != "" && !u.conditional {
			d.Require(main, repo.SourceFile, p.SearchPaths[0], u.path)
		}
	}
	return files
}

// linkPackages takes a required name for the package beside the one that requires it,
// or else for the only one of that name.
func linkPackages(drafts []draft) {
	byName := map[string][]draft{}
	for _, p := range drafts {
		if name := strings.ToLower(repo.Stem(p.main.Path)); p.Kind == project.DelphiPackage {
			byName[name] = append(byName[name], p)
		}
	}
	for _, p := range drafts {
		for _, name := range repo.Unique(p.main.requires) {
			namesakes := byName[strings.ToLower(name)]
			beside := slices.IndexFunc(namesakes, func(other draft) bool { return path.Dir(other.Path) == path.Dir(p.Path) })
			if beside >= 0 || len(namesakes) == 1 {
				p.References = append(p.References, project.Reference{Project: namesakes[max(beside, 0)].Project})
			} else {
				p.Packages = append(p.Packages, name)
			}
		}
	}
}

func (d *reader) group(file string, byPath map[string]draft) *project.Project {
	group := &project.Project{Name: repo.Stem(file), Kind: project.DelphiGroup, Path: file}
	e := d.Start(file)
	e.Import(file)
	for _, item := range e.Items("Projects") {
		if member, found := e.Locate(item.Value, repo.ProjectFile); found && byPath[member].Project != nil {
			reference := project.Reference{Project: byPath[member].Project, Scope: project.Ordering}
			group.References = append(group.References, reference)
		}
	}
	return group
}
