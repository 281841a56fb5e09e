package refactor

import (
	"context"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// collect finds the edits, and refuses over each way in that cannot be edited.
func (r *Rename) collect(ctx context.Context) error {
	ways, err := r.adoptOtherBuilds(ctx)
	if err != nil {
		return err
	}
	names, err := uses.NamesAcross(ctx, r.hosts, uses.Spelled(r.keys...))
	if err != nil {
		return err
	}
	r.adoptLocalTwins(names)
	respelled, err := r.adapt(names)
	if err != nil {
		return err
	}
	inTree := map[index.Place]bool{}
	for _, name := range names {
		r.consider(name, respelled[name])
		inTree[name.At] = true
	}
	// A macro's definition or a string need not be among the names of the tree.
	listed := slices.Clone(r.places)
	for place, here := range ways {
		if !inTree[place] && slices.ContainsFunc(here, r.isPlainUse) {
			listed = append(listed, place)
		}
	}
	for _, place := range listed {
		if spelling, found := r.Spelling(place); found && !r.isEdited(spelling) {
			r.edit(spelling, r.newName)
		}
	}
	if err := r.checkOtherMeanings(ways); err != nil {
		return err
	}
	var fixed []uses.Way
	fixed, r.strings, err = fixedWays(ctx, r.state, r.symbols)
	for _, way := range fixed {
		r.refuse(obstacleIn(way), way.At)
	}
	return err
}

// adoptOtherBuilds adds what a use of the family means in another build or for another receiver,
// until there is no more.
// It returns the ways that the hosts make with the family's name, by place.
func (r *Rename) adoptOtherBuilds(ctx context.Context) (map[index.Place][]uses.Way, error) {
	filter := &uses.Filter{Keys: r.keys, Names: []string{r.name}}
	found, err := parallel.Gather(ctx, r.state.Layout.Threads(), r.hosts, func(host *index.File) ([]uses.Way, error) {
		var ways []uses.Way
		err := uses.In(host, filter, func(way *uses.Way) {
			if !way.Unnamed || isEditableString(*way) {
				ways = append(ways, *way)
			}
		})
		return ways, err
	})
	if err != nil {
		return nil, err
	}
	byPlace := map[index.Place][]uses.Way{}
	for _, way := range found {
		byPlace[way.At] = append(byPlace[way.At], way)
	}
	known := len(r.symbols)
	for _, way := range found {
		isNew := way.To.Exists() && !r.has(way) && !way.IsLead() && slices.Contains(r.keys, way.To.Name())
		if isNew && slices.ContainsFunc(byPlace[way.At], r.has) {
			if err := r.adopt(r.state.DeclOf(way.To)); err != nil {
				return nil, err
			}
		}
	}
	if len(r.symbols) > known {
		return r.adoptOtherBuilds(ctx)
	}
	return byPlace, nil
}

// has reports whether a way leads to the family.
func (f *family) has(way uses.Way) bool { return slices.Contains(f.symbols, way.To) }

// isPlainUse reports whether a way is a sure use of the family that spells its name as code does.
func (r *Rename) isPlainUse(way uses.Way) bool {
	_, isSpelled := r.Spelling(way.At)
	isSure := way.Reason == sema.NoDoubt || way.Reason == sema.InactiveCode
	return isSpelled && isSure && r.has(way) && (way.Via <= via.Value || way.InDocTest || isEditableString(way))
}

// adapt asks the language's rules, and returns the names that they have respelled.
func (r *Rename) adapt(names []*uses.Name) (map[*uses.Name]bool, error) {
	respelled := map[*uses.Name]bool{}
	return respelled, r.hosts[0].Ask(func(resolver *sema.Resolver) {
		rename := &sema.Rename{
			Old: r.name, New: r.newName, Symbols: r.symbols, Scopes: r.scopes, Callees: r.callees, Aliases: r.aliases,
		}
		byNode := map[tree.Node]*uses.Name{}
		for _, name := range names {
			// The rules take only the nodes of the trees that their resolver holds.
			n := resolver.Detail(name.Host.Sema).Node(name.Node.Index())
			byNode[n] = name
			if name.Reaches(r.places...) {
				rename.Uses = append(rename.Uses, n)
			} else {
				rename.Others = append(rename.Others, n)
			}
		}
		rename.Respell = func(n tree.Node, span tree.Span, text string) {
			r.edit(r.state.FileOf(resolver.FileOf(n)).Locate(span), text)
			respelled[byNode[n]] = true
		}
		rename.Leave = func(use tree.Node) { respelled[byNode[use]] = true }
		rename.Refuse = func(at tree.Node, reason string) {
			if at.Exists() {
				r.refuse(reason, r.state.FileOf(resolver.FileOf(at)).Locate(at.Span()))
			} else {
				r.refusal.Add(reason)
			}
		}
		resolver.AdaptRename(r.hosts[0].Sema, rename)
	})
}

// consider edits a name that is the family's, refuses over one that may be, and leaves the others alone.
func (r *Rename) consider(name *uses.Name, isRespelled bool) {
	spelling, isSpelled := r.Spelling(name.At)
	isActive := func(s sema.Symbol) bool { return !s.Decl().Inactive }
	isOurs := name.Reaches(r.places...)
	switch {
	case !isOurs && !r.mayMeanLocal(name):
	case name.Unbound:
		r.refuse(sema.Unparsed.Meaning(), name.At)
	case !isOurs:
		r.refuse(name.Reason.Meaning(), name.At)
	case isRespelled && name.Reason == sema.Dynamic:
		// The rules have shown that it means one of the family, whichever that is at run time.
	case !name.IsSure():
		r.refuse(name.Reason.Meaning(), name.At)
	case !r.isLocal() && !name.Inactive && !slices.ContainsFunc(r.symbols, isActive):
		r.refuse("in some builds the name is declared outside the workspace", name.At)
	case isRespelled:
	case isSpelled:
		r.edit(spelling, r.newName)
	case name.Declared.Exists() && name.Declared.Cited() != name.Declared.NamePlace():
		r.editInMacro(name.Declared.Cited())
	default:
		r.refuse(madeByMacro, name.At)
	}
}

// mayMeanLocal reports whether a name that was not led to a local could mean it all the same.
// For a symbol, the account has such a name as a lead.
func (r *Rename) mayMeanLocal(name *uses.Name) bool {
	isSkipped := name.Node.Parent().Kind() == tree.Error
	if !r.isLocal() || name.IsLocal || name.Unbound && !isSkipped {
		return false
	}
	isUnknown := name.Unbound || name.Resolution == sema.Unresolved
	isDecided := name.IsSure() || name.IsExternal() || name.Resolution == sema.Ambiguous
	switch {
	case name.Node.Role() == role.Member:
		return false
	case isUnknown && r.isStray(name):
		return true
	case isDecided && !name.Unbound:
		return false
	}
	return name.Node.Role() == role.Label && len(r.callees) > 0 || r.covers(name.Host, name.Node.Span())
}

// isStray reports whether a name stands in an inactive branch of a local's file that lies in no routine.
// That may be another body for the routine beside it.
func (r *Rename) isStray(name *uses.Name) bool {
	detail := name.Node.File()
	around := detail.DeclAround(name.Node)
	isInRoutine := around != tree.NoDecl && detail.Decls[around].Kind.HasCode()
	return name.Inactive && !isInRoutine && r.hasScopeIn(name.Host)
}

// checkOtherMeanings refuses over the edited names that may also mean something else, and over the unedited
// that no tree explains or that mean the family in another build.
func (r *Rename) checkOtherMeanings(ways map[index.Place][]uses.Way) error {
	return r.hosts[0].Ask(func(resolver *sema.Resolver) {
		others := slices.DeleteFunc(resolver.Named(r.hosts[0].Sema, r.keys[0]), func(s sema.Symbol) bool {
			return slices.Contains(r.symbols, s)
		})
		for _, place := range slices.SortedFunc(maps.Keys(ways), index.Place.Compare) {
			isEdited := r.isEdited(place)
			for _, way := range ways[place] {
				admits := func(other sema.Symbol) bool { return resolver.Admits(other, way.Pattern) }
				switch {
				case !isEdited && r.isPlainUse(way) && len(r.refusal.Obstacles) == 0:
					r.refuse("the name may also mean something else", place)
				case way.Pattern == nil:
				case way.Pattern.Unparsed:
					if !isEdited && r.isLocal() && r.covers(way.Host, way.Span) {
						r.refuse(way.Reason.Meaning(), place)
					}
				case isEdited && !r.isLocal() && slices.ContainsFunc(others, admits):
					r.refuse(way.Reason.Meaning(), place)
				}
			}
		}
	})
}
