package search

import (
	"sort"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// blockSize is the length in bytes of a passage that no symbol bounds.
const blockSize = 800

// passage is a symbol without its members, or a block of text outside any.
type passage struct {
	symbol      index.Decl
	name        tree.Span
	size        int
	occurrences []occurrence

	score float64
	best  uint32 // an offset in its best line
}

// region is where a symbol is written in its file.
type region struct {
	tree.Span
	symbol index.Decl
	owner  int // the region around it, or -1
}

// outline lists the symbols that are neither namespaces nor local, by where they start.
type outline []region

func outlineOf(f *index.File) (regions outline) {
	for d := range f.Symbols() {
		if !d.Kind().IsModule() && !d.Raw().InBody {
			regions = append(regions, region{Span: d.Place().Span, symbol: d})
		}
	}
	sort.SliceStable(regions, func(i, j int) bool { return regions[i].Start < regions[j].Start })
	for i := range regions {
		regions[i].owner = regions.around(i-1, regions[i].Start)
	}
	return regions
}

// around returns the first of a region and its owners that holds an offset, or -1.
func (o outline) around(i int, offset uint32) int {
	for i >= 0 && o[i].End <= offset {
		i = o[i].owner
	}
	return i
}

// at returns the innermost region that holds an offset, or -1. A comment belongs to the symbol that it stands before.
func (o outline) at(text string, offset uint32) int {
	const longestComment = 1500
	next := sort.Search(len(o), func(i int) bool { return o[i].Start > offset })
	inner := o.around(next-1, offset)
	if next == len(o) || o[next].owner != inner || o[next].Start-offset > longestComment {
		return inner
	}
	for line := range strings.Lines(text[lineAround(text, offset).Start:lineAround(text, o[next].Start).Start]) {
		if !isComment(line) {
			return inner
		}
	}
	if o[next].Start <= lineAround(text, offset).End {
		return inner
	}
	return next
}

func (o outline) symbolAt(text string, offset uint32) index.Decl {
	if i := o.at(text, offset); i >= 0 {
		return o[i].symbol
	}
	return index.Decl{}
}

// routineBytes is how much of a file does something, with a floor for those that only declare.
func (o outline) routineBytes() float64 {
	bytes := 200.0
	for _, r := range o {
		if r.symbol.Kind().IsRoutine() && !r.symbol.Is(mod.Forward) {
			bytes += float64(r.End - r.Start)
		}
	}
	return bytes
}

func isComment(line string) bool {
	line = strings.TrimLeft(line, " \t")
	for _, mark := range [...]string{"//", "/*", "* ", "*/", "# ", "{ ", "(*"} {
		if strings.HasPrefix(line, mark) {
			return true
		}
	}
	return false
}

// divide sorts a document's occurrences into passages.
func (d *document) divide(regions outline) (passages []passage) {
	text, numbers := d.Text(), map[int]int{}
	for _, o := range d.occurrences {
		key, p := regions.at(text, o.Start), passage{size: blockSize}
		if key >= 0 {
			p.symbol = regions[key].symbol
			p.name, p.size = p.symbol.NamePlace().Span, int(regions[key].End-regions[key].Start)
		} else {
			key -= int(o.Start / blockSize)
		}
		if _, known := numbers[key]; !known {
			numbers[key] = len(passages)
			passages = append(passages, p)
		}
		own := &passages[numbers[key]]
		own.occurrences = append(own.occurrences, o)
	}
	return passages
}
