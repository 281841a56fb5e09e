package rust

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// examples finds the lines of doc comments that rustdoc tests ("Documentation tests", in its book).
type examples struct {
	code []tree.Span

	tokens   int    // how many stand before the comment being read
	fence    string // that opened the block being read
	isTested bool
	inProse  bool // an indented line would go on with a paragraph
}

// lineComment reads the comment that runs from start to Pos.
func (l lexer) lineComment(start int) {
	text := l.Text[start:l.Pos]
	if strings.HasPrefix(text, "//!") || strings.HasPrefix(text, "///") && !strings.HasPrefix(text, "////") {
		l.docLine(strings.TrimPrefix(text[len("///"):], " "), l.Pos)
	}
}

// docBlock reads the block comment that runs from start to Pos.
func (l lexer) docBlock(start int) {
	text := strings.TrimSuffix(l.Text[start:l.Pos], "*/")
	if !strings.HasPrefix(text, "/*!") && !strings.HasPrefix(text, "/**") {
		return
	}
	end := start + len("/**")
	for line := range strings.Lines(text[len("/**"):]) {
		end += len(line)
		if rest, isStarred := strings.CutPrefix(strings.TrimLeft(line, " \t"), "*"); isStarred {
			line = strings.TrimPrefix(rest, " ")
		}
		l.docLine(line, end)
	}
}

// docLine reads a line of Markdown that ends at a position (CommonMark, "Fenced" and "Indented code blocks").
func (l lexer) docLine(line string, end int) {
	e := l.examples
	if e.tokens != len(l.Tokens) {
		*e = examples{code: e.code, tokens: len(l.Tokens)}
	}
	content := strings.TrimSpace(line)
	isFence := strings.HasPrefix(content, "```") || strings.HasPrefix(content, "~~~")
	isIndented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
	switch {
	case e.fence == "" && isFence:
		info := strings.TrimLeft(content, content[:1])
		e.fence = content[:len(content)-len(info)]
		e.isTested = isRustBlock(info)
	case isFence && strings.HasPrefix(content, e.fence):
		e.fence, e.isTested, e.inProse = "", false, false
	case content == "":
		e.inProse = false
	case e.isTested, e.fence == "" && isIndented && !e.inProse:
		start := l.Base + uint32(end-len(line))
		e.code = append(e.code, tree.Span{Start: start, End: start + uint32(len(withoutComment(line)))})
	default:
		e.inProse = true
	}
}

// withoutComment leaves a line whole if a string in it might hold the "//".
func withoutComment(line string) string {
	if code, _, _ := strings.Cut(line, "//"); strings.Count(code, `"`)%2 == 0 {
		return code
	}
	return line
}

var blockAttributes = wordSet("rust should_panic no_run compile_fail test_harness standalone_crate")

// isRustBlock goes by the words after a fence. A block that is ignored on some targets is tested on the others.
func isRustBlock(info string) bool {
	isRust, isOther := false, false
	for _, word := range strings.FieldsFunc(info, func(r rune) bool { return strings.ContainsRune(" \t,{}.", r) }) {
		switch {
		case word == "ignore":
			return false
		case blockAttributes[word], strings.HasPrefix(word, "edition"), strings.HasPrefix(word, "ignore-"):
			isRust = true
		default:
			isOther = true
		}
	}
	return isRust || !isOther
}
