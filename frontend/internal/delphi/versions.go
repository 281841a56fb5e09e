package delphi

import "github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"

var versionNames = [][]string{
	{"7"}, {"2005"}, {"2006"}, {"2007"}, {"2009"}, {"2010"},
	{"XE"}, {"XE2"}, {"XE3"}, {"XE4"}, {"XE5"}, {"XE6"}, {"XE7"}, {"XE8"},
	{"10", "10.0"}, {"10.1"}, {"10.2"}, {"10.3"}, {"10.4"}, {"11"}, {"12"}, {"13"},
}

const (
	d7 syntax.Version = iota + 1
	d2005
	d2006
	d2007
	d2009
	d2010
	_
	xe2
	xe3
	xe4
	_
	_
	xe7
	_
	_
	_
	_
	d103
	d104
	d11
	d12
	d13
)

// compilerVersion returns the value that the constant of that name has in a version.
func compilerVersion(version syntax.Version) float64 {
	switch version {
	case d7:
		return 15
	case d2007:
		return 18.5
	}
	return float64(version-d2005) + 17
}

type feature = syntax.Feature

var (
	forIn           = feature{Name: "the for-in statement", Since: d2005}
	inlineDirective = feature{Name: "the inline directive", Since: d2005}
	strictAccess    = feature{Name: "strict visibility", Since: d2005}
	nestedSection   = feature{Name: "a type, const or var section inside a type", Since: d2005}
	classProperty   = feature{Name: "a class property", Since: d2005}
	staticMethod    = feature{Name: "a static method", Since: d2005}
	classHelper     = feature{Name: "a class helper", Since: d2005}
	dottedUnit      = feature{Name: "a dotted unit name", Since: d2005}
	unicodeName     = feature{Name: "a name with letters beyond ASCII", Since: d2005}

	recordMember  = feature{Name: "a method, property or visibility in a record", Since: d2006}
	recordHelper  = feature{Name: "a record helper", Since: d2006}
	classOperator = feature{Name: "a class operator", Since: d2006}
	classVar      = feature{Name: "a class variable", Since: d2006}
	classModifier = feature{Name: "a sealed or abstract class", Since: d2006}
	finalMethod   = feature{Name: "a final method", Since: d2006}
	escapedName   = feature{Name: "a name escaped with &", Since: d2006}

	generics        = feature{Name: "a generic type or method", Since: d2009}
	anonymousMethod = feature{Name: "an anonymous method", Since: d2009}
	methodReference = feature{Name: "a method reference type", Since: d2009}
	exitValue       = feature{Name: "Exit with a value", Since: d2009}
	deprecationText = feature{Name: "a message after deprecated", Since: d2009}
	scopedEnums     = feature{Name: "$SCOPEDENUMS", Since: d2009}

	attribute        = feature{Name: "an attribute", Since: d2010}
	classConstructor = feature{Name: "a class constructor or destructor", Since: d2010}
	delayedImport    = feature{Name: "the delayed directive", Since: d2010}

	unitScope     = feature{Name: "a unit scope name", Since: xe2}
	builtinHelper = feature{Name: "a helper for a built-in type", Since: xe3}
	endifAfterIf  = feature{Name: "$ENDIF as the end of $IF", Since: xe4}
	arrayLiteral  = feature{Name: "a dynamic array constant", Since: xe7}

	inlineDeclaration = feature{Name: "an inline variable or constant", Since: d103}
	managedRecord     = feature{Name: "a managed record", Since: d104}
	binaryLiteral     = feature{Name: "a binary literal", Since: d11}
	digitSeparator    = feature{Name: "a digit separator", Since: d11}
	multilineString   = feature{Name: "a multi-line string", Since: d12}
	textBlock         = feature{Name: "$TEXTBLOCK", Since: d12}

	ifExpression    = feature{Name: "an if expression", Since: d13}
	negatedOperator = feature{Name: "the operator 'is not' or 'not in'", Since: d13}
	nameOf          = feature{Name: "NameOf", Since: d13}
	noReturn        = feature{Name: "the noreturn directive", Since: d13}
	newConstraint   = feature{Name: "an interface or unmanaged constraint", Since: d13}
	optionStack     = feature{Name: "$PUSHOPT or $POPOPT", Since: d13}
)
