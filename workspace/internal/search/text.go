package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Match is the way in which a Hit answers a question.
type Match uint8

// The matches.
const (
	Exact  Match = iota // the line has the question, or its quoted phrases, letter for letter
	Format              // the line has a literal that prints the question once it is filled in
	Words
)

func (m Match) String() string { return [...]string{"exact", "format", "words"}[m] }

// Hit is a line that answers a question.
type Hit struct {
	index.Place            // where the match begins
	Symbol      index.Decl // the one around it, if there is one
	Match       Match
}

// Surroundings returns the lines that make sense of a hit: a short symbol whole, and else those on either side.
func (h Hit) Surroundings() index.Place {
	const before, after, shortSymbol, mostBytes = 4, 6, 20, 2400
	line := h.Line()
	first, last := line-before, line+after
	if h.Symbol.Exists() && h.Symbol.Kind().HasCode() {
		whole := h.Symbol.Place()
		start, end := min(whole.Line(), line), h.File.Lines().LineOf(int(whole.End))
		first, last = max(first, start), min(last, end)
		if end-start < shortSymbol {
			first, last = start, end
		}
	}
	if around := LinesOf(h.File, first, last); around.End-around.Start <= mostBytes {
		return around
	}
	return index.Place{File: h.File, Span: lineAround(h.File.Text(), h.Start)}
}

// LinesOf returns the place of those lines from first to last, counting from zero, that a file has.
func LinesOf(f *index.File, first, last int) index.Place {
	lines := f.Lines()
	final := max(0, text.CountLines(f.Text())-1)
	start := lines.Start(min(max(first, 0), final))
	end := max(start, lines.End(min(max(last, 0), final)))
	return index.Place{File: f, Span: tree.Span{Start: uint32(start), End: uint32(end)}}
}

const (
	// The passages of so many files are weighed, and words alone find no others.
	sourceCandidates, otherCandidates = 60, 20

	hitsPerFile = 3
)

// Search returns the lines that answer a question, the best first. It skims every file, and parses none.
func (s Scope) Search(ctx context.Context, written string) ([]Hit, error) {
	q := parseQuestion(written)
	documents, err := s.readAll(ctx, q)
	if err != nil {
		return nil, err
	}
	r := newRanking(q, documents)
	documents = slices.DeleteFunc(documents, (*document).hasNothing)
	r.sortRoughly(documents)
	best, err := s.weighBest(ctx, r, documents)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(documents, byScore)
	var hits []Hit
	if q.isExact || q.words > 2 || len(best) == 0 {
		hits = s.exactHits(q, documents)
	}
	if !q.isExact || len(hits) == 0 {
		hits = append(hits, s.formatHits(documents)...)
	}
	if !q.isExact {
		hits = slices.Concat(hits, s.quotedHits(documents), wordHits(best))
	}
	for _, d := range documents {
		if err := d.CheckIfRead(); err != nil {
			return nil, err
		}
	}
	return distinct(hits), nil
}

func (s Scope) readAll(ctx context.Context, q *question) ([]*document, error) {
	documents := make([]*document, len(s.Files)+len(s.Others))
	err := s.Threads.For(ctx, len(documents), func(i int) {
		if i < len(s.Files) {
			documents[i] = q.readSource(s.Files[i])
		} else {
			documents[i] = q.readOther(s.State, s.Others[i-len(s.Files)])
		}
	})
	return slices.DeleteFunc(documents, func(d *document) bool { return d == nil }), err
}

func byScore(a, b *document) int { return cmp.Compare(b.score, a.score) }

// weighBest returns the best of the documents that have a passage in the scope.
// Sources are chosen apart from the other files, so that no mass of those can crowd them out.
func (s Scope) weighBest(ctx context.Context, r *ranking, documents []*document) (best []*document, _ error) {
	for _, wanted := range []struct {
		isSource bool
		count    int
	}{{true, sourceCandidates}, {false, otherCandidates}} {
		left := slices.DeleteFunc(slices.Clone(documents), func(d *document) bool {
			return wanted.isSource != (d.genre == source)
		})
		for enough := len(best) + wanted.count; len(best) < enough && len(left) > 0; {
			batch := left[:min(len(left), enough-len(best))]
			if err := s.Threads.For(ctx, len(batch), func(i int) { r.weigh(batch[i], s) }); err != nil {
				return nil, err
			}
			best = append(best, slices.DeleteFunc(batch, func(d *document) bool { return len(d.passages) == 0 })...)
			left = left[len(batch):]
		}
	}
	slices.SortStableFunc(best, byScore)
	liftUsed(best)
	slices.SortStableFunc(best, byScore)
	return best, nil
}

// isAside reports whether a place lies outside the product's own code.
func (s Scope) isAside(d *document, symbol index.Decl) bool {
	return d.Test || symbol.Exists() && symbol.IsTest() || s.State.Layout.IsBundled(d.Path)
}

func (s Scope) keeps(f *index.File, symbol index.Decl) bool {
	if symbol.Exists() {
		return s.Keep(symbol)
	}
	return s.KeepOutside(f)
}

// placed is a Hit, with the keys by which it is ordered among those of its Match, the lowest first.
type placed struct {
	Hit
	order []int
}

// place returns the hits at some offsets of a document, if the scope has them.
func (s Scope) place(d *document, match Match, offsets []uint32, order func(i int) int) (hits []placed) {
	if len(offsets) == 0 || d.Outdated() {
		return nil
	}
	regions := outlineOf(d.File)
	for i, offset := range offsets {
		symbol := regions.symbolAt(d.Text(), offset)
		if !s.keeps(d.File, symbol) {
			continue
		}
		standing := int(d.genre)
		if s.isAside(d, symbol) {
			standing += int(prose)
		}
		hits = append(hits, placed{hitAt(d, offset, symbol, match), []int{order(i), standing}})
	}
	return hits
}

func hitAt(d *document, offset uint32, symbol index.Decl, match Match) Hit {
	return Hit{index.Place{File: d.File, Span: tree.Span{Start: offset, End: offset}}, symbol, match}
}

func inOrder(all []placed) (hits []Hit) {
	slices.SortStableFunc(all, func(a, b placed) int { return slices.Compare(a.order, b.order) })
	for _, p := range all {
		hits = append(hits, p.Hit)
	}
	return hits
}

// exactHits puts the literals that are the question and no more before the lines that only have it.
func (s Scope) exactHits(q *question, documents []*document) []Hit {
	var all []placed
	for _, d := range documents {
		all = append(all, s.place(d, Exact, d.exact, func(i int) int {
			span := tree.Span{Start: d.exact[i], End: d.exact[i] + uint32(len(q.written))}
			if d.genre != data && isWholeLiteral(d.Text(), span) {
				return 0
			}
			return 1
		})...)
	}
	return inOrder(all)
}

// quotedHits serves a question that has phrases among other words, which order the documents.
func (s Scope) quotedHits(documents []*document) []Hit {
	var all []placed
	for _, d := range documents {
		hits := s.place(d, Exact, d.quoted, func(int) int { return 0 })
		all = append(all, hits[:min(len(hits), hitsPerFile)]...)
	}
	return inOrder(all)
}

// formatHits leaves out the literals that spell much less than the best.
func (s Scope) formatHits(documents []*document) []Hit {
	var all []placed
	most := 0
	for _, d := range documents {
		var offsets []uint32
		for _, p := range d.printers {
			offsets = append(offsets, p.at)
		}
		for _, p := range s.place(d, Format, offsets, func(i int) int { return -d.printers[i].spelled }) {
			all, most = append(all, p), max(most, -p.order[0])
		}
	}
	return inOrder(slices.DeleteFunc(all, func(p placed) bool { return -4*p.order[0] < 3*most }))
}

// wordHits gives the best passage of each document, and those that come near it.
func wordHits(documents []*document) (hits []Hit) {
	const near = 0.8
	for _, d := range documents {
		for _, p := range d.passages[:min(len(d.passages), hitsPerFile)] {
			if p.score >= near*d.passages[0].score {
				hits = append(hits, hitAt(d, p.best, p.symbol, Words))
			}
		}
	}
	return hits
}

// distinct keeps the first hit of each line.
func distinct(hits []Hit) []Hit {
	seen := map[index.Place]bool{}
	return slices.DeleteFunc(hits, func(hit Hit) bool {
		line := index.Place{File: hit.File, Span: lineAround(hit.File.Text(), hit.Start)}
		repeats := seen[line]
		seen[line] = true
		return repeats
	})
}
