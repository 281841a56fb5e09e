package render

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// lineChars bounds a signature or a quoted line of source.
const lineChars = 140

// oneLine makes a short, inert line of users' text.
func oneLine(text string, limit int) string {
	return plain.Clip(plain.Line(strings.Join(strings.Fields(text), " ")), limit)
}

// shortName keeps the last two parts of a qualified name, or just one if the citation beside it names the module.
func shortName(qualified, citation string) string {
	scope := scopeOf(qualified)
	owner := strings.TrimRight(scope[len(scopeOf(scope)):], ".:")
	file, _, _ := strings.Cut(citation, ":")
	if owner != layout.ModuleName(file) {
		scope = scopeOf(scope)
	}
	return oneLine(qualified[len(scope):], lineChars)
}

// scopeOf returns a qualified name without its last part, but with the separator before that.
func scopeOf(qualified string) string {
	return qualified[:strings.LastIndexAny(strings.TrimRight(qualified, ".:"), ".:")+1]
}

func isOneOf(kind workspace.Kind, kinds ...workspace.Kind) bool { return slices.Contains(kinds, kind) }

func isRoutine(kind workspace.Kind) bool {
	return isOneOf(kind, workspace.KindFunction, workspace.KindMethod, workspace.KindConstructor,
		workspace.KindDestructor, workspace.KindOperator)
}

func isNamespace(kind workspace.Kind) bool {
	return isOneOf(kind, workspace.KindNamespace, workspace.KindModule)
}

// hasMembers reports whether a kind of symbol is known by what it holds.
func hasMembers(kind workspace.Kind) bool {
	return isNamespace(kind) || isOneOf(kind, workspace.KindClass, workspace.KindStruct, workspace.KindInterface,
		workspace.KindTrait, workspace.KindEnum, workspace.KindUnion, workspace.KindRecord)
}

func isMember(kind workspace.Kind) bool {
	return isOneOf(kind, workspace.KindMethod, workspace.KindConstructor, workspace.KindDestructor,
		workspace.KindOperator, workspace.KindProperty, workspace.KindField, workspace.KindEvent,
		workspace.KindEnumMember)
}

// ownName is a member's name behind its owner's, and any other symbol's name alone.
func ownName(symbol workspace.Symbol) string {
	if scope, found := strings.CutSuffix(symbol.QualifiedName, symbol.Name); found && isMember(symbol.Kind) {
		return scope[len(scopeOf(scope)):] + symbol.Name
	}
	return symbol.Name
}

// headline is a symbol's signature, with a member's owner written before its name.
func headline(symbol workspace.Symbol) string {
	signature, name := symbol.Signature, ownName(symbol)
	at := nameIndex(signature, symbol.Name)
	switch {
	case at < 0:
		signature = strings.TrimSpace(string(symbol.Kind) + " " + name)
	case !strings.HasSuffix(signature[:at], ".") && !strings.HasSuffix(signature[:at], "::"):
		signature = signature[:at] + name + signature[at+len(symbol.Name):]
	}
	if at == 0 && !isRoutine(symbol.Kind) && nameIndex(signature, string(symbol.Kind)) < 0 {
		signature = string(symbol.Kind) + " " + signature
	}
	return oneLine(signature, lineChars)
}

// nameIndex finds a name as a whole word. A type before it may be spelled the same, so it takes the last one before
// the parameters, bases or value.
func nameIndex(signature, name string) int {
	found := -1
	for from := 0; name != ""; {
		i := strings.Index(signature[from:], name)
		if i < 0 || found >= 0 && strings.ContainsAny(strings.ReplaceAll(signature[found:from+i], "::", ""), "(:={") {
			break
		}
		before, _ := utf8.DecodeLastRuneInString(signature[:from+i])
		after, _ := utf8.DecodeRuneInString(signature[from+i+len(name):])
		if !isWordRune(before) && !isWordRune(after) {
			found = from + i
		}
		from += i + len(name)
	}
	return found
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// symbolLines gives each entity a line.
func symbolLines(symbols []workspace.Symbol) string {
	var text strings.Builder
	for _, same := range byEntity(symbols) {
		text.WriteString(places(same) + "  " + headline(same[0]) + inactiveMark(same[0]) + "\n")
	}
	return text.String()
}

func byEntity(symbols []workspace.Symbol) [][]workspace.Symbol {
	return grouped(symbols, func(symbol workspace.Symbol) string { return cmp.Or(symbol.EntityID, symbol.ID) })
}

func places(symbols []workspace.Symbol) string {
	var citations []string
	for _, symbol := range symbols {
		citations = append(citations, symbol.Citation)
	}
	return someOf(citations, ", ")
}

func inactiveMark(symbol workspace.Symbol) string {
	if symbol.Inactive {
		return " [inactive]"
	}
	return ""
}

// grouped gathers the items that have the same key, in the order in which the keys first appear.
func grouped[T any](items []T, key func(T) string) (groups [][]T) {
	index := map[string]int{}
	for _, item := range items {
		k := key(item)
		if _, known := index[k]; !known {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}
