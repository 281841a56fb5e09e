package python

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// The names that rules single out.
var (
	nameAll          = tree.NameOf("__all__")
	nameInit         = tree.NameOf("__init__")
	nameNew          = tree.NameOf("__new__")
	nameCall         = tree.NameOf("__call__")
	nameClass        = tree.NameOf("__class__")
	nameGet          = tree.NameOf("__get__")
	nameGetAttr      = tree.NameOf("__getattr__")
	nameGetItem      = tree.NameOf("__getitem__")
	nameInitSubclass = tree.NameOf("__init_subclass__")

	nameAnd      = tree.NameOf("and")
	nameOr       = tree.NameOf("or")
	nameNot      = tree.NameOf("not")
	nameIs       = tree.NameOf("is")
	nameAwait    = tree.NameOf("await")
	nameAssert   = tree.NameOf("assert")
	nameBreak    = tree.NameOf("break")
	nameContinue = tree.NameOf("continue")
	nameGlobal   = tree.NameOf("global")
	nameYield    = tree.NameOf("yield")
	nameNone     = tree.NameOf("None")

	nameObject       = tree.NameOf("object")
	nameType         = tree.NameOf("type")
	nameTuple        = tree.NameOf("tuple")
	nameSuper        = tree.NameOf("super")
	nameGetAttribute = tree.NameOf("getattr")
	nameIsInstance   = tree.NameOf("isinstance")
	nameIsSubclass   = tree.NameOf("issubclass")
	nameClassMethod  = tree.NameOf("classmethod")
	nameMetaclass    = tree.NameOf("metaclass")
	nameBound        = tree.NameOf("bound")

	nameAny          = tree.NameOf("Any")
	nameSelf         = tree.NameOf("Self")
	nameSpecialForm  = tree.NameOf("_SpecialForm")
	nameCast         = tree.NameOf("cast")
	nameTypeVar      = tree.NameOf("TypeVar")
	nameTypeIs       = tree.NameOf("TypeIs")
	nameTypeGuard    = tree.NameOf("TypeGuard")
	nameNewType      = tree.NameOf("NewType")
	nameTypeChecking = tree.NameOf("TYPE_CHECKING")
	nameVersionInfo  = tree.NameOf("version_info")
	nameGeneric      = tree.NameOf("Generic")
	nameProtocol     = tree.NameOf("Protocol")
)
