package uses

import (
	"context"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Name is one name in a tree and what it means. Unlike a Way it may be a local's, or declare something,
// which it is then taken to reach.
type Name struct {
	index.Use
	Node     tree.Node
	Declared index.Decl    // the symbol that it declares, if any
	Targets  []index.Place // the name of each local, Definition or module that it may reach
	Inactive bool          // it stands in inactive code
	Unbound  bool          // it turned out to name nothing
}

// IsName reports whether a node makes a Name.
func IsName(n tree.Node) bool {
	return n.Kind() == tree.Ident || n.Role() == role.Name || sema.IsUse(n)
}

// Spelled accepts the nodes that have one of some keys.
func Spelled(keys ...tree.Name) func(tree.Node) bool {
	return func(n tree.Node) bool { return slices.Contains(keys, n.Name()) }
}

// NamesIn resolves the names of host's tree that wanted accepts, in the tree's order.
func NamesIn(host *index.File, wanted func(tree.Node) bool) (names []*Name, _ error) {
	err := host.Ask(func(r *sema.Resolver) {
		inactiveEnd := 0
		for n := range r.Detail(host.Sema).Root().Subtree() {
			if n.Kind() == tree.Inactive {
				inactiveEnd = max(inactiveEnd, n.End())
			}
			if IsName(n) && wanted(n) {
				names = append(names, newName(r, host, n, n.Index() < inactiveEnd))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return names, host.Check()
}

// NamesAcross is NamesIn for several hosts.
func NamesAcross(ctx context.Context, hosts []*index.File, wanted func(tree.Node) bool) ([]*Name, error) {
	if len(hosts) == 0 {
		return nil, nil
	}
	namesIn := func(host *index.File) ([]*Name, error) { return NamesIn(host, wanted) }
	return parallel.Gather(ctx, hosts[0].State().Layout.Threads(), hosts, namesIn)
}

// NameAt returns the name that a cursor touches, or nil.
func NameAt(f *index.File, offset uint32) (*Name, error) {
	for _, host := range f.Trees() {
		touched, err := NamesIn(host, func(n tree.Node) bool {
			place := host.Locate(n.Span())
			return place.File == f && place.Contains(offset) && !n.Is(tree.Synthetic)
		})
		if best := likeliest(touched); err != nil || best != nil {
			return best, err
		}
	}
	return nil, nil
}

// likeliest chooses among the names at one cursor: the one that starts last, and of those the last that has a target.
// So in Rust's pattern "Point { x }" it takes the variable.
func likeliest(touched []*Name) (best *Name) {
	for _, name := range touched {
		if name.Unbound {
			continue
		}
		if best == nil || name.At.Start > best.At.Start || name.At.Start == best.At.Start && len(name.Targets) > 0 {
			best = name
		}
	}
	return best
}

func newName(r *sema.Resolver, host *index.File, n tree.Node, inactive bool) *Name {
	name := &Name{Node: n, Use: index.Use{Host: host, At: host.Locate(n.Span())}, Inactive: inactive}
	declaring := n
	if n.Role() == role.Name {
		declaring = n.Parent()
	}
	switch at := n.File().DeclOf(declaring); {
	case at != tree.NoDecl:
		name.Declared = index.Decl{File: host, Index: int32(at)}
		name.Target = r.Definition(name.Declared.Symbol())
	case n.Role() == role.Name:
		name.IsLocal, name.Local, name.LocalFile = true, n.Span(), host.Sema
	default:
		reference, isUse := r.Resolve(n)
		name.Reference, name.Unbound = reference, !isUse
	}
	if inactive && name.Resolution == sema.Complete {
		name.Resolution, name.Reason = sema.SoundPartial, sema.InactiveCode
	}
	if name.IsLocal {
		name.Targets = []index.Place{name.LocalPlace()}
	}
	for _, symbol := range name.Symbols() {
		name.Targets = append(name.Targets, host.State().PlaceOf(symbol))
	}
	return name
}

// Symbols returns the Definitions and modules that the name may reach.
func (n *Name) Symbols() []sema.Symbol {
	if n.Target.Exists() {
		return []sema.Symbol{n.Target}
	}
	return n.Candidates
}

// Declares reports whether the name declares a symbol or a local.
func (n *Name) Declares() bool { return n.Declared.Exists() || n.IsLocal && n.Targets[0] == n.At }

// Reaches reports whether the name may mean what is declared at one of some places.
func (n *Name) Reaches(places ...index.Place) bool {
	return slices.ContainsFunc(n.Targets, func(target index.Place) bool { return slices.Contains(places, target) })
}

// IsSure reports whether its target is proven, if only for some builds.
func (n *Name) IsSure() bool {
	return n.Resolution == sema.Complete || n.Resolution == sema.SoundPartial && n.Reason == sema.InactiveCode
}

// IsExternal reports whether it is known to mean something outside the workspace.
func (n *Name) IsExternal() bool { return n.Resolution == sema.Unresolved && n.Reason == sema.External }

// Binding returns the name of the local that n reaches, in the tree that declares it.
func (n *Name) Binding() (host *index.File, binding tree.Node) {
	host = n.Host.State().FileOf(n.LocalFile)
	for node := range host.Detail().Root().Subtree() {
		if IsName(node) && node.Span() == n.Local && (!binding.Exists() || !node.Is(tree.Synthetic)) {
			binding = node
		}
	}
	return host, binding
}

// ParameterOwner returns the symbol whose parameter or type parameter a Binding names, or none.
func ParameterOwner(host *index.File, binding tree.Node) index.Decl {
	if binding.Role() != role.Name {
		return index.Decl{}
	}
	owner := index.Decl{File: host, Index: int32(binding.File().DeclOf(binding.Parent().Parent()))}
	if owner.Index == tree.NoDecl || owner.Key() == 0 {
		return index.Decl{}
	}
	return owner
}
