package trace

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Bases lists the bases that a type inherits or implements; for a member, the members of those that it overrides.
func Bases(state *index.State, d index.Decl, implements bool) (*Result, error) {
	var uses []index.Use
	err := d.File.Ask(func(r *sema.Resolver) {
		for _, base := range r.Bases(d.Symbol()) {
			if host := state.FileOf(base.File); base.Implements == implements {
				uses = append(uses, index.Use{Reference: base.Reference, Host: host, At: host.Locate(base.Span)})
			}
		}
		overridden, _ := r.Overridden(d.Symbol())
		for _, member := range overridden {
			if owner := r.Owner(member).Kind(); (owner == tree.Interface || owner == tree.Trait) == implements {
				reference := sema.Reference{Name: d.Name(), Source: d.Symbol(), Use: sema.Inherit, Target: member}
				uses = append(uses, index.Use{Reference: reference, Host: d.File, At: d.NamePlace()})
			}
		}
	})
	result := new(Result)
	result.add(uses...)
	return result, err
}

// FFI lists the imports from native libraries that an entity, or something inside it, makes or answers.
func FFI(state *index.State, d index.Decl) (*Result, error) {
	result := new(Result)
	err := d.File.Ask(func(r *sema.Resolver) {
		entity := r.Entity(d.Symbol())
		concerns := func(end sema.Endpoint) bool {
			for around := end.Symbol; around.Exists(); around = around.Parent() {
				if slices.Contains(entity, around) {
					return true
				}
			}
			return false
		}
		for _, link := range r.Links() {
			if concerns(link.Import) || slices.ContainsFunc(link.Exports, concerns) {
				result.addItem(linkItem(state, r, link))
			}
		}
	})
	slices.SortStableFunc(result.Items, func(a, b Item) int { return int(a.Resolution) - int(b.Resolution) })
	return result, err
}

// isLinked reports whether an import from a native library may reach an entity. The links are found
// by a pass over the whole workspace, so it asks for them only about what is exported.
func isLinked(r *sema.Resolver, definition sema.Symbol) bool {
	exportable := slices.ContainsFunc(r.Entity(definition), func(part sema.Symbol) bool { return part.Has(mod.Exported) }) ||
		definition.Kind() == tree.Function && slices.ContainsFunc(definition.File.Projects, func(p *project.Project) bool { return p.Library != "" })
	return exportable && r.IsExported(definition) && slices.ContainsFunc(r.Links(), func(link sema.Link) bool {
		return slices.ContainsFunc(link.Exports, func(export sema.Endpoint) bool { return r.Definition(export.Symbol) == definition })
	})
}

func linkItem(state *index.State, r *sema.Resolver, link sema.Link) Item {
	host := state.FileOf(link.Import.Symbol.File)
	item := Item{Library: link.Import.Library, Imported: link.Import.Name, Use: index.Use{Host: host, At: host.Locate(link.Import.Span)}}
	item.Reference = sema.Reference{
		Name: item.At.Text(), Source: link.Import.Symbol, Use: sema.Import, Resolution: link.Resolution, Reason: link.Reason,
	}
	for _, export := range link.Exports {
		item.Candidates = append(item.Candidates, r.Definition(export.Symbol))
	}
	if len(item.Candidates) == 1 {
		item.Target, item.Candidates = item.Candidates[0], nil
	}
	return item
}
