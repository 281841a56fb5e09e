package python

import (
	"iter"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Globals yields the workspace's symbols that a module binds, imported ones too, by their names there.
func Globals(resolver *core.Resolver, file *core.File) iter.Seq2[string, core.Symbol] {
	return func(yield func(string, core.Symbol) bool) {
		for _, name := range resolver.Ask(tree.Python).(*rules).globalNames(file) {
			r := resolver.Ask(tree.Python).(*rules)
			for _, s := range r.answer(r.atModuleLevel(file.Outline.Root(), tree.NameOf(name), tree.Node{})).Targets {
				if !s.IsOutside() && !s.IsFile() && !yield(name, s) {
					return
				}
			}
		}
	}
}

// globalNames returns the names that a module binds, and those of the modules from which it imports all.
func (r *rules) globalNames(file *core.File) (names []string) {
	named, seen := map[string]bool{}, map[*core.File]bool{file: true}
	for files := []*core.File{file}; len(files) > 0; files = files[1:] {
		root := files[0].Outline.Root()
		for _, candidate := range r.boundCandidates(root) {
			if !named[candidate.Name] {
				named[candidate.Name] = true
				names = append(names, candidate.Name)
			}
		}
		for _, star := range r.table(root).stars {
			source := r.modulePath(star.Parent().Child(role.Path)).module
			if source != nil && source.file != nil && !source.file.Outside && !seen[source.file] {
				seen[source.file] = true
				files = append(files, source.file)
			}
		}
	}
	return names
}

// Import returns the workspace's file that an absolute import of a dotted name finds, or nil.
func Import(resolver *core.Resolver, from *core.File, dotted string) *core.File {
	if found := resolver.Ask(tree.Python).(*rules).importDotted(from, dotted); found != nil {
		return found.file
	}
	return nil
}

func (r *rules) importDotted(from *core.File, dotted string) *module {
	names := strings.Split(dotted, ".")
	found := r.moduleIn(r.importRoots(from), names[0])
	for i := 1; i < len(names) && found != nil && !found.isInModel(); i++ {
		found = r.subModule(from, found, names[i])
	}
	if found == nil || found.file == nil || found.file.Outside || dotted == "" {
		return nil
	}
	return found
}
