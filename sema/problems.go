package sema

import (
	"fmt"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Problems returns what is wrong with the meaning of a file's outline.
func (r *Resolver) Problems(file *File) []Problem {
	defer r.core.Forget()
	problems := r.ask(file).Problems(file)
	for symbol := range file.Symbols() {
		if symbol.Kind().IsType() && !symbol.Decl().Inactive && r.inheritsFromItself(symbol) {
			message := fmt.Sprintf("%s inherits from itself", symbol.Text())
			problems = append(problems, Problem{Code: core.InheritanceCycle, Span: symbol.Decl().NameSpan, Message: message})
		}
	}
	return problems
}

func (r *Resolver) inheritsFromItself(s Symbol) (cyclic bool) {
	if !s.Node().Child(role.Base).Exists() {
		return false
	}
	s = r.Definition(s)
	waiting, heirs := map[Symbol]int{}, map[Symbol][]Symbol{}
	var roots []Symbol
	core.Closure(s, func(subtype Symbol) []Symbol {
		bases := core.Keep(r.provenBases(subtype), func(base Symbol) bool { return !r.acyclic[base] })
		for _, base := range bases {
			heirs[base] = append(heirs[base], subtype)
		}
		if waiting[subtype] = len(bases); len(bases) == 0 {
			roots = append(roots, subtype)
		}
		cyclic = cyclic || slices.Contains(bases, s)
		return bases
	})
	// A type whose bases are all clear of cycles is so too. Remembering that keeps long chains linear.
	for ; len(roots) > 0; roots = roots[1:] {
		r.acyclic[roots[0]] = true
		for _, heir := range heirs[roots[0]] {
			if waiting[heir]--; waiting[heir] == 0 {
				roots = append(roots, heir)
			}
		}
	}
	return cyclic
}

func (r *Resolver) provenBases(s Symbol) (bases []Symbol) {
	for _, base := range r.ask(s.File).Bases(s) {
		// A C++ template may inherit from another instance of itself.
		recursive := s.File.Language() == tree.Cpp && base.Name.Whole().Kind() != tree.Ident
		if len(base.Answer.Targets) == 1 && base.Answer.Doubt == NoDoubt && !base.Answer.First().InModel() && !recursive {
			bases = append(bases, r.Definition(base.Answer.First()))
		}
	}
	return bases
}
