package workspace

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/outside"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// recorder turns uses into records. It remembers the strings that the uses of one file have in common.
type recorder struct {
	state   *index.State
	symbols map[sema.Symbol]mention
	outside map[sema.Symbol]*Library
	last    Reference
}

// mention is how a record names a symbol or a module.
type mention struct{ citation, id, entityID string }

func newRecorder(state *index.State) *recorder {
	return &recorder{state: state, symbols: map[sema.Symbol]mention{}, outside: map[sema.Symbol]*Library{}}
}

func (r *recorder) mention(symbol sema.Symbol) mention {
	m, known := r.symbols[symbol]
	if !known && symbol.Exists() {
		m.citation = r.state.Cited(symbol).Citation()
		if d := r.state.DeclOf(symbol); d.Exists() && d.Raw().Word != 0 {
			m.id, m.entityID = symbolID(d), d.EntityID().With(index.EntityPrefix)
		}
		r.symbols[symbol] = m
	}
	return m
}

func (r *recorder) record(use *index.Use) Reference {
	target := r.mention(use.Target)
	record := Reference{
		Name: use.Name, Path: use.At.File.Path, Range: rangeOf(use.At), Citation: r.last.Citation,
		Use: Use(use.Use.String()), Resolution: Resolution(use.Resolution.String()), Reason: use.Reason.String(),
		SourceID: r.mention(use.Source).id, Target: target.citation, TargetID: target.id, EntityID: target.entityID,
	}
	if record.Path != r.last.Path || record.Range.Start.Line != r.last.Range.Start.Line {
		record.Citation = use.At.Citation()
	}
	if use.IsLocal {
		record.Target = use.LocalPlace().Citation()
	}
	for _, candidate := range use.Candidates {
		record.Candidates = append(record.Candidates, r.mention(candidate).citation)
	}
	if use.Outside.InLibrary() {
		record.Library = r.library(use)
	}
	r.last = record
	return record
}

func (r *recorder) library(use *index.Use) *Library {
	if r.outside[use.Outside] == nil {
		own := use.Outside.File.Library
		r.outside[use.Outside] = &Library{own.Name, own.Version, outside.Of(use.Host, use.Outside).Name()}
	}
	return new(*r.outside[use.Outside])
}

// spareUses holds *[]index.Use. A pass over a workspace would otherwise spend a quarter of its allocations on them.
var spareUses = sync.Pool{New: func() any { return new([]index.Use) }}

// withUses lends the uses of a file to digest. A file on which the resolver fails gets a problem instead.
func withUses(f *index.File, digest func([]index.Use)) error {
	room := spareUses.Get().(*[]index.Use)
	defer spareUses.Put(room)
	uses, err := f.WrittenUses(*room, nil)
	digest(uses)
	clear(uses)
	*room = uses
	if errors.Is(err, ErrOutdated) {
		return err
	}
	return nil
}

// inStages cuts files after the last one of each language, and drops the resolver's tables between the parts.
// Kept to the end of a pass, they would outweigh the index.
func (v *View) inStages(files []*index.File) iter.Seq[[]*index.File] {
	var last [tree.LanguageCount]int
	for i, f := range files {
		last[f.Language] = i
	}
	return func(yield func([]*index.File) bool) {
		start := 0
		for i, f := range files {
			if i < last[f.Language] {
				continue
			}
			if !yield(files[start:i+1]) || i+1 == len(files) {
				return
			}
			start = i + 1
			v.state.ForgetResolutions()
		}
	}
}

// References yields every use of a name in the files that filter keeps, locals included, by path and position.
// An error is the last thing that it yields.
func (v *View) References(ctx context.Context, filter Filter) iter.Seq2[Reference, error] {
	return func(yield func(Reference, error) bool) {
		s, err := v.compile(filter)
		if err != nil {
			yield(Reference{}, err)
			return
		}
		for files := range v.inStages(s.files()) {
			more := true
			take := func(found fileReferences) bool {
				more = found.yieldTo(yield)
				return more
			}
			err := parallel.Stream(ctx, v.state.Layout.Threads(), files, s.referencesIn, take)
			if more && err != nil {
				yield(Reference{}, err)
			}
			if !more || err != nil {
				return
			}
		}
	}
}

type fileReferences struct {
	records []Reference
	err     error
}

func (s *selection) referencesIn(f *index.File) (found fileReferences) {
	found.err = withUses(f, func(uses []index.Use) {
		r := newRecorder(s.state)
		found.records = make([]Reference, 0, len(uses))
		for i := range uses {
			if s.keepsUse(&uses[i]) {
				found.records = append(found.records, r.record(&uses[i]))
			}
		}
	})
	return found
}

func (found fileReferences) yieldTo(yield func(Reference, error) bool) (more bool) {
	if found.err != nil {
		yield(Reference{}, found.err)
		return false
	}
	return !slices.ContainsFunc(found.records, func(record Reference) bool { return !yield(record, nil) })
}

// ResolutionCounts counts one language's references.
type ResolutionCounts struct {
	Language    Language           `json:"language"`
	References  int                `json:"references"`
	Resolutions map[Resolution]int `json:"resolutions"`
	Reasons     map[string]int     `json:"reasons"`
}

// ResolutionCounts resolves the whole workspace, and counts the references of each language that has files.
func (v *View) ResolutionCounts(ctx context.Context) ([]ResolutionCounts, error) {
	byLanguage := slices.Clone(v.state.Files)
	slices.SortStableFunc(byLanguage, func(f, g *index.File) int { return cmp.Compare(f.Language, g.Language) })
	totals := map[Language]*ResolutionCounts{}
	for files := range v.inStages(byLanguage) {
		tallies, err := parallel.Map(ctx, v.state.Layout.Threads(), files, tallyOf)
		language := languageOf(files[0].Language)
		total := &ResolutionCounts{Language: language, Resolutions: map[Resolution]int{}, Reasons: map[string]int{}}
		for _, t := range tallies {
			err = cmp.Or(err, t.err)
			total.add(t)
		}
		if err != nil {
			return nil, err
		}
		totals[total.Language] = total
	}
	return inLanguageOrder(totals), nil
}

// tally counts one file's references.
type tally struct {
	resolutions [sema.Unresolved + 1]int
	reasons     map[sema.Doubt]int
	err         error
}

func tallyOf(f *index.File) tally {
	// Whoever counts lists the problems too, which are kept, and cost little while the resolver has its tables.
	f.SemanticProblems()
	t := tally{reasons: map[sema.Doubt]int{}}
	err := f.EachReference(func(reference *sema.Reference) {
		t.resolutions[reference.Resolution]++
		if reference.Reason != sema.NoDoubt {
			t.reasons[reference.Reason]++
		}
	})
	if errors.Is(err, index.ErrOutdated) {
		t.err = err
	}
	return t
}

func (c *ResolutionCounts) add(t tally) {
	for resolution, count := range t.resolutions {
		c.References += count
		c.Resolutions[Resolution(sema.Resolution(resolution).String())] += count
	}
	for reason, count := range t.reasons {
		c.Reasons[reason.String()] += count
	}
}

func inLanguageOrder[T any](byLanguage map[Language]*T) []T {
	ordered := []T{}
	for _, language := range Languages() {
		if value := byLanguage[language]; value != nil {
			ordered = append(ordered, *value)
		}
	}
	return ordered
}
