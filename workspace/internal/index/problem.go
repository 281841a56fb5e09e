package index

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
)

// InternalError is the code of a problem that is the mapper's own fault.
const InternalError = "internal-error"

// Problem is something wrong with a source file.
type Problem struct {
	Code     string
	Message  string
	At       Place
	Semantic bool
}

// SyntaxProblems returns what the parser found wrong with the file's own text, by position.
func (f *File) SyntaxProblems() (problems []Problem) {
	if f.Outline != nil && f.parse.failure != "" {
		message := "the parser failed, so nothing in this file is indexed: " + f.parse.failure
		return []Problem{{Code: InternalError, Message: message, At: Place{File: f}}}
	}
	return f.gather(func(host *File, report func(Problem, tree.Span)) {
		for _, p := range host.Outline.Problems {
			report(Problem{Code: p.Code.String(), Message: p.Message}, p.Span)
		}
	})
}

// SemanticProblems returns what the resolver finds wrong with the file's outline, by position.
func (f *File) SemanticProblems() []Problem {
	problems := f.gather(func(host *File, report func(Problem, tree.Span)) {
		host.semanticOnce.Do(func() {
			_ = host.Ask(func(r *sema.Resolver) { host.semantic = r.Problems(host.Sema) })
		})
		for _, p := range host.semantic {
			report(Problem{Code: string(p.Code), Message: p.Message, Semantic: true}, p.Span)
		}
	})
	if cause, failed := f.state.failures.Load(f); failed {
		message := "the resolver failed, so some of this file's references are missing: " + cause.(string)
		problems = append(problems, Problem{Code: InternalError, Message: message, At: Place{File: f}, Semantic: true})
	}
	return problems
}

// gather collects the problems that lie in f from every tree that holds its text.
func (f *File) gather(list func(host *File, report func(Problem, tree.Span))) (problems []Problem) {
	trees := f.Hosts
	if f.Outline != nil {
		trees = slices.Concat([]*File{f}, trees)
	}
	for _, host := range trees {
		list(host, func(p Problem, span tree.Span) {
			if p.At = host.Locate(span); p.At.File == f {
				problems = append(problems, p)
			}
		})
	}
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message),
			cmp.Compare(a.At.End, b.At.End))
	})
	return slices.Compact(problems)
}
