package refactor

import (
	"context"
	"fmt"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// verify is the last guard: it applies the edits to a scratch state, and demands that every file
// which has either name parses to the same shape, and that each of its names means what it did.
func (r *Rename) verify(ctx context.Context) error {
	texts := r.sortedEdits().Texts()
	after, err := r.state.Scratch(ctx, texts)
	if err != nil {
		return err
	}
	var edited []*index.File
	for path := range texts {
		edited = append(edited, r.state.File(path).Trees()...)
	}
	hosts := distinctFiles(slices.Concat(edited, r.hosts, r.filesWithNewName(), r.filesWithExpansions()))
	compare := func(host *index.File) ([]index.Place, error) {
		return r.changesIn(host, after.File(host.Path), slices.Contains(edited, host))
	}
	changed, err := parallel.Gather(ctx, r.state.Layout.Threads(), hosts, compare)
	for _, place := range changed {
		r.refuse(fmt.Sprintf("with the name %s, code would change its meaning", r.newName), place)
	}
	if err != nil || len(changed) > 0 || r.isLocal() {
		return err
	}
	return r.checkNewWays(ctx, after)
}

// filesWithExpansions returns the files in which an edited macro may put the name.
func (r *Rename) filesWithExpansions() []*index.File {
	for _, edit := range r.edits {
		if r.scoping.TextualMacros && edit.File.Outline != nil && edit.File.SymbolAt(edit.Start).Kind() == tree.Macro {
			return r.state.FilesMentioning(r.language, r.keys[0])
		}
	}
	return nil
}

// changesIn returns the places in host that mean something else in its successor.
// If its text is the same, only the old and the new name can.
func (r *Rename) changesIn(host, successor *index.File, isEdited bool) (changed []index.Place, _ error) {
	if successor == nil || successor.Outline == nil {
		return []index.Place{{File: host}}, nil
	}
	detail := host.Detail()
	if at := r.firstDifference(detail, successor.Detail()); at >= 0 {
		return []index.Place{host.Locate(detail.Node(at).Span())}, nil
	}
	isConcerned := uses.Spelled(slices.Concat(r.keys, r.aliases, []tree.Name{r.language.NameOf(r.newName)})...)
	wanted := func(n tree.Node) bool { return isEdited || isConcerned(detail.Node(n.Index())) }
	old, err := uses.NamesIn(host, wanted)
	if err != nil {
		return nil, err
	}
	renamed, err := uses.NamesIn(successor, wanted)
	if err != nil || len(renamed) != len(old) {
		return []index.Place{{File: host}}, err
	}
	oldLocals, renamedLocals := localNumbers{}, localNumbers{}
	for i := range old {
		isCarried := r.scoping.TextualMacros && old[i].Node.Is(tree.Synthetic) && old[i].Node.Name() != renamed[i].Node.Name()
		if meaningOf(old[i], oldLocals) != meaningOf(renamed[i], renamedLocals) || isCarried && !old[i].Reaches(r.places...) {
			changed = append(changed, old[i].At)
		}
	}
	return changed, nil
}

// firstDifference returns the first node of a that has another shape in b, or another name that a macro has built
// from ours. Without one it is -1.
func (r *Rename) firstDifference(a, b *tree.File) int {
	for i := range min(len(a.Nodes), len(b.Nodes)) {
		old, renamed := a.Node(i), b.Node(i)
		isAlike := old.Kind() == renamed.Kind() && old.Role() == renamed.Role()
		if !isAlike || old.Is(tree.Declares) != renamed.Is(tree.Declares) {
			return i
		}
		isBuilt := old.Kind() == tree.Ident && old.Is(tree.Synthetic) && !slices.Contains(r.keys, old.Name())
		if isBuilt && old.Name() != renamed.Name() {
			return i
		}
	}
	if len(a.Nodes) != len(b.Nodes) || len(a.Problems) < len(b.Problems) {
		return 0
	}
	return -1
}

// localNumbers gives each local the index of its name in its tree, which no rename changes.
type localNumbers map[*sema.File]map[tree.Span]int

func (l localNumbers) of(name *uses.Name) int {
	if l[name.LocalFile] == nil {
		l[name.LocalFile] = map[tree.Span]int{}
		for n := range name.Host.State().FileOf(name.LocalFile).Detail().Root().Subtree() {
			if uses.IsName(n) {
				l[name.LocalFile][n.Span()] = n.Index()
			}
		}
	}
	return l[name.LocalFile][name.Local]
}

// meaningOf spells out what a name reaches, in terms that are the same before and after a safe rename.
func meaningOf(name *uses.Name, locals localNumbers) string {
	meaning := fmt.Appendln(nil, name.Unbound, name.Resolution, name.Reason)
	if name.IsLocal {
		meaning = fmt.Appendln(meaning, name.LocalFile.Path, "local", locals.of(name))
	}
	reached := name.Symbols()
	// A shorthand such as "Point { x }" stops invoking its field when it is written out.
	if name.Node.Parent().Kind() != tree.Labeled {
		reached = slices.Concat(reached, name.Invokes)
	}
	for _, symbol := range reached {
		meaning = fmt.Appendln(meaning, symbol.File.Path, symbol.Index)
	}
	return string(meaning)
}

// checkNewWays refuses a name by which the language, outside code, a string or a form would start to use the symbols.
func (r *Rename) checkNewWays(ctx context.Context, after *index.State) error {
	var renamed []sema.Symbol
	for _, symbol := range r.symbols {
		renamed = append(renamed, sema.Symbol{File: after.File(symbol.File.Path).Sema, Index: symbol.Index})
	}
	isFixed := false
	err := after.FileOf(renamed[0].File).Ask(func(resolver *sema.Resolver) {
		isFixed = slices.ContainsFunc(renamed, func(s sema.Symbol) bool { return fixedName(resolver, s) != "" })
	})
	if err != nil {
		return err
	}
	reason := fmt.Sprintf("with the name %s, it may be used where it is not today", r.newName)
	fixed, strings, err := fixedWays(ctx, after, renamed)
	if isFixed || strings != r.strings {
		r.refuse(reason, r.places[0])
	}
	for _, way := range fixed {
		r.refuse(reason, way.At)
	}
	return err
}
