package rust

import "github.com/codinglanguage-mapper/mapper/sema/internal/core"

// maxDereferences is far beyond any real chain of Deref impls.
const maxDereferences = 16

// dereference returns the type of *t, and whether t has one.
func (b *body) dereference(t *core.Type) (_ *core.Type, ok bool) {
	switch {
	case t.Is(core.Reference) || t.Names(b.std.box):
		return b.known(t.Arg(0)), true
	case t.Is(core.Named) && b.hasDeref(t),
		isAbstract(t) && !isVariable(t) && b.holds(core.NamedType(b.std.derefTarget.Parent(), t), 0) == core.Yes:
		return b.project(b.std.derefTarget, t), true
	}
	return nil, false
}

func (r *rules) hasDeref(t *core.Type) bool {
	return len(r.implsOn(headOf(t)).byTrait[r.model().derefTarget.Parent()]) > 0
}

// autoderef yields t, then what it dereferences to, and at last the slice of an array.
func (b *body) autoderef(t *core.Type) func(yield func(*core.Type) bool) {
	return func(yield func(*core.Type) bool) {
		step, more := b.known(t), true
		for i := 0; more && i < maxDereferences && yield(step); i++ {
			if step.Is(core.Array) && step.Index != 0 {
				step = sliceOf(step.Arg(0))
			} else {
				step, more = b.dereference(step)
			}
		}
	}
}

// coerce fits a value to the type that its place expects, where one is expected (the Reference, "Type coercions").
// It reports whether it did, which it does not for a coercion to a dyn type.
func (b *body) coerce(actual, expected *core.Type) bool {
	expected = b.shallow(expected)
	if expected == nil {
		return true
	}
	actual = b.known(actual)
	if isNever(actual) {
		return true
	}
	if isVariable(actual) && len(b.variables[actual.Index].waiting) == 0 {
		return b.equate(actual, expected)
	}
	expected = b.known(expected)
	switch {
	case actual.Is(core.Reference) && expected.Is(core.Pointer), actual.Is(core.Pointer) && expected.Is(core.Pointer):
		return b.equate(actual.Arg(0), expected.Arg(0))
	case actual.Is(core.Reference) && expected.Is(core.Reference) && expected.Modifiers&^actual.Modifiers == 0:
		for step := range b.autoderef(actual.Arg(0)) {
			if b.equate(step, expected.Arg(0)) {
				return true
			}
		}
		return false
	}
	return b.equate(actual, expected)
}
