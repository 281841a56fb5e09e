// Package layout finds out what a workspace holds without parsing any source: its settings, files and projects.
//
// It is engine, not library: nothing here is promised to other modules.
package layout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/editorconfig"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/config"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// MaxSourceSize is the size in bytes of the largest source file that is read.
const MaxSourceSize = 64 << 20

// rootName names the synthetic project. The folder's own name would make output differ between checkouts.
const rootName = "workspace"

// Options are laid over the root's configuration file. Languages are named as users name them.
type Options struct {
	Languages []string // all when empty
	Excludes  []string
	Defines   []string
	Undefines []string
	Versions  map[string]string
	Threads   int
	OneShot   bool

	Libraries      string
	LibraryFolders []string // absolute
}

// Layout is what a workspace held at one time. It never changes, and is safe for concurrent use.
type Layout struct {
	Root disk.Root
	// Sources are the source files of the selected languages, sorted by path. Files that
	// are sources only because something includes them are among the Others.
	Sources    []projects.Source
	Unselected []string // the sources of other languages
	Others     []string
	Skips      []scan.Skip
	Graph      *projects.Graph
	Unsaved    []string // as given to Reread

	options      Options
	given        string // the root, as it was spelled
	only         string
	found        *scan.Result
	restored     bool
	config       *config.Config
	selected     [tree.LanguageCount]bool
	ledger       *disk.Ledger
	editorconfig *editorconfig.Resolver
	declared     map[*project.Project]*project.Project // each project as its build declares it
	digest       func() uint64
	cuts         func() []Cut
	bundled      func() map[string]bool
	namesOnce    sync.Once
	names        map[string][]string
}

// Read lays out the workspace at root with no help from a cache.
func Read(ctx context.Context, root string, options Options) (*Layout, error) {
	l, err := Locate(root, options)
	if err != nil {
		return nil, err
	}
	return l.Reread(ctx, nil)
}

// Locate returns a Layout of root, a folder or a single source file, that is good only for Key, Reread and Restore.
func Locate(root string, options Options) (*Layout, error) {
	folder, only, err := disk.OpenRoot(cmp.Or(root, "."))
	return &Layout{Root: folder, options: options, given: root, only: only}, err
}

// successor returns a Layout of the same workspace that has its configuration, and no files yet.
func (l *Layout) successor(facts []disk.Fact) (*Layout, error) {
	next := &Layout{Root: l.Root, options: l.options, given: l.given, only: l.only}
	next.ledger = disk.NewLedger(l.Root, facts)
	files := projectDisk{next.ledger}
	next.editorconfig = editorconfig.NewResolver(editorconfig.Name, func(path string) (string, bool) {
		data, err := next.ledger.ReadFromTop(path)
		content, _, _ := text.Decode(data, text.Hints{})
		return content, err == nil
	})
	return next, next.configure(files)
}

// Reread lays out the workspace anew, with files added that exist only in an editor.
func (l *Layout) Reread(ctx context.Context, unsaved []string) (*Layout, error) {
	next, err := l.successor(nil)
	if err != nil {
		return nil, err
	}
	found, err := scan.Scan(ctx, scan.Input{
		Ledger: next.ledger, Threads: l.Threads(), Exclude: next.config.Exclude, Include: next.config.Include,
		Only: l.only, Unsaved: unsaved,
	})
	if err != nil {
		return nil, err
	}
	if len(found.Sources) == 1 && found.Sources[0].Language == tree.NoLanguage {
		return nil, fmt.Errorf("the root %s is neither a folder nor a Python, Rust, C#, Delphi or C++ source file",
			l.only)
	}
	next.Unsaved = unsaved
	next.adopt(found, projects.Discover(projects.Input{
		Sources: found.Sources, ProjectFiles: found.ProjectFiles,
		RootName: rootName, RootPath: l.Root.Path, Disk: projectDisk{next.ledger},
	}))
	return next, ctx.Err()
}

func (l *Layout) configure(files projectDisk) error {
	source, err := files.Text(config.Name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read %s: %w", config.Name, err)
	}
	l.config, err = config.Parse(source)
	if err != nil {
		return err
	}
	l.config.Exclude = append(l.config.Exclude, l.options.Excludes...)
	faults := []error{l.configureLibraries()}
	for _, define := range l.options.Defines {
		faults = append(faults, l.config.Define(define))
	}
	for _, name := range l.options.Undefines {
		faults = append(faults, l.config.Undefine(name))
	}
	for _, name := range slices.Sorted(maps.Keys(l.options.Versions)) {
		language, err := config.ParseLanguage(name)
		if err == nil {
			err = l.config.SetVersion(language, l.options.Versions[name])
		}
		faults = append(faults, err)
	}
	for _, name := range l.options.Languages {
		language, err := config.ParseLanguage(name)
		l.selected[language] = true
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// Selects reports whether the options ask for a language.
func (l *Layout) Selects(language tree.Language) bool {
	return len(l.options.Languages) == 0 || l.selected[language]
}

func (l *Layout) adopt(found *scan.Result, graph *projects.Graph) {
	l.found, l.Graph, l.Others, l.Skips = found, graph, found.Others, found.Skips
	l.digest = sync.OnceValue(l.digestProjects)
	l.cuts = sync.OnceValue(l.findCuts)
	l.bundled = sync.OnceValue(l.findBundled)
	l.applySettings()
	for _, source := range found.Sources {
		if l.Selects(source.Language) {
			l.Sources = append(l.Sources, source)
		} else {
			l.Unselected = append(l.Unselected, source.Path)
		}
	}
}

// applySettings writes the user's settings into the projects, where the resolver finds them.
// The synthetic project serves every language, so it takes only their search paths.
func (l *Layout) applySettings() {
	l.declared = map[*project.Project]*project.Project{}
	for _, p := range l.Graph.Projects {
		l.declared[p] = new(*p)
		if p.Language != tree.NoLanguage {
			*p = l.config.Apply(p, p.Language)
		} else if p.Kind == project.Workspace {
			python, delphi := &l.config.Languages[tree.Python], &l.config.Languages[tree.Delphi]
			p.SearchPaths = slices.Concat(python.IncludePaths, delphi.IncludePaths, p.SearchPaths)
		}
	}
}

// Settings returns a project as it configures the files of one language, with the user's settings laid over it.
func (l *Layout) Settings(p *project.Project, language tree.Language) project.Project {
	return l.config.Apply(l.declared[p], language)
}

// Version returns the language version that is declared for a source, or "".
func (l *Layout) Version(source projects.Source) string {
	return l.Settings(l.Graph.Owners[source.Path][0], source.Language).Version
}

// Hints returns what text.Decode needs to know about a file.
func (l *Layout) Hints(path string) text.Hints {
	return text.Hints{Python: scan.MayBePython(path), Legacy: func() string {
		written := l.editorconfig.Value(l.Root.Prefix+path, "charset")
		if charset, known := text.Canonical(written); known && !text.IsUnicode(charset) {
			return charset
		}
		return l.config.Encoding
	}}
}

// Key tells apart the ways in which one root can be read.
func (l *Layout) Key() string {
	options := l.options
	options.Threads, options.OneShot = 0, false
	return fmt.Sprintf("%q %q %#v", l.Root.Prefix, l.only, options)
}

// Digest changes whenever the projects, their settings or the problems of discovery do.
func (l *Layout) Digest() uint64 { return l.digest() }

func (l *Layout) digestProjects() uint64 {
	h := xxh3.New()
	for _, p := range l.Graph.Projects {
		plain := *p
		plain.References, plain.Files = nil, nil
		fmt.Fprintln(h, plain)
		for _, reference := range p.References {
			fmt.Fprintln(h, reference.Project.Path, reference.Project.Name, reference.Alias, reference.Scope,
				reference.Conditional)
		}
	}
	fmt.Fprintln(h, l.Graph.Problems, l.Faults())
	return h.Sum64()
}

// Threads returns the number of goroutines that the options allow.
func (l *Layout) Threads() parallel.Threads { return parallel.Threads(l.options.Threads) }

// IsOneShot reports whether the process ends after one question.
func (l *Layout) IsOneShot() bool { return l.options.OneShot }

// Holds reports whether reading the layout again would give the same. Calls must not overlap.
func (l *Layout) Holds(ctx context.Context) (bool, error) { return l.ledger.Holds(ctx, l.Threads()) }

// Faults returns the Skips that no rule asked for.
func (l *Layout) Faults() []scan.Skip {
	return slices.DeleteFunc(slices.Clone(l.Skips), func(skip scan.Skip) bool {
		return skip.Reason != scan.Unreadable && skip.Reason != scan.Outside
	})
}

// IsIgnored reports whether git ignores a file that is read all the same, and so cannot restore it.
func (l *Layout) IsIgnored(path string) bool {
	_, found := slices.BinarySearch(l.found.Ignored, path)
	return found
}

// Repositories returns the folders below the root that are submodules or other repositories, sorted.
func (l *Layout) Repositories() []string { return l.found.Repositories }

// Links returns the files that are symbolic links, sorted.
func (l *Layout) Links() []string { return l.found.Links }

// ProjectFiles returns the files from which discovery started, sorted.
func (l *Layout) ProjectFiles() []string { return l.found.ProjectFiles }

// LanguageOf returns the language of a source, or that of the project which a project file declares.
func (l *Layout) LanguageOf(path string) tree.Language {
	at, found := slices.BinarySearchFunc(l.Graph.Projects, path, func(p *project.Project, path string) int {
		if p.Kind == project.Workspace {
			return -1
		}
		return cmp.Compare(p.Path, path)
	})
	if found {
		return l.Graph.Projects[at].Language
	}
	return scan.LanguageOf(path)
}
