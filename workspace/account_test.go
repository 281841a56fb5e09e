package workspace_test

import (
	"flag"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/editor"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

var (
	accountSeed    = flag.Uint64("account.seed", 1, "the seed of the TestAccount tests")
	accountSamples = flag.Int("account.samples", 4, "how many symbols or uses they take from each workspace")
	accountRoot    = flag.String("account.root", "", "a folder that they take in place of the marker tests")
)

// eachWorkspace runs a property on the workspace of each marker test.
func eachWorkspace(t *testing.T, property func(*testing.T, *workspace.Workspace, *rand.Rand)) {
	run := func(t *testing.T, root string) {
		property(t, must(workspace.Open(ctx, root, uncached)), rand.New(rand.NewPCG(*accountSeed, 0)))
	}
	if *accountRoot != "" {
		run(t, *accountRoot)
		return
	}
	for _, name := range must(filepath.Glob("../testdata/markers/*/*.txtar")) {
		t.Run(filepath.Base(filepath.Dir(name))+"/"+filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			storeMarkers(root, must(txtar.ParseFile(name)))
			run(t, root)
		})
	}
}

func sampleOf[T any](random *rand.Rand, all []T) []T {
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:min(len(all), *accountSamples)]
}

var routines = workspace.Filter{Kinds: []workspace.Kind{
	workspace.KindFunction, workspace.KindMethod, workspace.KindConstructor, workspace.KindProperty,
}}

func TestAccountGivesAnImpactEveryCallerOfATrace(t *testing.T) {
	eachWorkspace(t, func(t *testing.T, ws *workspace.Workspace, random *rand.Rand) {
		v := ws.Latest()
		for _, symbol := range sampleOf(random, must(v.Symbols(routines)).Collect()) {
			impact := must(v.Impact(ctx, workspace.Change{IDs: []string{symbol.ID}}, everything))
			reached := map[string]bool{}
			for effect := range impact.Items.All() {
				if effect.ID != "" {
					reached[must(v.Symbol(effect.ID)).EntityID] = true
				}
			}
			for item := range must(v.Trace(ctx, symbol.ID, workspace.Callers, everything)).Items.All() {
				if item.SourceID == "" {
					continue
				}
				caller := must(v.Symbol(item.SourceID))
				isModule := caller.Kind == workspace.KindModule || caller.Kind == workspace.KindNamespace
				if !isModule && !reached[caller.EntityID] {
					t.Errorf("the impact of %s lacks %s, which calls it at %s", cited(symbol), caller.Name, item.Citation)
				}
			}
		}
	})
}

func TestAccountRefusesARenameWhileTheTraceHasALead(t *testing.T) {
	eachWorkspace(t, func(t *testing.T, ws *workspace.Workspace, random *rand.Rand) {
		v := ws.Latest()
		for _, symbol := range sampleOf(random, must(v.Symbols(everything)).Collect()) {
			trace := must(v.Trace(ctx, symbol.ID, workspace.References, everything))
			// A constructor stands for its type, whose own trace counts.
			if trace.Leads == 0 || symbol.Kind == workspace.KindConstructor || symbol.Kind == workspace.KindDestructor {
				continue
			}
			// A cursor would not do: where a macro makes the name, it would be on that macro.
			if _, err := v.Rename(ctx, symbol.ID, "freshName", everything); err == nil {
				t.Errorf("%s is renamed in spite of %v", cited(symbol), trace.Doubts)
			}
		}
	})
}

func offsetIn(document *editor.Document, p workspace.Position) uint32 {
	return uint32(document.Lines().Offset(p.Line, p.Character, text.CodePoints))
}

// breakages damage a line at the end of a name, as typing does.
var breakages = map[string]func(before, after string) string{
	"one argument more": func(before, after string) string {
		if strings.HasPrefix(after, "()") {
			return before + "(0" + after[1:]
		}
		return before + strings.Replace(after, "(", "(0, ", 1)
	},
	"no arguments": func(before, after string) string {
		return before + regexp.MustCompile(`^\([^()]*\)`).ReplaceAllString(after, "()")
	},
	"an open bracket":  func(before, _ string) string { return before + "(" },
	"an open quote":    func(before, after string) string { return `"` + before + after },
	"a dangling start": func(before, after string) string { return "x. ( " + before + after },
}

func TestAccountKeepsABrokenUseInACompleteList(t *testing.T) {
	eachWorkspace(t, func(t *testing.T, ws *workspace.Workspace, random *rand.Rand) {
		v := ws.Latest()
		calls := slices.DeleteFunc(referencesOf(v, everything), func(r workspace.Reference) bool {
			isCall := r.Use == workspace.UseCall && r.Resolution == workspace.Complete && r.TargetID != ""
			return !isCall || !slices.Contains(routines.Kinds, must(v.Symbol(r.TargetID)).Kind)
		})
		for _, call := range sampleOf(random, calls) {
			for how, breakage := range breakages {
				editLine(ws, v, call.Path, call.Range.End, breakage)
				expectListed(t, must(ws.View(ctx)), call, how)
			}
			ws.RemoveOverlay(call.Path)

			target := must(v.Symbol(call.TargetID))
			editLine(ws, v, target.Path, target.NameRange.End, addParameter(target.Language))
			expectListed(t, must(ws.View(ctx)), call, "one parameter more")
			ws.RemoveOverlay(target.Path)
		}
	})
}

func addParameter(language workspace.Language) func(before, after string) string {
	parameter := map[workspace.Language]string{
		workspace.Python: "extra", workspace.Rust: "extra: u8", workspace.CSharp: "int extra",
		workspace.Delphi: "Extra: Integer", workspace.Cpp: "int extra",
	}[language]
	return func(before, after string) string {
		parameters, rest, found := strings.Cut(after, ")")
		switch {
		case !found || !strings.HasPrefix(after, "(") || strings.Count(parameters, "(") > 1:
			return before + after
		case parameters == "(":
			return before + "(" + parameter + ")" + rest
		case language == workspace.Delphi:
			return before + parameters + "; " + parameter + ")" + rest
		}
		return before + parameters + ", " + parameter + ")" + rest
	}
}

// editLine lays over a file the text that it has in v, with one line rewritten.
func editLine(ws *workspace.Workspace, v *workspace.View, path string, at workspace.Position, edit func(before, after string) string) {
	lines := strings.Split(must(v.Text(path)), "\n")
	line := []rune(lines[at.Line])
	lines[at.Line] = edit(string(line[:at.Character]), string(line[at.Character:]))
	ws.SetOverlay(path, strings.Join(lines, "\n"))
}

// expectListed demands that a call is still among the callers of its target or of a namesake, or that none of those is complete.
func expectListed(t *testing.T, v *workspace.View, call workspace.Reference, how string) {
	var complete []string
	for symbol := range must(v.Find(ctx, call.Name, everything)).All() {
		if symbol.Name != call.Name && symbol.Citation != call.Target {
			continue
		}
		trace := must(v.Trace(ctx, symbol.ID, workspace.References, everything))
		if slices.Contains(listed(trace), call.Citation) {
			return
		}
		if trace.Resolution == workspace.Complete && symbol.Citation == call.Target {
			complete = append(complete, cited(symbol))
		}
	}
	if len(complete) > 0 {
		t.Errorf("with %s, the call at %s drops out of the complete list of %v", how, call.Citation, complete)
	}
}

func TestAccountGivesTheSameImpactOutwardAsFromTheWholeGraph(t *testing.T) {
	eachWorkspace(t, func(t *testing.T, ws *workspace.Workspace, random *rand.Rand) {
		whole := ws.Latest()
		must(whole.Map(ctx, nil, everything))
		for _, symbol := range sampleOf(random, must(whole.Symbols(routines)).Collect()) {
			change := workspace.Change{IDs: []string{symbol.ID}}
			fresh := must(workspace.Open(ctx, ws.Root(), uncached)).Latest()
			got, want := must(fresh.Impact(ctx, change, everything)), must(whole.Impact(ctx, change, everything))
			if !reflect.DeepEqual(got.Items.Collect(), want.Items.Collect()) || !slices.Equal(got.Doubts, want.Doubts) {
				t.Errorf("the impact of %s depends on what was asked before", cited(symbol))
			}
		}
	})
}
