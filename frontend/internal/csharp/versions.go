package csharp

import "github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"

const (
	cs2 syntax.Version = iota + 2
	cs3
	cs4
	cs5
	cs6
	cs7
	cs71
	cs72
	cs73
	cs8
	cs9
	cs10
	cs11
	cs12
	cs13
	cs14
)

type feature = syntax.Feature

var (
	generics        = feature{Name: "a generic type or method", Since: cs2}
	nullableType    = feature{Name: "a nullable type", Since: cs2}
	anonymousMethod = feature{Name: "an anonymous method", Since: cs2}
	iterator        = feature{Name: "the yield statement", Since: cs2}
	partialType     = feature{Name: "a partial type", Since: cs2}
	staticClass     = feature{Name: "a static class", Since: cs2}
	accessorAccess  = feature{Name: "an access modifier on an accessor", Since: cs2}
	aliasQualifier  = feature{Name: "the :: qualifier", Since: cs2}
	externAlias     = feature{Name: "an extern alias", Since: cs2}
	defaultOperator = feature{Name: "the default operator", Since: cs2}
	coalescing      = feature{Name: "the ?? operator", Since: cs2}
	fixedBuffer     = feature{Name: "a fixed-size buffer", Since: cs2}
	pragmaDirective = feature{Name: "the #pragma directive", Since: cs2}

	lambdaExpression  = feature{Name: "a lambda expression", Since: cs3}
	queryExpression   = feature{Name: "a query expression", Since: cs3}
	extensionMethod   = feature{Name: "an extension method", Since: cs3}
	implicitLocal     = feature{Name: "an implicitly typed variable", Since: cs3}
	implicitArray     = feature{Name: "an implicitly typed array", Since: cs3}
	anonymousType     = feature{Name: "an anonymous type", Since: cs3}
	objectInitializer = feature{Name: "an object or collection initializer", Since: cs3}
	autoProperty      = feature{Name: "an automatically implemented property", Since: cs3}
	partialMethod     = feature{Name: "a partial method", Since: cs3}

	namedArgument     = feature{Name: "a named argument", Since: cs4}
	optionalParameter = feature{Name: "an optional parameter", Since: cs4}
	variance          = feature{Name: "a variant type parameter", Since: cs4}
	dynamicType       = feature{Name: "the dynamic type", Since: cs4}

	asyncFunction = feature{Name: "an async function", Since: cs5}

	interpolatedString  = feature{Name: "an interpolated string", Since: cs6}
	conditionalAccess   = feature{Name: "a null-conditional operator", Since: cs6}
	nameofOperator      = feature{Name: "the nameof operator", Since: cs6}
	expressionBody      = feature{Name: "an expression-bodied member", Since: cs6}
	propertyInitializer = feature{Name: "a property initializer", Since: cs6}
	getterOnlyProperty  = feature{Name: "a getter-only automatic property", Since: cs6}
	staticUsing         = feature{Name: "using static", Since: cs6}
	exceptionFilter     = feature{Name: "an exception filter", Since: cs6}
	indexInitializer    = feature{Name: "an index initializer", Since: cs6}

	tuples               = feature{Name: "a tuple", Since: cs7}
	patternMatching      = feature{Name: "pattern matching", Since: cs7}
	outVariable          = feature{Name: "an out variable", Since: cs7}
	localFunction        = feature{Name: "a local function", Since: cs7}
	refLocal             = feature{Name: "a ref local or ref return", Since: cs7}
	throwExpression      = feature{Name: "a throw expression", Since: cs7}
	binaryLiteral        = feature{Name: "a binary literal", Since: cs7}
	digitSeparator       = feature{Name: "a digit separator", Since: cs7}
	moreExpressionBodies = feature{Name: "an expression-bodied constructor, finalizer or accessor", Since: cs7}

	defaultLiteral = feature{Name: "the default literal", Since: cs71}

	inParameter          = feature{Name: "an in parameter or argument", Since: cs72}
	refReadonly          = feature{Name: "ref readonly", Since: cs72}
	refStruct            = feature{Name: "a ref struct", Since: cs72}
	readonlyStruct       = feature{Name: "a readonly struct", Since: cs72}
	privateProtected     = feature{Name: "private protected", Since: cs72}
	leadingSeparator     = feature{Name: "a digit separator after the radix", Since: cs72}
	leadingNamedArgument = feature{Name: "a named argument before a positional one", Since: cs72}
	refConditional       = feature{Name: "a conditional ref expression", Since: cs72}
	refExtension         = feature{Name: "a ref extension method", Since: cs72}

	unmanagedConstraint   = feature{Name: "the unmanaged constraint", Since: cs73}
	stackallocInitializer = feature{Name: "a stackalloc initializer", Since: cs73}
	refAssignment         = feature{Name: "ref reassignment", Since: cs73}

	switchExpression        = feature{Name: "a switch expression", Since: cs8}
	recursivePattern        = feature{Name: "a property or positional pattern", Since: cs8}
	rangeOperator           = feature{Name: "a range", Since: cs8}
	fromEndOperator         = feature{Name: "an index from the end", Since: cs8}
	coalescingAssignment    = feature{Name: "the ??= operator", Since: cs8}
	usingDeclaration        = feature{Name: "a using declaration", Since: cs8}
	asyncStream             = feature{Name: "await foreach or await using", Since: cs8}
	nullableReference       = feature{Name: "a nullable reference annotation", Since: cs8}
	nullForgiving           = feature{Name: "the null-forgiving operator", Since: cs8}
	nullableDirective       = feature{Name: "the #nullable directive", Since: cs8}
	notnullConstraint       = feature{Name: "the notnull constraint", Since: cs8}
	staticLocalFunction     = feature{Name: "a static local function", Since: cs8}
	readonlyMember          = feature{Name: "a readonly member", Since: cs8}
	interfaceImplementation = feature{Name: "an implementation in an interface", Since: cs8}
	verbatimFirst           = feature{Name: "the @$ prefix", Since: cs8}

	records                = feature{Name: "a record", Since: cs9}
	initAccessor           = feature{Name: "an init accessor", Since: cs9}
	withExpression         = feature{Name: "a with expression", Since: cs9}
	topLevelStatement      = feature{Name: "a top-level statement", Since: cs9}
	relationalPattern      = feature{Name: "a relational pattern", Since: cs9}
	logicalPattern         = feature{Name: "an and, or or not pattern", Since: cs9}
	parenthesizedPattern   = feature{Name: "a parenthesized pattern", Since: cs9}
	typePattern            = feature{Name: "a type pattern", Since: cs9}
	targetTypedNew         = feature{Name: "a target-typed new expression", Since: cs9}
	staticLambda           = feature{Name: "a static anonymous function", Since: cs9}
	discardParameters      = feature{Name: "more than one discard parameter", Since: cs9}
	functionPointer        = feature{Name: "a function pointer", Since: cs9}
	nativeInteger          = feature{Name: "a native-sized integer", Since: cs9}
	localFunctionAttribute = feature{Name: "an attribute on a local function", Since: cs9}
	externLocalFunction    = feature{Name: "an extern local function", Since: cs9}
	extendedPartialMethod  = feature{Name: "a partial method with an access modifier", Since: cs9}
	defaultConstraint      = feature{Name: "the default constraint", Since: cs9}

	globalUsing             = feature{Name: "a global using", Since: cs10}
	fileScopedNamespace     = feature{Name: "a file-scoped namespace", Since: cs10}
	recordStruct            = feature{Name: "a record struct or record class", Since: cs10}
	extendedPropertyPattern = feature{Name: "an extended property pattern", Since: cs10}
	lambdaAttribute         = feature{Name: "an attribute on a lambda", Since: cs10}
	lambdaReturnType        = feature{Name: "a lambda's return type", Since: cs10}
	structConstructor       = feature{Name: "a parameterless struct constructor", Since: cs10}
	structInitializer       = feature{Name: "a struct field initializer", Since: cs10}
	lineSpanDirective       = feature{Name: "a #line directive with a span", Since: cs10}

	rawString        = feature{Name: "a raw string", Since: cs11}
	utf8String       = feature{Name: "a UTF-8 string", Since: cs11}
	newlineInHole    = feature{Name: "a line break in an interpolation", Since: cs11}
	listPattern      = feature{Name: "a list pattern", Since: cs11}
	requiredMember   = feature{Name: "a required member", Since: cs11}
	fileType         = feature{Name: "a file-local type", Since: cs11}
	scopedModifier   = feature{Name: "the scoped modifier", Since: cs11}
	refField         = feature{Name: "a ref field", Since: cs11}
	unsignedShift    = feature{Name: "the >>> operator", Since: cs11}
	checkedOperator  = feature{Name: "a checked operator", Since: cs11}
	staticAbstract   = feature{Name: "a static abstract or virtual member", Since: cs11}
	genericAttribute = feature{Name: "a generic attribute", Since: cs11}

	collectionExpression = feature{Name: "a collection expression", Since: cs12}
	primaryConstructor   = feature{Name: "a primary constructor", Since: cs12}
	bodilessType         = feature{Name: "a type with no body", Since: cs12}
	aliasAnyType         = feature{Name: "an alias of a type that has no name", Since: cs12}
	lambdaDefault        = feature{Name: "an optional or params lambda parameter", Since: cs12}
	refReadonlyParameter = feature{Name: "a ref readonly parameter", Since: cs12}

	escapeCharacter    = feature{Name: "the \\e escape", Since: cs13}
	partialProperty    = feature{Name: "a partial property or indexer", Since: cs13}
	allowsRefStruct    = feature{Name: "allows ref struct", Since: cs13}
	paramsCollection   = feature{Name: "a params collection", Since: cs13}
	fromEndInitializer = feature{Name: "an index from the end in an initializer", Since: cs13}

	extensionBlock        = feature{Name: "an extension block", Since: cs14}
	backingField          = feature{Name: "a property that mixes automatic and written accessors", Since: cs14}
	conditionalAssignment = feature{Name: "a null-conditional assignment", Since: cs14}
	unboundNameof         = feature{Name: "an unbound generic type in nameof", Since: cs14}
	simpleLambdaModifier  = feature{Name: "a modifier on an untyped lambda parameter", Since: cs14}
	partialConstructor    = feature{Name: "a partial constructor or event", Since: cs14}
	assignmentOperator    = feature{Name: "a user-defined assignment operator", Since: cs14}
	ignoredDirective      = feature{Name: "a #: or #! directive", Since: cs14}
)
