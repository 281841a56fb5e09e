package sema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// Fix is an edit to a finding's file.
type Fix = core.Fix

// Finding is something that the compiler must reject, or that must fail when its line runs.
// It holds on to no detail tree.
type Finding struct {
	Problem
	Name     string // what is written there, if that is a name
	Conflict Symbol // the declaration that it is at odds with
	Import   Fix
	// Candidates are the names that could stand in place of an unknown one.
	Candidates []string
	// IsOutOfSight says that a project's references may be the cause.
	IsOutOfSight bool
	// IsSuspect says that nothing is known to be wrong, but that nothing in sight declares the name.
	IsSuspect bool
	IsUnsure  bool     // as in core.Finding
	Unless    []string // likewise
}

// IsAboutUnknownName reports whether a declaration that was not seen would make the finding void.
func (f *Finding) IsAboutUnknownName() bool {
	return f.Code == core.UnknownName || f.Code == core.UnknownMember || f.Code == core.UnresolvedImport
}

// Check returns the findings in the active code of a file that parses, by position, and one at each place.
// Of the names that nothing declares, it adds those that suspects accepts. That may be nil.
func (r *Resolver) Check(file *File, suspects func(name tree.Node) bool) (findings []Finding) {
	defer r.core.Forget()
	report := func(found core.Finding) {
		if found.Exists() {
			findings = append(findings, r.findingOf(found))
		}
	}
	r.core.Detail(file).Root().Walk(func(n tree.Node) bool {
		if n.Kind() == tree.Inactive {
			return false
		}
		rules := r.ask(file)
		if !IsUse(n) {
			rules.CheckNode(n, report)
			return true
		}
		answer := rules.Resolve(n)
		report(rules.CheckUse(n, answer))
		if suspects != nil && r.isUndeclared(n, answer) && suspects(n) {
			suspect := r.findingOf(core.Findingf(core.UnknownName, n, "nothing in sight declares %s", n.Text()))
			suspect.IsSuspect = true
			findings = append(findings, suspect)
		}
		return true
	})
	findings = append(findings, r.linkMismatches(file)...)
	r.finder().Check(file, r.Routes, report)
	for _, cycle := range r.cycles(file) {
		findings = append(findings, Finding{Problem: cycle})
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return slices.CompactFunc(findings, func(a, b Finding) bool { return a.Span.Start == b.Span.Start })
}

// Declares reports whether anything in the workspace has a name.
func (r *Resolver) Declares(language tree.Language, name string) bool {
	return r.core.Declares(language, language.NameOf(name))
}

func (r *Resolver) isUndeclared(name tree.Node, answer core.Answer) bool {
	isUnresolved := name.Kind() == tree.Ident && !answer.Exists() && answer.Use != core.NoUse
	return isUnresolved && len(r.core.Named(name.File().Language, name.Name())) == 0
}

func (r *Resolver) findingOf(found core.Finding) Finding {
	problem := Problem{Code: found.Code, Span: found.At.Span(), Message: found.Message}
	finding := Finding{Problem: problem, Conflict: found.Conflict, Import: found.Import, IsUnsure: found.IsUnsure}
	if found.At.Kind() != tree.Ident {
		return finding
	}
	finding.Name, finding.Unless = found.At.Text(), strings.Fields(found.Unless)
	isElsewhere := finding.IsAboutUnknownName() && r.Declares(found.At.File().Language, finding.Name)
	finding.IsOutOfSight = isElsewhere || found.Code == core.UnresolvedImport || found.Code == core.Inaccessible
	if finding.IsAboutUnknownName() && found.At.File().Detailed {
		for _, candidate := range r.Candidates(found.At) {
			finding.Candidates = append(finding.Candidates, candidate.Name)
		}
	}
	return finding
}

// IsLeftOut reports whether only inactive code takes a file into a build.
func (r *Resolver) IsLeftOut(file *File) bool {
	rules, knows := r.ask(file).(interface{ IsLeftOut(*File) bool })
	return knows && rules.IsLeftOut(file)
}
