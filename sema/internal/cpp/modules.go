package cpp

import (
	"iter"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

func isModuleImport(n tree.Node) bool {
	return n.Kind() == tree.Import && n.Op() == cpptree.ModuleImport
}

// importedModules yields the names of the modules that a file imports. A unit of a module imports its interface.
func importedModules(file *core.File) iter.Seq[tree.Node] {
	return func(yield func(tree.Node) bool) {
		for n := range file.Outline.Root().Children() {
			if isModuleImport(n) && !yield(n.Child(role.Path)) || n.Kind() == tree.Module && !yield(n.Child(role.Name)) {
				return
			}
		}
	}
}

// moduleInterfaces returns the declarations of the module or partition that from calls name.
func moduleInterfaces(program *core.Program, from *core.File, name string) []core.Symbol {
	if strings.HasPrefix(name, ":") {
		for n := range from.Outline.Root().Children() {
			if n.Kind() == tree.Module {
				primary, _, _ := strings.Cut(n.Text(), ":")
				name = primary + name
			}
		}
	}
	units := core.Keep(program.Named(tree.Cpp, tree.NameOf(name)), func(s core.Symbol) bool { return s.Kind() == tree.Module })
	if interfaces := core.Keep(units, isInterfaceUnit); len(interfaces) > 0 {
		return interfaces
	}
	return units
}

var nameExport = tree.NameOf("export")

func isInterfaceUnit(module core.Symbol) bool {
	return module.File.Outline.MayMention(nameExport)
}

func (r *rules) module(name tree.Node) core.Answer {
	if interfaces := moduleInterfaces(r.Program, r.FileOf(name), name.Text()); len(interfaces) > 0 {
		return core.Found(interfaces...)
	}
	return core.Unresolved(core.External)
}
