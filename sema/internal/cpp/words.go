package cpp

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// The names that the rules know.
var (
	nameArrow           = tree.NameOf("operator->")
	nameAssign          = tree.NameOf("operator=")
	nameAuto            = tree.NameOf("auto")
	nameBegin           = tree.NameOf("begin")
	nameBuiltinOffsetof = tree.NameOf("__builtin_offsetof")
	nameCall            = tree.NameOf("operator()")
	nameDecltype        = tree.NameOf("decltype")
	nameEnd             = tree.NameOf("end")
	nameExport          = tree.NameOf("export")
	nameFriend          = tree.NameOf("friend")
	nameGet             = tree.NameOf("get")
	nameGuarded         = tree.NameOf("if well formed")
	nameInitializerList = tree.NameOf("initializer_list")
	nameOffsetof        = tree.NameOf("offsetof")
	namePrivate         = tree.NameOf("private")
	nameProtected       = tree.NameOf("protected")
	nameRequires        = tree.NameOf("requires")
	nameSizeofPack      = tree.NameOf("sizeof...")
	nameSizeof          = tree.NameOf("sizeof")
	nameStar            = tree.NameOf("operator*")
	nameSubscript       = tree.NameOf("operator[]")
	nameUnnamed         = tree.NameOf("unnamed")
	nameValue           = tree.NameOf("value")
	nameValueType       = tree.NameOf("value_type")
	nameWinRT           = tree.NameOf("winrt")
)

var nameSet = tree.Cpp.NameSet

func holdsName(n tree.Node, name tree.Name) bool {
	return n.Any(func(part tree.Node) bool { return part.Kind() == tree.Ident && part.Name() == name })
}
