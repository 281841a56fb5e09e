package rust

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// sight is the packages whose items can get to the code of one package, however indirectly. It keeps the work on
// a name from growing with the rest of the workspace.
type sight struct {
	packages map[*project.Project]bool // nil leaves nothing out
	standIns []standIns                // nil until they are needed

	// What is left of each list of an index, by its first element.
	symbols map[*core.Symbol][]core.Symbol
	impls   map[**impl][]*impl
}

func (s *sight) has(p *project.Project) bool { return s.packages == nil || s.packages[p] }

var standardCrates = nameSet("std core alloc")

// isPackage reports whether all that a project depends on is known.
func isPackage(p *project.Project) bool { return p != nil && p.Kind == project.Cargo && p.Unread == "" }

// sightOf returns that of the code in a declaration. What a macro writes may end up anywhere,
// and so may a stray file, unless it is a doc test.
func (r *rules) sightOf(from core.Symbol) *sight {
	own := r.crateOf(from)
	if from.IsOutside() || from.Kind() == tree.Macro || own.isStray && own.Kind != project.Test {
		return r.sightFrom(nil)
	}
	return r.sightFrom(own.project)
}

func (r *rules) sightFrom(owner *project.Project) *sight {
	found := r.sights[owner]
	if found == nil {
		found = &sight{r.packagesSeenBy(owner), nil, map[*core.Symbol][]core.Symbol{}, map[**impl][]*impl{}}
		r.sights[owner] = found
	}
	return found
}

func (r *rules) packagesSeenBy(from *project.Project) map[*project.Project]bool {
	reached := map[*project.Project]bool{}
	for pending := []*project.Project{from}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		if !isPackage(next) {
			return nil
		}
		if reached[next] {
			continue
		}
		reached[next] = true
		pending = append(pending, slices.Concat(r.graph.sharing[next], r.standardPackages(next))...)
		for _, reference := range next.References {
			pending = append(pending, reference.Project)
		}
	}
	return reached
}

// standardPackages returns the workspace's standard library, which needs no manifest to name it. Of several,
// those count that lie nearest to a package.
func (r *rules) standardPackages(from *project.Project) []*project.Project {
	for folder := path.Dir(path.Dir(from.Path)); folder != path.Dir(folder); folder = path.Dir(folder) {
		isBelow := func(p *project.Project) bool { return strings.HasPrefix(p.Path, folder+"/") }
		if slices.ContainsFunc(r.graph.standard, isBelow) {
			return core.Keep(r.graph.standard, isBelow)
		}
	}
	return r.graph.standard
}

func (r *rules) isInSight(s *sight, file *core.File) bool {
	if s.packages == nil || file.Outside {
		return true
	}
	to := r.placeOf(file).crate
	return s.has(to.project) || to.isStray || !isPackage(to.project)
}

// inSight returns the part of a whole list of an index that is in sight.
func (r *rules) inSight(s *sight, list []core.Symbol) []core.Symbol {
	return keepOnce(s.symbols, list, func(symbol core.Symbol) bool { return r.isInSight(s, symbol.File) })
}

// implsInSight is inSight for impls.
func (b *body) implsInSight(list []*impl) []*impl {
	return keepOnce(b.sight.impls, list, func(i *impl) bool { return b.isInSight(b.sight, i.symbol.File) })
}

func keepOnce[T any](known map[*T][]T, list []T, test func(T) bool) []T {
	if len(list) == 0 {
		return nil
	}
	kept, isKnown := known[&list[0]]
	if !isKnown {
		kept = core.Keep(list, test)
		known[&list[0]] = kept
	}
	return kept
}

// namesakesOf returns the declarations of a name that are in its sight, those of the workspace first.
func (r *rules) namesakesOf(name tree.Node) []core.Symbol {
	return r.inSight(r.sightOf(r.Enclosing(name)), r.Named(tree.Rust, name.Name()))
}
