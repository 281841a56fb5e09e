package refactor

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

const maxDocumentSize = 1 << 20

var documentExtensions = []string{".md", ".rst", ".txt", ".adoc"}

// Left cites the lines of comments, strings and documents that still have the old name once the edits are made.
// For a local, only the files that declare it count.
func (r *Rename) Left() (citations []string) {
	for _, f := range r.state.Files {
		if f.Language == r.language && (!r.isLocal() || r.hasScopeIn(f)) && strings.Contains(f.Text(), r.name) {
			citations = r.appendProse(citations, f, namesIn(f))
		}
	}
	for _, file := range r.state.Layout.Others {
		if r.isLocal() || !slices.Contains(documentExtensions, strings.ToLower(path.Ext(file))) {
			continue
		}
		if f := r.state.SkimOther(file, maxDocumentSize, func(string) {}); f != nil {
			citations = r.appendProse(citations, f, nil)
		}
	}
	return slices.Compact(citations)
}

// namesIn returns the offsets at which the identifiers of a source end.
func namesIn(f *index.File) map[uint32]bool {
	ends := map[uint32]bool{}
	for _, lexeme := range frontend.Scan(f.Language, f.Text()) {
		ends[lexeme.End] = lexeme.Name != 0
	}
	return ends
}

func (r *Rename) appendProse(citations []string, f *index.File, isCode map[uint32]bool) []string {
	for start, word := range tree.Words(f.Text()) {
		place := index.Place{File: f, Span: tree.Span{Start: uint32(start), End: uint32(start + len(word))}}
		if word == r.name && !isCode[place.End] && !r.isEdited(place) {
			citations = append(citations, place.Citation())
		}
	}
	return citations
}
