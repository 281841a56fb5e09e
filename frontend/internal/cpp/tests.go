package cpp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// The macros with which GoogleTest, Catch2, doctest, Boost.Test, CppUTest and Microsoft's framework head a test.
const (
	testMacros = `TEST GTEST_TEST TEST_CASE SCENARIO TEMPLATE_TEST_CASE TEMPLATE_LIST_TEST_CASE TEMPLATE_PRODUCT_TEST_CASE
		TEST_CASE_TEMPLATE CATCH_TEST_CASE DOCTEST_TEST_CASE BOOST_AUTO_TEST_CASE BOOST_AUTO_TEST_CASE_TEMPLATE
		BOOST_DATA_TEST_CASE IGNORE_TEST TEST_METHOD TEMPLATE_TEST_CASE_SIG CATCH_SCENARIO DOCTEST_SCENARIO`
	fixtureTestMacros = `TEST_F TEST_P TYPED_TEST TYPED_TEST_P GTEST_TEST_F TEST_CASE_METHOD SCENARIO_METHOD
		TEST_CASE_FIXTURE BOOST_FIXTURE_TEST_CASE BOOST_DATA_TEST_CASE_F CATCH_TEST_CASE_METHOD
		DOCTEST_TEST_CASE_FIXTURE TEMPLATE_TEST_CASE_METHOD TEST_CASE_PERSISTENT_FIXTURE`
)

func isTestMacro(language *syntax.Language, name string) bool {
	return language.Soft[name] >= softTest
}

// atMacroHead reports whether a macro heads a function here: "TEST(Suite, Name) {".
func (p *parser) atMacroHead() bool {
	if p.kind(1) != token.LParen || p.kind(p.after(1)) != token.LBrace ||
		p.scope.kind == tree.Class && p.Tok.Word == p.scope.class {
		return false
	}
	return p.Tok.Soft >= softTest || p.rank(0) >= capitalName
}

// MacroHead = Name "(" Arguments ")" Block .
func (p *parser) macroHead(start syntax.Mark) {
	soft, end := p.Tok.Soft, p.after(1)
	switch soft {
	case softTestClass:
		p.testClass(start, end)
		return
	case softTestSuite:
		p.testSuite(start, end)
		return
	}
	kind, modifiers := tree.Function, p.scope.access
	if soft >= softTest {
		modifiers |= mod.Test
	}
	fixture, name := p.testParts(end)
	if soft == softFixtureTest && p.kind(fixture) == token.Ident {
		p.nameAt(fixture, p.text(fixture)).As(role.Qualifier)
		kind = tree.Method
	} else if p.scope.kind == tree.Class {
		kind = tree.Method
	}
	p.nameAt(name, p.testName(fixture, name)).As(role.Name)
	if soft < softTest {
		p.Last().Flag(tree.Doubtful)
	}
	first := p.nextInList(max(fixture, name, 2), end-1)
	before := len(p.Nodes)
	from, to := p.headParameters(first, end-1)
	var flags tree.Flags
	if len(p.Nodes) > before {
		flags = cpptree.Templated
	}
	p.keepArguments(slices.Concat(p.tokensBetween(first, from), p.tokensBetween(to, end-1)), end)
	p.skipHead(end)
	p.body()
	p.Finish(start, kind).With(modifiers).Flag(flags)
}

// headParameters builds the template parameters that a macro gives the function which it heads: those that it implies,
// and those that its arguments from first to end declare. It returns where the latter are written.
func (p *parser) headParameters(first, end int) (from, to int) {
	declare := func(ahead int, name string, flags tree.Flags) {
		start := p.Mark()
		p.nameAt(ahead, name).As(role.Name).Flag(flags)
		p.finishAt(start, tree.TypeParam, p.Peek(ahead).Span).As(role.TypeParam)
	}
	switch macro := p.text(0); {
	case strings.HasPrefix(macro, "TYPED_TEST"):
		declare(0, "TypeParam", tree.Synthetic)
		declare(0, "TestFixture", tree.Synthetic)
	case strings.Contains(macro, "TEST_CASE_TEMPLATE") && p.kind(first) == token.Ident:
		declare(first, p.text(first), 0)
		return first, p.nextInList(first, end)
	case declaresTestType.MatchString(macro):
		declare(0, "TestType", tree.Synthetic)
	}
	for at := first; at < end; at = p.nextInList(at, end) {
		if p.kind(at) == token.LParen && p.kind(at+1) == token.LParen && p.maybeSignature(at+1) {
			return at + 2, p.Partner(at + 1)
		}
	}
	return end, end
}

// declaresTestType matches the macros of Catch2 that name the tested type themselves.
var declaresTestType = regexp.MustCompile(`TEMPLATE_(PRODUCT_TEST_CASE|(LIST_)?TEST_CASE(_METHOD)?$)`)

// Signature = "(" TemplateParam { "," TemplateParam } ")" . Each has a name, so it is no list of types or values.
func (p *parser) maybeSignature(ahead int) bool {
	defer p.forgetValueParams(len(p.valueParams))
	before, areNamed := len(p.Nodes), true
	param := func() {
		p.templateParam()
		areNamed = areNamed && p.Nodes[max(0, len(p.Nodes)-2)].Role == role.Name
	}
	tokens := append(p.tokensBetween(ahead+1, p.after(ahead)), syntax.Token{Kind: token.EOF})
	if !p.Within(syntax.Stream{Tokens: tokens}, func() { p.StrictList(token.RParen, param) }) || !areNamed {
		p.Nodes = p.Nodes[:before]
	}
	return len(p.Nodes) > before
}

// keepArguments notes the names in the arguments that follow a test's own name, such as its types or its data.
func (p *parser) keepArguments(arguments []syntax.Token, end int) {
	if !p.Detailed || len(arguments) == 0 {
		return
	}
	u := use{name: p.Tok, end: p.Peek(end - 1).End, arguments: arguments}
	u.name.Flags |= syntax.Synthetic
	p.source.uses = append(p.source.uses, u)
}

// skipHead moves past a macro and its arguments, and builds the Directive that records them.
func (p *parser) skipHead(end int) {
	start, macro := p.Mark(), p.Tok.Word
	for at := 2; at < end-1; at = p.nextInList(at, end-1) {
		argument := p.nameAt(at, p.TokenText(*p.Peek(at))).As(role.Argument).Operator(p.kind(at))
		argument.Kind = tree.Keyword
		if at+1 < end-1 && p.kind(at+1) != token.Comma {
			argument.Flag(tree.Doubtful)
		}
	}
	p.setAside(1)
	p.advance(end - 1)
	p.Finish(start, tree.Directive).Word(macro).As(role.Attribute)
}

// testParts finds the suite or fixture, if there is one, and the name among a test's arguments.
func (p *parser) testParts(end int) (suite, name int) {
	const first = 2
	second := p.nextInList(first, end-1)
	switch macro := p.text(0); {
	case end == first+1:
		return 0, 0
	case strings.HasPrefix(macro, "MATCHER"):
		return 0, first
	case macro == "BOOST_FIXTURE_TEST_CASE" && second < end:
		return second, first
	case macro == "BOOST_DATA_TEST_CASE_F" && second < end:
		return first, second
	case second < end-1 && p.kind(first) == token.Ident && !strings.HasPrefix(macro, "BOOST_") &&
		(p.kind(second) == token.Ident || p.Tok.Soft == softFixtureTest):
		return first, second
	}
	return 0, first
}

func (p *parser) testName(suite, name int) string {
	text := p.TokenText(*p.Peek(name))
	switch {
	case p.kind(name) == token.String:
		if title := strings.Trim(text, `"`); title != "" {
			return title
		}
		return p.text(0)
	case p.Tok.Soft < softTest && name > 0 && !strings.HasPrefix(p.text(0), "MATCHER"):
		return p.text(0) + "(" + p.spellTokens(2, name+1) + ")"
	case suite == 0:
		return text
	}
	return p.text(suite) + "." + text
}

func (p *parser) nameAt(ahead int, spelling string) syntax.Built {
	t := p.Peek(ahead)
	return p.Named(spelling, t.Span).Flag(tree.Flags(t.Flags & syntax.Synthetic))
}

// TestClass = "TEST_CLASS" "(" Name ")" Members .
func (p *parser) testClass(start syntax.Mark, end int) {
	name := p.Peek(2).Word
	p.nameAt(2, p.TokenText(*p.Peek(2))).As(role.Name)
	p.skipHead(end)
	p.members(scope{kind: tree.Class, class: name, access: mod.Private})
	p.Finish(start, tree.Class).With(mod.Test | p.scope.access)
}

// TestSuite = "TEST_SUITE" "(" Arguments ")" DeclarationBlock . doctest makes a namespace of it.
func (p *parser) testSuite(start syntax.Mark, end int) {
	p.setAside(1)
	p.advance(end - 1)
	p.declarationBlock(role.Members)
	p.Finish(start, tree.Namespace)
}
