package delphi

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/delphitree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// A name can mean something else under other defines, or in another program that compiles its unit.
// Build 0 is the one that is configured. Build n sees inactive code too, and where there are several conditional
// declarations of a name it takes the nth, or else the last. Each build has its own rules and memos.

// maxBuilds bounds the alternatives that are tried for one name.
const maxBuilds = 32

// vary notes that what is being worked out may differ in the next build.
func (r *rules) vary() { r.Assume(core.OtherBuild) }

// eachBuild runs work in one build after another, while it asks for more and its outcome may vary.
// It reports whether it got to the end.
func (r *rules) eachBuild(work func(in *rules) (more bool)) bool {
	for build := range maxBuilds {
		if build == len(r.builds) {
			r.builds = append(r.builds, &rules{Resolver: r.Resolver, shared: r.shared, build: build})
		}
		r.builds[build].bindings.Shed(r.Resolver)
		varies := func() bool { return work(r.builds[build]) && r.Assumed() == core.OtherBuild }
		if !core.Regardless(r.Resolver, varies) {
			return true
		}
	}
	return false
}

// answerInAllBuilds returns the answer of the configured build, with what the name means in the others.
func (r *rules) answerInAllBuilds(name tree.Node) (answer core.Answer) {
	isWhole := r.eachBuild(func(in *rules) bool {
		if in.build == 0 {
			answer = r.answerFor(name)
			return r.SeeksWays && r.Assumed() == core.OtherBuild && r.mayMeanOthers(name, answer)
		}
		other := in.answerFor(name)
		for _, target := range other.Targets {
			if !slices.Contains(answer.Targets, target) && !slices.Contains(answer.Others, target) {
				answer.Others = append(answer.Others, target)
			}
		}
		if !answer.Exists() && other.Use != core.NoUse {
			answer.Use = cmp.Or(answer.Use, other.Use)
		}
		if other.Receiver != answer.Receiver {
			answer.Receiver = symbol{}
		}
		return true
	})
	if !isWhole {
		r.Assume(core.OtherBuild)
	}
	return answer
}

// mayMeanOthers rules out the names that only one entity has.
func (r *rules) mayMeanOthers(name tree.Node, answer core.Answer) bool {
	switch {
	case answer.Local.Exists(), r.bind(name).isFixed:
		return false
	case name.Name() == nameInherited:
		return true
	case answer.Exists():
		return r.sharesName(r.FileOf(name), answer.First())
	}
	return r.Declares(tree.Delphi, name.Name())
}

// sharesName reports whether a file may have another entity of the name of s in some build.
func (r *rules) sharesName(from *core.File, s symbol) bool {
	left := max(1, len(r.Entity(s)))
	for _, other := range r.Named(tree.Delphi, s.Name()) {
		if other.File == s.File || !r.units.hasTwin(from, other.File) {
			left--
		}
		if left < 0 {
			return true
		}
	}
	return false
}

// inThisBuild returns those of one scope's declarations of a name that the build sees.
func (r *rules) inThisBuild(l *lookup, declared []symbol, in *typ) []symbol {
	isConditional := func(s symbol) bool { return l.inBranch || delphitree.IsConditional(s.Node()) }
	if !l.inactive {
		declared = r.activeAmong(declared)
	}
	if r.build == 0 {
		if slices.ContainsFunc(declared, isConditional) && r.sharesName(l.site.file, declared[0]) {
			r.vary()
		}
		return declared
	}
	for len(declared) > 0 {
		alternative := declared[len(declared)-1:]
		if alternative[0].Kind().IsRoutine() || isDefaultProperty(alternative[0]) {
			alternative = declared
		}
		if len(core.Keep(alternative, isConditional)) < len(alternative) {
			return alternative
		}
		if l.skip == 0 {
			r.vary()
			return alternative
		}
		l.skip--
		l.skipped = membersIn(in, alternative)
		declared = declared[:len(declared)-len(alternative)]
	}
	return nil
}

// seenIn returns those of a type's members that the build has.
func (r *rules) seenIn(owner symbol, members []symbol) []symbol {
	if r.build > 0 || owner.Decl().Inactive {
		return members
	}
	return r.activeAmong(members)
}

// activeAmong leaves out the declarations in inactive code, which the other builds see.
func (r *rules) activeAmong(declared []symbol) []symbol {
	active := core.Keep(declared, func(s symbol) bool { return !s.Decl().Inactive })
	if len(active) < len(declared) {
		r.vary()
	}
	return active
}

// alternativeTo returns what the build has in the place of a node, of which inactive branches have others.
func (r *rules) alternativeTo(active tree.Node, others []tree.Node) tree.Node {
	if r.build < len(others) {
		r.vary()
	}
	if r.build == 0 || len(others) == 0 {
		return active
	}
	return others[min(r.build, len(others))-1]
}
