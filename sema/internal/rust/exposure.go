package rust

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/via"
)

// transparentMacros are the attributes that hand their item to no one: they change its body, or only describe it.
var transparentMacros = nameSet(`instrument async_trait async_recursion must_use track_caller cfg_attr doc_cfg
	pin_project pin auto_enums allow_duplicates`)

// loadedDirectives are the built-in attributes by which the compiler or the linker takes an item.
var loadedDirectives = nameSet(`test bench global_allocator panic_handler alloc_error_handler lang used link_section
	proc_macro_derive`)

var exportDirectives = nameSet("no_mangle export_name")

func (r *rules) Exposure(s core.Symbol) core.Exposure {
	if s.IsFile() {
		return core.Exposure{}
	}
	for _, directive := range everyDirective(s.Node()) {
		switch name := directive.Name(); {
		case exportDirectives[name]:
			return core.Exposure{Via: via.FFI}
		case loadedDirectives[name]:
			return core.Exposure{Via: via.Framework, Note: "has the attribute " + directive.Text()}
		case name == words.fallback:
			return core.Exposure{Via: via.Outside, Note: "Default::default makes it"}
		}
	}
	if s.Kind() == tree.Field || s.Kind() == tree.EnumMember {
		return r.partExposure(s)
	}
	return r.itemExposure(s)
}

func (r *rules) itemExposure(s core.Symbol) core.Exposure {
	owner := s.Parent()
	if macro := r.exposingMacro(s); macro.Exists() {
		// A fixture is asked for by the name of a parameter.
		isFixture := macro.Text() == "fixture"
		return core.Exposure{Via: via.Framework, Note: "has the attribute " + macro.Text(), ByName: isFixture}
	}
	if trait := owner.Node().Child(role.Base); owner.Kind() == tree.Impl && trait.Exists() {
		if _, isOutside := r.Overridden(s); isOutside {
			note := "implements " + trait.LastName().Text() + "::" + s.Text()
			return core.Exposure{Via: via.Outside, Note: note, ByName: true}
		}
	}
	if macro := r.exposingMacro(owner); macro.Exists() && !owner.Kind().IsRoutine() {
		return core.Exposure{Via: via.Framework, Note: "stands under the attribute " + macro.Text()}
	}
	if s.Kind() == tree.Function && (s.Name() == words.serialize || s.Name() == words.deserialize) {
		return core.Exposure{Via: via.Framework, Note: "serde calls it if with = names its module", ByName: true}
	}
	return macroExposure(s)
}

// partExposure is for a field or a variant, which the macros on its type may name.
func (r *rules) partExposure(s core.Symbol) core.Exposure {
	whole := s.Parent()
	if whole.Kind() == tree.EnumMember {
		whole = whole.Parent()
	}
	for _, directive := range everyDirective(whole.Node()) {
		if directive.Name() == words.repr {
			return core.Exposure{Via: via.Outside, Note: "repr fixes its place in memory"}
		}
		for derived := range directive.All(role.Argument) {
			if name := derived.LastName(); directive.Name() == words.derive && usesPart(name, s) {
				return core.Exposure{Via: via.Framework, Note: "its type derives " + name.Text(), ByName: true}
			}
		}
	}
	if macro := r.exposingMacro(whole); macro.Exists() {
		return core.Exposure{Via: via.Framework, Note: "its type has the attribute " + macro.Text(), ByName: true}
	}
	return macroExposure(whole)
}

// usesPart reports whether a derive may do more with a field or variant than to pass over it, as the standard ones do.
func usesPart(derived tree.Node, part core.Symbol) bool {
	if derived.Text() != "Error" {
		return !standardDerives[derived.Name()]
	}
	for n := range part.Node().Subtree() {
		if word := macroOf(n).Text(); word == "from" || word == "source" || word == "backtrace" {
			return true
		}
	}
	return part.Text() == "source" || part.Text() == "backtrace"
}

// exposingMacro returns the name of an attribute of s whose macro may hand it to other code.
// On a type that derives something, those that follow the derive only steer it.
func (r *rules) exposingMacro(s core.Symbol) tree.Node {
	if s.IsFile() {
		return tree.Node{}
	}
	for _, directive := range everyDirective(s.Node()) {
		if directive.Name() == words.derive {
			break
		}
		if macro := macroOf(directive); macro.Exists() && !transparentMacros[macro.Name()] {
			return macro
		}
	}
	return tree.Node{}
}

// macroExposure is for an item in the arguments of a macro that may do more than to write it out.
func macroExposure(s core.Symbol) core.Exposure {
	if macro := unknownMacroAround(s); macro.Exists() {
		return core.Exposure{Via: via.Framework, Note: "is handed to the macro " + macro.Text()}
	}
	return core.Exposure{}
}
