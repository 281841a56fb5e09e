package python

import "github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"

const (
	py27 syntax.Version = iota + 1
	py30
	py31
	_
	py33
	_
	py35
	py36
	py37
	py38
	py39
	py310
	py311
	py312
	py313
	py314
)

type feature = syntax.Feature

var (
	printStatement = feature{Name: "the print statement", Removed: py30}
	execStatement  = feature{Name: "the exec statement", Removed: py30}
	backquotes     = feature{Name: "a backquoted expression", Removed: py30}
	diamond        = feature{Name: "the <> operator", Removed: py30}
	oldOctal       = feature{Name: "an octal literal without 0o", Removed: py30}
	longSuffix     = feature{Name: "the L suffix", Removed: py30}
	rawUnicode     = feature{Name: "the ur prefix", Removed: py30}
	exceptComma    = feature{Name: "naming an exception after a comma", Removed: py30}
	raiseComma     = feature{Name: "raise with a comma", Removed: py30}
	tupleParameter = feature{Name: "a tuple parameter", Removed: py30}
	bareTupleLoop  = feature{Name: "looping over a bare tuple in a comprehension", Removed: py30}
	lambdaLoop     = feature{Name: "looping over a bare lambda in a comprehension", Removed: py30}
	mixedIndent    = feature{Name: "indentation that depends on the width of a tab", Removed: py30}
	boolAsName     = feature{Name: "True or False as a name", Removed: py30}
	nonlocalAsName = feature{Name: "nonlocal as a name", Removed: py30}
	nonASCIIBytes  = feature{Name: "a bytes literal with characters beyond ASCII", Removed: py30}
	asyncAsName    = feature{Name: "async or await as a name", Removed: py37}
	lambdaFilter   = feature{Name: "a bare lambda as the condition of a comprehension", Removed: py39}

	nonlocalStatement    = feature{Name: "the nonlocal statement", Since: py30}
	functionAnnotation   = feature{Name: "a function annotation", Since: py30}
	keywordOnlyParameter = feature{Name: "a keyword-only parameter", Since: py30}
	starredTarget        = feature{Name: "a starred target", Since: py30}
	raiseFrom            = feature{Name: "raise with from", Since: py30}
	classKeyword         = feature{Name: "a keyword among the bases", Since: py30}
	ellipsisLiteral      = feature{Name: "... outside a subscript", Since: py30}
	unicodeName          = feature{Name: "a name with letters beyond ASCII", Since: py30}
	severalContexts      = feature{Name: "with over several context managers", Since: py31}
	yieldFrom            = feature{Name: "yield from", Since: py33}
	unicodePrefix        = feature{Name: "the u prefix", Since: py33}
	rawBytesPrefix       = feature{Name: "the rb prefix", Since: py33}
	coroutine            = feature{Name: "async and await", Since: py35}
	matrixProduct        = feature{Name: "the @ operator", Since: py35}
	generalUnpacking     = feature{Name: "unpacking in this place", Since: py35}
	formatString         = feature{Name: "an f-string", Since: py36}
	digitSeparator       = feature{Name: "an underscore in a number", Since: py36}
	variableAnnotation   = feature{Name: "a variable annotation", Since: py36}
	asyncComprehension   = feature{Name: "an asynchronous comprehension", Since: py36}
	walrus               = feature{Name: "the := operator", Since: py38}
	positionalOnly       = feature{Name: "a positional-only parameter", Since: py38}
	selfDocumenting      = feature{Name: "= in an f-string", Since: py38}
	bareStarredResult    = feature{Name: "unpacking in return or yield without parentheses", Since: py38}
	freeDecorator        = feature{Name: "an arbitrary expression as a decorator", Since: py39}
	parenthesizedWith    = feature{Name: "parentheses around with items", Since: py39}
	matchStatement       = feature{Name: "the match statement", Since: py310}
	walrusInIndex        = feature{Name: ":= in a subscript without parentheses", Since: py310}
	exceptStar           = feature{Name: "except*", Since: py311}
	starredIndex         = feature{Name: "unpacking in a subscript or annotation", Since: py311}
	typeParameters       = feature{Name: "a type parameter list", Since: py312}
	typeStatement        = feature{Name: "the type statement", Since: py312}
	freeFormField        = feature{
		Name: "a reused quote, backslash, comment or line break in an f-string field", Since: py312,
	}
	typeParameterDefault = feature{Name: "a default for a type parameter", Since: py313}
	templateString       = feature{Name: "a t-string", Since: py314}
	bareExceptTuple      = feature{Name: "several exception types without parentheses", Since: py314}
)
