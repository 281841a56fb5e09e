package editor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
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
	for _, step := range []func(context.Context) error{r.checkNewName, r.collectEdits, r.checkWays, r.checkCollisions, r.checkPositions, r.verify} {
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
	if err := r.checkUnseenText(ctx, namesakes); err != nil {
		return err
	}
	switch r.language {
	case tree.Python:
		return r.checkPython(namesakes)
	case tree.CSharp:
		r.checkCSharp(namesakes)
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
