// Package compilecommands reads compile_commands.json. The sources that are compiled alike form one project.
package compilecommands

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/compiler"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

const databaseName = "compile_commands.json"

// Read adds the projects of the databases that the scan found, or else of the first one in an ignored build folder.
func Read(r *repo.Repo) {
	files := r.Named("/" + databaseName)
	if len(files) == 0 && slices.ContainsFunc(r.Sources, func(s repo.Source) bool { return s.Language == tree.Cpp }) {
		files = findIgnored(r)
	}
	r.BaseOwnershipOn(tree.Cpp, files...)
	for _, file := range files {
		units := readDatabase(r, file)
		d := database{
			Repo: r, move: findMove(r, file, units), byRecipe: map[*recipe]*project.Project{},
			bySettings: map[string]*project.Project{}, names: map[string]int{},
		}
		for _, u := range units {
			d.add(u)
		}
	}
}

// hidingPlaces are the folders that build tools and editors use, likeliest first.
var hidingPlaces = []string{".", "build", "*build*", "out", "build/*", "out/*", "out/build/*"}

// findIgnored looks below the root and below the outermost CMake projects.
func findIgnored(r *repo.Repo) []string {
	bases := []string{"."}
	for _, list := range r.Named("/cmakelists.txt") {
		if _, nested := r.FindAbove(path.Dir(path.Dir(list)), "CMakeLists.txt"); !nested {
			bases = append(bases, path.Dir(list))
		}
	}
	var files []string
	for _, base := range bases {
		for _, place := range hidingPlaces {
			if found := r.PathsLike(base, place+"/"+databaseName); len(found) > 0 {
				files = append(files, found[0])
				break
			}
		}
	}
	return repo.Unique(files)
}

// move says that a folder of the workspace lay elsewhere when the database was written.
type move struct{ from, to string }

// findMove takes the move that accounts for most sources, unless some source is found without one.
func findMove(r *repo.Repo, file string, units []unit) move {
	var best move
	votes := map[move]int{}
	for _, u := range units {
		if _, inside := r.Join(".", u.file); inside {
			return move{}
		}
		if m, found := moveOf(r, file, u.file); found {
			if votes[m]++; votes[m] > votes[best] {
				best = m
			}
		}
	}
	return best
}

// moveOf finds the longest end of a path that is a source below a folder that holds the database.
func moveOf(r *repo.Repo, database, source string) (move, bool) {
	if strings.HasPrefix(source, repo.Anchor) {
		return move{}, false
	}
	for i := range len(source) {
		for folder := database; source[i] == '/' && folder != "."; {
			if folder = path.Dir(folder); r.Scanned(path.Join(folder, source[i+1:])) {
				return move{source[:i+1], folder}, true
			}
		}
	}
	return move{}, false
}

func (m move) apply(written string) string {
	if n := len(m.from); n > 0 && len(written)+1 >= n && strings.EqualFold((written + "/")[:n], m.from) {
		return repo.Absolute(path.Join(m.to, written[n-1:]))
	}
	return written
}

type database struct {
	*repo.Repo
	move       move
	byRecipe   map[*recipe]*project.Project
	bySettings map[string]*project.Project
	names      map[string]int // how many projects wanted each
	loss       string
}

func (d *database) add(u unit) {
	file, found := d.Require(u, repo.SourceFile, ".", d.move.apply(u.file))
	if !found || d.LanguageOf(file) != tree.Cpp {
		return
	}
	if d.byRecipe[u.recipe] == nil {
		d.byRecipe[u.recipe] = d.project(u, file)
	}
	d.Claim(d.byRecipe[u.recipe], repo.Listed, file)
}

// project returns the project with a unit's settings.
// A new one is named for its target, or else its first source's folder.
func (d *database) project(u unit, file string) *project.Project {
	p := &project.Project{
		Name: u.target, Kind: project.CompileCommands, Path: u.Path, Language: tree.Cpp, MicrosoftCompiler: u.microsoft,
	}
	options := compiler.Interpret(d.expand(p, u, u.flags, map[string]bool{}))
	for _, folders := range [][]string{options.QuoteFolders, options.Folders, options.SystemFolders, options.LastFolders} {
		for i, written := range folders {
			folders[i] = d.move.apply(u.resolve(written))
		}
	}
	p.Version = options.Version
	p.Defines = repo.Macros(options.Macros)
	p.Undefines = options.Undefines
	p.QuotePaths = d.folders(u, options.QuoteFolders, options)
	p.IncludePaths = d.folders(u, options.SearchOrder(), options)
	directory, _ := d.Join(".", d.move.apply(u.directory))
	for i, written := range options.Forced {
		options.Forced[i] = d.move.apply(written)
	}
	p.ForcedIncludes = d.FindIn(slices.Concat([]string{directory}, p.QuotePaths, p.IncludePaths), options.Forced)
	settings := fmt.Sprintf("%#v", *p)
	if d.bySettings[settings] == nil {
		p.Name = cmp.Or(p.Name, d.FolderName(path.Dir(file)))
		if d.names[p.Name]++; d.names[p.Name] > 1 {
			p.Name = fmt.Sprintf("%s (%d)", p.Name, d.names[p.Name])
		}
		d.bySettings[settings] = p
		d.Add(p)
	}
	return d.bySettings[settings]
}

// expand puts the flags of each response file in its place, once. Even a nested one is sought from the working folder.
func (d *database) expand(p *project.Project, u unit, flags []compiler.Flag, seen map[string]bool) []compiler.Flag {
	var expanded []compiler.Flag
	for _, flag := range flags {
		if flag.Name != compiler.ResponseFile {
			expanded = append(expanded, flag)
			continue
		}
		file, found := d.Require(u, repo.ImportedFile, ".", d.move.apply(u.resolve(flag.Value)))
		if found && seen[file] {
			continue
		}
		var text string
		if found {
			seen[file] = true
			text, found = d.Read(file)
		}
		if !found {
			p.Unread = d.firstLoss(u)
		}
		inner := compiler.Flags(compiler.Split(text, u.microsoft), u.microsoft)
		expanded = append(expanded, d.expand(p, u, inner, seen)...)
	}
	return expanded
}

// firstLoss cites the first unit whose flags could not be read, so that all such units can still share a project.
func (d *database) firstLoss(u unit) string {
	d.loss = cmp.Or(d.loss, u.Citation())
	return d.loss
}

// folders has nothing to say of system folders that lie outside.
func (d *database) folders(u unit, paths []string, options compiler.Options) []string {
	var folders []string
	for _, written := range paths {
		isSystem := compiler.IsSystemPath(written) ||
			slices.Contains(options.SystemFolders, written) || slices.Contains(options.LastFolders, written)
		if _, inside := d.Join(".", written); !inside && isSystem {
			continue
		}
		if folder, found := d.Require(u, repo.SearchFolder, ".", written); found {
			folders = append(folders, folder)
		}
	}
	return repo.Unique(folders)
}
