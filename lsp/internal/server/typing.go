package server

import (
	"context"
	"fmt"

	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/editor"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

func completion(ctx context.Context, c cursor) (any, error) {
	list := wire.CompletionList{Items: []wire.CompletionItem{}}
	// ">" and ":" are triggers only as the end of "->" and "::".
	if c.Context.TriggerCharacter != "" && !c.document.FollowsAccessor(c.offset) {
		return list, nil
	}
	found, err := c.document.Complete(ctx, c.offset)
	list.IsIncomplete = found.Truncated
	for rank, item := range found.Items {
		list.Items = append(list.Items, wire.CompletionItem{
			Label: item.Name, Kind: kinds[workspace.Kind(item.Kind)].completion, Detail: item.Signature,
			SortText: fmt.Sprintf("%04d", rank),
		})
	}
	return list, err
}

func signatureHelp(ctx context.Context, c cursor) (any, error) {
	help, err := c.document.SignatureHelp(ctx, c.offset)
	if len(help.Signatures) == 0 {
		return nil, err
	}
	return wire.SignatureHelp{
		Signatures:      each(help.Signatures, c.server.signatureOf),
		ActiveSignature: help.Active,
		ActiveParameter: help.Signatures[help.Active].Active,
	}, err
}

func (s *server) signatureOf(signature editor.Signature) wire.Signature {
	label := signature.Label
	hasOffsets := s.client.TextDocument.SignatureHelp.SignatureInformation.ParameterInformation.LabelOffsetSupport
	parameters := each(signature.Parameters, func(p editor.Parameter) wire.Parameter {
		if hasOffsets {
			return wire.Parameter{Label: [2]int{text.Width(label[:p.Start], s.unit), text.Width(label[:p.End], s.unit)}}
		}
		return wire.Parameter{Label: label[p.Start:p.End]}
	})
	return wire.Signature{
		Label: label, Documentation: signature.Doc, Parameters: parameters, ActiveParameter: signature.Active,
	}
}
