package index

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/cache"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// assembler makes one State, and parses only what the past cannot supply.
type assembler struct {
	*State
	before   past
	progress Progress

	owners     map[ownership]*unit
	macroFiles map[macrosIn][]string
	// inherited has the units whose earlier parses are taken to hold,
	// with the files that were edited since they read them.
	inherited   map[*unit][]string
	done, total int
}

type ownership struct {
	project   *project.Project
	language  tree.Language
	isForm    bool
	exception string // the path of a source that has settings of its own
}

func newAssembler(files *store, before past, progress Progress) *assembler {
	return &assembler{
		State:  &State{Layout: files.layout, Libraries: files.libraries, store: files, units: map[uint64]*unit{}},
		before: before, progress: progress, owners: map[ownership]*unit{}, inherited: map[*unit][]string{},
		macroFiles: map[macrosIn][]string{},
	}
}

func assemble(ctx context.Context, files *store, before past, progress Progress) (*State, error) {
	a := newAssembler(files, before, progress)
	a.parses = make(map[string]*parse, len(a.Layout.Sources))
	for settled := false; !settled; settled = !a.dropStaleParses() {
		if err := a.parseAll(ctx); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(a.Files, byPath)
	if err := a.readTexts(ctx); err != nil {
		return nil, err
	}
	a.attachFragments()
	a.finish()
	return a.State, nil
}

// parseAll lists the sources, then the files that those include, and so on, and gives each its outline.
func (a *assembler) parseAll(ctx context.Context) error {
	expected := max(len(a.Layout.Sources), len(a.store.sources))
	a.Files, a.Refused, a.byPath = make([]*File, 0, expected), nil, make(map[string]*File, expected)
	wave, err := parallel.Map(ctx, a.Layout.Threads(), a.Layout.Sources, func(source projects.Source) *File {
		return a.newFile(source.Path, source.Language, a.Layout.Graph.Owners[source.Path])
	})
	if err != nil {
		return err
	}
	for wave = a.admit(append(wave, a.forms()...)); len(wave) > 0; wave = a.admit(a.includedBy(wave)) {
		if err := a.parseWave(ctx, wave); err != nil {
			return err
		}
	}
	return nil
}

func (a *assembler) newFile(path string, language tree.Language, owners []*project.Project) *File {
	isTest := owners[0].Test || scan.IsTestPath(path)
	return &File{Source: a.store.get(path), Language: language, Projects: owners, Test: isTest}
}

// admit enters files in the State, and returns those that are to be parsed.
func (a *assembler) admit(files []*File) []*File {
	return slices.DeleteFunc(files, func(f *File) bool {
		if _, known := a.byPath[f.Path]; known {
			return true
		}
		if f.Err != nil {
			a.byPath[f.Path], a.Refused = nil, append(a.Refused, f)
			return true
		}
		a.byPath[f.Path], a.Files = f, append(a.Files, f)
		return f.fragmentOnly
	})
}

// includedBy returns the files that are sources only because one of hosts includes them.
func (a *assembler) includedBy(hosts []*File) (included []*File) {
	for _, host := range hosts {
		add := func(path string, spliced bool) {
			if _, known := a.byPath[path]; !known && path != "" {
				f := a.newFile(path, host.Language, host.Projects)
				f.fragmentOnly = spliced
				included = append(included, f)
			}
		}
		for _, fragment := range host.Outline.Fragments {
			add(fragment.Path, true)
		}
		for _, include := range host.Outline.Includes {
			add(include.Path, !host.Language.Syntax().HasHeaders || include.Inactive && scan.IsFragmentName(include.Path))
		}
	}
	return included
}

func (a *assembler) parseWave(ctx context.Context, wave []*File) error {
	var stale []*File
	for _, f := range wave {
		f.unit = a.unitOf(f)
		if f.parse = a.reusable(f); f.parse == nil {
			stale = append(stale, f)
		}
	}
	// The largest go first, so that no thread is left alone with one at the end.
	slices.SortStableFunc(stale, func(f, g *File) int { return cmp.Compare(g.LineCount, f.LineCount) })
	a.total += len(stale)
	var counting sync.Mutex
	err := a.Layout.Threads().For(ctx, len(stale), func(i int) {
		stale[i].parse = stale[i].unit.outline(stale[i].Source)
		// A header's text is asked for again by what includes it.
		if a.before.sparesTexts && !stale[i].Language.Syntax().HasHeaders {
			stale[i].release()
		}
		counting.Lock()
		defer counting.Unlock()
		if a.done++; a.progress != nil {
			a.progress(a.done, a.total)
		}
	})
	if err != nil {
		return err
	}
	for _, f := range wave {
		f.Outline, a.parses[f.Path] = f.parse.Tree, f.parse
	}
	return nil
}

func (a *assembler) reusable(f *File) *parse {
	if made := a.parses[f.Path]; made != nil && made != a.before.parses[f.Path] && made.Unit == f.unit.key {
		return made
	}
	old := a.before.parses[f.Path]
	if _, trusted := a.inherited[f.unit]; !trusted || old == nil || old.Unit != f.unit.key || old.Text != f.Digest {
		return nil
	}
	if old.Fragments != digestFragments(old.Tree, a.store) {
		return nil
	}
	return old
}

func (a *assembler) unitOf(f *File) *unit {
	owner := ownership{project: f.Project(), language: f.Language, isForm: scan.IsForm(f.Path)}
	if _, isException := owner.project.Exceptions[f.Path]; isException {
		owner.exception = f.Path
	}
	if a.owners[owner] == nil {
		r := recipeOf(a.Layout, owner)
		a.addLibraries(&r, owner.project)
		key := r.key()
		if a.units[key] == nil {
			a.units[key] = a.succeed(a.before.units[key], r, key)
		}
		a.owners[owner] = a.units[key]
	}
	return a.owners[owner]
}

// succeed returns the unit that takes over from old, which may be nil.
func (a *assembler) succeed(old *unit, r recipe, key uint64) *unit {
	if old == nil {
		return newUnit(r, key, a.store, cache.Inputs{})
	}
	inputs := old.learnt()
	if !a.before.sameLayout && !findsAlike(inputs, a.Layout) {
		return newUnit(r, key, a.store, cache.Inputs{})
	}
	next, edited := old, editedSince(inputs, a.store)
	if len(edited) > 0 || old.reader == nil {
		// A reader remembers the texts that it has seen.
		next = newUnit(r, key, a.store, inputs)
		for _, path := range edited {
			next.inputs.Texts[path] = a.store.get(path).Digest
		}
	}
	if !a.before.borrowed {
		next.store.Store(a.store)
	}
	a.inherited[next] = edited
	return next
}

// dropStaleParses drops the earlier parses of each unit in which an edit can reach other files.
// It reports whether there was one.
func (a *assembler) dropStaleParses() (dropped bool) {
	for u, edited := range a.inherited {
		if slices.ContainsFunc(edited, a.changedDirectives) {
			delete(a.inherited, u)
			dropped = true
		}
	}
	return dropped
}

func (a *assembler) changedDirectives(path string) bool {
	old, now := a.before.parses[path], a.parses[path]
	if old == nil || now == nil || old.failure != "" || now.failure != "" {
		return true
	}
	syntax := now.Tree.Language.Syntax()
	return !syntax.HasHeaders && syntax.MacroWord == "" || old.Tree.Directives != now.Tree.Directives
}

func byPath(f, g *File) int { return strings.Compare(f.Path, g.Path) }

func (a *assembler) finish() {
	slices.SortFunc(a.Refused, byPath)
	for i, f := range a.Files {
		f.Number, f.state, f.revision = i, a.State, f.digest()
		if f.Outline != nil {
			f.Sema = f.parse.serve(f)
		}
	}
	a.seal()
	for path := range a.parses {
		if f := a.byPath[path]; f == nil || f.parse == nil {
			delete(a.parses, path)
		}
	}
	for path, old := range a.before.parses {
		if a.parses[path] != old {
			a.details.drop(old.serial)
		}
	}
}

// seal readies a State whose files are complete for questions.
func (a *assembler) seal() {
	a.details = cmp.Or(a.before.details, new(detailCache))
	a.startProgram()
	a.Revision, a.NeedsSaving = a.revision(), a.total > 0 || a.Layout.NeedsSaving() || a.store.learnt.Load()
}
