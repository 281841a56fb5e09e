package workspace

import (
	"cmp"
	"maps"
	"slices"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/graph"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/search"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// entryLandmarks returns the chief entry points of each kind, and the rest.
// One in an example or in bundled code leads only where the product has none.
func entryLandmarks(g *graph.Graph, s *selection) (leading, rest []func() Landmark) {
	const mostOfAKind = 4
	entries := slices.DeleteFunc(g.EntryPoints(), func(e graph.EntryPoint) bool { return !s.keepsDecl(g.Decl(e.Node)) })
	byKind := map[graph.EntryKind][]func() Landmark{}
	for _, e := range entries {
		entry := func() Landmark {
			return Landmark{
				Landmark: LandmarkEntry, Mention: nodeMention(g, e.Node),
				Entry: e.Kind.String(), Bundled: g.Decl(e.Node).File.IsBundled(),
			}
		}
		if len(byKind[e.Kind]) < mostOfAKind && e.Standing == entries[0].Standing {
			byKind[e.Kind] = append(byKind[e.Kind], entry)
		} else {
			rest = append(rest, entry)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		leading = append(leading, byKind[kind]...)
	}
	return leading, rest
}

// unreadLandmarks returns the languages that are not parsed and make up a twentieth of the repository's own code.
func unreadLandmarks(s *selection) (landmarks []func() Landmark) {
	const leastPercent = 5
	lines, unread := 0, map[string]Landmark{}
	for _, f := range s.wholeFiles() {
		if !f.IsBundled() {
			lines += f.LineCount
		}
	}
	for _, path := range s.textScope().Others {
		language := scan.UnreadLanguageOf(path)
		if language == "" || s.state.Layout.IsBundled(path) {
			continue
		}
		search.SkimOther(s.state, path, func(content string) {
			sum, count := unread[language], text.CountLines(content)
			sum.Name, sum.Files, sum.Lines = language, sum.Files+1, sum.Lines+count
			unread[language] = sum
			lines += count
		})
	}
	largestFirst := func(a, b Landmark) int { return cmp.Or(b.Lines-a.Lines, cmp.Compare(a.Name, b.Name)) }
	for _, sum := range slices.SortedFunc(maps.Values(unread), largestFirst) {
		sum.Landmark, sum.Percent = LandmarkUnread, 100*sum.Lines/max(lines, 1)
		if sum.Percent >= leastPercent {
			landmarks = append(landmarks, func() Landmark { return sum })
		}
	}
	return landmarks
}
