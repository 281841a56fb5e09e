package graph

import (
	"cmp"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// How far a test is from a change, in links. Each link halves the chance that the test is about the change.
const (
	unsureLink = 1 // is added for one that may not be taken
	leadLink   = 3 // for one of which only the name matches
	importLink = 3 // for one to a whole file, which all its tests and importers share
	namesake   = 2 // is taken off for a file that is named like a changed one
)

// NamesakeTests returns the tests of the other files that are named for an edited one, if the reached tests are all
// guesses. Those of a class are then as likely to matter: they may get to it by reflection, or have to change with it.
func (g *Graph) NamesakeTests(reached []Reached, edited []*index.File) (namesakes []Reached) {
	isProven := func(test Reached) bool { return test.Resolution == sema.Complete }
	if len(reached) == 0 || slices.ContainsFunc(reached, isProven) {
		return nil
	}
	edited = slices.Compact(slices.Clone(edited))
	isReached := map[Node]bool{}
	for _, test := range reached {
		isReached[test.Node] = true
	}
	isSettled := map[*index.File]bool{}
	for _, test := range g.Tests {
		isSettled[test.file] = isSettled[test.file] || isReached[test.Node]
	}
	isNamesake := map[*index.File]bool{}
	for f, settled := range isSettled {
		isNamesake[f] = !settled && slices.ContainsFunc(edited, func(e *index.File) bool { return isNamedFor(f, e) })
	}
	s := &search{roots: map[Node]Root{}}
	for _, test := range g.Tests {
		if isNamesake[test.file] {
			s.roots[test.Node] = Root{Reason: sema.NamedAlike}
			namesakes = append(namesakes, Reached{Node: test.Node, Resolution: sema.Unresolved, search: s})
		}
	}
	return namesakes
}

// isNamedFor reports whether the name of a file of tests begins with that of another file, which it also mentions.
func isNamedFor(tests, subject *index.File) bool {
	stem, _, _ := strings.Cut(path.Base(subject.Path), ".")
	if tests.Language != subject.Language || subject.Test || !tests.Outline.MayMention(tests.Language.NameOf(stem)) {
		return false
	}
	own, words := wordsOfName(tests.Path), wordsOfName(stem)
	return len(words) > 0 && slices.Equal(own[:min(len(own), len(words))], words)
}

// OrderTests puts some reached tests in the order in which to run them: by file, and the nearest and surest first.
func (g *Graph) OrderTests(tests []Reached, fileOf func(Node) *index.File, roots []Root) {
	changed := map[*index.File][]string{}
	for _, root := range roots {
		f := g.Decl(root.Node).File
		changed[f] = wordsOfName(f.Path)
	}
	distances, sums := map[Node]int{}, map[*index.File]float64{}
	for _, test := range tests {
		distances[test.Node] = g.distanceOf(test)
		// So summed, four tests count as much as one that is a link nearer.
		sums[fileOf(test.Node)] += math.Pow(4, -float64(distances[test.Node]))
	}
	scores := map[*index.File]float64{}
	for f, sum := range sums {
		own, likeness := wordsOfName(f.Path), 0.0
		isMissing := func(word string) bool { return !slices.Contains(own, word) }
		for _, words := range changed {
			shared := slices.DeleteFunc(slices.Clone(words), isMissing)
			likeness = max(likeness, float64(len(shared))/float64(max(1, len(words))))
		}
		scores[f] = math.Log2(sum)/2 + namesake*likeness
	}
	slices.SortStableFunc(tests, func(a, b Reached) int {
		first, second := fileOf(a.Node), fileOf(b.Node)
		return cmp.Or(
			cmp.Compare(scores[second], scores[first]), cmp.Compare(first.Number, second.Number),
			cmp.Compare(distances[a.Node], distances[b.Node]),
		)
	})
}

func (g *Graph) distanceOf(test Reached) int {
	chain, reason := test.Chain()
	if reason == sema.NamedAlike {
		return 1 + leadLink
	}
	distance := len(chain)
	for _, e := range chain {
		switch {
		case e.Resolution == sema.Unresolved:
			distance += leadLink
		case e.Resolution != sema.Complete && e.Via != Request && e.Via != Fixture:
			distance += unsureLink
		}
		if g.isFile(e.To) {
			distance += importLink
		}
	}
	return distance
}

var nameWord = regexp.MustCompile(`[A-Z]?[a-z]+`)

// wordsOfName returns the words in a file's name, in lower case and in the singular.
func wordsOfName(file string) []string {
	words := nameWord.FindAllString(strings.TrimSuffix(path.Base(file), path.Ext(file)), -1)
	for i, word := range words {
		words[i] = strings.TrimSuffix(strings.ToLower(word), "s")
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "test" })
}
