package rust

import (
	"path"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
)

// includedFile returns the file that the brackets ahead name by a string and nothing else.
func (p *parser) includedFile() (file, text string, isFound bool) {
	includer := p.libraries.includer
	if includer == nil || p.round < rounds || p.isMatching || p.next() != token.String || p.Partner(0) != 2 {
		return "", "", false
	}
	found := includer.Find(p.including, unquote(p.TokenText(*p.Peek(1))), false)
	if len(found) != 1 {
		return "", "", false
	}
	text, isFound = includer.Text(found[0])
	return found[0], text, isFound
}

// maybeInclude parses, by grammar, the Rust file that include! names. One that is likely to be a module as well, as
// those are that a build script or a test takes from another folder, is left to itself.
// A file of another kind is no source, so only its words are kept.
func (p *parser) maybeInclude(grammar func()) bool {
	file, text, isFound := p.includedFile()
	if isFound && path.Ext(file) != ".rs" {
		p.includedWords([]string{text}, p.Peek(1).Span)
		return false
	}
	isNear := path.Base(p.file) != "build.rs" && strings.HasPrefix(file, strings.TrimPrefix(path.Dir(p.file)+"/", "./"))
	if !isFound || !isNear || file == p.file || p.depth >= maxExpansionDepth {
		return false
	}
	name, own := p.Peek(1).Span, p.Stream
	p.Stream = syntax.Stream{}
	p.Splice(file, text, name, func() {
		for _, line := range lex(&p.Lexer) {
			p.Embed(line)
		}
		p.Emit(token.EOF, p.Pos)
	})
	tokens, including := p.Tokens, p.including
	p.Stream, p.including = own, file
	start := p.Mark()
	isParsed := p.spend(len(tokens)) && p.parseTokens(tokens, []origin{}, grammar)
	p.including = including
	if !isParsed {
		p.Report(tree.SyntaxError, name, "the file that is included here does not parse")
		return false
	}
	p.skipTokenTree()
	p.Finish(start, tree.Block).As(role.Members)
	p.Implied(p.file).As(role.Path)
	return true
}

// IncludedDocs = "doc" "=" "include_str" "!" "(" String ")" . The words of its doc tests are kept.
func (p *parser) includedDocs() {
	start, word := p.Mark(), p.Tok.Word
	p.Expect(token.Ident)
	p.Expect(token.Assign)
	p.Expect(token.Ident)
	p.Expect(token.Bang)
	_, text, _ := p.includedFile()
	name := p.Peek(1).Span
	p.skipTokenTree()
	markdown, end := lexer{&syntax.Lexer{}, &examples{}}, 0
	for line := range strings.Lines(text) {
		end += len(line)
		markdown.docLine(line, end)
	}
	var code []string
	for _, span := range markdown.examples.code {
		code = append(code, text[span.Start:span.End])
	}
	p.includedWords(code, name)
	p.Finish(start, tree.Directive).Word(word)
}

// includedWords builds the Section of rusttree.Words for the code of a file that is named at a span.
func (p *parser) includedWords(code []string, name tree.Span) {
	start := p.Mark()
	type use struct {
		name     string
		operator token.Kind
	}
	seen := map[use]bool{}
	for _, line := range code {
		p.digest(line)
		for offset, spelling := range tree.Words(line) {
			next := use{name: spelling}
			if before := line[:offset]; strings.HasSuffix(before, "::") {
				next.operator = token.ColonColon
			} else if strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..") {
				next.operator = token.Dot
			}
			if !seen[next] {
				seen[next] = true
				p.Implied(spelling).Operator(next.operator).Span = name
			}
		}
	}
	p.Finish(start, tree.Section).Word(p.Intern(rusttree.Words)).Span = name
}
