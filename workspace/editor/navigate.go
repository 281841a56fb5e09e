package editor

import (
	"context"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/trace"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
)

// Definition returns where the name at a cursor is defined: every candidate if it is ambiguous,
// the export behind a proven import from a native library, and the file behind an include or a "mod name;".
func (d *Document) Definition(offset uint32) ([]Location, error) {
	if included := d.includedAt(offset); len(included) > 0 {
		return locationsOf(included), nil
	}
	return aboutName(d, offset, func(name *uses.Name) ([]Location, error) {
		if name.Target.Kind() == tree.Module && name.Target.Has(mod.Forward) {
			return d.fileOfModule(name)
		}
		export, err := d.exportBehind(name)
		if export.Exists() {
			return locationsOf([]index.Place{export.NamePlace()}), err
		}
		if target, isFound := inLibrary(name); isFound {
			return d.libraryLocations(target.Symbols[0]), err
		}
		if name.Target.Exists() && !name.Target.IsFile() && name.Target.Decl().Synthetic {
			return locationsOf([]index.Place{d.state.Cited(name.Target)}), err
		}
		return locationsOf(name.Targets), err
	})
}

func (d *Document) includedAt(offset uint32) (files []index.Place) {
	for _, host := range d.file.Trees() {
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
func (d *Document) fileOfModule(name *uses.Name) ([]Location, error) {
	var files []index.Place
	declaring := name.Targets[0].File
	err := declaring.Ask(func(r *sema.Resolver) {
		module := r.QualifiedName(name.Target)
		for _, f := range d.state.Files {
			isBeside := f.Language == declaring.Language && f.Sema != nil && f.Project() == declaring.Project()
			if isBeside && r.QualifiedName(f.Sema.Top()) == module {
				files = append(files, index.Place{File: f})
			}
		}
	})
	if len(files) != 1 {
		files = name.Targets
	}
	return locationsOf(files), err
}

// exportBehind follows a proven link from an imported declaration, or from a name that is imported in code.
func (d *Document) exportBehind(name *uses.Name) (export index.Decl, _ error) {
	isImport := name.Target.Has(mod.Forward|mod.Extern) && name.Target.Kind() != tree.Module
	inCode := name.Resolution == sema.Unresolved && name.Node.Role() == role.Member
	if !isImport && !inCode {
		return export, nil
	}
	err := name.Host.Ask(func(r *sema.Resolver) {
		inImporter := func(part sema.Symbol) bool { return !part.IsOutside() && r.ImportsNatively(part.File) }
		parts := []sema.Symbol{name.Host.Sema.Top()}
		if isImport {
			parts = r.Entity(name.Target)
		}
		if !slices.ContainsFunc(parts, inImporter) {
			return
		}
		for _, link := range r.Links() {
			imports := isImport && r.Definition(link.Import.Symbol) == name.Target ||
				link.Import.Symbol.File == name.Host.Sema && link.Import.Span == name.Node.Span()
			if imports && link.Resolution == sema.Complete {
				export = d.state.DeclOf(r.Definition(link.Exports[0].Symbol))
			}
		}
	})
	return export, err
}

// Declaration returns the prototypes and forward declarations of the name at a cursor, or else where it is defined.
func (d *Document) Declaration(offset uint32) ([]Location, error) {
	return aboutName(d, offset, func(name *uses.Name) ([]Location, error) {
		parts, err := d.related(name, index.Decl.Entity)
		parts = slices.DeleteFunc(parts, func(part index.Decl) bool { return !part.Is(mod.Forward) })
		if len(parts) > 0 {
			return locationsOf(namePlaces(parts)), err
		}
		return locationsOf(name.Targets), err
	})
}

// Implementations returns the bodies, overrides or subtypes of the name at a cursor.
func (d *Document) Implementations(offset uint32) ([]Location, error) {
	return aboutName(d, offset, func(name *uses.Name) ([]Location, error) {
		found, err := d.related(name, index.Decl.Implementations)
		return locationsOf(namePlaces(found)), err
	})
}

// related joins the declarations that a relation gives for each symbol which a name may reach.
func (d *Document) related(name *uses.Name, relation func(index.Decl) ([]index.Decl, error)) ([]index.Decl, error) {
	var all []index.Decl
	for _, decl := range d.declsOf(name) {
		found, err := relation(decl)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func (d *Document) declsOf(name *uses.Name) []index.Decl {
	if name.Declared.Exists() {
		return []index.Decl{name.Declared.Canonical()}
	}
	return d.state.DeclsOf(name.Symbols())
}

// TypeDefinition returns the workspace's declaration of the type of the name at a cursor.
func (d *Document) TypeDefinition(offset uint32) ([]Location, error) {
	return aboutName(d, offset, func(name *uses.Name) ([]Location, error) {
		declared, err := d.typeOf(name)
		return locationsOf(namePlaces(declared)), err
	})
}

func (d *Document) typeOf(name *uses.Name) ([]index.Decl, error) {
	declared := name.Target
	if declared.Kind().IsType() {
		return d.state.DeclsOf([]sema.Symbol{declared}), nil
	}
	err := name.Host.Ask(func(r *sema.Resolver) {
		declared = r.TypeOf(r.Detail(name.Host.Sema).Node(name.Node.Index()))
	})
	return d.state.DeclsOf([]sema.Symbol{declared}), err
}

// SymbolIDs returns those of the symbols that the name at a cursor may reach.
func (d *Document) SymbolIDs(offset uint32) ([]string, error) {
	return aboutName(d, offset, func(name *uses.Name) ([]string, error) {
		return idsOf(d.state.DeclsOf(name.Symbols())), nil
	})
}

// SubtypeIDs returns those of the types that name the symbol with an ID as a direct base.
func (d *Document) SubtypeIDs(id string) ([]string, error) {
	var subtypes []sema.Symbol
	base, found := d.state.DeclByID(id)
	if !found {
		return nil, nil
	}
	err := base.File.Ask(func(r *sema.Resolver) { subtypes = r.Subtypes(base.Symbol()) })
	return idsOf(d.state.DeclsOf(subtypes)), err
}

// References returns the uses of the name at a cursor by path and position, with its declarations if those are wanted.
// Doubtful uses are among them, but not those of which nothing is known except their name.
func (d *Document) References(ctx context.Context, offset uint32, withDeclarations bool) ([]Location, error) {
	return aboutName(d, offset, func(name *uses.Name) ([]Location, error) {
		search := d.usesOfSymbols
		if name.IsLocal || name.Target.IsFile() {
			search = d.usesOfLocalOrModule
		}
		places, declarations, err := search(ctx, name)
		if withDeclarations {
			places = append(places, declarations...)
		}
		slices.SortFunc(places, index.Place.Compare)
		return locationsOf(places), err
	})
}

func (d *Document) usesOfSymbols(ctx context.Context, name *uses.Name) (places, declarations []index.Place, _ error) {
	for _, decl := range d.declsOf(name) {
		items, _, err := trace.Incoming(ctx, d.state, decl, trace.AllUses)
		if err != nil {
			return nil, nil, err
		}
		for _, item := range items {
			// What lies in the declaration itself is no use of it.
			if !item.IsUndecided() && !item.IsGap() && !item.IsDeclared {
				places = append(places, item.At)
			}
		}
	}
	parts, err := d.related(name, index.Decl.Entity)
	return places, namePlaces(parts), err
}

func (d *Document) usesOfLocalOrModule(ctx context.Context, name *uses.Name) (places, _ []index.Place, _ error) {
	hosts, err := d.hostsOfLocalOrModule(name)
	if err != nil {
		return nil, nil, err
	}
	others, err := uses.NamesAcross(ctx, hosts, uses.Spelled(name.Node.Name()))
	for _, other := range others {
		if other.Reaches(name.Targets...) && !other.Declares() && !other.Node.Is(tree.Synthetic) {
			places = append(places, other.At)
		}
	}
	return places, name.Targets, err
}

func (d *Document) hostsOfLocalOrModule(name *uses.Name) (hosts []*index.File, err error) {
	if !name.IsLocal {
		return d.state.FilesMentioning(d.file.Language, name.Node.Name()), nil
	}
	host, binding := name.Binding()
	if owner := uses.ParameterOwner(host, binding); owner.Exists() {
		// A caller may name the parameter.
		err = host.Ask(func(r *sema.Resolver) { hosts = d.state.FilesOf(r.Search(owner.Symbol()).Files) })
	}
	return append(hosts, host), err
}

// Highlight is a name that means the same as another in its file.
type Highlight struct {
	Span    tree.Span
	Written bool // it is declared or assigned there
}

// Highlights returns the names in the document that mean what the name at a cursor does.
func (d *Document) Highlights(offset uint32) ([]Highlight, error) {
	return aboutName(d, offset, func(name *uses.Name) (highlights []Highlight, _ error) {
		others, err := uses.NamesIn(name.Host, uses.Spelled(name.Node.Name()))
		slices.SortStableFunc(others, func(a, b *uses.Name) int { return a.At.Compare(b.At) })
		for _, other := range others {
			isSpelled := !other.Node.Is(tree.Synthetic) || other.At.Text() == other.Node.Text()
			if other.At.File == d.file && other.Reaches(name.Targets...) && isSpelled {
				isWritten := other.Declares() || other.Node.Is(tree.Written)
				highlights = append(highlights, Highlight{other.At.Span, isWritten})
			}
		}
		return slices.Compact(highlights), err
	})
}
