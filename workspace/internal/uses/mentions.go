package uses

import (
	"iter"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// mention returns the lead that a word makes of which only the name is known.
func mention(f *index.File, span tree.Span, name tree.Name, doubt sema.Doubt) *sema.Way {
	source := f.SymbolAt(span.Start)
	way := &sema.Way{Holder: source, Pattern: &sema.Pattern{Name: name, From: source, Unparsed: true}}
	way.Reference = sema.Reference{
		Name: f.Locate(span).Text(), Span: span, Source: source, Use: sema.Call, Resolution: sema.Unresolved, Reason: doubt,
	}
	return way
}

// textsOf yields the files whose text is in a tree, each with the offset at which it begins there.
// A fragment is left to the first of its hosts.
func textsOf(f *index.File) iter.Seq2[uint32, *index.File] {
	return func(yield func(uint32, *index.File) bool) {
		if !yield(0, f) {
			return
		}
		for _, fragment := range f.Outline.Fragments {
			part := f.Locate(fragment.Span).File
			if part.Outline == nil && part.Hosts[0] == f && !yield(fragment.Span.Start, part) {
				return
			}
		}
	}
}

// doubtEveryWord makes a lead of each word in a file that did not parse. There, a call may have been taken
// for a declaration, and code for a string.
func doubtEveryWord(f *index.File, filter *Filter, visit func(*sema.Way)) {
	for start, part := range textsOf(f) {
		leadsIn(f, part.Text(), start, filter, sema.DamagedFile, visit)
	}
}

func leadsIn(f *index.File, text string, start uint32, filter *Filter, doubt sema.Doubt, visit func(*sema.Way)) {
	for offset, word := range tree.Words(text) {
		if name := f.Language.NameOf(word); filter.wants(name) {
			span := tree.Span{Start: start + uint32(offset), End: start + uint32(offset+len(word))}
			visit(mention(f, span, name, doubt))
		}
	}
}

// embedded visits the ways in a file's doc tests. Each name there whose meaning is not sure makes a lead.
func embedded(f *index.File, filter *Filter, meanings map[tree.Span][]sema.Reference, visit func(*sema.Way)) {
	for _, span := range f.Detail().Embedded {
		code := f.Locate(span).Text()
		leadsIn(f, code, span.Start, filter, sema.Unparsed, func(way *sema.Way) {
			if way.Source.IsFile() {
				// A doc test runs by itself, and not for those who use its file.
				way.Phase = sema.AsScript
			}
			references, isSure := meanings[way.Span]
			if !isSure {
				way.Pattern.IsEmbedded = true
				way.Pattern.Before = textBefore(code, way.Span.Start-span.Start)
				visit(way)
			}
			for _, reference := range references {
				reference.Span, reference.Source = way.Span, way.Source
				way.Reference, way.To, way.Pattern = reference, reference.Target, nil
				way.Via, way.Note, way.InDocTest = via.Outside, "a doc test", true
				visit(way)
			}
		})
	}
}

// unexplained makes a lead of each name that is neither in the tree, nor in a comment or a string.
func unexplained(f *index.File, filter *Filter, visit func(*sema.Way)) {
	detail := f.Detail()
	known := explained(detail)
	for start, part := range textsOf(f) {
		if filter != nil && !known.lacksAny(part, start, filter.Names) {
			continue
		}
		for _, lexeme := range frontend.Scan(f.Language, part.Text()) {
			span := tree.Span{Start: start + lexeme.Start, End: start + lexeme.End}
			if lexeme.Name != 0 && !known.has(span.End) && filter.wants(lexeme.Name) && !isExpanded(f, span) {
				way := mention(f, span, lexeme.Name, sema.Unparsed)
				way.Pattern.Before = textBefore(part.Text(), lexeme.Start)
				visit(way)
			}
		}
	}
}

// leftByForm makes a lead of each word that a form's parser has left, unless it turned out to be bound.
func leftByForm(f *index.File, filter *Filter, bound []tree.Span, visit func(*sema.Way)) {
	isBound := map[tree.Span]bool{}
	for _, span := range bound {
		isBound[span] = true
	}
	for _, span := range f.Detail().Embedded {
		leadsIn(f, f.Slice(span), span.Start, filter, sema.NamedInMarkup, func(way *sema.Way) {
			if !isBound[way.Span] {
				visit(way)
			}
		})
	}
}

// textBefore returns a copy of enough text to tell what kind of word stands at an offset.
func textBefore(text string, offset uint32) string {
	const enough = 64
	return strings.Clone(text[max(offset, enough)-enough : offset])
}

// isExpanded reports whether a name stands in a macro whose expansions are in the trees of the files that use it.
func isExpanded(f *index.File, span tree.Span) bool {
	around := f.SymbolAt(span.Start)
	return around.Kind() == tree.Macro && !around.Decl().Inactive && sema.TraitsOf(f.Language).ExpandsMacros
}

// nameEnds is a set of offsets at which a name of a tree ends.
type nameEnds []uint64

func (e nameEnds) add(offset uint32) {
	if int(offset/64) < len(e) {
		e[offset/64] |= 1 << (offset % 64)
	}
}

func (e nameEnds) has(offset uint32) bool {
	return int(offset/64) < len(e) && e[offset/64]&(1<<(offset%64)) != 0
}

func explained(detail *tree.File) nameEnds {
	size := detail.Size
	for _, fragment := range detail.Fragments {
		size = max(size, fragment.Span.End)
	}
	ends := make(nameEnds, size/64+1)
	for i := range detail.Nodes {
		if n := &detail.Nodes[i]; n.Kind == tree.Ident || n.Kind == tree.Keyword {
			ends.add(n.End)
		}
	}
	for i := range detail.Decls {
		ends.add(detail.Decls[i].NameSpan.End)
	}
	return ends
}

// lacksAny reports whether a text has one of some names where the tree has none. That is far quicker than to scan it.
func (e nameEnds) lacksAny(f *index.File, start uint32, names []string) bool {
	text := f.Language.Folded(f.Text())
	if len(text) != len(f.Text()) {
		return true
	}
	for _, name := range names {
		for end := range wordEnds(text, f.Language.Folded(name)) {
			if !e.has(start + uint32(end)) {
				return true
			}
		}
	}
	return false
}

// wordEnds yields the offset after each occurrence of a whole word.
func wordEnds(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for end := 0; word != ""; {
			at := strings.Index(text[end:], word)
			if at < 0 {
				return
			}
			start := end + at
			end = start + len(word)
			if !tree.IsInWord(text, start-1) && !tree.IsInWord(text, end) && !yield(end) {
				return
			}
		}
	}
}
