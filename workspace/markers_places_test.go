package workspace_test

// How the marker tests name lines, words and symbols, and how their failures name them back.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

// place is a line of a file, and perhaps one name on it. Both numbers count from one.
type place struct {
	path   string
	line   int
	column int // zero for the whole line
}

func (p place) citation() string { return fmt.Sprintf("%s:%d", p.path, p.line) }

func (p place) position() workspace.Position {
	return workspace.Position{Line: p.line - 1, Character: p.column - 1}
}

func placeAt(path string, start workspace.Position) place {
	return place{path, start.Line + 1, start.Character + 1}
}

func parseCitation(citation string) (_ place, ok bool) {
	path, number, _ := strings.Cut(citation, ":")
	line, err := strconv.Atoi(number)
	return place{path: path, line: line}, err == nil
}

// byPlace orders citations by path and line, as candidates are.
func byPlace(citations []string) []string {
	return slices.SortedFunc(slices.Values(citations), func(a, b string) int {
		p, _ := parseCitation(a)
		q, _ := parseCitation(b)
		return cmp.Or(cmp.Compare(p.path, q.path), cmp.Compare(p.line, q.line))
	})
}

func (m *markerTest) label(d directive) {
	label, word, picksWord := strings.Cut(d.args[0], "=")
	if _, taken := m.labels[label]; taken {
		reject("the label is taken")
	}
	at := m.place(d, d.place)
	if picksWord {
		at = m.word(at, word)
	}
	m.labels[label] = at
}

// place finds what a directive means by a PLACE.
func (m *markerTest) place(d directive, written string) place {
	if written == "" || written == "." {
		if d.line.path == "" {
			reject("a directive in the header must name its place")
		}
		return d.line
	}
	if at, isLabel := m.labels[written]; isLabel {
		return at
	}
	if at, isCitation := parseCitation(written); isCitation {
		if at.line < 1 || at.line > len(m.code[at.path]) {
			reject("the archive has no line %s", written)
		}
		return at
	}
	named := m.symbolsCalled(written)
	if len(named) != 1 {
		reject("%s is no label, and %d symbols are called so", written, len(named))
	}
	return placeAt(named[0].Path, named[0].NameRange.Start)
}

func dotted(qualifiedName string) string { return strings.ReplaceAll(qualifiedName, "::", ".") }

// symbolsCalled returns the symbols whose qualified names end in name. It leaves out the prototypes of bodies.
func (m *markerTest) symbolsCalled(name string) []workspace.Symbol {
	var named []workspace.Symbol
	hasBody := map[string]bool{}
	for _, s := range m.symbols {
		if strings.HasSuffix("."+dotted(s.QualifiedName), "."+name) {
			named = append(named, s)
			hasBody[s.EntityID] = hasBody[s.EntityID] || s.Role != workspace.RoleDeclaration
		}
	}
	return slices.DeleteFunc(named, func(s workspace.Symbol) bool {
		return s.Role == workspace.RoleDeclaration && hasBody[s.EntityID]
	})
}

// citations finds a list of places.
func (m *markerTest) citations(d directive, list string) []string {
	var citations []string
	for _, written := range splitList(list) {
		citations = append(citations, m.place(d, written).citation())
	}
	return byPlace(citations)
}

// citation finds the one place after a directive's arrow.
func (m *markerTest) citation(d directive) string {
	if d.values[0] == "?" {
		return ""
	}
	return m.place(d, d.values[0]).citation()
}

func splitList(list string) []string {
	if list == "-" || list == "?" {
		return nil
	}
	return strings.Split(list, "|")
}

func joinList(items []string) string { return cmp.Or(strings.Join(items, "|"), "-") }

// word finds NAME or NAME#n on a line.
func (m *markerTest) word(line place, written string) place {
	name, nth := cutOrdinal(written)
	code := m.code[line.path][line.line-1]
	remaining := max(nth, 1)
	for at := range code {
		if !strings.HasPrefix(code[at:], name) || splitsWord(code, at) || splitsWord(code, at+len(name)) {
			continue
		}
		remaining--
		if remaining == 0 {
			return place{line.path, line.line, utf8.RuneCountInString(code[:at]) + 1}
		}
	}
	reject("the line has no %s", written)
	return place{}
}

// cutOrdinal takes NAME#n apart. Without a number, nth is zero.
func cutOrdinal(written string) (name string, nth int) {
	at := strings.LastIndex(written, "#")
	nth, err := strconv.Atoi(written[at+1:])
	if at < 1 || err != nil {
		return written, 0
	}
	return written[:at], nth
}

func splitsWord(code string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(code[:at])
	after, _ := utf8.DecodeRuneInString(code[at:])
	return isWordPart(before) && isWordPart(after)
}

func isWordPart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// use finds the reference that a directive's PLACE and NAME mean. It is nil if that word makes none.
func (m *markerTest) use(d directive) *workspace.Reference {
	line := m.place(d, d.place)
	name, nth := cutOrdinal(d.args[0])
	for i, r := range m.references {
		if r.Path != line.path || r.Range.Start.Line != line.line-1 {
			continue
		}
		if nth == 0 && r.Name == name || nth > 0 && placeAt(r.Path, r.Range.Start) == m.word(line, d.args[0]) {
			return &m.references[i]
		}
	}
	m.word(line, d.args[0]) // A misspelled word makes no reference either, and must not pass.
	return nil
}

// target finds the symbol that a directive's first TARGET means.
func (m *markerTest) target(d directive) workspace.Symbol {
	at := m.place(d, d.place)
	for _, s := range m.symbols {
		name := placeAt(s.Path, s.NameRange.Start)
		if name == at || at.column == 0 && s.Citation == at.citation() {
			return s
		}
	}
	reject("no symbol is declared at %s", at.citation())
	return workspace.Symbol{}
}

// spell writes a list of citations as a directive could.
func (m *markerTest) spell(d directive, citations ...string) string {
	var places []string
	for _, citation := range citations {
		places = append(places, m.spellPlace(d, citation))
	}
	return joinList(places)
}

func (m *markerTest) spellPlace(d directive, citation string) string {
	if citation == d.line.citation() {
		return "."
	}
	for _, label := range slices.Sorted(maps.Keys(m.labels)) {
		if m.labels[label].citation() == citation {
			return label
		}
	}
	return cmp.Or(m.nameAt(citation), citation)
}

// nameAt returns the shortest name that means the only symbol of a line, or "".
func (m *markerTest) nameAt(citation string) string {
	elsewhere := func(s workspace.Symbol) bool { return s.Citation != citation }
	declared := slices.DeleteFunc(slices.Clone(m.symbols), elsewhere)
	if len(declared) != 1 {
		return ""
	}
	parts := strings.Split(dotted(declared[0].QualifiedName), ".")
	for start := range slices.Backward(parts) {
		name := strings.Join(parts[start:], ".")
		_, isLabel := m.labels[name]
		named := m.symbolsCalled(name)
		if len(named) == 1 && named[0].Citation == citation && !isLabel && !strings.ContainsAny(name, " |;") {
			return name
		}
	}
	return ""
}
