package msbuild

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// Expanded text keeps the name of each unset property between these marks,
// so that a path that uses one can say why it fails.
const (
	unsetStart = "\x01"
	unsetEnd   = "\x02"
)

// maxExpanded bounds the text that one evaluation may produce, as a property can double on each line.
const maxExpanded = 64 << 20

// Value is expanded text, with the elements that wrote it.
type Value struct {
	text    string
	origins []*Element
}

// String returns the text as MSBuild sees it.
func (v Value) String() string {
	text := strings.TrimSpace(plain(v.text))
	if unescaped, err := url.PathUnescape(text); err == nil {
		return unescaped
	}
	return text
}

func plain(text string) string {
	if !strings.Contains(text, unsetStart) {
		return text
	}
	var out strings.Builder
	for text != "" {
		before, rest, _ := strings.Cut(text, unsetStart)
		out.WriteString(before)
		_, text, _ = strings.Cut(rest, unsetEnd)
	}
	return out.String()
}

// Known reports whether every property in the text has a value.
func (v Value) Known() bool { return v.unset() == "" }

func (v Value) unset() string {
	_, rest, _ := strings.Cut(v.text, unsetStart)
	name, _, _ := strings.Cut(rest, unsetEnd)
	return name
}

// Is reports whether the text is one of the values, in any letter case.
func (v Value) Is(values ...string) bool {
	text := v.String()
	return slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(text, value) })
}

// Entries splits a list at its semicolons.
func (v Value) Entries() []Value {
	var entries []Value
	for text := range strings.SplitSeq(v.text, ";") {
		if text = strings.TrimSpace(text); text != "" {
			entries = append(entries, Value{text, v.origins})
		}
	}
	return entries
}

// Strings returns the entries that are not empty.
func (v Value) Strings() []string {
	var texts []string
	for _, entry := range v.Entries() {
		if text := entry.String(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Of returns the element that wrote a part of the text.
func (v Value) Of(part string) repo.Place {
	for _, origin := range v.origins {
		if strings.Contains(origin.Text, part) {
			return origin.Place
		}
	}
	return v.origins[len(v.origins)-1].Place
}

func (e *Evaluation) attribute(element *Element, name string) Value {
	text := element.Attribute(name)
	if text == "" {
		return Value{}
	}
	return Value{e.expand(text, element.Place), []*Element{element}}
}

// expand replaces each $(...) in text that is written at a place.
func (e *Evaluation) expand(text string, at repo.Place) string {
	if !strings.Contains(text, "$(") {
		return text
	}
	if !e.spend(len(text), at) {
		return ""
	}
	e.depth++
	defer func() { e.depth-- }()
	var out strings.Builder
	for e.depth < repo.MaxNesting {
		before, rest, found := strings.Cut(text, "$(")
		end := indexOutside(rest, ')')
		if !found || end < 0 {
			break
		}
		value := e.expression(strings.TrimSpace(rest[:end]), at)
		if !e.spend(len(value), at) {
			return ""
		}
		out.WriteString(before)
		out.WriteString(value)
		text = rest[end+1:]
	}
	out.WriteString(text)
	return out.String()
}

func (e *Evaluation) spend(size int, at repo.Place) bool {
	if e.expanded <= maxExpanded && e.expanded+size > maxExpanded {
		e.Report(at, repo.LimitReached, "properties and items expand to more than 64 MiB, so the rest are empty; "+
			"look for one that repeats itself")
	}
	e.expanded += size
	return e.expanded <= maxExpanded
}

// indexOutside finds a byte that is not within parentheses or quotes.
func indexOutside(text string, wanted byte) int {
	depth, quote := 0, byte(0)
	for i := range len(text) {
		switch c := text[i]; {
		case quote != 0 && c != quote:
		case quote != 0:
			quote = 0
		case c == wanted && depth == 0:
			return i
		case c == '\'' || c == '"' || c == '`':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return -1
}

// lookup returns a property's text, with the reserved properties that need no toolchain.
func (e *Evaluation) lookup(name string, at repo.Place) string {
	p := e.find(name)
	if p != nil {
		e.meet(p.doubt)
		if p.fixed || p.definitions != nil {
			return p.value
		}
	}
	switch strings.ToLower(name) {
	case "msbuildprojectdirectory":
		return repo.Absolute(e.Folder)
	case "projectdir":
		return repo.Absolute(e.Folder) + "/"
	case "msbuildprojectname":
		return repo.Stem(e.Path)
	case "msbuildprojectfile":
		return path.Base(e.Path)
	case "msbuildprojectextension":
		return path.Ext(e.Path)
	case "msbuildprojectfullpath":
		return repo.Absolute(e.Path)
	case "msbuildthisfiledirectory":
		return repo.Absolute(path.Dir(at.Path)) + "/"
	case "msbuildthisfilename":
		return repo.Stem(at.Path)
	case "msbuildthisfile":
		return path.Base(at.Path)
	case "msbuildthisfilefullpath":
		return repo.Absolute(at.Path)
	}
	if p == nil && !e.switches[keyOf(name)] {
		e.meet(varying)
	}
	return unsetStart + name + unsetEnd
}
