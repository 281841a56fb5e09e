package workspace

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// recorder turns uses into records. It remembers the strings that the uses of one file have in common.
type recorder struct {
	state   *index.State
	symbols map[sema.Symbol]mention
	last    Reference
}

// mention is how a record names a symbol or a module.
type mention struct{ citation, id, entityID string }

func (v *View) recorder() *recorder {
	return &recorder{state: v.state, symbols: map[sema.Symbol]mention{}}
}

func (r *recorder) mention(symbol sema.Symbol) mention {
	m, known := r.symbols[symbol]
	if !known && symbol.Exists() {
		m.citation = r.state.PlaceOf(symbol).Citation()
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
	r.last = record
	return record
}

// eachFile resolves the files of a selection in parallel, and hands what digest makes of each to take, by path.
// A file on which the resolver fails gets a problem instead.
func eachFile[T any](ctx context.Context, s *selection, digest func(*index.File, []index.Use) T, take func(T) bool) error {
	type outcome struct {
		value T
		err   error
	}
	var failure error
	err := parallel.Stream(ctx, s.state.Layout.Threads(), s.files(), func(f *index.File) outcome {
		uses, err := f.WrittenUses(nil)
		if s.Tests != IncludeTests {
			uses = slices.DeleteFunc(uses, func(use index.Use) bool { return !s.keepsUse(&use) })
		}
		return outcome{digest(f, uses), err}
	}, func(o outcome) bool {
		if errors.Is(o.err, ErrOutdated) {
			failure = o.err
		}
		return failure == nil && take(o.value)
	})
	return cmp.Or(failure, err)
}

// References yields every use of a name in the files that filter keeps, locals included, by path and position.
// An error is the last thing that it yields.
func (v *View) References(ctx context.Context, filter Filter) iter.Seq2[Reference, error] {
	records := func(_ *index.File, uses []index.Use) []Reference {
		r, all := v.recorder(), make([]Reference, len(uses))
		for i := range uses {
			all[i] = r.record(&uses[i])
		}
		return all
	}
	return func(yield func(Reference, error) bool) {
		s, err := v.compile(filter)
		if err == nil {
			err = eachFile(ctx, s, records, func(all []Reference) bool {
				return !slices.ContainsFunc(all, func(record Reference) bool { return !yield(record, nil) })
			})
		}
		if err != nil {
			yield(Reference{}, err)
		}
	}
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
	type tally struct {
		language    Language
		resolutions [sema.Unresolved + 1]int
		reasons     map[sema.Doubt]int
	}
	s, err := v.compile(Filter{})
	if err != nil {
		return nil, err
	}
	totals := map[Language]*ResolutionCounts{}
	err = eachFile(ctx, s, func(f *index.File, uses []index.Use) tally {
		t := tally{language: languageOf(f.Language), reasons: map[sema.Doubt]int{}}
		for i := range uses {
			if t.resolutions[uses[i].Resolution]++; uses[i].Reason != sema.NoDoubt {
				t.reasons[uses[i].Reason]++
			}
		}
		return t
	}, func(t tally) bool {
		if totals[t.language] == nil {
			totals[t.language] = &ResolutionCounts{Language: t.language, Resolutions: map[Resolution]int{}, Reasons: map[string]int{}}
		}
		total := totals[t.language]
		for resolution, count := range t.resolutions {
			total.References += count
			total.Resolutions[Resolution(sema.Resolution(resolution).String())] += count
		}
		for reason, count := range t.reasons {
			total.Reasons[reason.String()] += count
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	return inLanguageOrder(totals), nil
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
