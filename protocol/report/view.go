package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// ViewOptions choose a layer and narrow it.
type ViewOptions struct {
	Layer    string
	Format   string
	Query    string
	Filter   workspace.Filter
	MaxItems int // all when zero
}

type layer struct {
	name  string
	query string // what the query is, if the layer needs one
	write func(viewing, context.Context) error
}

func layers() []layer {
	return []layer{
		{"overview", "", viewing.overview},
		{"projects", "", viewing.projects},
		{"languages", "", viewing.languages},
		{"files", "", viewing.files},
		{"file", "PATH", viewing.file},
		{"symbols", "", viewing.symbols},
		{"symbol", "TARGET", viewing.symbol},
		{"implementation", "TARGET", viewing.implementation},
		{"references", "TARGET", viewing.references},
		{"problems", "", viewing.problems},
	}
}

// Layers names the layers.
func Layers() (names []string) {
	for _, l := range layers() {
		names = append(names, l.name)
	}
	return names
}

// Validate finds what is wrong with the options before a workspace is read.
func (o ViewOptions) Validate() error {
	i := slices.Index(Layers(), o.Layer)
	switch {
	case i < 0:
		return fmt.Errorf("there is no layer %q", o.Layer)
	case o.Query == "" && layers()[i].query != "":
		return fmt.Errorf("the %s layer needs --query %s", o.Layer, layers()[i].query)
	}
	return nil
}

// View writes one layer of a workspace. If nothing matches the query, it then returns render.ErrNoMatch.
func View(ctx context.Context, out io.Writer, view *workspace.View, options ViewOptions) error {
	if err := options.Validate(); err != nil {
		return err
	}
	v := viewing{newPage(out, options.Format), view, options}
	err := layers()[slices.Index(Layers(), options.Layer)].write(v, ctx)
	if err != nil && !errors.Is(err, render.ErrNoMatch) {
		return err
	}
	return cmp.Or(v.end(), err)
}

type viewing struct {
	*page
	view *workspace.View
	ViewOptions
}

// begin is called once a layer can no longer fail for want of a match.
func (v viewing) begin() {
	v.markdown("# %s\n", strings.ToUpper(v.Layer[:1])+v.Layer[1:])
	v.field("layer", v.Layer)
	v.field("workspace_revision", v.view.Revision())
}

// items writes a layer's main list, and how much of it is left out.
func items[T any](v viewing, layout table[T], total int, records iter.Seq[T]) {
	v.field("total", total)
	list(v.page, "items", layout, head(records, v.MaxItems))
	if v.MaxItems > 0 && total > v.MaxItems {
		v.markdown("\n%d more: raise `--max-items`.\n", total-v.MaxItems)
	}
}

// matches writes a layer that is a list and no more.
func matches[T any](v viewing, layout table[T], total int, records iter.Seq[T]) error {
	v.begin()
	items(v, layout, total, records)
	if total == 0 && v.Query != "" {
		return render.ErrNoMatch
	}
	return nil
}

// containing writes the records whose text holds the query, in any letter case.
func containing[T any](v viewing, layout table[T], records []T, text func(T) string) error {
	query := strings.ToLower(filepath.ToSlash(v.Query))
	kept := slices.DeleteFunc(slices.Clone(records), func(record T) bool {
		return !strings.Contains(strings.ToLower(text(record)), query)
	})
	return matches(v, layout, len(kept), slices.Values(kept))
}

func (v viewing) overview(context.Context) error {
	v.begin()
	summarize(v.page, v.view.Overview())
	return nil
}

func summarize(p *page, o workspace.Overview) {
	p.markdown("\n%s, %s, %s, %s, %s.\n", plain.Count(o.Projects, "project"), plain.Count(o.Files, "file"),
		plain.Count(o.Lines, "line"), plain.Count(o.Symbols, "symbol"), plain.Count(o.Problems, "problem"))
	p.field("projects", o.Projects)
	p.field("files", o.Files)
	p.field("lines", o.Lines)
	p.field("symbols", o.Symbols)
	p.field("problems", o.Problems)
	list(p, "languages", languageTable, slices.Values(o.Languages))
	if len(o.Unread) == 0 {
		return
	}
	var unread []string
	for _, language := range slices.Sorted(maps.Keys(o.Unread)) {
		unread = append(unread, fmt.Sprintf("%s (%d)", language, o.Unread[language]))
	}
	p.markdown("\nFiles in languages that are not read: %s.\n", strings.Join(unread, ", "))
	p.field("unread_languages", o.Unread)
}

func (v viewing) projects(context.Context) error {
	nameAndPath := func(p workspace.Project) string { return p.Name + "\n" + p.Path }
	return containing(v, projectTable(v.view), v.view.Projects(), nameAndPath)
}

func (v viewing) languages(context.Context) error {
	name := func(l workspace.LanguageSummary) string { return string(l.Language) }
	return containing(v, languageTable, v.view.Overview().Languages, name)
}

func (v viewing) files(context.Context) error {
	files, err := v.view.Files(v.Filter)
	if err != nil {
		return err
	}
	return containing(v, fileTable, files.Collect(), func(f workspace.SourceFile) string { return f.Path })
}

func (v viewing) problems(ctx context.Context) error {
	problems, err := v.view.Problems(ctx, v.Filter)
	if err != nil {
		return err
	}
	pathAndCode := func(p workspace.Problem) string { return p.Path + "\n" + p.Code }
	return containing(v, problemTable, problems.Collect(), pathAndCode)
}

func (v viewing) file(context.Context) error {
	file, err := v.view.File(v.Query)
	if err != nil {
		return err
	}
	v.Filter.File = file.ID
	symbols, err := v.view.Symbols(v.Filter)
	if err != nil {
		return err
	}
	v.begin()
	v.markdown("\n%s: %s, %s, %s.\n",
		plain.Code(file.Path), file.Language, plain.Count(file.Lines, "line"), file.Encoding)
	v.field("file", file)
	items(v, symbolTable, symbols.Len(), symbols.All())
	return nil
}

func (v viewing) symbols(ctx context.Context) error {
	symbols, err := v.view.Find(ctx, v.Query, v.Filter)
	if err != nil {
		return err
	}
	return matches(v, symbolTable, symbols.Len(), symbols.All())
}

// targets returns all that the query names. A view shows each of the choices rather than ask for one.
func (v viewing) targets(ctx context.Context) (targets []workspace.Symbol, total int, err error) {
	target, err := v.view.Lookup(ctx, v.Query, v.Filter)
	if several, ok := errors.AsType[*workspace.TargetError](err); ok && errors.Is(err, workspace.ErrAmbiguousTarget) {
		return several.Candidates, several.Total, nil
	}
	return []workspace.Symbol{target}, 1, err
}

// eachTarget writes a section, or an item of JSON, for each target.
func eachTarget[T any](ctx context.Context, v viewing, describe func(workspace.Symbol) (T, error), word func(T)) error {
	targets, total, err := v.targets(ctx)
	if err != nil {
		return err
	}
	var described []T
	for target := range head(slices.Values(targets), v.MaxItems) {
		description, err := describe(target)
		if err != nil {
			return err
		}
		described = append(described, description)
	}
	v.begin()
	if v.isJSON {
		items(v, table[T]{}, total, slices.Values(described))
		return nil
	}
	for _, description := range described {
		word(description)
	}
	if total > len(described) {
		v.markdown("\n%d more have this name: qualify it.\n", total-len(described))
	}
	return nil
}

func (v viewing) section(s workspace.Symbol) {
	v.markdown("\n## %s\n\n%s %s at %s\n", plain.Code(s.QualifiedName), s.Kind, s.Role, plain.Code(s.Citation))
}

func (v viewing) code(language workspace.Language, text string) {
	v.markdown("\n%s", plain.Fenced(string(language), strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)))
}

func (v viewing) symbol(ctx context.Context) error {
	type description struct {
		protocol.SymbolContext
		Declarations []workspace.Symbol `json:"declarations"`
		Members      []workspace.Symbol `json:"members"`
	}
	return eachTarget(ctx, v, func(target workspace.Symbol) (description, error) {
		surroundings, err1 := v.view.Surroundings(target.ID)
		declarations, err2 := v.view.Declarations(target.ID)
		members, err3 := v.view.Members(target.ID)
		symbol := protocol.SymbolContext{Symbol: target, Surroundings: surroundings}
		return description{symbol, declarations, members.Collect()}, cmp.Or(err1, err2, err3)
	}, func(d description) {
		v.section(d.Symbol)
		v.code(d.Language, d.Signature)
		if d.Doc != "" {
			v.code("text", d.Doc)
		}
		if len(d.Declarations) > 1 {
			v.markdown("\n### Declarations\n")
			list(v.page, "", symbolTable, slices.Values(d.Declarations))
		}
		if len(d.Members) > 0 {
			v.markdown("\n### Members\n")
			list(v.page, "", symbolTable, slices.Values(d.Members))
		}
	})
}

func (v viewing) implementation(ctx context.Context) error {
	return eachTarget(ctx, v, func(target workspace.Symbol) (protocol.Chunk, error) {
		body, err := v.view.Body(target.ID)
		line := body.Range.Start.Line + 1
		return protocol.Chunk{Symbol: body.Symbol, Text: body.Text, StartLine: line, Chunk: 1, Chunks: 1}, err
	}, func(body protocol.Chunk) {
		v.section(body.Symbol)
		v.code(body.Language, body.Text)
	})
}

func (v viewing) references(ctx context.Context) error {
	type description struct {
		workspace.Symbol
		Resolution workspace.Resolution `json:"resolution"`
		Undecided  int                  `json:"undecided,omitempty"`
		Reasons    []string             `json:"reasons,omitempty"`
		References []workspace.Relation `json:"references"`
	}
	return eachTarget(ctx, v, func(target workspace.Symbol) (description, error) {
		traced, err := v.view.Trace(ctx, target.ID, workspace.References, workspace.Filter{Tests: v.Filter.Tests})
		return description{target, traced.Resolution, traced.Undecided, traced.Reasons, traced.Items.Collect()}, err
	}, func(d description) {
		v.section(d.Symbol)
		v.markdown("\n%s; the list is `%s`", plain.Count(len(d.References), "reference"), d.Resolution)
		if d.Undecided > 0 {
			v.markdown(", with %d undecided", d.Undecided)
		}
		if len(d.Reasons) > 0 {
			v.markdown(" (%s)", strings.Join(d.Reasons, ", "))
		}
		v.markdown(".\n")
		if len(d.References) > 0 {
			list(v.page, "", relationTable, slices.Values(d.References))
		}
	})
}
