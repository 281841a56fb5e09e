// Package diagram draws the dependencies of a workspace. Names stay text in every format.
package diagram

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// The formats.
const (
	Mermaid = "mermaid"
	Dot     = "dot"
	HTML    = "html"
)

const cycleColour, ffiColour = "#d1242f", "#8250df"

// Draw draws the modules of one level. A page holds all levels, and opens at that one.
func Draw(
	ctx context.Context, view *workspace.View, level workspace.Level, format string, filter workspace.Filter,
) (string, error) {
	if format == HTML {
		return page(ctx, view, level, filter)
	}
	modules, err := view.Graph(ctx, level, filter)
	if format == Dot {
		return dot(modules), err
	}
	return mermaid(modules), err
}

// Marks words what is special about a dependency.
func Marks(dependency workspace.Dependency) string {
	var marks []string
	if dependency.FFI {
		marks = append(marks, "ffi")
	}
	if dependency.Cycle {
		marks = append(marks, "cycle")
	}
	if dependency.Resolution != workspace.Complete {
		marks = append(marks, "unproven")
	}
	return strings.Join(marks, ", ")
}

func colourOf(dependency workspace.Dependency) string {
	switch {
	case dependency.Cycle:
		return cycleColour
	case dependency.FFI:
		return ffiColour
	}
	return ""
}

func numbered(modules []workspace.Module) map[string]int {
	numbers := make(map[string]int, len(modules))
	for i, m := range modules {
		numbers[m.ID] = i
	}
	return numbers
}

func mermaid(modules []workspace.Module) string {
	var nodes, edges, styles strings.Builder
	numbers := numbered(modules)
	coloured := map[string][]string{} // the numbers of the edges
	count := 0
	for i, m := range modules {
		fmt.Fprintf(&nodes, "  n%d[\"%s\"]\n", i, mermaidText(m.Name))
		if m.Cycle != 0 {
			fmt.Fprintf(&styles, "  style n%d stroke:%s\n", i, cycleColour)
		}
		for _, dependency := range m.Dependencies {
			arrow := "-->"
			if dependency.FFI {
				arrow = "-.->"
			}
			if marks := Marks(dependency); marks != "" {
				arrow += "|" + marks + "|"
			}
			fmt.Fprintf(&edges, "  n%d %s n%d\n", i, arrow, numbers[dependency.On])
			coloured[colourOf(dependency)] = append(coloured[colourOf(dependency)], fmt.Sprint(count))
			count++
		}
	}
	for _, colour := range []string{cycleColour, ffiColour} {
		if len(coloured[colour]) > 0 {
			fmt.Fprintf(&styles, "  linkStyle %s stroke:%s\n", strings.Join(coloured[colour], ","), colour)
		}
	}
	return "flowchart LR\n" + nodes.String() + edges.String() + styles.String()
}

// mermaidText spells as an entity whatever Mermaid could take for markup. An underscore is safe only inside a word.
func mermaidText(name string) string {
	var safe strings.Builder
	runes := []rune(plain.Line(name))
	isWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		if isWord(i) || r == '/' || strings.ContainsRune("_-.", r) && isWord(i-1) && isWord(i+1) {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, "#%d;", r)
		}
	}
	return safe.String()
}

var dotText = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dot(modules []workspace.Module) string {
	var nodes, edges strings.Builder
	numbers := numbered(modules)
	for i, m := range modules {
		fmt.Fprintf(&nodes, `  n%d [label="%s"`, i, dotText.Replace(plain.Line(m.Name)))
		if m.Cycle != 0 {
			fmt.Fprintf(&nodes, " color=%q", cycleColour)
		}
		nodes.WriteString("];\n")
		for _, dependency := range m.Dependencies {
			fmt.Fprintf(&edges, "  n%d -> n%d", i, numbers[dependency.On])
			if marks := Marks(dependency); marks != "" {
				fmt.Fprintf(&edges, " [label=%q", marks)
				if colour := colourOf(dependency); colour != "" {
					fmt.Fprintf(&edges, " color=%q", colour)
				}
				if dependency.FFI {
					edges.WriteString(" style=dashed")
				}
				edges.WriteString("]")
			}
			edges.WriteString(";\n")
		}
	}
	return "digraph dependencies {\n  rankdir=LR;\n  node [shape=box];\n" + nodes.String() + edges.String() + "}\n"
}
