package rust

import (
	"regexp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// WayFiles returns the files that write code. An outline may take their strings for prose.
func (r *rules) WayFiles(core.Symbol) []*core.File {
	return core.Keep(r.Files(tree.Rust), r.writesCode)
}

// writesCode reports whether a file is part of a procedural macro, or of a build script with an output.
func (r *rules) writesCode(file *core.File) bool {
	kind := r.placeOf(file).crate.Kind
	return kind == project.ProcMacro || kind == project.BuildScript && file.Outline.MayQuote(words.outDir)
}

// generatedWays reports the words in the strings of a file that writesCode.
func (r *rules) generatedWays(root tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	if !r.writesCode(r.FileOf(root)) {
		return
	}
	for n := range root.Subtree() {
		text := stringAt(n)
		if text == "" || n.Is(tree.Synthetic) {
			continue
		}
		if call := n.Parent().Parent(); keyOf(call) == nameOf("format_ident") {
			reportPieces(n, n.Span(), holes.Split(strings.Trim(text, `"`), -1), report)
		}
		if mayBeCode(text) {
			reportWords(n, text, wanted, report)
		}
	}
}

// stringAt returns how a node of a detail is spelled if it is a string, however long.
func stringAt(n tree.Node) string {
	switch span := n.Span(); {
	case n.Kind() != tree.Literal || n.Op() != token.String:
		return ""
	case n.Text() != "" || span.End > n.File().Size:
		return n.Text()
	default:
		return n.File().Text[span.Start:span.End]
	}
}

var holes = regexp.MustCompile(`\{[^{}]*\}`)

// mayBeCode tells code, or one name, from prose, paths of files and the instructions to Cargo.
func mayBeCode(literal string) bool {
	isName := !strings.ContainsAny(literal, " ./-=:")
	isCode := strings.ContainsAny(literal, "(;") || strings.Contains(literal, "::")
	return isName || isCode && !strings.HasPrefix(literal, `"cargo:`)
}

func reportWords(literal tree.Node, text string, wanted func(tree.Name) bool, report func(core.Way)) {
	for offset, word := range tree.Words(text) {
		if name := nameOf(word); wanted(name) {
			start := literal.Span().Start + uint32(offset)
			report(core.Way{
				At: literal, Span: tree.Span{Start: start, End: start + uint32(len(word))}, Doubt: core.NamedInString,
				Pattern: core.Pattern{Name: name, Unparsed: true, Before: text[:offset]},
			})
		}
	}
}

// reportPieces reports a name that is put together from some pieces, of which those that are not known are empty.
func reportPieces(at tree.Node, span tree.Span, pieces []string, report func(core.Way)) {
	pattern := core.Pattern{Prefix: pieces[0], Suffix: pieces[len(pieces)-1], Unparsed: true}
	if strings.Trim(pattern.Prefix+pattern.Suffix, "_") != "" {
		report(core.Way{At: at, Span: span, Doubt: core.UnknownMacro, Note: "a name is put together here", Pattern: pattern})
	}
}

var pasted = regexp.MustCompile(`(\w*)\s*(\[<[^\[\]]+>\])`)

// pastedWays reports the names that paste! puts together, as in [<get_ $field>], unless they are being declared.
func (r *rules) pastedWays(root tree.Node, wanted func(tree.Name) bool, report func(core.Way)) {
	if !wanted(words.paste) || !r.FileOf(root).Outline.MayMention(words.paste) {
		return
	}
	text := root.File().Text
	for _, found := range pasted.FindAllStringSubmatchIndex(text, -1) {
		pieces := strings.Fields(strings.ReplaceAll(text[found[4]+len("[<"):found[5]-len(">]")], "$", " $"))
		for i, piece := range pieces {
			pieces[i] = strings.Trim(piece, `"`)
			if strings.ContainsAny(piece, "$:") {
				pieces[i] = ""
			}
		}
		if len(pieces) > 0 && !declaringWord[nameOf(text[found[2]:found[3]])] {
			reportPieces(root, tree.Span{Start: uint32(found[4]), End: uint32(found[5])}, pieces, report)
		}
	}
}
