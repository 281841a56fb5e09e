package search

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
)

// maxOtherSize is the size in bytes of the largest file that is searched although it is not parsed.
const maxOtherSize = 4 << 20

// genre is what a file is to someone who wants to change the product, the most likely first.
type genre uint8

const (
	source genre = iota
	code         // a form, markup, or a language that is not parsed
	settings
	prose
	data // searched only for quoted phrases
)

var (
	binaryExtensions = setOf(`.7z .a .bin .bmp .class .cur .dll .dylib .exe .gif .gz .ico .jar .jpeg .jpg .lib .mo .mp3
		.mp4 .o .obj .otf .pdb .pdf .png .pyc .res .so .tif .tiff .ttf .wasm .webp .woff .woff2 .xz .zip`)
	dataExtensions  = setOf(`.csv .har .lock .log .map .po .pot .snap .svg .tsv .xlf .xliff`)
	proseExtensions = setOf(`.adoc .md .mdx .rst .txt`)

	languageTag  = regexp.MustCompile(`[/._][a-z]{2,3}[-_]([A-Z]{2}|[A-Z][a-z]{3}|ploc\w?)[/.-]`)
	localeFolder = regexp.MustCompile(`(?i:i18n|l10n|locales?|locali[sz]ations?|translations?)/(.*/)?[a-z]{2,3}[/.]`)
	english      = regexp.MustCompile(`[/._]en([-_]US)?[/.]`)
)

func genreOf(file string) genre {
	extension, kind := strings.ToLower(path.Ext(file)), scan.TextKindOf(file)
	switch {
	case dataExtensions[extension], strings.Contains(file, ".min."), strings.Contains(file, "-lock."):
		return data
	case scan.UnreadLanguageOf(file) != "", scan.IsMarkup(file), kind != nil && kind.Role == scan.Template:
		return code
	case isTranslation(file):
		return data
	case proseExtensions[extension] && path.Base(file) != "CMakeLists.txt":
		return prose
	}
	return settings
}

func isTranslation(file string) bool {
	isTagged := strings.ContainsAny(file, "-_") && languageTag.MatchString(file)
	lower := strings.ToLower(file)
	mayBeFiled := slices.ContainsFunc([]string{"i18n", "l10n", "local", "translation"}, func(word string) bool {
		return strings.Contains(lower, word)
	})
	return (isTagged || mayBeFiled && localeFolder.MatchString(file)) && !english.MatchString(file)
}

// document is a file, with what it has of a question.
type document struct {
	*index.File
	genre       genre
	size        int
	occurrences []occurrence
	inPath      []occurrence
	exact       []uint32 // where the whole question stands
	quoted      []uint32 // and the first of its phrases, if all are there
	printers    []printer

	rough, score float64
	passages     []passage // the best first
}

// SkimOther skims one of the workspace's files that are not parsed. It returns nil if there is none, or it has no text.
func SkimOther(state *index.State, file string, use func(text string)) *index.File {
	_, isOther := slices.BinarySearch(state.Layout.Others, file)
	_, isProjectFile := slices.BinarySearch(state.Layout.ProjectFiles(), file)
	if !isOther && !isProjectFile || binaryExtensions[strings.ToLower(path.Ext(file))] {
		return nil
	}
	return state.SkimOther(file, maxOtherSize, use)
}

func (q *question) readOther(state *index.State, file string) *document {
	d := &document{genre: genreOf(file)}
	if d.genre == data && !q.isExact && len(q.phrases) == 0 {
		return nil
	}
	d.File = SkimOther(state, file, func(text string) { q.findIn(d, file, text) })
	if d.hasNothing() {
		return nil
	}
	return d
}

func (q *question) readSource(f *index.File) *document {
	d := &document{File: f, genre: source}
	f.Skim(func(text string) { q.findIn(d, f.Path, text) })
	return d
}

func (q *question) findIn(d *document, file, text string) {
	d.size, d.exact = len(text), indexAll(text, q.written)
	if len(q.phrases) > 0 && containsAll(text, q.phrases) {
		d.quoted = indexAll(text, q.phrases[0])
	}
	if d.genre != data {
		d.occurrences = q.scan(text)
		d.inPath = q.scan(file)
	}
	if q.words > 2 && len(q.written) <= maxMessageSize && len(d.exact) == 0 {
		d.printers = q.printers(text, d.occurrences)
	}
}

func (d *document) hasNothing() bool { return len(d.occurrences)+len(d.exact)+len(d.quoted) == 0 }

func containsAll(text string, phrases []string) bool {
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			return false
		}
	}
	return true
}

// indexAll returns the first offset of a phrase in each line that has it.
func indexAll(text, phrase string) (offsets []uint32) {
	// A text is passed over fastest by a byte that it seldom has.
	rare := rarestIn(phrase)
	for from := 0; from+rare < len(text); {
		found := strings.Index(text[from+rare:], phrase[rare:])
		if found < 0 {
			break
		}
		at := from + found
		from = at + 1
		if strings.HasPrefix(text[at:], phrase) {
			offsets = append(offsets, uint32(at))
			from = max(from, int(lineAround(text, uint32(at)).End))
		}
	}
	return offsets
}

// rarestIn returns the offset of the first byte of a phrase that code has least often.
func rarestIn(phrase string) (rarest int) {
	const commonFirst = " etsraniol\nc_dup(),m.f/h=g;-b:\"*'yTSCvE0xAI1RwPk"
	rank := func(at int) uint { return uint(strings.IndexByte(commonFirst, phrase[at])) }
	for at := range len(phrase) {
		if rank(at) > rank(rarest) {
			rarest = at
		}
	}
	return rarest
}

// isWholeLiteral reports whether a span is all that stands between two quotes or tags.
func isWholeLiteral(text string, span tree.Span) bool {
	before, after := strings.TrimRight(text[:span.Start], " "), strings.TrimLeft(text[span.End:], " ")
	return before != "" && after != "" && strings.Contains("\"\" '' `` ><", before[len(before)-1:]+after[:1])
}
