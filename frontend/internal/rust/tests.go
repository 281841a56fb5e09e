package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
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
	for at := from; at < p.Position(); at++ {
		if p.tokenAt(at).Kind != token.Hash || p.tokenAt(at+1).Kind != token.LBracket {
			continue
		}
		name := at + 2
		for p.tokenAt(name+1).Kind == token.ColonColon {
			name += 2
		}
		if isTestAttribute(p.Spelling(p.tokenAt(name).Word)) {
			p.Implied("test").As(role.Modifier)
			return
		}
	}
}

// docTests builds a Section for the examples in the file's doc comments, if it has any. The parser is at its end.
func (p *parser) docTests(code []tree.Span) {
	if len(code) == 0 {
		return
	}
	start := p.Mark()
	for _, line := range code {
		p.Embed(line)
		if p.Detailed {
			for _, name := range tree.Words(p.Source(line)) {
				p.Implied(name)
			}
		}
	}
	p.Finish(start, tree.Section).Word(p.Intern(rusttree.DocTests)).Flag(tree.Synthetic).Span = p.Tok.Span
}
