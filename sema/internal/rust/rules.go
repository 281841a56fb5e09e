// Package rust holds the resolver's rules for Rust.
package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Language describes the rules to the resolver.
var Language = &core.Language{
	ID: tree.Rust,
	Prepare: func(*core.Program) func(*core.Resolver) core.Rules {
		return func(r *core.Resolver) core.Rules { return &rules{r} }
	},
}

type rules struct{ *core.Resolver }

func (*rules) Resolve(tree.Node) core.Answer                { return core.Unresolved(core.UnknownReceiver) }
func (*rules) Entity(s core.Symbol) []core.Symbol           { return []core.Symbol{s} }
func (*rules) Owner(s core.Symbol) core.Symbol              { return s.Parent() }
func (*rules) Namespace(*core.File) string                  { return "" }
func (*rules) Bases(core.Symbol) []core.Base                { return nil }
func (*rules) Overridden(core.Symbol) ([]core.Symbol, bool) { return nil, false }
func (*rules) HiddenUses(core.Symbol) core.Doubt            { return core.NoDoubt }
func (*rules) SearchKeys(core.Symbol) []tree.Name           { return nil }
func (*rules) Problems(*core.File) []core.Problem           { return nil }
func (*rules) Endpoints(*core.File) []core.Endpoint         { return nil }
func (*rules) Candidates(tree.Node) []core.Candidate        { return nil }
func (*rules) TypeOf(tree.Node) core.Symbol                 { return core.Symbol{} }
