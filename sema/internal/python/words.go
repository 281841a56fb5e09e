package python

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// The names that rules single out.
var (
	nameAll          = tree.NameOf("__all__")
	nameInit         = tree.NameOf("__init__")
	nameNew          = tree.NameOf("__new__")
	nameCall         = tree.NameOf("__call__")
	nameClass        = tree.NameOf("__class__")
	nameDict         = tree.NameOf("__dict__")
	nameSubclasses   = tree.NameOf("__subclasses__")
	nameGet          = tree.NameOf("__get__")
	nameGetAttr      = tree.NameOf("__getattr__")
	nameGetAttribute = tree.NameOf("__getattribute__")
	nameSlots        = tree.NameOf("__slots__")
	nameSetAttr      = tree.NameOf("__setattr__")
	nameGetItem      = tree.NameOf("__getitem__")
	nameInitSubclass = tree.NameOf("__init_subclass__")

	nameAnd    = tree.NameOf("and")
	nameOr     = tree.NameOf("or")
	nameNot    = tree.NameOf("not")
	nameIn     = tree.NameOf("in")
	nameNotIn  = tree.NameOf("not in")
	nameAwait  = tree.NameOf("await")
	nameGlobal = tree.NameOf("global")

	nameGlobals      = tree.NameOf("globals")
	nameFrameGlobals = tree.NameOf("f_globals")
	nameLocals       = tree.NameOf("locals")
	nameCls          = tree.NameOf("cls")
	nameObject       = tree.NameOf("object")
	nameType         = tree.NameOf("type")
	nameSuper        = tree.NameOf("super")
	nameIsSubclass   = tree.NameOf("issubclass")
	nameClassMethod  = tree.NameOf("classmethod")
	nameMetaclass    = tree.NameOf("metaclass")
	nameVars         = tree.NameOf("vars")
	nameOverride     = tree.NameOf("override")
	nameClassVar     = tree.NameOf("ClassVar")
	nameKeywordOnly  = tree.NameOf("KW_ONLY")

	nameFuture           = tree.NameOf("__future__")
	nameNotImplemented   = tree.NameOf("NotImplementedError")
	nameCythonize        = tree.NameOf("cythonize")
	nameExtModules       = tree.NameOf("ext_modules")
	nameDataclass        = tree.NameOf("dataclass")
	nameDownRevision     = tree.NameOf("down_revision")
	nameFixture          = tree.NameOf("fixture")
	namePytestMark       = tree.NameOf("pytestmark")
	nameGenerateTests    = tree.NameOf("pytest_generate_tests")
	nameClient           = tree.NameOf("client")
	nameExtendPath       = tree.NameOf("extend_path")
	nameDeclareNamespace = tree.NameOf("declare_namespace")

	nameAny          = tree.NameOf("Any")
	nameSelf         = tree.NameOf("Self")
	nameCast         = tree.NameOf("cast")
	nameTypeVar      = tree.NameOf("TypeVar")
	nameTypeIs       = tree.NameOf("TypeIs")
	nameTypeGuard    = tree.NameOf("TypeGuard")
	nameLiteral      = tree.NameOf("Literal")
	nameNewType      = tree.NameOf("NewType")
	nameTypeChecking = tree.NameOf("TYPE_CHECKING")
	nameGeneric      = tree.NameOf("Generic")
	nameProtocol     = tree.NameOf("Protocol")
)

// setOf returns the set of the words in a text.
func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// namesOf returns the names of the words in a text.
var namesOf = tree.Python.NamesOf

// isSpecialName reports whether a name is one of the system's, such as __len__ (Lexical analysis, "Identifiers").
func isSpecialName(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}
