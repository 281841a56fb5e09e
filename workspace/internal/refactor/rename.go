// Package refactor changes code and keeps its meaning. A change is planned from the account of uses, verified by
// resolving the edited texts again, and then made into a patch, which package patch shows or writes.
//
// It knows no language's rules.
package refactor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Rename is the rename of one symbol or local.
type Rename struct {
	family
	state    *index.State
	language tree.Language
	newName  string
	refusal  Refusal

	edits   map[offset]Edit // by their ends
	strings int             // that lead to the family, as they must afterwards
}

// offset is a point in a file.
type offset struct {
	file *index.File
	at   uint32
}

const madeByMacro = "a macro makes the name"

func newRename(f *index.File, written string) *Rename {
	return &Rename{state: f.State(), language: f.Language, edits: map[offset]Edit{}, refusal: Refusal{Name: written}}
}

// RenameOf starts to rename a symbol. The error is a *Refusal if its declarations rule out any new name.
func RenameOf(d index.Decl) (*Rename, error) {
	r := newRename(d.File, d.Name())
	return r, r.orRefusal(r.adopt(d))
}

// RenameAt is RenameOf for whatever a name means, which may be a local.
func RenameAt(name *uses.Name) (*Rename, error) {
	r := newRename(name.Host, name.At.Text())
	var err error
	switch {
	case name.IsExternal():
		r.refuse("it is declared outside the workspace", name.At)
	case !name.IsSure():
		r.refuse(name.Reason.Meaning(), name.At)
	case name.Target.IsFile():
		r.refuse(sema.NamedForFile, name.Targets[0])
	case name.IsLocal:
		err = r.adoptLocal(name)
	default:
		err = r.adopt(r.state.DeclOf(name.Target))
	}
	if len(r.places) > 0 && !slices.Contains(r.keys, name.Node.Name()) {
		r.refuse("it is another name for "+r.name+", which can be renamed where it is declared", r.places[0])
	}
	return r, r.orRefusal(err)
}

// OldName returns the name as it is declared.
func (r *Rename) OldName() string { return r.name }

// Spelling returns the old name at the end of a place, or else the place.
// What stands before the name, as in ~T, @name or r#name, stays.
func (r *Rename) Spelling(place index.Place) (_ index.Place, found bool) {
	if place.End-place.Start < uint32(len(r.name)) {
		return place, false
	}
	name := place
	name.Start = place.End - uint32(len(r.name))
	prefix := strings.TrimSpace(strings.TrimSuffix(place.Text(), name.Text()))
	isPrefix := prefix == "" || prefix == "~" || prefix == r.language.Syntax().Escape
	if !isPrefix || r.language.NameOf(name.Text()) != r.language.NameOf(r.name) {
		return place, false
	}
	return name, true
}

// Plan returns the edits that give the new name, and uses the Rename up.
// Unless they are proven to change the meaning of no name, the error is a *Refusal.
func (r *Rename) Plan(ctx context.Context, newName string) (Edits, error) {
	if newName == r.name {
		return nil, nil
	}
	r.newName = newName
	for _, step := range []func(context.Context) error{r.checkNewName, r.collect, r.checkCollisions, r.verify} {
		if err := r.orRefusal(step(ctx)); err != nil {
			return nil, err
		}
	}
	return r.sortedEdits(), nil
}

func (r *Rename) edit(place index.Place, newText string) {
	r.edits[offset{place.File, place.End}] = Edit{place, newText}
}

// isEdited reports whether an edit replaces the end of a place.
func (r *Rename) isEdited(place index.Place) bool {
	_, found := r.edits[offset{place.File, place.End}]
	return found
}

func (r *Rename) sortedEdits() Edits {
	return slices.SortedFunc(maps.Values(r.edits), func(a, b Edit) int { return a.Compare(b.Place) })
}

func (r *Rename) refuse(reason string, place index.Place) { r.refusal.Add(reason, place.Citation()) }

func (r *Rename) orRefusal(err error) error { return cmp.Or(err, r.refusal.OrNil()) }

func (r *Rename) checkNewName(context.Context) error {
	switch {
	case !isIdentifier(r.newName):
		r.refusal.Add(fmt.Sprintf("%q is not a valid name", r.newName))
	case frontend.IsReserved(r.language, r.newName):
		r.refusal.Add(fmt.Sprintf("%q is a reserved word", r.newName))
	}
	return nil
}

func isIdentifier(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	startsWell := first == '_' || unicode.IsLetter(first)
	return startsWell && strings.Trim(name, "_") != "" && strings.TrimFunc(name, text.IsNamePart) == ""
}
