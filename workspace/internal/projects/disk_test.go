package projects_test

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects"
)

// disk serves a file system that holds UTF-8.
type disk struct{ fs.FS }

func (d disk) Text(path string) (string, error) {
	data, err := fs.ReadFile(d.FS, path)
	return strings.TrimPrefix(string(data), "\uFEFF"), err
}

func (d disk) Head(path string) string {
	text, _ := d.Text(path)
	return text
}

func (d disk) Open(path string) (io.ReadCloser, error) { return d.FS.Open(path) }

func (d disk) List(folder string) ([]projects.Entry, error) {
	found, err := fs.ReadDir(d.FS, folder)
	var entries []projects.Entry
	for _, entry := range found {
		entries = append(entries, projects.Entry{Name: entry.Name(), Folder: entry.IsDir(), Outside: entry.Name() == "link-out"})
	}
	return entries, err
}

var languages = map[string]tree.Language{
	".py": tree.Python, ".rs": tree.Rust, ".cs": tree.CSharp, ".pas": tree.Delphi, ".dpr": tree.Delphi, ".dpk": tree.Delphi,
	".pp": tree.Delphi, ".lpr": tree.Delphi,
	".c": tree.Cpp, ".cc": tree.Cpp, ".cpp": tree.Cpp, ".h": tree.Cpp, ".hpp": tree.Cpp,
}

// scan stands in for the workspace's scanner. It ignores the folders called out.
func scan(files fs.FS, rootPath string) (projects.Input, error) {
	in := projects.Input{RootName: "root", RootPath: rootPath, Disk: disk{files}}
	err := fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"out", "link-out", ".git"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		if language, isSource := languages[strings.ToLower(path.Ext(file))]; isSource {
			in.Sources = append(in.Sources, projects.Source{Path: file, Language: language})
		}
		if projects.IsProjectFile(entry.Name()) {
			in.ProjectFiles = append(in.ProjectFiles, file)
		}
		return nil
	})
	slices.SortFunc(in.Sources, func(a, b projects.Source) int { return strings.Compare(a.Path, b.Path) })
	slices.Sort(in.ProjectFiles)
	return in, err
}

// describe writes out all of a graph. A star marks a file that another project's configuration reads,
// and a question mark a reference that only other builds have.
func describe(g *projects.Graph) string {
	var out strings.Builder
	field := func(name string, values ...string) {
		if joined := strings.Join(values, ", "); joined != "" {
			fmt.Fprintf(&out, "  %s: %s\n", name, joined)
		}
	}
	for _, p := range g.Projects {
		fmt.Fprintf(&out, "%s %s (%s)%s\n", p.Kind, p.Name, p.Path, map[bool]string{true: " test"}[p.Test])
		field("unread", p.Unread)
		field("version", p.Version)
		field("references", each(p.References, describeReference)...)
		field("files", each(p.Files, func(file string) string { return file + map[bool]string{true: "*"}[g.Owners[file][0] != p] })...)
		field("defines", definesOf(p)...)
		field("undefines", p.Undefines...)
		field("include", p.IncludePaths...)
		field("quote", p.QuotePaths...)
		for _, file := range slices.Sorted(maps.Keys(p.Exceptions)) {
			field("except "+file, strings.TrimSpace(fmt.Sprintf("%+v", p.Exceptions[file])))
		}
		for _, alias := range slices.Sorted(maps.Keys(p.UnitAliases)) {
			field("alias "+alias, p.UnitAliases[alias])
		}
		for _, name := range slices.Sorted(maps.Keys(p.Mounts)) {
			field("mount "+name, p.Mounts[name])
		}
		field("forced", p.ForcedIncludes...)
		field("search", p.SearchPaths...)
		field("scopes", p.UnitScopes...)
		field("library", p.Library)
		field("assembly", p.Assembly)
		field("friends", p.InternalsVisible...)
		field("crates", each(p.Crates, describeCrate)...)
		field("usings", each(p.Usings, describeUsing)...)
		field("packages", p.Packages...)
	}
	for _, p := range g.Problems {
		fmt.Fprintf(&out, "%s:%d %s: %s\n", p.Path, p.Line, p.Code, p.Message)
		field("candidates", p.Candidates...)
	}
	return out.String()
}

func definesOf(p *project.Project) []string {
	var defines []string
	for _, define := range p.Defines {
		defines = append(defines, strings.TrimSuffix(define.Name+"="+define.Value, "="))
	}
	return defines
}

func describeReference(r project.Reference) string {
	text := r.Project.Name
	if r.Alias != "" {
		text += " as " + r.Alias
	}
	if r.Conditional {
		text += "?"
	}
	return text + []string{"", " (private)", " (development)", " (build)", " (ordering)"}[r.Scope]
}

func describeCrate(c project.Crate) string { return fmt.Sprint(c.Kind, " ", c.Name, " ", c.Root) }

func describeUsing(u project.Using) string {
	return map[bool]string{true: "static "}[u.Static] + strings.TrimPrefix(u.Alias+"="+u.Name, "=")
}

func each[T any](items []T, text func(T) string) []string {
	var texts []string
	for _, item := range items {
		texts = append(texts, text(item))
	}
	return texts
}
