package editor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
)

// checkCollisions refuses a name that is taken, even if no use would show it.
func (r *renaming) checkCollisions(ctx context.Context) error {
	key := r.language.NameOf(r.newName)
	if key == r.language.NameOf(r.name) {
		return nil
	}
	rivals, err := mentionsAcross(ctx, r.state, r.filesWithNewName(), func(n tree.Node) bool {
		return n.Name() == key && (n.Role() == role.Name || n.Is(tree.Declares|tree.Written) || isBoundByImport(n) || r.typesShareNames())
	})
	if err != nil || len(rivals) == 0 {
		return err
	}
	return rivals[0].Host.Ask(func(resolver *sema.Resolver) {
		for _, rival := range rivals {
			if r.hidesOrIsHidden(rival) {
				r.refuse("one of a type and a value called "+r.newName+" could hide the other", rival.At)
			} else if r.collides(resolver, rival) {
				r.refuse(r.newName+" is already declared there", rival.At)
			}
		}
	})
}

func (r *renaming) filesWithNewName() []*index.File {
	if r.isLocal() && r.language != tree.Rust {
		return r.hosts
	}
	return filesMentioning(r.state, r.language, r.language.NameOf(r.newName))
}

func (r *renaming) collides(resolver *sema.Resolver, rival *mention) bool {
	switch {
	case r.language == tree.Rust && r.isLocal() && isPattern(rival.declared),
		r.language == tree.Rust && rival.IsLocal && slices.ContainsFunc(r.symbols, isPattern):
		return true
	case r.isLocal():
		isMember := rival.node.Role() == role.Member || rival.node.Role() == role.Label
		return !isMember && r.covers(rival.Host, rival.node.Span()) && (rival.declares() || isBoundByImport(rival.node))
	case r.symbols[0].Kind() == tree.Macro || rival.declared.Exists() && rival.declared.Kind() == tree.Macro && r.language == tree.Cpp:
		return true
	case rival.declared.Exists():
		return slices.ContainsFunc(r.symbols, func(ours index.Decl) bool { return shareScope(resolver, ours.Symbol(), rival.declared.Symbol()) })
	case isBoundByImport(rival.node):
		return !resolver.Owner(r.symbols[0].Symbol()).Kind().IsType() && slices.Contains(r.hosts, rival.Host)
	}
	return rival.declares() && r.isBesideLocal(rival)
}

// isPattern reports whether a Rust pattern that is just the name of a declaration would match it, and not bind a variable.
func isPattern(decl index.Decl) bool {
	return decl.Exists() && slices.Contains([]tree.Kind{tree.Constant, tree.Variable, tree.Struct, tree.EnumMember}, decl.Kind())
}

// typesShareNames reports whether a value hides a type of its name. The resolver passes over values where only a type
// can stand, since it reads code that compiles, so verify would not see that.
func (r *renaming) typesShareNames() bool { return r.language == tree.Cpp || r.language == tree.Delphi }

func (r *renaming) hidesOrIsHidden(rival *mention) bool {
	switch {
	case !r.typesShareNames() || !r.covers(rival.Host, rival.node.Span()):
		return false
	case !r.isLocal() && r.symbols[0].Kind().IsType():
		return rival.declares() && !rival.Target.Kind().IsType()
	}
	return rival.Use.Use == sema.TypeUse || rival.Use.Use == sema.Construct || !r.isLocal() && rival.Target.Kind().IsType()
}

// isBesideLocal reports whether a parameter or local is declared by one of the family, or in one place with it.
func (r *renaming) isBesideLocal(local *mention) bool {
	around := int32(local.node.File().DeclAround(local.node))
	return slices.ContainsFunc(r.symbols, func(ours index.Decl) bool {
		// A Delphi function's name is a variable in its body, and a C# type may not share the name of its type parameter.
		isOwn := ours.Index == around && (r.language == tree.Delphi || local.node.Parent().Kind() == tree.TypeParam)
		return ours.File == local.Host && (isOwn || ours.Raw().Owner == around && around != tree.NoDecl)
	})
}

// shareScope reports whether two symbols would clash, hide or override each other if they had one name.
func shareScope(r *sema.Resolver, a, b sema.Symbol) bool {
	ownerOfA, ownerOfB := scopeOwner(r, a), scopeOwner(r, b)
	isOwner := func(owner, other sema.Symbol) bool {
		return owner.Kind().IsType() && r.Definition(owner) == r.Definition(other)
	}
	switch {
	case isOwner(ownerOfA, b) || isOwner(ownerOfB, a):
		return true
	case ownerOfA.Kind().IsType() && ownerOfB.Kind().IsType():
		return overlap(lineage(r, ownerOfA), lineage(r, ownerOfB))
	}
	return scopeName(r, a, ownerOfA) == scopeName(r, b, ownerOfB)
}

// scopeOwner is the Owner, except that the members of a plain C++ or Delphi enumeration are seen beside it.
func scopeOwner(r *sema.Resolver, s sema.Symbol) sema.Symbol {
	owner, language := r.Owner(s), s.File.Language()
	if owner.Kind() == tree.Enum && !owner.Has(mod.Scoped) && (language == tree.Cpp || language == tree.Delphi) {
		return r.Owner(owner)
	}
	return owner
}

func scopeName(r *sema.Resolver, s, owner sema.Symbol) string {
	if owner.Exists() {
		return r.QualifiedName(owner)
	}
	return r.QualifiedName(s.File.Top())
}

// lineage returns the types that have the members of a type.
func lineage(r *sema.Resolver, owner sema.Symbol) []sema.Symbol {
	return append(r.AllSubtypes(owner), r.Definition(owner))
}

func overlap(some, others []sema.Symbol) bool {
	return slices.ContainsFunc(some, func(s sema.Symbol) bool { return slices.Contains(others, s) })
}

// checkPositions refuses the edits that an editor could put in the wrong place, because it may count lines or columns in another way.
func (r *renaming) checkPositions(context.Context) error {
	var last *index.File
	for _, place := range r.editedPlaces() {
		f := place.File
		before := f.Text()[f.Lines().Start(place.Line()):place.Start]
		if !strings.HasPrefix(f.Encoding, "utf") && utf8.RuneCountInString(before) < len(before) {
			r.refuse("the editor may read a file in another code page: open that file first", place)
		}
		if f != last && strings.Contains(f.Text(), "\n") && strings.Count(f.Text(), "\r") > strings.Count(f.Text(), "\r\n") {
			r.refuse("a file has a stray carriage return, which not all editors count as a line end", place)
		}
		last = f
	}
	return nil
}

// verify is the last guard: it applies the edits to a scratch state, and demands that every file
// which has either name parses to the same shape, and that each of its names means what it did.
func (r *renaming) verify(ctx context.Context) error {
	texts := r.editedTexts()
	after, err := r.state.Scratch(ctx, texts)
	if err != nil {
		return err
	}
	hosts := slices.Concat(r.hosts, r.filesWithNewName())
	edited := map[*index.File]bool{}
	for path := range texts {
		for _, host := range hostsOf(r.state.File(path)) {
			hosts, edited[host] = append(hosts, host), true
		}
	}
	changed, err := gather(ctx, r.state, distinctFiles(hosts), func(host *index.File) ([]index.Place, error) {
		return r.changesIn(host, after, edited[host])
	})
	for _, place := range changed {
		r.refuse(fmt.Sprintf("with the name %s, code would change its meaning", r.newName), place)
	}
	if err != nil || len(changed) > 0 {
		return err
	}
	return r.checkNewDuties(after)
}

func (r *renaming) editedTexts() map[string]string {
	texts, places := map[string]string{}, r.editedPlaces()
	for len(places) > 0 {
		var edited strings.Builder
		f, copied := places[0].File, uint32(0)
		for ; len(places) > 0 && places[0].File == f; places = places[1:] {
			edited.WriteString(f.Slice(tree.Span{Start: copied, End: places[0].Start}) + r.edits[places[0]])
			copied = places[0].End
		}
		texts[f.Path] = edited.String() + f.Text()[copied:]
	}
	return texts
}

// changesIn returns the places in host that mean something else in the state after.
// If its text is the same, only the old and the new name can.
func (r *renaming) changesIn(host *index.File, after *index.State, isEdited bool) (changed []index.Place, _ error) {
	successor := after.File(host.Path)
	if successor == nil || successor.Outline == nil {
		return []index.Place{{File: host}}, nil
	}
	detail := host.Detail()
	if at := r.firstDifference(detail, successor.Detail()); at >= 0 {
		return []index.Place{host.Locate(detail.Node(at).Span())}, nil
	}
	isConcerned := named(slices.Concat(r.keys, r.hints, []tree.Name{r.language.NameOf(r.newName)})...)
	wanted := func(n tree.Node) bool { return isEdited || isConcerned(detail.Node(n.Index())) }
	old, err := mentionsIn(host, r.state, wanted)
	if err != nil {
		return nil, err
	}
	renamed, err := mentionsIn(successor, after, wanted)
	if err != nil || len(renamed) != len(old) {
		return []index.Place{{File: host}}, err
	}
	oldLocals, renamedLocals := localNumbers{}, localNumbers{}
	for i := range old {
		if meaningOf(old[i], r.state, oldLocals) != meaningOf(renamed[i], after, renamedLocals) {
			changed = append(changed, old[i].At)
		}
	}
	return changed, nil
}

// firstDifference returns the first node of a that has another shape in b, or another name that a macro has built from ours. Without one it is -1.
func (r *renaming) firstDifference(a, b *tree.File) int {
	for i := range min(len(a.Nodes), len(b.Nodes)) {
		if x, y := a.Nodes[i], b.Nodes[i]; x.Kind != y.Kind || x.Role != y.Role || (x.Flags^y.Flags)&tree.Declares != 0 {
			return i
		}
		if n := a.Node(i); n.Kind() == tree.Ident && n.Is(tree.Synthetic) && n.Name() != b.Node(i).Name() && !slices.Contains(r.keys, n.Name()) {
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

func (l localNumbers) of(m *mention, state *index.State) int {
	if l[m.LocalFile] == nil {
		l[m.LocalFile] = map[tree.Span]int{}
		for n := range state.FileOf(m.LocalFile).Detail().Root().Subtree() {
			if isName(n) {
				l[m.LocalFile][n.Span()] = n.Index()
			}
		}
	}
	return l[m.LocalFile][m.Local]
}

// meaningOf spells out what a name reaches, in terms that are the same before and after a safe rename.
func meaningOf(m *mention, state *index.State, locals localNumbers) string {
	meaning := fmt.Appendln(nil, m.idle, m.Resolution, m.Reason)
	if m.IsLocal {
		meaning = fmt.Appendln(meaning, m.LocalFile.Path, "local", locals.of(m, state))
	}
	reached := m.symbols()
	if m.node.Parent().Kind() != tree.Labeled || m.Host.Language != tree.Rust { // There, a shorthand that is written out stops invoking its field.
		reached = slices.Concat(reached, m.Invokes)
	}
	for _, symbol := range reached {
		meaning = fmt.Appendln(meaning, symbol.File.Path, symbol.Index)
	}
	return string(meaning)
}

// checkNewDuties refuses a name by which the language, outside code or a form would start to use the symbol.
func (r *renaming) checkNewDuties(after *index.State) error {
	if r.isLocal() {
		return nil
	}
	for _, form := range r.state.TextsNaming(r.newName) {
		if kind := scan.TextKindOf(form.Path); kind.Role == scan.Markup && kind.Names(r.language) {
			r.refusal.add("the new name stands in a form or page", form.Path)
		}
	}
	for _, decl := range r.symbols {
		var old, renamed []sema.Exposure
		successor := index.Decl{File: after.File(decl.File.Path), Index: decl.Index}
		if err := decl.File.Ask(func(r *sema.Resolver) { old = r.Exposures(decl.Symbol()) }); err != nil {
			return err
		}
		if err := successor.File.Ask(func(r *sema.Resolver) { renamed = r.Exposures(successor.Symbol()) }); err != nil {
			return err
		}
		if len(renamed) > len(old) || isEntryPoint(successor) {
			r.refuse(fmt.Sprintf("with the name %s, it would be used where that is not written", r.newName), decl.NamePlace())
		}
	}
	return nil
}
