package index

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema"
)

// ErrOutdated says that a file changed between a State's being made and the first reading of its text.
var ErrOutdated = errors.New("the file changed while it was being read: ask again")

// ForgetResolutions lets go of all that the resolver has worked out, and in a one-shot process of what it has read.
// Later answers are the same, and only take longer.
func (s *State) ForgetResolutions() {
	s.stage.Add(1)
	s.startProgram()
	if !s.Layout.IsOneShot() {
		return
	}
	for _, f := range s.Files {
		f.release()
		if f.parse != nil {
			s.details.drop(f.parse.serial)
		}
	}
}

// Stage returns how often the State has forgotten its resolutions.
func (s *State) Stage() uint64 { return s.stage.Load() }

func (s *State) startProgram() { s.program.Store(new(sync.OnceValue(s.newProgram))) }

func (s *State) newProgram() *sema.Program {
	files := make([]*sema.File, 0, len(s.Files))
	for _, f := range s.Files {
		if f.Sema != nil {
			files = append(files, f.Sema)
		}
	}
	detail := func(f *sema.File) *tree.File { return s.FileOf(f).Detail() }
	return sema.NewProgram(files, s.Layout.Graph.Projects, detail, s.Libraries.Served())
}

// Ask lends a Resolver to a question about one file. A panic becomes an error, and a problem on that file.
func (f *File) Ask(question func(*sema.Resolver)) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			f.state.failures.LoadOrStore(f, fmt.Sprint(cause))
			err = fmt.Errorf("internal error while resolving %s: %v", f.Path, cause)
		}
	}()
	r := (*f.state.program.Load())().Resolver()
	question(r)
	r.Release()
	return nil
}

// HasFailed reports whether a question about the file has met a panic.
func (f *File) HasFailed() bool {
	_, failed := f.state.failures.Load(f)
	return failed
}

// FileOf returns the File that the resolver means.
func (s *State) FileOf(f *sema.File) *File { return s.byPath[f.Path] }

// FilesOf is FileOf for a list.
func (s *State) FilesOf(files []*sema.File) (found []*File) {
	for _, f := range files {
		found = append(found, s.FileOf(f))
	}
	return found
}

// DeclOf returns the declaration that the resolver means; none for a whole file or a library model's symbol.
func (s *State) DeclOf(symbol sema.Symbol) Decl {
	if !symbol.Exists() || symbol.IsFile() || symbol.IsOutside() {
		return Decl{}
	}
	return Decl{s.FileOf(symbol.File), symbol.Index}
}

// DeclsOf returns the symbols of the workspace among those that the resolver means, once each and in the same order.
func (s *State) DeclsOf(symbols []sema.Symbol) []Decl {
	decls, seen := make([]Decl, 0, len(symbols)), make(map[Decl]bool, len(symbols))
	for _, symbol := range symbols {
		if d := s.DeclOf(symbol); d.Exists() && d.Raw().Word != 0 && !seen[d.Canonical()] {
			decls, seen[d.Canonical()] = append(decls, d.Canonical()), true
		}
	}
	return decls
}

// PlaceOf returns the place that a symbol is cited by: its name, or the start of a whole file.
func (s *State) PlaceOf(symbol sema.Symbol) Place {
	if symbol.IsFile() {
		return Place{File: s.FileOf(symbol.File)}
	}
	return s.DeclOf(symbol).NamePlace()
}

// Symbol returns the resolver's name for the declaration.
func (d Decl) Symbol() sema.Symbol { return sema.Symbol{File: d.File.Sema, Index: d.Index} }

// Identity is what the resolver adds to the outline's account of a symbol.
type Identity struct {
	QualifiedName string
	Definition    Decl // the declaration that stands for its entity
	Owner         Decl
}

// Identity returns the symbol's identity. Should the resolver fail, it is what the file alone shows.
func (d Decl) Identity() Identity {
	state, identity := d.File.state, Identity{d.Name(), d, d.Enclosing()}
	_ = d.File.Ask(func(r *sema.Resolver) {
		symbol := d.Symbol()
		definition := cmp.Or(state.DeclOf(r.Definition(symbol)), d)
		identity = Identity{r.QualifiedName(symbol), definition, state.DeclOf(r.Owner(symbol))}
	})
	return identity
}

// QualifiedName is the Identity's, and costs less alone.
func (d Decl) QualifiedName() string {
	name := d.Name()
	_ = d.File.Ask(func(r *sema.Resolver) { name = r.QualifiedName(d.Symbol()) })
	return name
}

// Definition is the Identity's, and costs less alone.
func (d Decl) Definition() Decl {
	definition := d
	_ = d.File.Ask(func(r *sema.Resolver) { definition = cmp.Or(d.File.state.DeclOf(r.Definition(d.Symbol())), d) })
	return definition.Canonical()
}

// EntityID returns the ID of the entity of which d is the Definition.
func (d Decl) EntityID() ID { return ID(mix(0, uint64(d.ID()))).under(ID(d.Key())) }

func (s *State) entityByID(id ID) (Decl, bool) {
	for _, f := range s.Files {
		for d := range f.Symbols() {
			if ID(d.Key())&leadingDigits == id&leadingDigits && d.EntityID() == id {
				return d, true
			}
		}
	}
	return Decl{}, false
}

func (d Decl) related(question func(*sema.Resolver, sema.Symbol) []sema.Symbol) ([]Decl, error) {
	var symbols []sema.Symbol
	err := d.File.Ask(func(r *sema.Resolver) { symbols = question(r, d.Symbol()) })
	return d.File.state.DeclsOf(symbols), err
}

// Entity returns all the declarations of the thing that d declares.
func (d Decl) Entity() ([]Decl, error) { return d.related((*sema.Resolver).Entity) }

// Members returns the members of a type or namespace, from all its parts.
func (d Decl) Members() ([]Decl, error) { return d.related((*sema.Resolver).Members) }

// Owners returns the symbols that d is a member of, the outermost first.
func (d Decl) Owners() ([]Decl, error) {
	return d.related(func(r *sema.Resolver, symbol sema.Symbol) (owners []sema.Symbol) {
		for owner := r.Owner(symbol); owner.Exists() && !slices.Contains(owners, owner); owner = r.Owner(owner) {
			owners = append(owners, owner)
		}
		slices.Reverse(owners)
		return owners
	})
}

// Implementations returns the bodies of a declaration, then a member's overrides or a type's subtypes.
func (d Decl) Implementations() ([]Decl, error) {
	return d.related(func(r *sema.Resolver, symbol sema.Symbol) (found []sema.Symbol) {
		entity := r.Entity(symbol)
		if slices.ContainsFunc(entity, isForward) && !symbol.Kind().IsType() || isForward(symbol) {
			found = slices.DeleteFunc(slices.Clone(entity), isForward)
		}
		if symbol.Kind().IsType() {
			found = append(found, r.AllSubtypes(symbol)...)
		}
		return append(found, r.Overrides(symbol)...)
	})
}

func isForward(symbol sema.Symbol) bool { return symbol.Has(mod.Forward) }

// Use is a reference and the place at which it is written.
type Use struct {
	sema.Reference
	Host *File // the file in whose tree it stands
	At   Place
}

// LocalPlace returns where the local that the use reaches is declared.
func (u *Use) LocalPlace() Place {
	if u.LocalFile == u.Host.Sema {
		return u.Host.Locate(u.Local)
	}
	return u.Host.state.FileOf(u.LocalFile).Locate(u.Local)
}

// Uses resolves the names of f's own tree that wanted accepts, or all if it is nil. Some may be written in fragments.
func (f *File) Uses(wanted func(tree.Node) bool) ([]Use, error) { return f.appendUses(nil, wanted) }

func (f *File) appendUses(uses []Use, wanted func(tree.Node) bool) ([]Use, error) {
	err := f.Ask(func(r *sema.Resolver) {
		references := r.References(f.Sema, wanted)
		uses = slices.Grow(uses, len(references))
		for i := range references {
			uses = append(uses, Use{references[i], f, f.Locate(references[i].Span)})
		}
	})
	if err = cmp.Or(err, f.Check()); err != nil {
		return nil, err
	}
	return uses, nil
}

// WrittenUses returns the references that are written in the file, by position, in room if they fit.
// If within is not nil, it chooses among them by their span in this file.
func (f *File) WrittenUses(room []Use, within func(tree.Span) bool) ([]Use, error) {
	trees := f.Hosts
	if f.Outline != nil {
		trees = []*File{f}
	}
	all := room[:0]
	for _, host := range trees {
		var wanted func(tree.Node) bool
		if within != nil || len(host.Outline.Fragments) > 0 {
			wanted = func(name tree.Node) bool {
				place := host.Locate(name.Span())
				return place.File == f && (within == nil || within(place.Span))
			}
		}
		var err error
		all, err = host.appendUses(all, wanted)
		// A fragment with no code for its first host holds only directives, and may have hundreds of hosts.
		if err != nil || len(all) == 0 || len(trees) == 1 && host == f {
			return all, err
		}
	}
	return OncePerPlace(all), nil
}

// EachReference visits the references of WrittenUses, and costs less by not placing them.
func (f *File) EachReference(visit func(*sema.Reference)) error {
	if f.Outline == nil || len(f.Outline.Fragments) > 0 {
		uses, err := f.WrittenUses(nil, nil)
		for i := range uses {
			visit(&uses[i].Reference)
		}
		return err
	}
	err := f.Ask(func(r *sema.Resolver) {
		references := r.References(f.Sema, nil)
		for i := range references {
			visit(&references[i])
		}
	})
	return cmp.Or(err, f.Check())
}

// OncePerPlace sorts uses by place. A name in a fragment is proven only if its hosts agree about it.
func OncePerPlace(uses []Use) []Use {
	slices.SortStableFunc(uses, func(a, b Use) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Resolution, b.Resolution))
	})
	kept := uses[:0]
	for _, use := range uses {
		if len(kept) == 0 || kept[len(kept)-1].At != use.At {
			kept = append(kept, use)
		} else if use.Resolution == sema.Complete && use.Target.Exists() {
			kept[len(kept)-1].admit(use.Target)
		}
	}
	return kept
}

// admit adds a target that another host gives to the same written name.
func (u *Use) admit(other sema.Symbol) {
	state, known := u.Host.state, u.Candidates
	if u.Target.Exists() {
		known = []sema.Symbol{u.Target}
	}
	isSame := func(s sema.Symbol) bool { return state.PlaceOf(s) == state.PlaceOf(other) }
	if len(known) > 0 && !slices.ContainsFunc(known, isSame) {
		u.Target, u.Candidates, u.Resolution, u.Reason = sema.Symbol{}, append(known, other), sema.Ambiguous, sema.Dependent
	}
}
