package core

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Heirs returns the workspace's types that write name as a base, or what their file imports it as.
// Like Named, this only proposes.
func (p *Program) Heirs(language tree.Language, name tree.Name) []Symbol {
	return p.languages[language].heirs()[name]
}

// Family returns a type and those of its Heirs, and of theirs, that are confirmed to descend from it.
func (p *Program) Family(s Symbol, descends func(heir Symbol) bool) []Symbol {
	family, seen := []Symbol{s}, map[Symbol]bool{s: true}
	for next := 0; next < len(family); next++ {
		for _, heir := range p.Heirs(s.File.Language(), family[next].Name()) {
			if !seen[heir] && descends(heir) {
				family, seen[heir] = append(family, heir), true
			}
		}
	}
	return family
}

func (part *languagePart) indexHeirs() map[tree.Name][]Symbol {
	heirs, renamed := map[tree.Name][]Symbol{}, map[tree.Name]tree.Name{}
	for _, file := range part.files {
		clear(renamed)
		for n := range file.Outline.Root().Subtree() {
			if n.Kind() == tree.ImportItem {
				renamed[n.Child(role.Alias).Name()] = n.Child(role.Path).LastName().Name()
			}
		}
		for s := range file.Symbols() {
			if !s.Kind().IsType() {
				continue
			}
			for base := range s.Node().All(role.Base) {
				if base.Kind() == tree.Index {
					base = base.First()
				}
				name := base.LastName().Name()
				if heirs[name] = append(heirs[name], s); renamed[name] != 0 {
					heirs[renamed[name]] = append(heirs[renamed[name]], s)
				}
			}
		}
	}
	return heirs
}
