package format

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/patch"
)

// Patch returns a plan's Changes as a unified diff that "git apply" and "patch --binary -p1" accept in the root.
// It compares the files' own bytes, so it is valid UTF-8 only if they all are.
func (r *GuidelineReport) Patch() []byte {
	var diff []byte
	for _, change := range r.Changes {
		diff = append(diff, patch.Diff(change.Path, change.Original, change.Content)...)
	}
	return diff
}

// Diff returns the change as a unified diff of the decoded text, for reading. It is valid UTF-8 whatever the Encoding.
func (c GuidelineChange) Diff() string {
	return strings.ToValidUTF8(string(patch.Diff(c.Path, []byte(c.before), []byte(c.after))), "\uFFFD")
}

func (r *GuidelineReport) changes() []patch.Change {
	changes := make([]patch.Change, len(r.Changes))
	for i, change := range r.Changes {
		changes[i] = patch.Change{Path: change.Path, OldHash: change.OriginalHash, Content: change.Content}
	}
	return changes
}

func (r *GuidelineReport) planID() string { return patch.PlanID(r.ConfigRevision, r.changes()) }
