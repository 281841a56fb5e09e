package check

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/change"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// comparison is the search for what some edits have broken.
type comparison struct {
	*change.Change
	oldLines map[string]map[string]bool // of each edited file, less the space around them
	// reconfigured has the projects whose own files have changed. How they were before is not known,
	// so a name that is declared out of their sight may have just been lost.
	reconfigured map[*project.Project]bool
	wasMentioned sync.Map // tree.Name -> bool
}

// Since returns the findings that edits, which state holds, have brought about, by place.
// It checks only some files, but may find more.
func Since(ctx context.Context, state *index.State, edits change.Edits, files []*index.File) ([]Finding, error) {
	made, err := change.Compare(ctx, state, edits.Sources)
	if err != nil {
		return nil, err
	}
	c := &comparison{Change: made, oldLines: oldLines(edits.Sources), reconfigured: map[*project.Project]bool{}}
	for _, p := range state.Layout.Graph.Projects {
		c.reconfigured[p] = slices.Contains(edits.Others, p.Path)
	}
	affected, err := made.Affected(edits.Sources)
	if err != nil {
		return nil, err
	}
	after := newChecker(state)
	after.suspects = c.suspects
	findings, err := after.files(ctx, slices.DeleteFunc(slices.Clone(files), func(f *index.File) bool {
		return !affected[f] && !c.reconfigured[f.Project()]
	}))
	if err != nil {
		return nil, err
	}
	findings, err = c.withoutOld(ctx, findings)
	c.confirm(findings)
	findings = append(findings, c.lostIncludes(files, len(edits.Others) > 0)...)
	return oncePerPlace(append(findings, c.danglingUses(after, findings)...)), err
}

func oldLines(edits []change.Edit) map[string]map[string]bool {
	byPath := map[string]map[string]bool{}
	for _, edit := range edits {
		byPath[edit.Path] = map[string]bool{}
		for line := range strings.Lines(edit.Before) {
			byPath[edit.Path][strings.TrimSpace(line)] = true
		}
	}
	return byPath
}

func (c *comparison) isOnChangedLine(place index.Place) bool {
	old, isEdited := c.oldLines[place.File.Path]
	if !isEdited {
		return false
	}
	text := place.File.Text()
	start := strings.LastIndexByte(text[:place.Start], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	return !old[strings.TrimSpace(line)]
}

// suspects accepts the names on changed lines that no code had before. One that was in use is taken to exist.
func (c *comparison) suspects(f *index.File) func(tree.Node) bool {
	return func(name tree.Node) bool {
		if !c.isOnChangedLine(f.Locate(name.Span())) {
			return false
		}
		mentioned, known := c.wasMentioned.Load(name.Name())
		if !known {
			mentioned = len(c.Before.FilesMentioning(f.Language, name.Name())) > 0
			c.wasMentioned.Store(name.Name(), mentioned)
		}
		return mentioned == false
	}
}

// withoutOld drops as many findings of each wording as there were before, wherever they have moved.
func (c *comparison) withoutOld(ctx context.Context, findings []Finding) ([]Finding, error) {
	if len(findings) == 0 {
		return nil, nil
	}
	hasFinding := map[string]bool{}
	for _, finding := range findings {
		hasFinding[finding.At.File.Path] = true
	}
	old, err := newChecker(c.Before).files(ctx, slices.DeleteFunc(slices.Clone(c.Before.Files), func(f *index.File) bool {
		isDeleted := c.After.File(f.Path) == nil
		return !hasFinding[f.Path] && !isDeleted
	}))
	// A finding keeps to its file, unless that is gone.
	type wording struct{ path, message string }
	left := map[wording]int{}
	for _, finding := range old {
		path := finding.At.File.Path
		if !hasFinding[path] {
			path = ""
		}
		left[wording{path, finding.Message}]++
	}
	for _, onChangedLines := range []bool{false, true} {
		findings = slices.DeleteFunc(findings, func(f Finding) bool {
			key := wording{f.At.File.Path, f.Message}
			if left[key] == 0 {
				key.path = ""
			}
			mayBeFromProject := f.isOutOfSight && c.reconfigured[f.At.File.Project()]
			isOld := left[key] > 0 && c.isOnChangedLine(f.At) == onChangedLines && !mayBeFromProject
			if isOld {
				left[key]--
			}
			return isOld
		})
	}
	return findings, err
}

// confirm makes an error of each unsure finding whose name meant something that the change has taken away.
func (c *comparison) confirm(findings []Finding) {
	isDangling := map[index.Place]bool{}
	for _, use := range c.Uses {
		isDangling[use.At] = isDangling[use.At] || use.IsSurelyDangling()
	}
	for i, f := range findings {
		if f.isUnsure && isDangling[f.At] && !c.reconfigured[f.At.File.Project()] {
			findings[i].IsWarning = false
		}
	}
}

// danglingUses warns of the uses whose target the change has surely taken away, where no rule can prove the error.
func (c *comparison) danglingUses(after *checker, known []Finding) (warnings []Finding) {
	type line struct {
		file   *index.File
		number int
	}
	hasFinding := map[line]bool{}
	for _, finding := range known {
		hasFinding[line{finding.At.File, finding.At.Line()}] = true
	}
	for _, use := range c.Uses {
		isNews := use.IsSurelyDangling() && !hasFinding[line{use.At.File, use.At.Line()}]
		if isNews && !isDeclared(use) && !after.mayFollowFromDamage(use.Host, use.Name, sema.Symbol{}) {
			problem := index.Problem{Code: "dangling-use", At: use.At, Semantic: true}
			problem.Message = "what " + use.Name + " meant here is gone, and nothing in sight takes its place"
			warnings = append(warnings, Finding{Problem: problem, IsWarning: true})
		}
	}
	return warnings
}

// isDeclared reports whether anything still has the name of a use, which it may mean in a way that is not seen.
func isDeclared(use change.Use) bool {
	declares := true
	_ = use.Host.Ask(func(r *sema.Resolver) { declares = r.Declares(use.Host.Language, use.Name) })
	return declares
}
