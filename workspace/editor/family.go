package editor

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// family is the declarations that must keep one name between them: either symbols, or locals.
type family struct {
	name   string
	keys   []tree.Name   // the names under which they are written, aliases aside
	hints  []tree.Name   // those, and every other word that can stand for them
	places []index.Place // where they are declared
	hosts  []*index.File // the files whose trees may use them

	symbols []index.Decl

	scopes   []scope      // of locals
	routines []index.Decl // of parameters that an argument can name
	owners   []tree.Name  // the names by which those routines can be called
}

// scope is a stretch of a tree outside which a local cannot be seen.
type scope struct {
	host *index.File
	tree.Span
}

func (f *family) isLocal() bool { return len(f.symbols) == 0 }

// covers reports whether a span of host's tree lies where the family can be seen without a label.
func (f *family) covers(host *index.File, span tree.Span) bool {
	return !f.isLocal() || slices.ContainsFunc(f.scopes, func(s scope) bool {
		// The offsets of a fragment lie past those of the code around it.
		return s.host == host && (s.Contains(span.Start) || host.Outline.FragmentAt(span.Start) != nil)
	})
}

func symbolFamily(state *index.State, start index.Decl) (*family, error) {
	f := new(family)
	err := start.File.Ask(func(r *sema.Resolver) {
		symbol := start.Symbol()
		if isNamedForType(symbol) {
			symbol = cmp.Or(r.Owner(symbol), symbol)
		}
		symbols := kinOf(r, state, symbol)
		for _, member := range symbols {
			f.symbols = append(f.symbols, state.DeclOf(member))
			if !slices.Contains(f.keys, member.Name()) {
				f.keys = append(f.keys, member.Name())
			}
		}
		search := r.Search(symbols...)
		f.name, f.hints, f.hosts = symbol.Text(), search.Keys, filesOf(state, search)
	})
	if short, isAttribute := strings.CutSuffix(f.name, attributeSuffix); isAttribute && start.File.Language == tree.CSharp {
		f.keys = append(f.keys, tree.NameOf(short))
	}
	f.places = namePlaces(f.symbols)
	return f, err
}

func isNamedForType(s sema.Symbol) bool {
	language := s.File.Language()
	return (s.Kind() == tree.Constructor || s.Kind() == tree.Destructor) && (language == tree.Cpp || language == tree.CSharp)
}

// kinOf returns start and whatever is tied to it by its name, however many steps away.
func kinOf(r *sema.Resolver, state *index.State, start sema.Symbol) []sema.Symbol {
	kin, seen := []sema.Symbol{start}, map[sema.Symbol]bool{start: true}
	for i := 0; i < len(kin); i++ {
		for _, next := range tiedTo(r, state, kin[i]) {
			if !seen[next] && state.DeclOf(next).Exists() {
				seen[next], kin = true, append(kin, next)
			}
		}
	}
	return kin
}

func tiedTo(r *sema.Resolver, state *index.State, s sema.Symbol) []sema.Symbol {
	tied := slices.Concat(r.Entity(s), stubTwins(r, state, s), templateKin(r, s))
	if s.File.Language() == tree.Python {
		// Whatever binds a name in one scope binds the same variable.
		tied = append(tied, s.Parent().Declared(s.Name())...)
	}
	for _, twin := range state.DeclOf(s).Copies() {
		tied = append(tied, twin.Symbol())
	}
	if s.Kind().IsType() && s == r.Definition(s) {
		tied = append(tied, slices.DeleteFunc(r.Members(s), func(member sema.Symbol) bool { return !isNamedForType(member) })...)
	}
	if isNamedForType(s) || s.Kind() == tree.Constructor && s.File.Language() == tree.Python {
		return tied
	}
	overridden, _ := r.Overridden(s)
	partners, _ := partnersOf(r, s)
	// A member may implement one of another name, as through Delphi's method resolution clause.
	return append(tied, slices.DeleteFunc(slices.Concat(overridden, partners, r.Overrides(s)), func(other sema.Symbol) bool { return other.Name() != s.Name() })...)
}

// partnersOf is Resolver.Partners for a member that can override or implement one which its own type does not inherit.
func partnersOf(r *sema.Resolver, s sema.Symbol) (members []sema.Symbol, outside bool) {
	switch s.File.Language() {
	case tree.Python:
		members, outside = r.Partners(s)
		return members, outside && !s.Has(mod.Private)
	case tree.CSharp, tree.Delphi:
		if s.Kind() != tree.Field && s.Kind() != tree.Constructor && !s.Has(mod.Static) && (s.Has(mod.Public) || s.File.Language() == tree.Delphi) {
			return r.Partners(s)
		}
	}
	return nil, false
}

// stubTwins returns what declares the same thing in a Python module's stub, or in a stub's module.
func stubTwins(r *sema.Resolver, state *index.State, s sema.Symbol) (twins []sema.Symbol) {
	if s.File.Language() != tree.Python {
		return nil
	}
	stem := strings.TrimSuffix(s.File.Path, path.Ext(s.File.Path))
	for _, extension := range []string{".py", ".pyi", ".pyw"} {
		other := state.File(stem + extension)
		if other == nil || other.Sema == s.File {
			continue
		}
		for twin := range other.Symbols() {
			if twin.Key() == s.Name() && r.QualifiedName(twin.Symbol()) == r.QualifiedName(s) {
				twins = append(twins, twin.Symbol())
			}
		}
	}
	return twins
}

func filesOf(state *index.State, search sema.Search) (files []*index.File) {
	for _, file := range search.Files {
		files = append(files, state.FileOf(file))
	}
	return files
}

// localFamily returns the local that a name reaches. A parameter brings its namesakes in the other declarations
// of its routine and, where an argument can be named, in the routines that a call may arrive at instead.
func localFamily(state *index.State, m *mention) (*family, error) {
	host, name := bindingOf(state, m)
	f := &family{name: m.targets[0].Text(), keys: []tree.Name{m.node.Name()}}
	if name.Exists() {
		f.name = name.Text()
	}
	f.addLocal(host, name, m.targets[0])
	binding := name.Parent()
	owner := index.Decl{File: host, Index: int32(host.Detail().DeclOf(binding.Parent()))}
	if name.Role() != role.Name || owner.Index == tree.NoDecl || owner.Raw().Word == 0 {
		return f, nil
	}
	err := host.Ask(func(r *sema.Resolver) {
		kin := slices.Concat(r.Entity(owner.Symbol()), stubTwins(r, state, owner.Symbol()))
		if hasNamedArguments(host.Language) && binding.Kind() == tree.Param && !owner.Kind().IsType() {
			kin = kinOf(r, state, owner.Symbol())
		}
		for _, other := range kin {
			f.addNamesake(state.DeclOf(other), binding)
		}
		if hasNamedArguments(host.Language) && binding.Kind() == tree.Param {
			search := r.Search(kin...)
			f.routines = state.DeclsOf(kin)
			f.owners, f.hosts = search.Keys, append(f.hosts, filesOf(state, search)...)
		}
	})
	f.hosts = distinctFiles(f.hosts)
	return f, err
}

func hasNamedArguments(language tree.Language) bool {
	return language == tree.Python || language == tree.CSharp
}

func (f *family) addNamesake(owner index.Decl, binding tree.Node) {
	detail := owner.File.Detail()
	for other := range detail.Node(int(detail.Decls[owner.Index].Node)).All(binding.Role()) {
		if name := other.Child(role.Name); other.Name() == binding.Name() {
			f.addLocal(owner.File, name, owner.File.Locate(name.Span()))
		}
	}
}

func (f *family) addLocal(host *index.File, name tree.Node, place index.Place) {
	if slices.Contains(f.places, place) {
		return
	}
	reach := tree.Span{End: host.Outline.Size}
	if around := host.Detail().DeclAround(name); name.Exists() && around != tree.NoDecl {
		reach = host.Outline.Decls[around].Span
	}
	f.places, f.scopes, f.hosts = append(f.places, place), append(f.scopes, scope{host, reach}), append(f.hosts, host)
}

func distinctFiles(files []*index.File) []*index.File {
	set := map[*index.File]bool{}
	for _, f := range files {
		set[f] = true
	}
	return slices.SortedFunc(maps.Keys(set), func(f, g *index.File) int { return f.Number - g.Number })
}
