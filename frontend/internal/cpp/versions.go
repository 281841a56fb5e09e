package cpp

import "github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"

const (
	_ syntax.Version = iota + 1
	cpp11
	cpp14
	cpp17
	cpp20
	cpp23
)

type feature = syntax.Feature

var (
	autoStorage = feature{Name: "auto as a storage class", Removed: cpp11}

	aliasDeclaration   = feature{Name: "an alias declaration", Since: cpp11}
	attribute          = feature{Name: "an attribute in double brackets", Since: cpp11}
	autoType           = feature{Name: "auto as a type", Since: cpp11}
	bracedInitializer  = feature{Name: "list initialisation", Since: cpp11}
	closingAngles      = feature{Name: "closing two template lists with >>", Since: cpp11}
	defaultedFunction  = feature{Name: "a defaulted or deleted function", Since: cpp11}
	enumBase           = feature{Name: "an enum's underlying type", Since: cpp11}
	explicitConversion = feature{Name: "an explicit conversion function", Since: cpp11}
	externTemplate     = feature{Name: "extern template", Since: cpp11}
	inlineNamespace    = feature{Name: "an inline namespace", Since: cpp11}
	lambdaExpression   = feature{Name: "a lambda", Since: cpp11}
	longLong           = feature{Name: "long long", Since: cpp11}
	memberInitializer  = feature{Name: "a default member initialiser", Since: cpp11}
	parameterPack      = feature{Name: "a parameter pack", Since: cpp11}
	rangeFor           = feature{Name: "a range-based for loop", Since: cpp11}
	rawString          = feature{Name: "a raw string", Since: cpp11}
	refQualifier       = feature{Name: "a ref-qualifier", Since: cpp11}
	rvalueReference    = feature{Name: "an rvalue reference", Since: cpp11}
	scopedEnum         = feature{Name: "a scoped enum", Since: cpp11}
	trailingReturn     = feature{Name: "a trailing return type", Since: cpp11}
	unicodeLiteral     = feature{Name: "a Unicode literal", Since: cpp11}
	userLiteral        = feature{Name: "a user-defined literal", Since: cpp11}
	virtSpecifier      = feature{Name: "override or final", Since: cpp11}

	binaryLiteral    = feature{Name: "a binary literal", Since: cpp14}
	decltypeAuto     = feature{Name: "decltype(auto)", Since: cpp14}
	deducedReturn    = feature{Name: "a deduced return type", Since: cpp14}
	digitSeparator   = feature{Name: "a digit separator", Since: cpp14}
	genericLambda    = feature{Name: "a generic lambda", Since: cpp14}
	initCapture      = feature{Name: "a capture with an initialiser", Since: cpp14}
	variableTemplate = feature{Name: "a variable template", Since: cpp14}

	dynamicException = feature{Name: "a dynamic exception specification", Removed: cpp17}
	registerStorage  = feature{Name: "the register specifier", Removed: cpp17}

	attributeUsing    = feature{Name: "using in an attribute", Since: cpp17}
	autoTemplateParam = feature{Name: "an auto template parameter", Since: cpp17}
	bareStaticAssert  = feature{Name: "static_assert without a message", Since: cpp17}
	captureOfObject   = feature{Name: "capturing *this", Since: cpp17}
	constexprIf       = feature{Name: "if constexpr", Since: cpp17}
	constexprLambda   = feature{Name: "a constexpr lambda", Since: cpp17}
	deductionGuide    = feature{Name: "a deduction guide", Since: cpp17}
	foldExpression    = feature{Name: "a fold expression", Since: cpp17}
	hexFloat          = feature{Name: "a hexadecimal floating literal", Since: cpp17}
	initStatement     = feature{Name: "an initialiser in if or switch", Since: cpp17}
	inlineVariable    = feature{Name: "an inline variable", Since: cpp17}
	nestedNamespace   = feature{Name: "a nested namespace definition", Since: cpp17}
	severalUsings     = feature{Name: "a using-declaration of several names", Since: cpp17}
	structuredBinding = feature{Name: "a structured binding", Since: cpp17}
	typenameTemplate  = feature{Name: "typename in a template template parameter", Since: cpp17}
	utf8Character     = feature{Name: "a u8 character literal", Since: cpp17}

	abbreviatedTemplate   = feature{Name: "an auto parameter", Since: cpp20}
	bitFieldInitializer   = feature{Name: "an initialiser on a bit-field", Since: cpp20}
	concepts              = feature{Name: "a concept or constraint", Since: cpp20}
	conditionalExplicit   = feature{Name: "explicit with a condition", Since: cpp20}
	designatedInitializer = feature{Name: "a designated initialiser", Since: cpp20}
	modules               = feature{Name: "a module", Since: cpp20}
	nestedInlineNamespace = feature{Name: "inline in a nested namespace definition", Since: cpp20}
	packCapture           = feature{Name: "a pack in a capture with an initialiser", Since: cpp20}
	rangeForInit          = feature{Name: "an initialiser in a range-based for loop", Since: cpp20}
	templateLambda        = feature{Name: "a lambda with template parameters", Since: cpp20}
	threeWayComparison    = feature{Name: "the <=> operator", Since: cpp20}
	usingEnum             = feature{Name: "using enum", Since: cpp20}

	aliasInInit         = feature{Name: "an alias declaration as an initialiser", Since: cpp23}
	bareLambdaSpecifier = feature{Name: "a lambda with specifiers but no parameter list", Since: cpp23}
	constevalIf         = feature{Name: "if consteval", Since: cpp23}
	decayCopy           = feature{Name: "auto(x)", Since: cpp23}
	delimitedEscape     = feature{Name: "a delimited or named escape", Since: cpp23}
	elifdefDirective    = feature{Name: "#elifdef or #elifndef", Since: cpp23}
	explicitObject      = feature{Name: "an explicit object parameter", Since: cpp23}
	lambdaAttribute     = feature{Name: "an attribute on a lambda", Since: cpp23}
	multiSubscript      = feature{Name: "a subscript with no or several parameters", Since: cpp23}
	sizeSuffix          = feature{Name: "the z suffix", Since: cpp23}
	staticCall          = feature{Name: "a static lambda or call operator", Since: cpp23}
	trailingLabel       = feature{Name: "a label at the end of a block", Since: cpp23}
)

// keywordVersions gives the reserved words that came after C++98.
var keywordVersions = bySpelling(map[syntax.Version]string{
	cpp11: "alignas alignof char16_t char32_t constexpr decltype noexcept nullptr static_assert thread_local",
	cpp20: "char8_t co_await co_return co_yield consteval constinit",
})

// needsKeyword checks the version of the reserved word at hand.
func (p *parser) needsKeyword() {
	if p.Version != 0 {
		p.Needs(feature{Name: p.text(0), Since: keywordVersions[p.text(0)]})
	}
}
