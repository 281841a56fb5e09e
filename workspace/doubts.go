package workspace

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/graph"
)

// Doubt explains one of the Reasons for which an answer is not Complete.
type Doubt struct {
	Reason   string `json:"reason"`
	Note     string `json:"note"`               // in plain words
	Citation string `json:"citation,omitempty"` // of the first place that gives it
	Places   int    `json:"places,omitempty"`   // how many do
}

// undecided is the reason that stands for the uses to which the resolver found no way.
const undecided = "undecided"

// verdict gathers the doubts about one answer.
type verdict struct {
	doubts  []Doubt
	reasons []string
	seen    map[graph.Doubt]bool
}

func (v *verdict) doubt(d graph.Doubt) {
	if v.seen == nil {
		v.seen = map[graph.Doubt]bool{}
	}
	v.seen[d] = true
	reason := d.Reason.String()
	at := slices.IndexFunc(v.doubts, func(known Doubt) bool { return known.Reason == reason })
	if at < 0 {
		at = len(v.doubts)
		v.doubts = append(v.doubts, explain(d))
	}
	v.doubts[at].Places++
	if d.Reason == sema.UnknownReceiver || d.Reason == sema.NotFound {
		reason = undecided
	}
	if at, known := slices.BinarySearch(v.reasons, reason); !known {
		v.reasons = slices.Insert(v.reasons, at, reason)
	}
}

func explain(d graph.Doubt) Doubt {
	explained := Doubt{Reason: d.Reason.String(), Note: cmp.Or(d.Note, d.Reason.Meaning())}
	if d.At.File != nil {
		explained.Citation = d.At.Citation()
	}
	return explained
}

func (v *verdict) add(doubts ...graph.Doubt) {
	for _, d := range doubts {
		if !v.seen[d] {
			v.doubt(d)
		}
	}
}

func (v *verdict) result() (Resolution, []string, []Doubt) {
	if len(v.reasons) == 0 {
		return Complete, nil, nil
	}
	return SoundPartial, v.reasons, v.doubts
}
