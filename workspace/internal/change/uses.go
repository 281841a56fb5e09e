package change

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Use is a name in After that has lost its target, or has another. Its Resolution and Reason say how sure that is.
type Use struct {
	index.Use
	Dangling bool
}

// IsSurelyDangling reports whether the use had a proven target, and has none.
func (u *Use) IsSurelyDangling() bool { return u.Dangling && u.Resolution == sema.Complete }

// watch is the search for the uses that a change may have given another target.
type watch struct {
	*Change
	names      map[tree.Name]bool // what came, went or is imported otherwise
	deleted    map[tree.Name]bool
	reimported map[string]map[tree.Name]bool // by path, the names that a file imports otherwise
	rewritten  map[index.Decl]bool
}

func (c *Change) findUses(ctx context.Context, edits []Edit) error {
	w := &watch{c, map[tree.Name]bool{}, map[tree.Name]bool{}, map[string]map[tree.Name]bool{}, map[index.Decl]bool{}}
	if err := w.watchSymbols(); err != nil {
		return err
	}
	for _, edit := range edits {
		w.watchImports(edit.Path)
	}
	mentions := map[uint32]bool{}
	for name := range w.names {
		mentions[uint32(name)] = true
	}
	isWatched := func(name uint32) bool { return mentions[name] }
	files := slices.DeleteFunc(slices.Clone(c.After.Files), func(f *index.File) bool {
		return f.Outline == nil || w.reimported[f.Path] == nil && !slices.ContainsFunc(f.Outline.Mentions, isWatched)
	})
	var err error
	c.Uses, err = parallel.Gather(ctx, c.After.Layout.Threads(), files, w.compareUses)
	if err != nil || !slices.ContainsFunc(edits, w.mayChangeLinks) {
		return err
	}
	return w.compareLinks()
}

func (w *watch) watchSymbols() error {
	var gone [tree.LanguageCount][]sema.Symbol
	for _, s := range w.Symbols {
		w.rewritten[s.Decl] = true
		if s.Kind == Changed {
			continue
		}
		w.names[s.Key()] = true
		if s.Kind == Deleted {
			w.deleted[s.Key()] = true
			gone[s.File.Language] = append(gone[s.File.Language], s.Symbol())
		}
	}
	for _, symbols := range gone {
		if len(symbols) == 0 {
			continue
		}
		err := w.Before.FileOf(symbols[0].File).Ask(func(r *sema.Resolver) {
			for _, key := range r.Search(symbols...).Keys {
				w.names[key] = true
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *watch) watchImports(path string) {
	old, now := importedNames(w.Before.File(path)), importedNames(w.After.File(path))
	if maps.Equal(old, now) {
		return
	}
	w.reimported[path] = map[tree.Name]bool{}
	for name, origin := range old {
		if now[name] != origin {
			w.names[name], w.reimported[path][name] = true, true
		}
	}
}

// importedNames returns, for each name that a file's imports end in, the paths that lead to it.
func importedNames(f *index.File) map[tree.Name]string {
	origins := map[tree.Name]string{}
	for _, statement := range importsOf(f) {
		for item := range statement.Subtree() {
			if item.Kind() != tree.ImportItem && item != statement {
				continue
			}
			name := cmp.Or(item.Child(role.Alias).Name(), item.Child(role.Path).LastName().Name())
			if item == statement && item.Last().Kind() == tree.ImportItem {
				continue
			}
			for around := item; statement.Holds(around); around = around.Parent() {
				origins[name] += f.Locate(around.Child(role.Path).Span()).Text() + " "
			}
		}
	}
	return origins
}

// site stands for the uses of one name in one symbol.
type site struct {
	source index.Decl // in After; none for the file
	name   string
}

func (w *watch) compareUses(f *index.File) (rebound []Use, err error) {
	wanted := func(name tree.Node) bool { return w.reimported[f.Path] != nil || w.names[name.Name()] }
	var earlier []index.Use
	if old := w.Before.File(f.Path); old != nil && old.Outline != nil {
		earlier, err = old.Uses(wanted)
		if err != nil {
			return nil, err
		}
	}
	uses, err := f.Uses(wanted)
	before, counts, seen := map[site][]index.Use{}, map[site]int{}, map[site]int{}
	for _, use := range earlier {
		at := site{w.successor(sourceOf(w.Before, use)), use.Name}
		before[at] = append(before[at], use)
	}
	for _, use := range uses {
		counts[site{sourceOf(w.After, use), use.Name}]++
	}
	for _, use := range uses {
		at := site{sourceOf(w.After, use), use.Name}
		var old index.Use
		differs := func(other index.Use) bool { return other.Target != before[at][0].Target }
		if len(before[at]) == counts[at] {
			old = before[at][seen[at]]
		} else if len(before[at]) > 0 && !slices.ContainsFunc(before[at], differs) {
			old = before[at][0]
		}
		seen[at]++
		if verdict, found := w.judge(old, use, w.rewritten[at.source]); found {
			rebound = append(rebound, verdict)
		}
	}
	return rebound, err
}

func sourceOf(state *index.State, use index.Use) index.Decl {
	if d := state.DeclOf(use.Source); d.Exists() && !d.Kind().IsModule() {
		return d
	}
	return index.Decl{}
}

// judge compares a use with what it was, which is the zero Use if that is not known.
func (w *watch) judge(old, now index.Use, rewritten bool) (_ Use, found bool) {
	verdict, name := Use{Use: now}, now.Host.Language.NameOf(now.Name)
	verdict.Resolution, verdict.Reason = old.Resolution, old.Reason
	was := w.Before.DeclOf(cmp.Or(old.Target, firstOf(old.Candidates)))
	successor := w.successor(was)
	isLost := now.Resolution == sema.Unresolved
	hasLeft := !successor.Exists() || successor.File.Path != was.File.Path
	switch {
	case isLost && (was.Exists() || old.Target.IsFile()) && (hasLeft || now.Reason == sema.NotFound):
		verdict.Dangling = true
	case isLost && w.deleted[name] && now.Reason != sema.External:
		verdict.Dangling, verdict.Resolution, verdict.Reason = true, sema.Unresolved, now.Reason
	case rewritten || old.Host == nil || now.Use == sema.Import || now.IsLocal:
		return verdict, false
	case isLost && old.Resolution == sema.Unresolved:
		verdict.Resolution, verdict.Reason = sema.SoundPartial, sema.External
		return verdict, w.reimported[now.Host.Path][name]
	default:
		verdict.Resolution, verdict.Reason = min(now.Resolution, sema.Ambiguous), now.Reason
		is := w.After.DeclOf(cmp.Or(now.Target, firstOf(now.Candidates)))
		return verdict, !was.Exists() && !old.Target.Exists() || was.Exists() && successor != is
	}
	return verdict, true
}

func firstOf(symbols []sema.Symbol) sema.Symbol {
	if len(symbols) == 0 {
		return sema.Symbol{}
	}
	return symbols[0]
}

// compareLinks finds the imports from native libraries whose export has gone.
func (w *watch) compareLinks() error {
	type key struct{ path, name string }
	before, err := linksOf(w.Before)
	if err != nil {
		return err
	}
	reached := map[key]sema.Link{}
	for _, link := range before {
		if len(link.Exports) > 0 {
			reached[key{link.Import.Symbol.File.Path, link.Import.Name}] = link
		}
	}
	if len(reached) == 0 {
		return nil
	}
	after, err := linksOf(w.After)
	for _, link := range after {
		old, found := reached[key{link.Import.Symbol.File.Path, link.Import.Name}]
		if !found || len(link.Exports) > 0 {
			continue
		}
		host := w.After.FileOf(link.Import.Symbol.File)
		use := index.Use{Host: host, At: host.Locate(link.Import.Span)}
		use.Reference = sema.Reference{Name: link.Import.Name, Source: link.Import.Symbol, Use: sema.Import}
		use.Resolution, use.Reason = old.Resolution, old.Reason
		w.Uses = append(w.Uses, Use{use, true})
	}
	return err
}

// mayChangeLinks spares most edits the search for all links, which is a pass over the workspace.
func (w *watch) mayChangeLinks(edit Edit) bool {
	old := w.Before.File(edit.Path)
	if old == nil || hasSameShape(old, w.After.File(edit.Path)) {
		return false
	}
	// A header's macros, or a fragment, can export what another file declares.
	mayChange := true
	if old.Outline != nil && !old.Language.Syntax().HasHeaders {
		_ = old.Ask(func(r *sema.Resolver) { mayChange = r.HasNativeEndpoints(old.Sema) })
	}
	return mayChange
}

func hasSameShape(old, now *index.File) bool {
	if old.Outline == nil || now == nil || now.Outline == nil {
		return false
	}
	oldFrame, oldHandles := old.Shape()
	frame, handles := now.Shape()
	return frame == oldFrame && slices.Equal(handles, oldHandles)
}

func linksOf(state *index.State) (links []sema.Link, err error) {
	if len(state.Files) > 0 {
		err = state.Files[0].Ask(func(r *sema.Resolver) { links = r.Links() })
	}
	return links, err
}
