package trace

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Uses selects the uses that a trace lists.
type Uses uint8

// The selections of uses.
const (
	AllUses Uses = iota
	NoImports
	OnlyCalls
)

// incoming is the search for the uses of one entity.
type incoming struct {
	state   *index.State
	wanted  Uses
	target  sema.Symbol   // its Definition
	targets []sema.Symbol // that, its copies in other hosts of a fragment, and a type's constructors
	bases   []sema.Symbol // the members through which a call may arrive
	search  sema.Search
	hidden  []sema.Doubt
	linked  bool // an import from a native library may reach it
}

// Incoming lists the uses of an entity: the proven ones, the doubtful ones,
// those that may arrive by dispatch, and last the uses of its name that could not be decided.
func Incoming(ctx context.Context, state *index.State, d index.Decl, wanted Uses) (*Result, error) {
	in := &incoming{state: state, wanted: wanted}
	if err := d.File.Ask(func(r *sema.Resolver) { in.prepare(r, d) }); err != nil {
		return nil, err
	}
	findings, err := parallel.Map(ctx, state.Layout.Threads(), in.search.Files, in.searchFile)
	if err != nil {
		return nil, err
	}
	result, uses := join(findings)
	slices.SortStableFunc(uses, func(a, b index.Use) int { return cmp.Compare(tier(&a), tier(&b)) })
	result.add(uses...)
	for _, doubt := range in.hidden {
		result.doubt(doubt.String())
	}
	in.doubtUnseenText(result)
	return result, nil
}

func tier(use *index.Use) int {
	if use.Reason == sema.Dispatch {
		return 2*int(sema.Ambiguous) + 1
	}
	return 2 * int(use.Resolution)
}

func (in *incoming) prepare(r *sema.Resolver, d index.Decl) {
	in.target = r.Definition(d.Symbol())
	in.targets = []sema.Symbol{in.target}
	for _, twin := range in.state.DeclOf(in.target).Copies() {
		in.targets = append(in.targets, r.Definition(twin.Symbol()))
	}
	if in.target.Kind().IsType() {
		for _, member := range r.Members(in.target) {
			if member.Kind() == tree.Constructor {
				in.targets = append(in.targets, r.Definition(member))
			}
		}
	}
	in.bases, _ = r.Overridden(in.target)
	in.search, in.hidden = r.Search(slices.Concat(in.targets, in.bases)...), r.HiddenUses(in.target)
	in.linked = isLinked(r, in.target)
}

func (in *incoming) searchFile(file *sema.File) (found finding) {
	f := in.state.FileOf(file)
	uses, err := f.Uses(in.search.Wanted)
	if err == nil && file.Language() == tree.Cpp {
		var expanded []index.Use
		expanded, err = f.ExpandedUses(in.search.Wanted)
		uses = append(uses, expanded...)
	}
	if err != nil || f.Outline.Damaged() {
		found.doubts = append(found.doubts, sema.DamagedFile)
	}
	for _, use := range uses {
		switch {
		case reaches(&use, in.targets):
		case reaches(&use, in.bases) && use.Use != sema.Import && !callsBaseDirectly(&use):
			use.Resolution, use.Reason = max(use.Resolution, sema.SoundPartial), sema.Dispatch
		case !in.mayReach(&use):
			continue
		}
		asValue := in.isUsedAsValue(&use)
		if asValue && use.Resolution != sema.Unresolved {
			found.doubts = append(found.doubts, sema.UsedAsValue)
		}
		if in.lists(&use) || asValue && use.Resolution == sema.Unresolved {
			found.uses = append(found.uses, use)
		}
	}
	return found
}

func reaches(use *index.Use, targets []sema.Symbol) bool {
	return slices.ContainsFunc(targets, func(target sema.Symbol) bool {
		return use.Target == target || slices.Contains(use.Candidates, target) || slices.Contains(use.Invokes, target)
	})
}

// mayReach reports whether a use is undecided. Where a type's constructors have a name of
// their own, as Create is, an undecided use of that name still needs the type's name beside it.
func (in *incoming) mayReach(use *index.Use) bool {
	if use.Resolution != sema.Unresolved || use.Reason == sema.External {
		return false
	}
	name := use.Host.Language.NameOf(use.Name)
	return name == in.target.Name() || !slices.ContainsFunc(in.targets, func(t sema.Symbol) bool { return t.Name() == name })
}

func (in *incoming) isUsedAsValue(use *index.Use) bool {
	return in.target.Kind().IsRoutine() && use.Use == sema.Read && !in.isInvokedBy(use)
}

func (in *incoming) isInvokedBy(use *index.Use) bool {
	return slices.Contains(use.Invokes, in.target) || slices.ContainsFunc(in.bases, func(base sema.Symbol) bool { return slices.Contains(use.Invokes, base) })
}

func (in *incoming) lists(use *index.Use) bool {
	switch in.wanted {
	case NoImports:
		return use.Use != sema.Import
	case OnlyCalls:
		runsAccessor := in.target.Kind() == tree.Property && (use.Use == sema.Read || use.Use == sema.Write)
		return isCall(use) || runsAccessor || in.isInvokedBy(use)
	}
	return true
}

// baseQualifiers match the text before a name that calls a base's member with no dispatch.
var baseQualifiers = map[tree.Language]*regexp.Regexp{
	tree.Python: regexp.MustCompile(`\bsuper\([^()]*\)\s*\.\s*$`),
	tree.CSharp: regexp.MustCompile(`(^|[^\w@.])base\s*\.\s*$`),
	tree.Delphi: regexp.MustCompile(`(?i)\binherited\s+$`),
	tree.Cpp:    regexp.MustCompile(`::\s*~?$`),
}

func callsBaseDirectly(use *index.Use) bool {
	const reach = 120
	qualifier := baseQualifiers[use.Host.Language]
	before := use.At.File.Slice(tree.Span{Start: use.At.Start - min(use.At.Start, reach), End: use.At.Start})
	return use.Host.Language == tree.Delphi && strings.EqualFold(use.Name, "inherited") ||
		qualifier != nil && isCall(use) && qualifier.MatchString(before)
}

// doubtUnseenText adds the doubts that come from other languages, and from files which the resolver never saw.
func (in *incoming) doubtUnseenText(result *Result) {
	language := in.target.File.Language()
	if in.linked {
		result.doubt(ImportedByFFI)
	}
	for _, gap := range in.state.Gaps(language) {
		result.doubt(gap.Reason)
	}
	if len(in.state.MarkupNaming(language, in.target.Text())) > 0 {
		result.doubt(NamedInMarkup)
	}
}
