package server

import (
	"context"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/editor"
)

const (
	maxWorkspaceSymbols = 200
	symbolKindFile      = 1
)

// kinds gives the protocol's SymbolKind and CompletionItemKind for each of ours.
var kinds = map[workspace.Kind]struct{ symbol, completion int }{
	workspace.KindNamespace:   {3, 9},
	workspace.KindModule:      {2, 9},
	workspace.KindClass:       {5, 7},
	workspace.KindStruct:      {23, 22},
	workspace.KindInterface:   {11, 8},
	workspace.KindTrait:       {11, 8},
	workspace.KindEnum:        {10, 13},
	workspace.KindUnion:       {23, 22},
	workspace.KindRecord:      {23, 22},
	workspace.KindDelegate:    {12, 7},
	workspace.KindAlias:       {26, 7},
	workspace.KindFunction:    {12, 3},
	workspace.KindMethod:      {6, 2},
	workspace.KindConstructor: {9, 4},
	workspace.KindDestructor:  {6, 2},
	workspace.KindOperator:    {25, 24},
	workspace.KindProperty:    {7, 10},
	workspace.KindField:       {8, 5},
	workspace.KindEvent:       {24, 23},
	workspace.KindVariable:    {13, 6},
	workspace.KindConstant:    {14, 21},
	workspace.KindEnumMember:  {22, 20},
	workspace.KindMacro:       {12, 3},
	editor.KindKeyword:        {completion: 14},
}

func (s *snapshot) itemOf(symbol workspace.Symbol) wire.Item {
	return wire.Item{
		Name: symbol.Name, Detail: symbol.Signature, Kind: kinds[symbol.Kind].symbol,
		Range: s.rangeOf(symbol.Path, symbol.Range), SelectionRange: s.rangeOf(symbol.Path, symbol.NameRange),
	}
}

func (s *snapshot) informationOf(symbol workspace.Symbol) wire.SymbolInformation {
	return wire.SymbolInformation{
		Name: symbol.Name, Kind: kinds[symbol.Kind].symbol,
		Location:      wire.Location{URI: s.uriOf(symbol.Path), Range: s.rangeOf(symbol.Path, symbol.NameRange)},
		ContainerName: strings.TrimRight(strings.TrimSuffix(symbol.QualifiedName, symbol.Name), ".:"),
	}
}

// workspaceSymbols takes the matches of the roots in turn, so that the best of each come first.
func workspaceSymbols(ctx context.Context, r *request) (any, error) {
	byRank := make([][]wire.SymbolInformation, maxWorkspaceSymbols)
	for _, s := range r.snapshots {
		found, err := s.view.Find(ctx, r.Query, workspace.Filter{})
		if err != nil {
			return nil, err
		}
		for rank := range min(found.Len(), maxWorkspaceSymbols) {
			byRank[rank] = append(byRank[rank], s.informationOf(found.At(rank)))
		}
	}
	best := []wire.SymbolInformation{}
	listed := map[wire.SymbolInformation]bool{}
	for _, symbol := range slices.Concat(byRank...) {
		key := symbol
		key.ContainerName = "" // Nested roots give a module different names.
		if !listed[key] && len(best) < maxWorkspaceSymbols {
			listed[key] = true
			best = append(best, symbol)
		}
	}
	return best, nil
}

func documentSymbols(_ context.Context, c cursor) (any, error) {
	symbols, err := c.view.Symbols(workspace.Filter{File: c.document.Path()})
	if !c.server.client.TextDocument.DocumentSymbol.HierarchicalDocumentSymbolSupport {
		return each(symbols.Collect(), c.informationOf), err
	}
	return c.outline(symbols.Collect()), err
}

// outline puts each symbol under its owner if that is written around it,
// and else under the namespace or module that is.
func (s *snapshot) outline(symbols []workspace.Symbol) []*wire.DocumentSymbol {
	type level struct {
		workspace.Symbol
		node *wire.DocumentSymbol
	}
	top := &wire.DocumentSymbol{Children: []*wire.DocumentSymbol{}}
	var around []level
	for _, symbol := range symbols {
		for len(around) > 0 && !around[len(around)-1].Range.Contains(symbol.NameRange.Start) {
			around = around[:len(around)-1]
		}
		parent, node := top, &wire.DocumentSymbol{Item: s.itemOf(symbol)}
		for _, outer := range around {
			if outer.ID == symbol.OwnerID {
				parent = outer.node
				break
			}
			if outer.Kind == workspace.KindNamespace || outer.Kind == workspace.KindModule {
				parent = outer.node
			}
		}
		isOwner := func(outer level) bool { return outer.ID == symbol.OwnerID }
		if symbol.OwnerID != "" && !slices.ContainsFunc(around, isOwner) {
			node.Name = s.nameWithOwner(symbol)
		}
		parent.Children = append(parent.Children, node)
		around = append(around, level{symbol, node})
	}
	return top.Children
}

// nameWithOwner names a member that is written outside its type, as in an impl block or an implementation part.
func (s *snapshot) nameWithOwner(member workspace.Symbol) string {
	owner, err := s.view.Symbol(member.OwnerID)
	if err != nil || owner.Kind == workspace.KindNamespace || owner.Kind == workspace.KindModule {
		return member.Name
	}
	return owner.Name + tree.LanguageNamed(string(member.Language)).Separator() + member.Name
}
