package search

import (
	"cmp"
	"math"
	"math/bits"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
)

// The weights were fitted to the commits of real applications: see docs/accuracy.md.
const (
	taskWordWeight = 0.3

	// These weigh what a file has of the question. Their sum is then scaled by the best rough score.
	anywhereWeight = 0.22
	oftenWeight    = 0.27
	pairWeight     = 0.4
	fileNameWeight = 0.52
	symbolWeight   = 0.23 // the name of its best symbol
	passageWeight  = 0.36
	partnerWeight  = 0.36 // how much more its form, header or other file of the same name has
	scale          = 10

	// These hold whatever the question is.
	routinesWeight = 0.4 // of the logarithm of the size of its routines
	asidePenalty   = 1.5 // for bundled code and tests

	// otherShare is how much a file that is not parsed counts, unless one of its lines has the whole question.
	otherShare = 0.45
	wholeShare = 0.85
)

// counts says how often each term occurs, alone and after the one that it follows in the question.
type counts struct{ alone, paired [maxTerms]int32 }

func countOf(occurrences []occurrence) (c counts) {
	for _, o := range occurrences {
		c.alone[o.term]++
		if o.paired {
			c.paired[o.term]++
		}
	}
	return c
}

// ranking weighs documents by BM25 (Robertson and Zaragoza, "The Probabilistic Relevance Framework").
type ranking struct {
	*question
	alone, paired [maxTerms]float64 // the weight of each term: the rarer, the higher
	meanSize      float64

	best   float64 // of the rough scores
	byStem map[string]float64
}

func newRanking(q *question, documents []*document) *ranking {
	r := &ranking{question: q, byStem: map[string]float64{}}
	var spread counts
	files, bytes := 1.0, 1.0
	for _, d := range documents {
		if d.genre != source {
			continue
		}
		files, bytes = files+1, bytes+float64(d.size)
		c := countOf(d.occurrences)
		for i := range q.terms {
			spread.alone[i] += min(c.alone[i], 1)
			spread.paired[i] += min(c.paired[i], 1)
		}
	}
	rarity := func(n int32) float64 { return math.Log(1 + (files-float64(n)+0.5)/(float64(n)+0.5)) }
	for i, t := range q.terms {
		r.alone[i], r.paired[i] = t.weight*rarity(spread.alone[i]), t.weight*rarity(spread.paired[i])
	}
	r.meanSize = bytes / files
	return r
}

// saturated sums the weights of terms, each the more fully the more often it occurs. At half, it counts half.
func (r *ranking) saturated(weights *[maxTerms]float64, c *[maxTerms]int32, half float64) (sum float64) {
	for i := range r.terms {
		sum += weights[i] * float64(c[i]) / (float64(c[i]) + half)
	}
	return sum
}

func (r *ranking) sum(set termSet) (sum float64) {
	for ; set != 0; set &= set - 1 {
		sum += r.alone[bits.TrailingZeros64(uint64(set))]
	}
	return sum
}

// within returns the weight of the terms in a span, and the share of it that they take.
func (r *ranking) within(occurrences []occurrence, span tree.Span) (weight, share float64) {
	var set termSet
	var length, end uint32
	for _, o := range occurrences {
		if span.Start <= o.Start && o.End <= span.End {
			set |= 1 << o.term
			length += max(o.End, end) - max(o.Start, end)
			end = max(o.End, end)
		}
	}
	return r.sum(set), float64(length) / float64(max(1, span.End-span.Start))
}

// damping is the count at which a term counts half in a text. The longer that is, the higher.
func damping(size int, mean, slope float64) float64 {
	return 1.2 * (1 - slope + slope*float64(size)/mean)
}

// stem is the path without its extension, which a unit shares with its form and a source with its header.
func (d *document) stem() string {
	stem := strings.TrimSuffix(d.Path, path.Ext(d.Path))
	if scan.IsMarkup(stem) {
		return strings.TrimSuffix(stem, path.Ext(stem))
	}
	return stem
}

// inName is within for the name of the file.
func (r *ranking) inName(d *document) (weight, share float64) {
	start := strings.LastIndexByte(d.Path, '/') + 1
	return r.within(d.inPath, tree.Span{Start: uint32(start), End: uint32(max(start, len(d.stem())))})
}

// sortRoughly orders documents without a look at their outlines.
func (r *ranking) sortRoughly(documents []*document) {
	for _, d := range documents {
		c, half := countOf(d.occurrences), damping(d.size, r.meanSize, 0.5)
		name, _ := r.inName(d)
		d.rough = r.saturated(&r.alone, &c.alone, half) + 0.3*r.saturated(&r.paired, &c.paired, half) + 0.5*name
		r.byStem[d.stem()] = max(r.byStem[d.stem()], d.rough)
		if d.genre == source {
			r.best = max(r.best, d.rough)
		} else {
			r.best = max(r.best, otherShare*d.rough)
		}
	}
	slices.SortStableFunc(documents, func(a, b *document) int { return cmp.Compare(b.rough, a.rough) })
}

// bestLine returns the weight of the line that has the most of the question, and an offset in it.
func (r *ranking) bestLine(text string, occurrences []occurrence) (best float64, at uint32) {
	for len(occurrences) > 0 {
		line := lineAround(text, occurrences[0].Start)
		count := 1
		for count < len(occurrences) && occurrences[count].Start < line.End {
			count++
		}
		if weight, _ := r.within(occurrences[:count], line); weight > best {
			best, at = weight, occurrences[0].Start
		}
		occurrences = occurrences[count:]
	}
	return best, at
}

// weigh gives a document its passages in the scope, and its score.
func (r *ranking) weigh(d *document, s Scope) {
	if d.Outdated() {
		return
	}
	regions := outlineOf(d.File)
	d.passages = slices.DeleteFunc(d.divide(regions), func(p passage) bool { return !s.keeps(d.File, p.symbol) })
	if len(d.passages) == 0 {
		return
	}
	var kept []occurrence
	var bestName, bestBody, bestLine float64
	for i := range d.passages {
		p := &d.passages[i]
		c, half := countOf(p.occurrences), damping(p.size, blockSize, 0.4)
		body := r.saturated(&r.alone, &c.alone, half)
		name, share := r.within(p.occurrences, p.name)
		line, at := r.bestLine(d.Text(), p.occurrences)
		p.score, p.best = body+0.3*(r.saturated(&r.paired, &c.paired, half)+line)+0.5*name*share, at
		if name >= line {
			p.best = p.name.Start
		}
		kept = append(kept, p.occurrences...)
		bestName, bestBody, bestLine = max(bestName, name*share), max(bestBody, body), max(bestLine, line)
	}
	slices.SortStableFunc(d.passages, func(a, b passage) int { return cmp.Compare(b.score, a.score) })

	found := r.asWhole(d, countOf(kept)) + symbolWeight*bestName + passageWeight*bestBody
	switch {
	case d.genre == source:
		found += partnerWeight * (r.byStem[d.stem()] - d.rough)
	case d.genre == prose, bestLine < wholeShare*r.sum(1<<len(r.terms)-1):
		found *= otherShare
	}
	d.score = scale*found/r.best + routinesWeight*math.Log(regions.routineBytes())
	if s.isAside(d, d.passages[0].symbol) {
		d.score -= asidePenalty
	}
}

// asWhole weighs what a file has of the question, wherever that stands in it.
func (r *ranking) asWhole(d *document, c counts) float64 {
	half := damping(d.size, r.meanSize, 0.5)
	name, share := r.inName(d)
	return anywhereWeight*r.saturated(&r.alone, &c.alone, damping(d.size, r.meanSize, 0.3)) +
		oftenWeight*r.saturated(&r.alone, &c.alone, 4*half) +
		pairWeight*r.saturated(&r.paired, &c.paired, half) +
		fileNameWeight*name*share
}
