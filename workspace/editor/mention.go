package editor

import (
	"context"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// mention is one name in a tree and what it means. A name that declares something is taken to reach it.
type mention struct {
	index.Use
	node     tree.Node
	declared index.Decl    // the symbol that it declares, if any
	targets  []index.Place // the name of each local, Definition or module that it may reach
	idle     bool          // it names nothing that the resolver knows of
}

func isName(n tree.Node) bool {
	return n.Kind() == tree.Ident || n.Role() == role.Name || sema.IsUse(n)
}

func named(keys ...tree.Name) func(tree.Node) bool {
	return func(n tree.Node) bool { return slices.Contains(keys, n.Name()) }
}

// mentionsIn resolves the names of host's tree that wanted accepts, in the tree's order.
func mentionsIn(host *index.File, state *index.State, wanted func(tree.Node) bool) (found []*mention, _ error) {
	err := host.Ask(func(r *sema.Resolver) {
		inactiveEnd := 0
		for n := range r.Detail(host.Sema).Root().Subtree() {
			if n.Kind() == tree.Inactive {
				inactiveEnd = max(inactiveEnd, n.End())
			}
			if !isName(n) || !wanted(n) {
				continue
			}
			m := newMention(r, host, state, n)
			if n.Index() < inactiveEnd && m.Resolution == sema.Complete {
				m.Resolution, m.Reason = sema.SoundPartial, sema.InactiveCode
			}
			found = append(found, m)
		}
	})
	if err != nil {
		return nil, err
	}
	return found, host.Check()
}

func mentionsAcross(ctx context.Context, state *index.State, hosts []*index.File, wanted func(tree.Node) bool) ([]*mention, error) {
	return gather(ctx, state, hosts, func(host *index.File) ([]*mention, error) { return mentionsIn(host, state, wanted) })
}

// gather joins what a job finds in each of files, which it visits in parallel.
func gather[T any](ctx context.Context, state *index.State, files []*index.File, job func(*index.File) ([]T, error)) ([]T, error) {
	type outcome struct {
		found []T
		err   error
	}
	outcomes, err := parallel.Map(ctx, state.Layout.Threads(), files, func(f *index.File) (o outcome) {
		o.found, o.err = job(f)
		return o
	})
	var all []T
	for _, o := range outcomes {
		if all = append(all, o.found...); err == nil {
			err = o.err
		}
	}
	return all, err
}

func newMention(r *sema.Resolver, host *index.File, state *index.State, n tree.Node) *mention {
	m := &mention{node: n, Use: index.Use{Host: host, At: host.Locate(n.Span())}}
	declaring := n
	if n.Role() == role.Name {
		declaring = n.Parent()
	}
	switch at := n.File().DeclOf(declaring); {
	case at != tree.NoDecl:
		m.declared = index.Decl{File: host, Index: int32(at)}
		m.Target = r.Definition(m.declared.Symbol())
	case n.Role() == role.Name:
		m.IsLocal, m.Local, m.LocalFile = true, n.Span(), host.Sema
	default:
		var uses bool
		m.Reference, uses = r.Resolve(n)
		m.idle = !uses
	}
	if m.IsLocal {
		m.targets = []index.Place{m.LocalPlace()}
	}
	for _, symbol := range m.symbols() {
		m.targets = append(m.targets, state.PlaceOf(symbol))
	}
	return m
}

// symbols returns the Definitions and modules that the name may reach.
func (m *mention) symbols() []sema.Symbol {
	if m.Target.Exists() {
		return []sema.Symbol{m.Target}
	}
	return m.Candidates
}

func (m *mention) declares() bool { return m.declared.Exists() || m.IsLocal && m.targets[0] == m.At }

func (m *mention) reaches(targets ...index.Place) bool {
	return slices.ContainsFunc(m.targets, func(target index.Place) bool { return slices.Contains(targets, target) })
}

func (m *mention) isExternal() bool {
	return m.Resolution == sema.Unresolved && m.Reason == sema.External
}

// mentionAt returns the written name that a cursor touches, or nil.
func (d *Document) mentionAt(p workspace.Position) (*mention, error) {
	offset := d.offsetOf(p)
	for _, host := range hostsOf(d.file) {
		touched, err := mentionsIn(host, d.state, func(n tree.Node) bool {
			place := host.Locate(n.Span())
			return place.File == d.file && place.Contains(offset) && !n.Is(tree.Synthetic)
		})
		if touched = slices.DeleteFunc(touched, func(m *mention) bool { return m.idle }); err != nil || len(touched) > 0 {
			return likeliest(touched), err
		}
	}
	return nil, nil
}

// likeliest chooses among the names at one cursor: the one that starts last, and of those the last that has a target.
// So in Rust's pattern "Point { x }" it takes the variable.
func likeliest(touched []*mention) (best *mention) {
	for _, m := range touched {
		if best == nil || m.At.Start > best.At.Start || m.At.Start == best.At.Start && len(m.targets) > 0 {
			best = m
		}
	}
	return best
}

// aboutName answers a question about the name at a cursor. Where there is no name, there is no answer and no error.
func aboutName[T any](d *Document, p workspace.Position, answer func(*mention) (T, error)) (none T, _ error) {
	m, err := d.mentionAt(p)
	if m == nil || err != nil {
		return none, err
	}
	return answer(m)
}

// bindingOf returns the name of the local that a mention reaches, in the tree that declares it.
func bindingOf(state *index.State, m *mention) (host *index.File, name tree.Node) {
	host = state.FileOf(m.LocalFile)
	for n := range host.Detail().Root().Subtree() {
		if isName(n) && n.Span() == m.Local && (!name.Exists() || !n.Is(tree.Synthetic)) {
			name = n
		}
	}
	return host, name
}
