package delphi

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
)

func nameOf(text string) tree.Name { return tree.Delphi.NameOf(text) }

var namesOf = tree.Delphi.NamesOf

// The names that the rules know.
var (
	nameInherited     = nameOf("inherited")
	nameSelf          = nameOf("Self")
	nameResult        = nameOf("Result")
	nameNil           = nameOf("nil")
	nameString        = nameOf("string")
	nameSet           = nameOf("set")
	nameClass         = nameOf("class")
	nameObject        = nameOf("object")
	nameCreate        = nameOf("Create")
	nameGetEnumerator = nameOf("GetEnumerator")
	nameMoveNext      = nameOf("MoveNext")
	nameCurrent       = nameOf("Current")
	nameImplicit      = nameOf("Implicit")
	nameRead          = nameOf("read")
	nameWrite         = nameOf("write")
	nameImplements    = nameOf("implements")
	nameMessage       = nameOf("message")
	nameExplicit      = nameOf("Explicit")
	nameUnit          = nameOf("unit")
	nameEnd           = nameOf("end")
	nameDispid        = nameOf("dispid")
	nameExit          = nameOf("Exit")
	nameNew           = nameOf("New")
	nameDispose       = nameOf("Dispose")
	nameConstructor   = nameOf("constructor")
	nameStatic        = nameOf("static")
	nameIndex         = nameOf("index")
	nameGUID          = nameOf("TGUID")
	nameVarRec        = nameOf("TVarRec")
	nameExternal      = nameOf("external")
	nameExports       = nameOf("exports")
	nameObjectType    = nameOf("TObject")
	nameCorba         = nameOf(delphitree.UsesCorba)
	nameMacros        = nameOf(delphitree.UsesMacros)
	nameDataModule    = nameOf("TDataModule")
	nameInterfaceType = nameOf("IInterface")
)
