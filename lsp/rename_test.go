package lsp_test

import (
	"cmp"
	"errors"
	"flag"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/sourcegraph/jsonrpc2"

	"github.com/codinglanguage-mapper/mapper/lsp/client"
	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

var rivalRenames = flag.Int("rivals", 30, "how many renames to a name in use TestRenameByACompilersWord tries in each language")

// subject is something to rename: an entity where it is first declared, or a local where it is first used.
type subject struct {
	name, path, citation string
	at                   workspace.Position
	isLocal              bool
}

// TestRenameByACompilersWord renames everything in a project, each time starting from the original.
// After each rename that is accepted, the project must compile and print what it did before.
func TestRenameByACompilersWord(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs compilers some hundreds of times")
	}
	for language, newJudge := range judges {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(filepath.Join(testdata, "lsp", "projects", language+".txtar"))
			check(t, err)
			p := newProject(t, archive, newJudge(t))
			if p.printed == "" {
				t.Fatal("the project prints nothing")
			}
			subjects := subjectsIn(t, p.root)
			tried, accepted := map[bool]int{}, map[bool]int{}
			for _, s := range subjects {
				tried[s.isLocal]++
				if p.rename(s, strings.TrimPrefix(s.name, "~")+"2", p.Logf) {
					accepted[s.isLocal]++
				}
			}
			t.Logf("accepted: %d of %d symbols, %d of %d locals", accepted[false], tried[false], accepted[true], tried[true])
			for isLocal := range tried {
				if accepted[isLocal]*100 < tried[isLocal]*80 {
					t.Error("fewer than 80% were accepted")
				}
			}

			random, harmless := rand.New(rand.NewPCG(1, 2)), 0
			for range *rivalRenames {
				s, rival := subjects[random.IntN(len(subjects))], subjects[random.IntN(len(subjects))]
				if s.name != rival.name && p.rename(s, rival.name, func(string, ...any) {}) {
					harmless++
				}
			}
			t.Logf("accepted: %d of %d renames to a name in use", harmless, *rivalRenames)
		})
	}
}

var (
	renaming = regexp.MustCompile(`(?m)^# Renaming (\w+) at (\S+):(\d+) to (\w+) must be refused`)
	building = regexp.MustCompile(`(?m)^# Build: (.*)$`)
)

// TestRenameInMarkerTests holds their comments that begin "Renaming": the rename is refused,
// or each "Build:" of the archive prints what it did before.
func TestRenameInMarkerTests(t *testing.T) {
	for language, newJudge := range judges {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			judge, count := newJudge(t), 0
			paths, err := filepath.Glob(filepath.Join(testdata, "markers", language, "*.txtar"))
			check(t, err)
			for _, path := range paths {
				archive, err := txtar.ParseFile(path)
				check(t, err)
				for _, words := range renaming.FindAllStringSubmatch(string(archive.Comment), -1) {
					count++
					t.Run(filepath.Base(path), func(t *testing.T) {
						p := newProject(t, archive, judge)
						p.rename(p.subjectAt(words[1], words[2], words[3]), words[4], t.Logf)
					})
				}
			}
			if count == 0 {
				t.Error("no marker test has such a comment")
			}
		})
	}
}

func (p project) subjectAt(name, path, line string) subject {
	number, _ := strconv.Atoi(line)
	column := strings.Index(strings.Split(p.files[path], "\n")[number-1], name)
	return subject{name, path, path + ":" + line, workspace.Position{Line: number - 1, Character: column}, false}
}

// project is an archive whose comment has a "Build:" line for each way in which it is compiled.
type project struct {
	editor
	files   files
	judge   judge
	builds  [][]string
	printed string
}

func newProject(t *testing.T, archive *txtar.Archive, judge judge) project {
	p := project{files: filesOf(archive), judge: judge}
	p.editor = start(t, p.files.save(t, t.TempDir()), client.Options{})
	for _, line := range building.FindAllStringSubmatch(string(archive.Comment), -1) {
		p.builds = append(p.builds, strings.Fields(line[1]))
	}
	printed, err := p.buildAndRun(p.files)
	if err != nil {
		t.Fatal("the project itself fails:", err, printed)
	}
	p.printed = printed
	return p
}

func (p project) buildAndRun(sources files) (all string, _ error) {
	for _, build := range p.builds {
		printed, err := p.judge(sources.save(p.T, p.TempDir()), build)
		if err != nil {
			return printed, err
		}
		all += printed
	}
	return all, nil
}

func (p project) rename(s subject, newName string, onRefusal func(string, ...any)) (accepted bool) {
	changed, err := p.Rename(p.Context(), s.path, client.Position(s.at), newName)
	refusal, isResponse := errors.AsType[*jsonrpc2.Error](err)
	if isResponse && refusal.Code == wire.CodeRequestFailed && strings.HasPrefix(refusal.Message, "cannot rename") {
		onRefusal("%s: %s", s.citation, refusal.Message)
		return false
	}
	check(p.T, err)
	if len(p.builds) == 0 {
		p.Errorf("%s: the rename of %s is accepted, and the archive has no build to prove it by", s.citation, s.name)
	}
	if changed[s.path] == "" || changed[s.path] == p.files[s.path] {
		p.Errorf("%s: the rename of %s to %s leaves it as it was", s.citation, s.name, newName)
	}
	renamed := maps.Clone(p.files)
	maps.Copy(renamed, changed)
	if printed, err := p.buildAndRun(renamed); err != nil || printed != p.printed {
		p.Errorf("%s: the rename of %s to %s breaks the project: %v\n%.600s", s.citation, s.name, newName, err, printed)
	}
	return true
}

func subjectsIn(t *testing.T, root string) (subjects []subject) {
	w, err := workspace.Open(t.Context(), root, serverOptions().Workspace)
	check(t, err)
	seen := map[string]bool{}
	add := func(key string, s subject) {
		if !seen[key] {
			seen[key], subjects = true, append(subjects, s)
		}
	}
	symbols, err := w.Latest().Symbols(workspace.Filter{})
	check(t, err)
	for s := range symbols.All() {
		add(s.EntityID, subject{s.Name, s.Path, s.Citation, s.NameRange.Start, false})
	}
	for r, err := range w.Latest().References(t.Context(), workspace.Filter{}) {
		check(t, err)
		if r.TargetID == "" && r.Target != "" && !strings.HasSuffix(r.Target, ":1") {
			add(r.Target+r.Name, subject{r.Name, r.Path, r.Citation, r.Range.Start, true})
		}
	}
	slices.SortStableFunc(subjects, func(a, b subject) int { return cmp.Or(strings.Compare(a.path, b.path), a.at.Line-b.at.Line) })
	return subjects
}
