package msbuild

import (
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// doubt says how far a value or a condition holds beyond the configuration that we evaluate.
type doubt uint8

const (
	settled doubt = iota // it is the same in every build
	varying              // another framework, configuration, machine or command line may change it
	unknown              // it comes from a function that we do not model
)

// verdict is the outcome of a condition.
type verdict struct {
	truth bool
	doubt doubt
}

var always = verdict{truth: true}

// possible reports whether the condition may hold in some build.
func (v verdict) possible() bool { return v.truth || v.doubt != settled }

func (v verdict) not() verdict { return verdict{!v.truth, v.doubt} }

// and is as sure as its surest false side, or else as its least sure side.
func (v verdict) and(other verdict) verdict {
	switch {
	case v.truth && other.truth:
		return verdict{true, max(v.doubt, other.doubt)}
	case v.truth:
		return other
	case other.truth:
		return v
	}
	return verdict{false, min(v.doubt, other.doubt)}
}

func (v verdict) or(other verdict) verdict { return v.not().and(other.not()).not() }

// meet notes the doubt of something that the running expansion has read.
func (e *Evaluation) meet(d doubt) { e.met = max(e.met, d) }

// watch returns the doubt of all that an expansion reads.
func (e *Evaluation) watch(expand func()) doubt {
	e.met = settled
	expand()
	return e.met
}

// Vary says that other builds give these properties other values.
func (e *Evaluation) Vary(names ...string) {
	for _, name := range names {
		e.entry(name).doubt = varying
	}
}

// Check reports the properties and item types, among those that the caller uses, which we could not evaluate.
func (e *Evaluation) Check(names ...string) {
	for _, name := range names {
		if p := e.find(name); p != nil && p.doubt == unknown {
			e.reportUnevaluated(p.doubted, "the value of "+name)
		}
		for _, operation := range e.everyOperationOn(name) {
			if operation.guard.doubt == unknown {
				e.reportUnevaluated(operation.element.Place, "this "+name+" item")
			}
		}
	}
}

func (e *Evaluation) reportUnevaluated(at repo.Place, what string) {
	e.ReportUnevaluated(at, what)
	e.lose(at)
}

func (e *Evaluation) lose(at repo.Place) {
	if e.unread == "" {
		e.unread = at.Citation()
	}
}

// Underlie makes the evaluation the basis of a project, once the caller has asked it all that it needs.
func (e *Evaluation) Underlie(p *project.Project) {
	p.Unread = e.unread
	e.BaseOn(p, e.read...)
}
