package cmake

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// objectsOf starts the value that stands for $<TARGET_OBJECTS:name> among sources.
const objectsOf = "<objects>"

// generator evaluates the generator expressions of an entry for a target.
type generator struct {
	*build
	head  *target
	rest  string
	depth int
}

// values returns the elements of an entry's list.
func (b *build) values(head *target, e entry) words {
	if e.list != "" && !strings.ContainsAny(e.list, "$;") {
		return words{e.list}
	}
	g := generator{build: b, head: head, rest: e.list}
	return words(splitList(g.text(""))).without("")
}

// Text = { Character | Expression } , up to one of the stops.
func (g *generator) text(stops string) string {
	var out strings.Builder
	for g.rest != "" && strings.IndexByte(stops, g.rest[0]) < 0 {
		size := max(strings.IndexAny(g.rest, "$/"+stops), 1)
		switch {
		case strings.HasPrefix(g.rest, "$<") && g.depth < repo.MaxNesting:
			g.rest = g.rest[len("$<"):]
			out.WriteString(g.expression())
			continue
		case strings.HasPrefix(g.rest, "/<"):
			size = max(strings.IndexByte(g.rest, '>')+1, 1) // the ">" of an anchor closes nothing
		}
		out.WriteString(g.rest[:size])
		g.rest = g.rest[size:]
	}
	return out.String()
}

// Expression = "$<" Text [ ":" Text { "," Text } ] ">" .
func (g *generator) expression() string {
	g.depth++
	defer func() { g.depth-- }()
	name := g.text(":>")
	var arguments words
	for g.rest != "" && g.rest[0] != '>' {
		g.rest = g.rest[1:]
		arguments = append(arguments, g.text(",>"))
	}
	g.rest = strings.TrimPrefix(g.rest, ">")
	return g.apply(name, arguments)
}

// apply gives nothing for an expression that it does not know, such as INSTALL_INTERFACE or LINK_ONLY.
func (g *generator) apply(name string, w words) string {
	switch name {
	case "1", "BUILD_INTERFACE", "BUILD_LOCAL_INTERFACE", "COMPILE_ONLY", "TARGET_NAME", "TARGET_NAME_IF_EXISTS":
		return strings.Join(w, ",")
	case "BOOL":
		return bit(isTrue(w.at(0)))
	case "NOT":
		return bit(w.at(0) != "1")
	case "AND":
		return bit(len(w.without("1")) == 0)
	case "OR":
		return bit(w.has("1"))
	case "IF":
		if w.at(0) == "1" {
			return w.at(1)
		}
		return w.at(2)
	case "STREQUAL", "EQUAL", "VERSION_EQUAL", "VERSION_LESS", "VERSION_LESS_EQUAL", "VERSION_GREATER",
		"VERSION_GREATER_EQUAL":
		return bit(compare(w.at(0), name, w.at(1)))
	case "IN_LIST":
		return bit(slices.Contains(splitList(w.at(1)), w.at(0)))
	case "LOWER_CASE", "UPPER_CASE", "MAKE_C_IDENTIFIER":
		return convert(name, w.at(0))
	case "CONFIG":
		return query(g.get("CMAKE_BUILD_TYPE"), w)
	case "PLATFORM_ID":
		return query("Linux", w)
	case "C_COMPILER_ID", "CXX_COMPILER_ID":
		return query("GNU", w)
	case "C_COMPILER_VERSION", "CXX_COMPILER_VERSION":
		return query(compilerVersion, w)
	case "COMPILE_LANGUAGE":
		return query(g.language, w)
	case "COMPILE_LANG_AND_ID":
		return bit(w.at(0) == g.language && w.has("GNU"))
	case "TARGET_EXISTS":
		return bit(g.targets[w.at(0)] != nil)
	case "TARGET_OBJECTS":
		return objectsOf + w.at(0)
	case "TARGET_PROPERTY":
		return g.targetProperty(w)
	case "JOIN":
		return g.replace(strings.Join(words(splitList(w.at(0))).without(""), ";"), ";", w.at(1))
	case "REMOVE_DUPLICATES", "GENEX_EVAL", "TARGET_GENEX_EVAL":
		return w.at(len(w) - 1)
	case "SEMICOLON":
		return ";"
	case "COMMA":
		return ","
	}
	return ""
}

// query gives a fact, or tests it against the arguments if there are any.
func query(fact string, w words) string {
	if len(w) == 0 {
		return fact
	}
	return bit(slices.ContainsFunc(w, func(word string) bool { return strings.EqualFold(word, fact) }))
}

func (g *generator) targetProperty(w words) string {
	t, name := g.head, w.at(len(w)-1)
	if len(w) > 1 {
		t = g.targets[w.at(0)]
	}
	inner := generator{g.build, g.head, t.property(name), g.depth + repo.MaxNesting/10}
	if g.work += len(inner.rest) + commandWork; g.work > maxWork {
		return ""
	}
	if !strings.HasSuffix(name, includeFolders) || t == nil {
		return inner.text("")
	}
	folders := words(splitList(inner.text(""))).without("")
	for i, folder := range folders {
		folders[i] = absolute(t.directory.folder(), folder)
	}
	return strings.Join(folders, ";")
}
