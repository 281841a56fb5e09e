package layout

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/executable"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/git"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Cut is a package, project, solution or Cargo workspace that lies partly outside the root.
type Cut struct {
	Language tree.Language
	File     string // what shows it, from the root
	Line     int
	Folder   string // the root that would hold all of it, from the root
	Advice   string // which names that folder as the user would
}

// projectKind says how one kind of project file takes in sources.
type projectKind struct {
	names     []string // or extensions
	languages []tree.Language
	// implies says that it takes what lies below its folder, unless a file of its kind is nearer.
	// Any kind also takes the folders that it names.
	implies bool
}

var projectKinds = []projectKind{
	{[]string{"pyproject.toml", "setup.py", "setup.cfg"}, []tree.Language{tree.Python}, true},
	{[]string{"cargo.toml"}, []tree.Language{tree.Rust}, true},
	{[]string{".csproj"}, []tree.Language{tree.CSharp}, true},
	{[]string{".sln", ".slnx"}, []tree.Language{tree.CSharp, tree.Cpp}, false},
	{[]string{"cmakelists.txt", ".vcxproj"}, []tree.Language{tree.Cpp}, false},
	{[]string{".dpr", ".dpk", ".dproj", ".groupproj", ".lpr", ".lpi"}, []tree.Language{tree.Delphi}, false},
}

func (k projectKind) has(file string) bool {
	name := strings.ToLower(filepath.Base(file))
	return slices.Contains(k.names, name) || slices.Contains(k.names, filepath.Ext(name))
}

// Cuts returns, for each language that has one, the Cut that needs the highest root.
// It looks outside the root, but only at project files.
func (l *Layout) Cuts() []Cut { return l.cuts() }

func (l *Layout) findCuts() (cuts []Cut) {
	var widest [tree.LanguageCount]Cut
	add := func(cut Cut) {
		if len(cut.Folder) > len(widest[cut.Language].Folder) {
			widest[cut.Language] = cut
		}
	}
	for _, file := range l.projectFilesAround() {
		for _, kind := range projectKinds {
			if cut, found := l.cutBy(file, kind); found {
				for _, cut.Language = range kind.languages {
					add(cut)
				}
			}
		}
	}
	add(l.cutPackage())
	for _, source := range l.Sources {
		if cut := widest[source.Language]; cut.Folder != "" {
			cut.Advice = "the root holds only a part of this project: use --root " + l.spell(cut.Folder)
			cuts = append(cuts, cut)
			widest[source.Language] = Cut{}
		}
	}
	return cuts
}

// spell gives a folder above the root in the way in which the root was given.
func (l *Layout) spell(folder string) string {
	given := l.given
	if l.only != "" {
		given = filepath.Dir(given)
	}
	return filepath.Join(given, folder)
}

// cutPackage finds a Python package of which the root is a part, or the whole: its name then lies outside.
func (l *Layout) cutPackage() Cut {
	cut := Cut{Language: tree.Python, File: "__init__.py", Line: 1}
	real := l.Root.Real()
	for folder := "."; real != filepath.Dir(real); real = filepath.Dir(real) {
		if _, err := os.Stat(filepath.Join(real, "__init__.py")); err != nil {
			break
		}
		cut.File = path.Join(folder, "__init__.py")
		folder = path.Join(folder, "..")
		cut.Folder = folder
	}
	return cut
}

// projectFilesAround returns the project files that the root does not hold, by their paths from it:
// those of its repository, and those in the folders above it.
func (l *Layout) projectFilesAround() (files []string) {
	root := l.Root.Real()
	if workTree, found := git.Around(root); found && l.Root.Prefix != "" {
		tracked, _ := workTree.Tracked(context.Background(), ".")
		for _, file := range tracked {
			if isProjectFile(file) && !strings.HasPrefix(file, l.Root.Prefix) {
				relative, _ := filepath.Rel(l.Root.Prefix, file)
				files = append(files, filepath.ToSlash(relative))
			}
		}
	}
	home, _ := os.UserHomeDir()
	for way := "."; !executable.SameFolder(home, root); way = path.Join(way, "..") {
		if way != "." || l.only != "" {
			entries, _ := os.ReadDir(root)
			for _, entry := range entries {
				if isProjectFile(entry.Name()) {
					files = append(files, path.Join(way, entry.Name()))
				}
			}
		}
		if _, isTop := git.At(root); isTop || root == filepath.Dir(root) {
			break
		}
		root = filepath.Dir(root)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func isProjectFile(file string) bool {
	return slices.ContainsFunc(projectKinds, func(kind projectKind) bool { return kind.has(file) })
}

// cutBy reports whether a project file outside the root takes in something inside it.
func (l *Layout) cutBy(file string, kind projectKind) (Cut, bool) {
	if !kind.has(file) {
		return Cut{}, false
	}
	native := filepath.Join(l.Root.Real(), file)
	cut := Cut{File: file, Line: 1, Folder: cmp.Or(strings.TrimSuffix(upward.FindString(file), "/"), ".")}
	isAbove := cut.Folder == path.Dir(file)
	if isAbove && (cut.Folder == "." || kind.implies && !slices.ContainsFunc(l.ProjectFiles(), kind.has)) {
		return cut, true
	}
	data, _ := disk.ReadNative(native)
	content, _, _ := text.Decode(data, text.Hints{})
	way, _ := filepath.Rel(filepath.Dir(native), l.Root.Real())
	found := mentionOf(filepath.ToSlash(way)).FindStringSubmatchIndex(content)
	if found == nil {
		return Cut{}, false
	}
	cut.Line += strings.Count(content[:found[2]], "\n")
	return cut, true
}

var upward = regexp.MustCompile(`^(\.\./)+`)

// mentionOf matches a path that leads to a folder or into it, with either slash, and a pattern such as "crates/*".
func mentionOf(way string) *regexp.Regexp {
	const slash = `[/\\]+`
	parts := strings.Split(regexp.QuoteMeta(way), "/")
	if last := len(parts) - 1; last > 0 && parts[last-1] != `\.\.` {
		parts[last] = `(?:` + parts[last] + `|\*+)`
	}
	return regexp.MustCompile(`(?i)(?:^|[\s"'(=;,>]|[.})][/\\])(` + strings.Join(parts, slash) + `)(?:[/\\\s"');,<]|$)`)
}
