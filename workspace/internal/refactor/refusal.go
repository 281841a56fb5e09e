package refactor

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Refusal is the error of a rename that is not proven safe.
type Refusal struct {
	Name      string // what was to be renamed
	Obstacles []Obstacle
}

// ErrRefused is what every Refusal is.
var ErrRefused = errors.New("the change is not proven safe")

// Is makes the Refusal an ErrRefused.
func (r *Refusal) Is(target error) bool { return target == ErrRefused }

// Obstacle is one reason for a Refusal.
type Obstacle struct {
	Reason    string
	Citations []string
}

func (r *Refusal) Error() string {
	const mostCited = 8
	var reasons []string
	for _, obstacle := range r.Obstacles {
		reason, cited := obstacle.Reason, obstacle.Citations
		if len(cited) > mostCited {
			cited = append(slices.Clip(cited[:mostCited]), fmt.Sprintf("and %d more", len(cited)-mostCited))
		}
		if len(cited) > 0 {
			reason += " (" + strings.Join(cited, ", ") + ")"
		}
		reasons = append(reasons, reason)
	}
	return fmt.Sprintf("cannot rename %s: %s", r.Name, strings.Join(reasons, "; "))
}

// Add records a reason, and some places for it.
func (r *Refusal) Add(reason string, citations ...string) {
	at := slices.IndexFunc(r.Obstacles, func(o Obstacle) bool { return o.Reason == reason })
	if at < 0 {
		at = len(r.Obstacles)
		r.Obstacles = append(r.Obstacles, Obstacle{Reason: reason})
	}
	for _, citation := range citations {
		if known := r.Obstacles[at].Citations; !slices.Contains(known, citation) {
			r.Obstacles[at].Citations = append(known, citation)
		}
	}
}

// OrNil returns the refusal if anything stands in the way.
func (r *Refusal) OrNil() error {
	if len(r.Obstacles) == 0 {
		return nil
	}
	return r
}
