// Package search finds symbols by what people type: a fragment of a name, a qualified name, a signature or a place.
// It also finds the lines that a sentence or a message is about.
package search

import (
	"context"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Scope is the part of a workspace that is searched.
type Scope struct {
	Files   []*index.File
	Keep    func(index.Decl) bool
	Threads parallel.Threads

	// Only Search needs these.
	State       *index.State
	Others      []string               // the files that are not parsed
	KeepOutside func(*index.File) bool // says whether the text outside a file's symbols is wanted
}

// rank is how well a name matches, best first.
type rank uint64

const (
	exact rank = iota
	qualified
	prefix
	words
	substring
	noMatch
)

type match struct {
	decl  index.Decl
	score uint64 // the lower the better
}

// scorer gives a symbol its score, if it matches.
type scorer func(index.Decl) (uint64, bool)

// collect returns the symbols that score accepts, the best first and otherwise by place.
// It asks only about names that have all but a number of the letters.
func (s Scope) collect(ctx context.Context, letters index.Letters, missing int, score scorer) ([]index.Decl, error) {
	perFile, err := parallel.Map(ctx, s.Threads, s.Files, func(f *index.File) (matches []match) {
		for _, d := range f.SymbolsWith(letters, missing) {
			if points, matched := score(d); matched && s.Keep(d) {
				matches = append(matches, match{d, points})
			}
		}
		return matches
	})
	matches := slices.Concat(perFile...)
	order := make([]uint64, len(matches))
	for i, m := range matches {
		order[i] = m.score<<32 | uint64(i)
	}
	slices.Sort(order)
	found := make([]index.Decl, len(order))
	for i, key := range order {
		found[i] = matches[uint32(key)].decl
	}
	return found, err
}

// All returns every symbol, by place.
func (s Scope) All(ctx context.Context) ([]index.Decl, error) {
	perFile, err := parallel.Map(ctx, s.Threads, s.Files, func(f *index.File) []index.Decl {
		return slices.DeleteFunc(slices.Collect(f.Symbols()), func(d index.Decl) bool { return !s.Keep(d) })
	})
	return slices.Concat(perFile...), err
}

// Find returns the symbols that match a query, the best first.
func (s Scope) Find(ctx context.Context, written string) ([]index.Decl, error) {
	q := parseQuery(written)
	letters := index.LettersOf(q.last).InAnyOrder() | index.LettersOf(q.words...)
	return s.collect(ctx, letters, 0, func(d index.Decl) (uint64, bool) {
		r := q.rank(d)
		if r == noMatch {
			return 0, false
		}
		return score(r, d, strings.Contains(d.Name(), q.spelled)), true
	})
}

// score puts product code above tests within a rank, and then what is more likely to be wanted.
func score(r rank, d index.Decl, sameCase bool) uint64 {
	points := uint64(r)
	isForward := d.Kind().IsType() && d.Is(mod.Forward)
	for _, worse := range [...]bool{d.IsTest(), !sameCase, d.Raw().Inactive, d.Raw().InBody, isForward} {
		points <<= 1
		if worse {
			points++
		}
	}
	return (points<<2|weight(d.Kind()))<<8 | uint64(min(len(d.Name()), 255))
}

func weight(kind tree.Kind) uint64 {
	switch {
	case kind.IsType():
		return 0
	case kind.IsRoutine():
		return 1
	case kind == tree.Namespace:
		return 3
	}
	return 2
}

// query is what is looked for, in lower case.
type query struct {
	whole      string
	qualifiers []string
	last       string   // the part after the qualifiers
	spelled    string   // the same, in its own case
	words      []string // of last
}

func parseQuery(written string) query {
	written = strings.TrimSpace(written)
	q := query{whole: strings.ToLower(written), spelled: written}
	if parts := splitName(ParseName(written).Path); len(parts) > 0 {
		q.spelled = parts[len(parts)-1]
		for _, part := range parts[:len(parts)-1] {
			q.qualifiers = append(q.qualifiers, strings.ToLower(part))
		}
	}
	q.last = strings.ToLower(q.spelled)
	for _, word := range splitWords(q.spelled) {
		q.words = append(q.words, strings.ToLower(word))
	}
	return q
}

func (q *query) rank(d index.Decl) rank {
	name := d.Name()
	if len(name) == len(q.whole) && strings.EqualFold(name, q.whole) {
		return exact
	}
	r := q.rankName(name)
	if r == noMatch || len(q.qualifiers) == 0 {
		return r
	}
	parts := splitName(strings.ToLower(d.QualifiedName()))
	switch {
	case hasSuffix(parts, append(slices.Clip(q.qualifiers), q.last)):
		return qualified
	case len(parts) > 0 && hasSuffix(parts[:len(parts)-1], q.qualifiers):
		return max(r, prefix)
	case strings.Contains(strings.Join(parts, "."), strings.Join(q.qualifiers, ".")+"."+q.last):
		return substring
	}
	return noMatch
}

func (q *query) rankName(name string) rank {
	at := indexFold(name, q.last)
	switch {
	case at == 0 && strings.EqualFold(name, q.last):
		return exact
	case at == 0:
		return prefix
	case (at > 0 || len(q.words) > 1) && matchesWords(name, q.words):
		return words
	case at > 0:
		return substring
	}
	return noMatch
}

// matchesWords reports whether each of wanted begins a word of name, in order.
func matchesWords(name string, wanted []string) bool {
	for _, word := range wanted {
		if indexFold(name, word) < 0 {
			return false
		}
	}
	at := 0
	for _, word := range wanted {
		for at < len(name) && (!hasPrefixFold(name[at:], word) || !startsWord(name, at)) {
			at++
		}
		if at >= len(name) {
			return false
		}
		at += len(word)
	}
	return len(wanted) > 0
}

func hasSuffix(parts, suffix []string) bool {
	return len(parts) >= len(suffix) && slices.Equal(parts[len(parts)-len(suffix):], suffix)
}
