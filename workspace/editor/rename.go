package editor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Edit replaces a range of a file.
type Edit struct {
	Location
	Text string
}

// renaming is one rename while it is planned.
type renaming struct {
	*family
	state    *index.State
	language tree.Language
	newName  string
	edits    map[index.Place]string
	refusal  Refusal
}

// PrepareRename returns the name at a position and its range, or a *Refusal if its declaration rules out any rename.
func (d *Document) PrepareRename(p workspace.Position) (Edit, error) {
	r, cursor, err := d.startRename(p)
	if err != nil {
		return Edit{}, err
	}
	place, spelled := r.nameIn(cursor.At)
	if !spelled {
		place = cursor.At
	}
	return Edit{locationOf(place), r.name}, nil
}

// Rename returns the edits that give the thing named at a position another name, by path and position.
// Unless they are proven to change the meaning of no name, the error is a *Refusal.
func (d *Document) Rename(ctx context.Context, p workspace.Position, newName string) ([]Edit, error) {
	r, _, err := d.startRename(p)
	if err != nil || newName == r.name {
		return nil, err
	}
	r.newName = newName
	for _, step := range []func(context.Context) error{r.checkNewName, r.collectEdits, r.checkCollisions, r.verify} {
		if err := step(ctx); err != nil {
			return nil, err
		}
		if err := r.refusal.orNil(); err != nil {
			return nil, err
		}
	}
	var edits []Edit
	for _, place := range r.editedPlaces() {
		edits = append(edits, Edit{locationOf(place), r.edits[place]})
	}
	return edits, nil
}

func (r *renaming) editedPlaces() []index.Place {
	return slices.SortedFunc(maps.Keys(r.edits), index.Place.Compare)
}

func (d *Document) startRename(p workspace.Position) (*renaming, *mention, error) {
	cursor, err := d.mentionAt(p)
	if err != nil {
		return nil, nil, err
	}
	if cursor == nil {
		return nil, nil, &Refusal{"this", []Obstacle{{Reason: "there is no name at the cursor"}}}
	}
	r := &renaming{state: d.state, language: d.file.Language, edits: map[index.Place]string{}, refusal: Refusal{Name: cursor.At.Text()}}
	switch {
	case cursor.isExternal():
		r.refuse("it is declared outside the workspace", cursor.At)
	case cursor.Resolution != sema.Complete:
		r.refuse(doubtAbout(cursor), cursor.At)
	case cursor.Target.IsFile():
		r.refuse(namedForFile, cursor.targets[0])
	case cursor.IsLocal:
		r.family, err = localFamily(d.state, cursor)
	default:
		r.family, err = symbolFamily(d.state, d.state.DeclOf(cursor.Target))
	}
	if r.family != nil && err == nil {
		err = r.checkDeclarations(cursor)
	}
	if err != nil {
		return nil, nil, err
	}
	return r, cursor, r.refusal.orNil()
}

const (
	namedForFile = "it is a module, whose name is that of its file"
	madeByMacro  = "a macro makes the name"
)

func (r *renaming) refuse(reason string, place index.Place) { r.refusal.add(reason, place.Citation()) }

func doubtAbout(m *mention) string {
	if m.Reason == sema.InactiveCode {
		return "the name is used in inactive code"
	}
	return fmt.Sprintf("a use of the name is %s: %s", m.Resolution, m.Reason)
}

// nameIn returns the old name at the end of a place. What stands before it, as in ~T, @name or r#name, stays.
func (r *renaming) nameIn(place index.Place) (_ index.Place, found bool) {
	if place.End-place.Start < uint32(len(r.name)) {
		return place, false
	}
	name := place
	name.Start = place.End - uint32(len(r.name))
	prefix := strings.TrimSpace(strings.TrimSuffix(place.Text(), name.Text()))
	return name, r.language.NameOf(name.Text()) == r.language.NameOf(r.name) && slices.Contains([]string{"", "~", "@", "&", "r#"}, prefix)
}

func (r *renaming) checkDeclarations(cursor *mention) error {
	if !slices.Contains(r.keys, cursor.node.Name()) {
		r.refuse(fmt.Sprintf("it is another name for %s, which can be renamed where it is declared", r.name), r.places[0])
	}
	for _, place := range r.places {
		if _, spelled := r.nameIn(place); r.isLocal() && (!spelled || !isIdentifier(r.name)) {
			r.refuse("its name is not written in a declaration", place)
		}
	}
	if r.isLocal() {
		return nil
	}
	return r.symbols[0].File.Ask(func(resolver *sema.Resolver) {
		for _, decl := range r.symbols {
			if reason := r.fixedName(resolver, decl); reason != "" {
				r.refuse(reason, decl.NamePlace())
			}
		}
		r.checkLinks(resolver)
	})
}

// fixedName says why a symbol has to keep its name, if it has to.
func (r *renaming) fixedName(resolver *sema.Resolver, decl index.Decl) string {
	symbol := decl.Symbol()
	_, spelled := r.nameIn(decl.NamePlace())
	switch {
	case decl.Kind() == tree.Module && (r.language != tree.Rust || decl.Is(mod.Forward)):
		return namedForFile
	case decl.Raw().Synthetic || !spelled && r.language == tree.Cpp && decl.Kind() != tree.Operator:
		return madeByMacro
	case isNamedForType(symbol) && resolver.Owner(symbol).Exists():
		return ""
	case !spelled || !isIdentifier(r.name) || decl.Kind() == tree.Operator || isEntryPoint(decl):
		return "the language gives it its name"
	case r.language == tree.Cpp && decl.Kind() != tree.Method && resolver.Definition(symbol).Has(mod.Forward) && !decl.Is(mod.Default):
		return "it is defined outside the workspace"
	}
	if _, outside := resolver.Overridden(symbol); outside {
		return "it may override something outside the workspace"
	}
	for _, doubt := range resolver.HiddenUses(symbol) {
		// A Python decorator may publish a function under its name. Elsewhere an attribute refers to the member itself.
		if doubt == sema.InvokedImplicitly && r.language != tree.Delphi || doubt == sema.Registered && r.language == tree.Python {
			return "it can be used by its name where that is not written: " + doubt.String()
		}
	}
	return ""
}

func isEntryPoint(decl index.Decl) bool {
	switch decl.File.Language {
	case tree.CSharp:
		return decl.Name() == "Main" && decl.Is(mod.Static)
	case tree.Rust, tree.Cpp:
		return decl.Kind() == tree.Function && !decl.Enclosing().Exists() &&
			slices.Contains([]string{"main", "wmain", "WinMain", "wWinMain", "DllMain"}, decl.Name())
	}
	return false
}

// checkLinks keeps the names that the linker sees. An end that spells out another name for the linker is free.
func (r *renaming) checkLinks(resolver *sema.Resolver) {
	if r.language == tree.Python {
		return
	}
	isOurs := func(end sema.Endpoint) bool {
		return strings.EqualFold(end.Name, r.name) && slices.Contains(r.symbols, r.state.DeclOf(end.Symbol))
	}
	for _, link := range resolver.Links() {
		ends := slices.Concat([]sema.Endpoint{link.Import}, link.Exports)
		if !slices.ContainsFunc(ends, isOurs) {
			continue
		}
		for _, end := range ends {
			r.refuse("a native library is linked by this name", r.state.FileOf(end.Symbol.File).Locate(end.Span))
		}
	}
}

func isIdentifier(name string) bool {
	return strings.Trim(name, "_") != "" && strings.IndexFunc(name, func(r rune) bool { return r == '_' || unicode.IsLetter(r) }) == 0 &&
		!strings.ContainsFunc(name, func(r rune) bool { return !isNamePart(r) })
}

// nearKeywords are names to the parsers, but cannot be declared in some places or versions.
var nearKeywords = [tree.LanguageCount][]string{
	tree.Python: {"None", "True", "False", "async", "await", "nonlocal"},
	tree.Rust:   {"async", "await", "dyn", "try", "gen", "Self", "abstract", "become", "box", "do", "final", "macro", "override", "priv", "typeof", "unsized", "virtual", "yield"},
	tree.CSharp: {"var", "dynamic", "await", "record", "required", "scoped", "file", "extension", "field", "value"},
	tree.Delphi: {"self", "result", "private", "protected", "public", "published", "strict"},
}

func (r *renaming) checkNewName(context.Context) error {
	isNew := func(word string) bool { return r.language.NameOf(word) == r.language.NameOf(r.newName) }
	switch {
	case !isIdentifier(r.newName):
		r.refusal.add(fmt.Sprintf("%q is not a valid name", r.newName))
	case slices.ContainsFunc(slices.Concat(frontend.Keywords(r.language), nearKeywords[r.language]), isNew):
		r.refusal.add(fmt.Sprintf("%q is a reserved word", r.newName))
	case r.language == tree.Python && strings.HasPrefix(r.newName, "__") && !strings.HasPrefix(r.name, "__"):
		r.refusal.add(fmt.Sprintf("%q starts with two underscores, which Python gives a meaning", r.newName))
	}
	return nil
}

func (r *renaming) collectEdits(ctx context.Context) error {
	namesakes, err := mentionsAcross(ctx, r.state, r.hosts, named(r.keys...))
	if err != nil {
		return err
	}
	for _, m := range namesakes {
		r.consider(m)
	}
	for _, decl := range r.symbols {
		// A C++ macro's definition, for one, need not be among the names of the tree.
		if place, spelled := r.nameIn(decl.NamePlace()); spelled && r.edits[place] == "" {
			r.edits[place] = r.newName
		}
	}
	r.checkUnseenText(namesakes)
	if r.language == tree.Python {
		return r.followPython(ctx, namesakes)
	}
	return nil
}

// consider edits a name that is the family's, refuses over one that may be, and leaves the others alone.
func (r *renaming) consider(m *mention) {
	isOurs := func(target index.Place) bool { return slices.Contains(r.places, target) }
	switch {
	case m.idle || m.isExternal():
	case !m.reaches(r.places...):
		if r.mayBeOurs(m) {
			r.refuse(doubtAbout(m), m.At)
		}
	case m.declares(), m.Resolution == sema.Complete:
		r.edit(m)
	case m.Resolution == sema.Ambiguous && !slices.ContainsFunc(m.targets, func(target index.Place) bool { return !isOurs(target) }):
		r.edit(m)
	default:
		r.refuse(doubtAbout(m), m.At)
	}
}

// mayBeOurs reports whether a name that the resolver did not lead to the family could mean it all the same.
func (r *renaming) mayBeOurs(m *mention) bool {
	switch {
	case m.declares() || m.IsLocal || m.Resolution == sema.Complete || m.Resolution == sema.Ambiguous:
		return false
	case !r.isLocal():
		return true
	case m.node.Role() == role.Label:
		return len(r.owners) > 0 || r.covers(m.Host, m.node.Span())
	}
	return m.node.Role() != role.Member && r.covers(m.Host, m.node.Span())
}

func (r *renaming) edit(m *mention) {
	place, spelled := r.nameIn(m.At)
	switch {
	case !spelled && r.language == tree.CSharp && m.node.Text()+attributeSuffix == r.name:
		r.edits[m.At] = strings.TrimSuffix(r.newName, attributeSuffix)
	case !spelled:
		r.refuse(madeByMacro, m.At)
	case !isShorthand(m.node):
		r.edits[place] = r.newName
	case m.node.Role() == role.Label:
		// The field's name goes before any "ref" or "mut".
		whole := m.Host.Locate(m.node.Ancestor(tree.Labeled).Span())
		r.edits[whole] = r.newName + ": " + whole.Text()
	default:
		whole := m.Host.Locate(m.node.Ancestor(tree.Labeled).Span())
		r.edits[whole] = m.At.Text() + ": " + strings.TrimSuffix(whole.Text(), m.At.Text()) + r.newName
	}
}

// isShorthand reports whether a name stands for both a field and a variable, as x does in Rust's "Point { x }".
func isShorthand(name tree.Node) bool {
	field := name.Parent()
	if name.Role() == role.Name {
		field = field.Parent()
	}
	return name.File().Language == tree.Rust && field.Kind() == tree.Labeled &&
		field.Child(role.Label).Span() == name.Span() && field.Child(role.Value).Span().End == name.Span().End
}

// checkUnseenText refuses over the places where the name may stand without the resolver having seen it.
func (r *renaming) checkUnseenText(namesakes []*mention) {
	if !r.isLocal() {
		if r.state.HasUnread(r.language) {
			r.refusal.add("some source files could not be read, and may use it: doctor lists them")
		}
		if forms := r.state.MarkupNaming(r.language, r.name); len(forms) > 0 {
			r.refusal.add("the name stands in a form or page", forms...)
		}
	}
	seen := map[index.Place]bool{}
	for _, m := range namesakes {
		if place, spelled := r.nameIn(m.At); spelled {
			seen[place] = true
		}
	}
	scanned := map[*index.File][]index.Place{}
	for _, host := range r.hosts {
		r.checkDamage(host)
		for _, written := range r.textsOf(host) {
			if _, known := scanned[written]; !known {
				scanned[written] = r.spellingsIn(written)
			}
			for _, place := range scanned[written] {
				if !seen[place] && r.edits[place] == "" && (written != host || r.covers(host, place.Span)) {
					r.refuse("the name stands where it cannot be resolved, as in a macro, a directive or inactive code", place)
					seen[place] = true
				}
			}
		}
	}
}

func (r *renaming) checkDamage(host *index.File) {
	if !slices.ContainsFunc(r.keys, host.Outline.MayMention) {
		return
	}
	for _, problem := range host.Outline.Problems {
		if (problem.Code == tree.SyntaxError || problem.Code == tree.LimitReached) && r.covers(host, problem.Span) {
			r.refuse("a file that has the name could not be parsed", host.Locate(problem.Span))
			return
		}
	}
}

// textsOf returns the files that may hold the name on host's behalf: itself, and what it includes without a tree of its own.
func (r *renaming) textsOf(host *index.File) []*index.File {
	texts := []*index.File{host}
	for _, fragment := range host.Outline.Fragments {
		if f := r.state.File(fragment.Path); f != nil && !r.isLocal() {
			texts = append(texts, f)
		}
	}
	for _, include := range host.Outline.Includes {
		if f := r.state.File(include.Path); f != nil && f.Outline == nil && !r.isLocal() {
			texts = append(texts, f)
		}
	}
	return texts
}

// spellingsIn returns the tokens of a file that spell the old name.
func (r *renaming) spellingsIn(f *index.File) (places []index.Place) {
	for _, lexeme := range frontend.Scan(r.language, f.Text()) {
		if place, spelled := r.nameIn(index.Place{File: f, Span: lexeme.Span}); spelled && !lexeme.Literal {
			places = append(places, place)
		}
	}
	return places
}
