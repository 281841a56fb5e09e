// Package check finds what is wrong with the code, or what a change has made so.
// It knows no language's rules: those tell the errors, and this weighs them against what could not be read.
package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Finding is an error, or a warning about a name that an unseen library may yet declare.
type Finding struct {
	index.Problem // its Message cites nothing, and so stays the same when lines move
	IsWarning     bool
	isUnsure      bool // it is a warning only because of what a build might generate
	Conflict      sema.Symbol
	Near          string // a name that may have been meant
	Import        sema.Fix

	isOutOfSight bool
}

// Advice is the Message with what to do about it.
func (f *Finding) Advice() string {
	advice := f.Message
	if f.Conflict.Exists() && !f.Conflict.IsOutside() {
		advice += fmt.Sprintf(" (see %s)", f.At.File.State().Cited(f.Conflict).Citation())
	}
	switch {
	case f.Import.Title != "":
		advice += ": add " + f.Import.Title
	case f.Near != "":
		advice += ": did you mean " + f.Near + "?"
	}
	return advice
}

// checker checks the files of one State.
type checker struct {
	state   *index.State
	damaged []*index.File
	// suspects returns what tells the names of a file that may get a warning. It may be, or return, nil.
	suspects func(*index.File) func(name tree.Node) bool
}

func newChecker(state *index.State) *checker {
	c := &checker{state: state}
	for _, f := range state.Files {
		if f.Outline != nil && f.Outline.Damaged() {
			c.damaged = append(c.damaged, f)
		}
	}
	return c
}

// Files returns the errors in some files of a State, by place.
func Files(ctx context.Context, state *index.State, files []*index.File) ([]Finding, error) {
	findings, err := newChecker(state).files(ctx, files)
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.IsWarning }), err
}

func (c *checker) files(ctx context.Context, files []*index.File) ([]Finding, error) {
	var trees []*index.File
	for _, f := range files {
		trees = append(trees, f.Trees()...)
	}
	slices.SortFunc(trees, func(a, b *index.File) int { return a.Number - b.Number })
	findings, err := parallel.Gather(ctx, c.state.Layout.Threads(), slices.Compact(trees), c.tree)
	return oncePerPlace(findings), err
}

func oncePerPlace(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.At.Compare(b.At) })
	return slices.CompactFunc(findings, func(a, b Finding) bool {
		isRepeat := a.At.File == b.At.File && a.Message == b.Message && a.At.Line() == b.At.Line()
		return isRepeat || a.At.Compare(b.At) == 0
	})
}

// tree checks a file and its fragments. In one that does not parse, all else might follow from that.
func (c *checker) tree(f *index.File) (findings []Finding, _ error) {
	if f.Outline.Damaged() {
		return syntaxErrors(f), nil
	}
	var suspects func(tree.Node) bool
	if c.suspects != nil {
		suspects = c.suspects(f)
	}
	var found []sema.Finding
	err := f.Ask(func(r *sema.Resolver) { found = r.Check(f.Sema, suspects) })
	for _, one := range found {
		if finding, stands := c.weigh(f, &one); stands {
			findings = append(findings, finding)
		}
	}
	return findings, cmp.Or(err, f.Check())
}

func syntaxErrors(f *index.File) (findings []Finding) {
	// The compiler does not read such a file, though that of another build would.
	isLeftOut := false
	_ = f.Ask(func(r *sema.Resolver) { isLeftOut = r.IsLeftOut(f.Sema) })
	for _, p := range f.Outline.Problems {
		if p.Code == tree.SyntaxError {
			problem := index.Problem{Code: p.Code.String(), Message: p.Message, At: f.Locate(p.Span)}
			findings = append(findings, Finding{Problem: problem, IsWarning: isLeftOut})
		}
	}
	return findings
}

func (c *checker) weigh(f *index.File, found *sema.Finding) (_ Finding, stands bool) {
	finding := Finding{Conflict: found.Conflict, Import: found.Import, IsWarning: found.IsSuspect}
	finding.Problem = index.Problem{Code: string(found.Code), Message: found.Message, Semantic: true}
	finding.At, finding.isOutOfSight = f.Locate(found.Span), found.IsOutOfSight
	mayDeclare := func(header string) bool { return c.mayDeclare(header, found.Name) }
	if c.mayFollowFromDamage(f, found.Name, found.Conflict) || slices.ContainsFunc(found.Unless, mayDeclare) {
		return finding, false
	}
	if !found.IsAboutUnknownName() && !found.IsUnsure {
		return finding, true
	}
	if found.IsSuspect {
		finding.Near = c.likeliest(f, found)
	} else {
		finding.Near = nearest(found.Name, slices.Values(found.Candidates))
	}
	if len(c.state.Gaps(f.Language)) > 0 || f.Project().Unread != "" {
		finding.IsWarning = true
	}
	finding.isUnsure = found.IsUnsure && !finding.IsWarning
	finding.IsWarning = finding.IsWarning || found.IsUnsure
	// A new name that is like no other is far more often a library's than a slip.
	return finding, !found.IsSuspect || finding.Near != ""
}

// mayFollowFromDamage reports whether a file that does not parse may have lost what would make a finding void.
func (c *checker) mayFollowFromDamage(f *index.File, written string, conflict sema.Symbol) bool {
	name := f.Language.NameOf(written)
	return slices.ContainsFunc(c.damaged, func(damaged *index.File) bool {
		return damaged.Sema == conflict.File || damaged.Language == f.Language && damaged.Outline.ListsQuoted(name)
	})
}
