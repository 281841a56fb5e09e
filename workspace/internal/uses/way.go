// Package uses is the one account of who can get to what. In gives the ways that one file makes, and a Target tells
// which of them arrive at an entity. Traces, the graph and rename are all views of these two, so they cannot disagree.
//
// It knows no language's rules.
package uses

import (
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Way is a way in, and the place that it is cited by.
type Way struct {
	sema.Way
	Host *index.File // the file in whose tree it stands, or else that of At
	At   index.Place
	// IsDeclared says that it lies in a declaration of the entity, or of one that is tied to it, and is no use.
	IsDeclared bool
	Wiring     sema.Wiring // of the endpoint that it is, if it is one
}

// IsLead reports whether it is unknown if the way arrives. A list is complete when it has no lead.
// A use in another build is no lead, nor is one by dispatch or an open way, which claim only that they may.
func (w *Way) IsLead() bool {
	if w.Resolution == sema.SoundPartial {
		return w.Reason != sema.InactiveCode && w.Reason != sema.Dispatch && !w.Via.IsOpen()
	}
	return w.Resolution != sema.Complete
}

// IsCall reports whether the way can run what it gets to.
func (w *Way) IsCall() bool { return w.Use == sema.Call || w.Use == sema.Construct || w.Unnamed }

// Filter says which ways are wanted of a file. The nil *Filter wants all.
type Filter struct {
	Keys  []tree.Name
	Names []string // those that are sought in text which the parser passed over

	once   sync.Once
	keySet map[tree.Name]bool
}

func (f *Filter) wants(key tree.Name) bool {
	if f == nil {
		return true
	}
	f.once.Do(func() {
		f.keySet = map[tree.Name]bool{}
		for _, key := range f.Keys {
			f.keySet[key] = true
		}
	})
	return f.keySet[key]
}

// In visits the ways that a parsed file makes. What visit is given is good only until it returns.
func In(f *index.File, filter *Filter, visit func(*Way)) error {
	_, err := Reading(f, filter, visit)
	return err
}

// Grounds are what the ways of a file rest on.
type Grounds struct {
	Bodies   []*sema.File
	Meanings []sema.Meaning
}

// Reading is In, and returns the Grounds of the ways.
func Reading(f *index.File, filter *Filter, visit func(*Way)) (read Grounds, _ error) {
	way := &Way{Host: f}
	var bound []tree.Span
	place := func(found *sema.Way) {
		if found.Via == via.Markup && found.To.Exists() {
			bound = append(bound, found.Span)
		}
		way.Way, way.At = *found, f.Locate(found.Span)
		visit(way)
	}
	var meanings map[tree.Span][]sema.Reference
	err := f.Ask(func(r *sema.Resolver) {
		read.Meanings = r.Ways(f.Sema, filter.wants, place)
		meanings = r.Embedded(f.Sema, filter.wants)
		read.Bodies = r.BodiesRead()
	})
	switch {
	case err != nil || f.Outline.Damaged():
		doubtEveryWord(f, filter, place)
	case f.IsForm():
		leftByForm(f, filter, bound, place)
	default:
		embedded(f, filter, meanings, place)
		unexplained(f, filter, place)
	}
	return read, f.Check()
}
