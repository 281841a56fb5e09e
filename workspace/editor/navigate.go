package editor

import (
	"context"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/trace"
)

// Definition returns where the name at a position is defined: every candidate if it is ambiguous,
// the export behind a proven import from a native library, and the file behind an include or a "mod name;".
func (d *Document) Definition(p workspace.Position) ([]Location, error) {
	if included := d.includedAt(d.offsetOf(p)); len(included) > 0 {
		return locationsOf(included), nil
	}
	return aboutName(d, p, func(m *mention) ([]Location, error) {
		if d.file.Language == tree.Rust && m.Target.Kind() == tree.Module && m.Target.Has(mod.Forward) {
			return d.fileOfModule(m)
		}
		export, err := d.exportBehind(m)
		if export.Exists() {
			return locationsOf([]index.Place{export.NamePlace()}), err
		}
		return locationsOf(m.targets), err
	})
}

func (d *Document) includedAt(offset uint32) (files []index.Place) {
	for _, host := range hostsOf(d.file) {
		for _, include := range host.Outline.Includes {
			if place := host.Locate(include.Span); place.File != d.file || !place.Contains(offset) {
				continue
			}
			for _, path := range slices.Concat([]string{include.Path}, include.Candidates) {
				if f := d.state.File(path); f != nil {
					files = append(files, index.Place{File: f})
				}
			}
		}
	}
	return files
}

// fileOfModule returns the file that "mod name;" brings in, or that declaration if it brings in none.
func (d *Document) fileOfModule(m *mention) ([]Location, error) {
	var files []index.Place
	declaring := m.targets[0].File
	err := declaring.Ask(func(r *sema.Resolver) {
		name := r.QualifiedName(m.Target)
		for _, f := range d.state.Files {
			if f.Language == tree.Rust && f.Sema != nil && f.Project() == declaring.Project() && r.QualifiedName(f.Sema.Top()) == name {
				files = append(files, index.Place{File: f})
			}
		}
	})
	if len(files) != 1 {
		files = m.targets
	}
	return locationsOf(files), err
}

// exportBehind follows a proven link from an imported declaration, or from a name that is imported in code.
func (d *Document) exportBehind(m *mention) (export index.Decl, _ error) {
	isImport := m.Target.Has(mod.Forward|mod.Extern) && m.Target.Kind() != tree.Module
	inCode := d.file.Language == tree.Python && m.Resolution == sema.Unresolved && m.node.Role() == role.Member
	if !isImport && !inCode {
		return export, nil
	}
	err := m.Host.Ask(func(r *sema.Resolver) {
		inImporter := func(part sema.Symbol) bool { return !part.InModel() && r.ImportsNatively(part.File) }
		if isImport && !slices.ContainsFunc(r.Entity(m.Target), inImporter) || inCode && !r.ImportsNatively(m.Host.Sema) {
			return
		}
		for _, link := range r.Links() {
			imports := isImport && r.Definition(link.Import.Symbol) == m.Target ||
				link.Import.Symbol.File == m.Host.Sema && link.Import.Span == m.node.Span()
			if imports && link.Resolution == sema.Complete {
				export = d.state.DeclOf(r.Definition(link.Exports[0].Symbol))
			}
		}
	})
	return export, err
}

// Declaration returns the prototypes and forward declarations of the name at a position, or else where it is defined.
func (d *Document) Declaration(p workspace.Position) ([]Location, error) {
	return aboutName(d, p, func(m *mention) ([]Location, error) {
		parts, err := d.related(m, index.Decl.Entity)
		if parts = slices.DeleteFunc(parts, func(part index.Decl) bool { return !part.Is(mod.Forward) }); len(parts) > 0 {
			return locationsOf(namePlaces(parts)), err
		}
		return locationsOf(m.targets), err
	})
}

// Implementations returns the bodies, overrides or subtypes of the name at a position.
func (d *Document) Implementations(p workspace.Position) ([]Location, error) {
	return aboutName(d, p, func(m *mention) ([]Location, error) {
		found, err := d.related(m, index.Decl.Implementations)
		return locationsOf(namePlaces(found)), err
	})
}

// related joins the declarations that a relation gives for each symbol which a name may reach.
func (d *Document) related(m *mention, relation func(index.Decl) ([]index.Decl, error)) (all []index.Decl, _ error) {
	for _, decl := range d.declsOf(m) {
		found, err := relation(decl)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func (d *Document) declsOf(m *mention) []index.Decl {
	if m.declared.Exists() {
		return []index.Decl{m.declared.Canonical()}
	}
	return d.state.DeclsOf(m.symbols())
}

// TypeDefinition returns the workspace's declaration of the type of the name at a position.
func (d *Document) TypeDefinition(p workspace.Position) ([]Location, error) {
	return aboutName(d, p, func(m *mention) ([]Location, error) {
		declared, err := d.typeOf(m)
		return locationsOf(namePlaces(declared)), err
	})
}

func (d *Document) typeOf(m *mention) ([]index.Decl, error) {
	declared := m.Target
	if declared.Kind().IsType() {
		return d.state.DeclsOf([]sema.Symbol{declared}), nil
	}
	err := m.Host.Ask(func(r *sema.Resolver) { declared = r.TypeOf(r.Detail(m.Host.Sema).Node(m.node.Index())) })
	return d.state.DeclsOf([]sema.Symbol{declared}), err
}

// Symbols returns the symbols that the name at a position may reach.
func (d *Document) Symbols(p workspace.Position) ([]workspace.Symbol, error) {
	return aboutName(d, p, func(m *mention) ([]workspace.Symbol, error) {
		return symbolsOf(d.view, d.state.DeclsOf(m.symbols()))
	})
}

// Subtypes returns the types that name the symbol with an ID as a direct base.
func Subtypes(view *workspace.View, id string) ([]workspace.Symbol, error) {
	state := index.Of(view)
	base, found := state.DeclByID(id)
	if !found {
		return nil, &workspace.TargetError{Target: id, Err: workspace.ErrTargetNotFound}
	}
	var subtypes []sema.Symbol
	if err := base.File.Ask(func(r *sema.Resolver) { subtypes = r.Subtypes(base.Symbol()) }); err != nil {
		return nil, err
	}
	return symbolsOf(view, state.DeclsOf(subtypes))
}

// References returns the uses of the name at a position by path and position, with its declarations if those are wanted.
// Doubtful uses are among them, but not those of which nothing is known except their name.
func (d *Document) References(ctx context.Context, p workspace.Position, withDeclarations bool) ([]Location, error) {
	return aboutName(d, p, func(m *mention) ([]Location, error) {
		search := d.usesOfSymbols
		if m.IsLocal || m.Target.IsFile() {
			search = d.usesOfLocalOrModule
		}
		uses, declarations, err := search(ctx, m)
		if withDeclarations {
			uses = append(uses, declarations...)
		}
		slices.SortFunc(uses, index.Place.Compare)
		return locationsOf(uses), err
	})
}

func (d *Document) usesOfSymbols(ctx context.Context, m *mention) (uses, declarations []index.Place, _ error) {
	for _, decl := range d.declsOf(m) {
		items, _, err := trace.Incoming(ctx, d.state, decl, trace.AllUses)
		if err != nil {
			return nil, nil, err
		}
		for _, item := range items {
			// What lies in the declaration itself is no use of it.
			if !item.IsUndecided() && !item.IsGap() && !item.IsDeclared {
				uses = append(uses, item.At)
			}
		}
	}
	parts, err := d.related(m, index.Decl.Entity)
	return uses, namePlaces(parts), err
}

func (d *Document) usesOfLocalOrModule(ctx context.Context, m *mention) (uses, declarations []index.Place, _ error) {
	hosts := filesMentioning(d.state, d.file.Language, m.node.Name())
	if m.IsLocal {
		family, err := localFamily(d.state, m)
		if err != nil {
			return nil, nil, err
		}
		hosts = family.hosts
	}
	namesakes, err := mentionsAcross(ctx, d.state, hosts, named(m.node.Name()))
	for _, other := range namesakes {
		if other.reaches(m.targets...) && !other.declares() && !other.node.Is(tree.Synthetic) {
			uses = append(uses, other.At)
		}
	}
	return uses, m.targets, err
}

// Highlight is a name that means the same as another in its file.
type Highlight struct {
	Range   workspace.SourceRange
	Written bool // it is declared or assigned there
}

// Highlights returns the names in the document that mean what the name at a position does.
func (d *Document) Highlights(p workspace.Position) ([]Highlight, error) {
	return aboutName(d, p, func(m *mention) (highlights []Highlight, _ error) {
		namesakes, err := mentionsIn(m.Host, d.state, named(m.node.Name()))
		slices.SortStableFunc(namesakes, func(a, b *mention) int { return a.At.Compare(b.At) })
		for _, other := range namesakes {
			if other.At.File == d.file && other.reaches(m.targets...) && (!other.node.Is(tree.Synthetic) || isShorthand(other.node)) {
				highlights = append(highlights, Highlight{locationOf(other.At).Range, other.declares() || other.node.Is(tree.Written)})
			}
		}
		return slices.Compact(highlights), err
	})
}
