package rust

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// isTestAttribute goes by the last name of an attribute: test, tokio::test, rstest, test_case.
func isTestAttribute(name string) bool {
	switch name {
	case "test", "rstest", "test_case", "test_matrix", "quickcheck", "proptest", "wasm_bindgen_test":
		return true
	}
	return false
}

// noteTestAttribute builds the Modifier "test" if the tokens since from hold an attribute that makes a test.
func (p *parser) noteTestAttribute(from int) {
	written := p.tokensSince(from)
	for at := from; at < p.Position(); at++ {
		if written.at(at).Kind != token.Hash || written.at(at+1).Kind != token.LBracket {
			continue
		}
		name := at + 2
		for written.at(name+1).Kind == token.ColonColon {
			name += 2
		}
		if isTestAttribute(written.spelling(name)) {
			p.Implied("test").As(role.Modifier)
			return
		}
	}
}

const fence = "```"

// docTests builds a Section for the examples in the file's doc comments, if it has any. The parser is at its end.
func (p *parser) docTests() {
	if !strings.Contains(p.Text, fence) {
		return
	}
	var code []string
	all, end := p.tokensSince(0), uint32(0)
	for at := range p.Position() + 1 {
		if gap := p.Text[min(end, all.at(at).Start):all.at(at).Start]; strings.Contains(gap, fence) {
			code = appendExamples(code, gap)
		}
		end = all.at(at).End
	}
	if len(code) == 0 {
		return
	}
	start := p.Mark()
	if p.Detailed {
		names := strings.FieldsFunc(strings.Join(code, " "), isBetweenNames)
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			p.Implied(name)
		}
	}
	p.Finish(start, tree.Section).Word(p.Intern("doctest")).Flag(tree.Synthetic).Span = p.Tok.Span
}

func isBetweenNames(r rune) bool { return r < 0x80 && !syntax.Letters[r] && !syntax.Digits[r] }

// appendExamples adds the lines of the code blocks that rustdoc tests ("Documentation tests", in its book).
func appendExamples(code []string, comments string) []string {
	inBlock, isTested := false, false
	for line := range strings.Lines(comments) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "///") && !strings.HasPrefix(line, "//!") {
			continue
		}
		line = strings.TrimSpace(line[len("///"):])
		if strings.HasPrefix(line, fence) {
			inBlock = !inBlock
			isTested = inBlock && isRustBlock(line)
		} else if isTested {
			line, _, _ = strings.Cut(line, "//")
			code = append(code, line)
		}
	}
	return code
}

var blockAttributes = wordSet("rust should_panic no_run compile_fail test_harness standalone_crate")

func isRustBlock(opening string) bool {
	for _, word := range strings.FieldsFunc(opening, isBetweenNames) {
		if !blockAttributes[word] && !strings.HasPrefix(word, "edition") {
			return false
		}
	}
	return true
}
