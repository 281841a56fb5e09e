package sema

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// embeddingRules are those of a language whose doc tests can be resolved.
type embeddingRules interface {
	ResolveEmbedded(file *File, wanted func(tree.Name) bool, report func(tree.Span, tree.Node, core.Answer))
}

// Embedded returns what the wanted names in a file's doc tests surely mean, by their spans: a reference for each
// build, and none for a name that means nothing of the workspace.
func (r *Resolver) Embedded(file *File, wanted func(tree.Name) bool) map[tree.Span][]Reference {
	rules, canResolve := r.ask(file).(embeddingRules)
	if !canResolve {
		return nil
	}
	r.core.SeeksWays = true
	defer func() { r.core.SeeksWays = false }()
	defer r.core.Forget()
	meanings := map[tree.Span][]Reference{}
	rules.ResolveEmbedded(file, wanted, func(span tree.Span, name tree.Node, answer core.Answer) {
		var references []Reference
		if reference := r.settle(answer, name); reference.Target.Exists() {
			references = append(references, reference)
		}
		for _, other := range answer.Others {
			if reference := r.settle(core.Found(other).Doubting(InactiveCode), name); reference.Target.Exists() {
				references = append(references, reference)
			}
		}
		meanings[span] = references
	})
	return meanings
}
