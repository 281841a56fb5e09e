package report

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/scip-code/scip/bindings/go/scip"
	"google.golang.org/protobuf/proto"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/editor"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// scipLanguage returns SCIP's name for a language, which is ours in another letter case.
func scipLanguage(language workspace.Language) string {
	for name := range scip.Language_value {
		if strings.EqualFold(name, string(language)) {
			return name
		}
	}
	return string(language)
}

var scipRoles = map[sema.Use]scip.SymbolRole{
	sema.Import: scip.SymbolRole_Import,
	sema.Read:   scip.SymbolRole_ReadAccess,
	sema.Write:  scip.SymbolRole_WriteAccess,
}

// SCIP writes an index with every symbol and every proven reference.
// Protocol Buffers messages join by concatenation, so each document is written as an index of its own.
func SCIP(ctx context.Context, out io.Writer, view *workspace.View, version string) error {
	names, err := nameEntities(view)
	if err != nil {
		return err
	}
	files, err := view.Files(workspace.Filter{})
	if err != nil {
		return err
	}
	write := func(p part) bool {
		err = p.err
		if err == nil {
			_, err = out.Write(p.data)
		}
		return err == nil
	}
	metadata := &scip.Metadata{
		ToolInfo:    &scip.ToolInfo{Name: scheme, Version: version},
		ProjectRoot: "file:///", TextDocumentEncoding: scip.TextEncoding_UTF8,
	}
	if !write(encode(&scip.Index{Metadata: metadata})) {
		return err
	}
	interrupted := parallel.Stream(ctx, parallel.Threads(0), files.Collect(), func(file workspace.SourceFile) part {
		d := &document{view: view, names: names, file: file, locals: map[tree.Span]string{}}
		if err := d.fill(ctx); err != nil {
			return part{err: err}
		}
		return encode(&scip.Index{Documents: []*scip.Document{d.Document}})
	}, write)
	return cmp.Or(err, interrupted)
}

// part is a piece of the encoded index.
type part struct {
	data []byte
	err  error
}

func encode(index *scip.Index) part {
	data, err := proto.Marshal(index)
	return part{data, err}
}

// document is one file on its way into the index.
type document struct {
	*scip.Document
	view   *workspace.View
	names  *scipNames
	file   workspace.SourceFile
	locals map[tree.Span]string
}

func (d *document) fill(ctx context.Context) error {
	d.Document = &scip.Document{
		RelativePath: valid(d.file.Path), Language: scipLanguage(d.file.Language),
		PositionEncoding: scip.PositionEncoding_UTF32CodeUnitOffsetFromLineStart,
	}
	// The file itself is what the import of a module refers to.
	itself := &scip.SymbolInformation{Symbol: d.names.files[d.file.Path], Kind: scip.SymbolInformation_File}
	d.declare(workspace.SourceRange{}, itself)
	for symbol, err := range listed(d.view.Symbols(workspace.Filter{File: d.file.ID})) {
		if err == nil {
			err = d.define(ctx, symbol)
		}
		if err != nil {
			return err
		}
	}
	err := d.refer()
	slices.SortStableFunc(d.Occurrences, (*scip.Occurrence).Compare)
	return err
}

func (d *document) declare(at workspace.SourceRange, information *scip.SymbolInformation) {
	d.Symbols = append(d.Symbols, information)
	d.occur(at, information.Symbol, scip.SymbolRole_Definition)
}

func scipRange(r workspace.SourceRange) scip.Range {
	return scip.Range{
		Start: scip.Position{Line: int32(r.Start.Line), Character: int32(r.Start.Character)},
		End:   scip.Position{Line: int32(r.End.Line), Character: int32(r.End.Character)},
	}
}

func (d *document) occur(at workspace.SourceRange, name string, roles scip.SymbolRole) *scip.Occurrence {
	occurrence := &scip.Occurrence{Symbol: name, SymbolRoles: int32(roles), TypedRange: scipRange(at).AsTypedRange()}
	occurrence.Range = scipRange(at).SCIPRange() //nolint:staticcheck // Readers older than typed ranges need it.
	d.Occurrences = append(d.Occurrences, occurrence)
	return occurrence
}

// define describes an entity once, at the symbol that stands for it.
func (d *document) define(ctx context.Context, symbol workspace.Symbol) error {
	entity, roles := d.names.entities[symbol.EntityID], scip.SymbolRole_Definition
	if symbol.Role == workspace.RoleDeclaration && symbol.ID != entity.definitionID {
		roles = scip.SymbolRole_ForwardDefinition
	}
	if symbol.Test {
		roles |= scip.SymbolRole_Test
	}
	d.occur(symbol.NameRange, entity.name, roles).SetEnclosingSourceRange(scipRange(symbol.Range))
	if symbol.ID != entity.definitionID {
		return nil
	}
	information := &scip.SymbolInformation{
		Symbol: entity.name, DisplayName: valid(symbol.Name), Kind: scipKinds[symbol.Kind].kind,
		SignatureDocumentation: &scip.Signature{Language: d.Language, Text: valid(symbol.Signature)},
	}
	d.Symbols = append(d.Symbols, information)
	doc, err := d.view.Doc(symbol.ID)
	if doc != "" {
		information.Documentation = []string{plain.Fenced("text", doc)}
	}
	return cmp.Or(err, d.linkToBases(ctx, symbol, information))
}

func (d *document) linkToBases(ctx context.Context, symbol workspace.Symbol, info *scip.SymbolInformation) error {
	// Whoever looks for the uses of a member wants those through its base too, but not so for a type.
	isMember := scipKinds[symbol.Kind].suffix != scip.Descriptor_Type
	for _, relation := range []workspace.RelationKind{workspace.Inherits, workspace.Implements} {
		bases, err := d.view.Trace(ctx, symbol.ID, relation, workspace.Filter{})
		if err != nil {
			return err
		}
		for base := range bases.Items.All() {
			if entity, known := d.names.entities[base.EntityID]; known && base.Resolution == workspace.Complete {
				info.Relationships = append(info.Relationships,
					&scip.Relationship{Symbol: entity.name, IsImplementation: true, IsReference: isMember})
			}
		}
	}
	info.Relationships = scip.CanonicalizeRelationships(info.Relationships)
	return nil
}

func (d *document) refer() error {
	source, err := d.view.Document(d.file.ID)
	if err != nil {
		return err
	}
	uses, err := source.ProvenUses()
	for _, use := range uses {
		if name := d.nameOfTarget(use, source.Lines()); name != "" {
			d.occur(rangeOf(use.Span, source.Lines()), name, scipRoles[use.Use])
		}
	}
	return err
}

// nameOfTarget is "" for a local of another file, such as the parameter behind a named argument:
// SCIP has no name for that.
func (d *document) nameOfTarget(use editor.ProvenUse, lines *text.Lines) string {
	switch at := use.Target.Span; {
	case use.EntityID != "":
		return d.names.entities[use.EntityID].name
	case at == tree.Span{}:
		return d.names.files[use.Target.Path]
	case use.Target.Path != d.file.Path:
		return ""
	case d.locals[at] == "":
		d.locals[at] = fmt.Sprint("local ", len(d.locals))
		d.declare(rangeOf(at, lines), &scip.SymbolInformation{Symbol: d.locals[at]})
	}
	return d.locals[use.Target.Span]
}

func rangeOf(span tree.Span, lines *text.Lines) (r workspace.SourceRange) {
	r.Start.Line, r.Start.Character = lines.Position(int(span.Start), text.CodePoints)
	r.End.Line, r.End.Character = lines.Position(int(span.End), text.CodePoints)
	return r
}
