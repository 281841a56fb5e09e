package projects_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
	"github.com/codinglanguage-mapper/mapper/workspace/tooltest"
)

// trial is a folder on disk, which the workspace and a real build tool both read.
type trial struct {
	*testing.T
	root     string
	projects []*project.Project
}

func newTrial(t *testing.T, tool, name string) trial {
	t.Helper()
	tooltest.Need(t, tool)
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.CopyFS(root, fixture(t, name))
	}
	if err != nil {
		t.Fatal(err)
	}
	return openTrial(t, root)
}

func openTrial(t *testing.T, root string) trial {
	t.Helper()
	l, err := layout.Read(t.Context(), root, layout.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return trial{t, root, l.Graph.Projects}
}

func (t trial) run(program string, arguments ...string) []byte {
	t.Helper()
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Dir, command.Stderr = t.root, &complaints
	command.Env = append(os.Environ(), "DOTNET_NOLOGO=1", "DOTNET_CLI_TELEMETRY_OPTOUT=1")
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", program, err, out, &complaints)
	}
	return out
}

func (t trial) decode(data []byte, into any) {
	t.Helper()
	if err := json.Unmarshal(data, into); err != nil {
		t.Fatal(err)
	}
}

func (t trial) relative(file string) string {
	return strings.TrimPrefix(filepath.ToSlash(file), filepath.ToSlash(t.root)+"/")
}

func (t trial) project(name string) *project.Project {
	t.Helper()
	i := slices.IndexFunc(t.projects, func(p *project.Project) bool { return p.Name == name && p.Files != nil && p.Kind != project.Workspace })
	if i < 0 {
		t.Fatalf("there is no project %s", name)
	}
	return t.projects[i]
}

func (t trial) same(what string, tool, ours []string) {
	t.Helper()
	set := func(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
	if diff := cmp.Diff(set(tool), set(ours), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-tool +ours):\n%s", what, diff)
	}
}

func referencedPaths(p *project.Project) []string {
	certain := slices.DeleteFunc(slices.Clone(p.References), func(r project.Reference) bool { return r.Conditional })
	return each(certain, func(r project.Reference) string { return r.Project.Path })
}

type cargoMetadata struct {
	Packages []struct {
		Name, Edition string
		Dependencies  []struct{ Path string }
		Targets       []struct {
			Name string
			Kind []string
			Root string `json:"src_path"`
		}
	}
}

func (t trial) compareWithCargo() {
	var metadata cargoMetadata
	t.decode(t.run("cargo", "metadata", "--no-deps", "--offline", "--format-version=1"), &metadata)
	for _, theirs := range metadata.Packages {
		ours := t.project(theirs.Name)
		var crates, manifests []string
		for _, target := range theirs.Targets {
			kind := project.CrateKind(strings.NewReplacer("cdylib", "lib", "dylib", "lib", "rlib", "lib").Replace(target.Kind[0]))
			crates = append(crates, describeCrate(project.Crate{Name: strings.ReplaceAll(target.Name, "-", "_"), Kind: kind, Root: t.relative(target.Root)}))
		}
		for _, dependency := range theirs.Dependencies {
			if dependency.Path != "" {
				manifests = append(manifests, t.relative(filepath.Join(dependency.Path, "Cargo.toml")))
			}
		}
		t.same(ours.Name+" edition", []string{theirs.Edition}, []string{ours.Version})
		t.same(ours.Name+" crates", crates, each(ours.Crates, describeCrate))
		t.same(ours.Name+" references", manifests, referencedPaths(ours))
	}
}

func TestAgreesWithCargo(t *testing.T) {
	trial := newTrial(t, "cargo", "cargo")
	trial.compareWithCargo()
	features := string(trial.run("cargo", "tree", "--offline", "--workspace", "--target=x86_64-unknown-linux-gnu", "--prefix=none", "--depth=0", "--format={f} {p}"))
	for line := range strings.Lines(strings.ReplaceAll(features, "\n\n", "\n")) {
		enabled, rest, _ := strings.Cut(line, " ")
		name, _, _ := strings.Cut(rest, " ")
		trial.same(name+" features", strings.Split("feature="+strings.ReplaceAll(enabled, ",", ",feature="), ","), definesOf(trial.project(name)))
	}
}

func TestOverridesAgreeWithCargo(t *testing.T) {
	trial := newTrial(t, "cargo", "overrides")
	for _, name := range []string{"app", "old"} {
		var theirs, ours []string
		listed := trial.run("cargo", "tree", "--offline", "--prefix=none", "--manifest-path", name+"/Cargo.toml")
		for _, local := range regexp.MustCompile(`\((.*)\)`).FindAllStringSubmatch(string(listed), -1) {
			theirs = append(theirs, trial.relative(local[1]))
		}
		for reached := []*project.Project{trial.project(name)}; len(reached) > 0; reached = reached[1:] {
			ours = append(ours, path.Dir(reached[0].Path))
			for _, reference := range reached[0].References {
				reached = append(reached, reference.Project)
			}
		}
		trial.same(name+" local packages", theirs, ours)
	}
}

func TestAgreesWithMSBuild(t *testing.T) {
	newTrial(t, "dotnet", "csharp").compareWithMSBuild(map[string]string{"Core": "net8.0", "Core.Tests": "net472"})
	newTrial(t, "dotnet", "sdk").compareWithMSBuild(map[string]string{
		"Core": "net10.0-windows", "Tools": "net10.0-windows10.0.19041", "Site": "net10.0",
	})
}

func (t trial) compareWithMSBuild(frameworks map[string]string) {
	for name, framework := range frameworks {
		type item struct{ Identity, FullPath string }
		var theirs struct {
			Properties struct{ DefineConstants, LangVersion, AssemblyName string }
			Items      struct{ Compile, ProjectReference, Using []item }
		}
		ours := t.project(name)
		t.decode(t.run("dotnet", "msbuild", ours.Path, "-nodeReuse:false", "-p:TargetFramework="+framework, "-t:AddImplicitDefineConstants",
			"-getProperty:DefineConstants,LangVersion,AssemblyName", "-getItem:Compile,ProjectReference,Using"), &theirs)
		file := func(i item) string { return t.relative(i.FullPath) }
		t.same(name+" files", each(theirs.Items.Compile, file), ours.Files)
		t.same(name+" references", each(theirs.Items.ProjectReference, file), referencedPaths(ours))
		t.same(name+" usings", each(theirs.Items.Using, func(i item) string { return i.Identity }), each(ours.Usings, func(u project.Using) string { return u.Name }))
		t.same(name+" defines", strings.Fields(strings.ReplaceAll(theirs.Properties.DefineConstants, ";", " ")), definesOf(ours))
		t.same(name+" properties", []string{theirs.Properties.LangVersion, theirs.Properties.AssemblyName}, []string{ours.Version + ".0", ours.Assembly})
	}
}

type cmakeTarget struct {
	Name          string
	Sources       []struct{ Path string }
	CompileGroups []compileGroup
}

type compileGroup struct {
	SourceIndexes    []int
	Defines          []struct{ Define string }
	Includes         []struct{ Path string }
	Fragments        []struct{ Fragment string } `json:"compileCommandFragments"`
	LanguageStandard struct{ Standard string }
}

// configure asks CMake's file API for the targets.
func (t trial) configure() []cmakeTarget {
	out := t.TempDir()
	api := filepath.Join(out, ".cmake", "api", "v1")
	if err := os.MkdirAll(filepath.Join(api, "query"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(api, "query", "codemodel-v2"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	t.run("cmake", "-S", ".", "-B", out)
	replies, _ := filepath.Glob(filepath.Join(api, "reply", "target-*.json"))
	var targets []cmakeTarget
	for _, reply := range replies {
		data, err := os.ReadFile(reply)
		if err != nil {
			t.Fatal(err)
		}
		var target cmakeTarget
		if t.decode(data, &target); len(target.CompileGroups) > 0 {
			targets = append(targets, target)
		}
	}
	return targets
}

func (t trial) compareWithCMake() (names []string) {
	for _, theirs := range t.configure() {
		ours := t.project(theirs.Name)
		var sources []string
		for _, group := range theirs.CompileGroups {
			for _, i := range group.SourceIndexes {
				sources = append(sources, theirs.Sources[i].Path)
				t.compareSource(ours, theirs.Sources[i].Path, group)
			}
		}
		isHeader := func(file string) bool { return strings.HasSuffix(file, ".h") }
		t.same(ours.Name+" sources", sources, slices.DeleteFunc(slices.Clone(ours.Files), isHeader))
		names = append(names, theirs.Name)
	}
	return names
}

func (t trial) compareSource(target *project.Project, source string, group compileGroup) {
	ours := *target
	if own, isException := ours.Exceptions[source]; isException {
		ours.SetCompilation(own)
	}
	var defines, folders []string
	for _, define := range group.Defines {
		defines = append(defines, strings.TrimSuffix(define.Define, "=1"))
	}
	for _, flags := range group.Fragments {
		for flag := range strings.FieldsSeq(flags.Fragment) {
			if define, found := strings.CutPrefix(flag, "-D"); found {
				defines = append(defines, define)
			}
		}
	}
	for _, include := range group.Includes {
		if folder := t.relative(include.Path); !filepath.IsAbs(folder) {
			folders = append(folders, path.Clean(folder))
		}
	}
	what := ours.Name + " " + source
	plain := func(define string) string { return strings.TrimSuffix(define, "=1") }
	t.same(what+" defines", defines, each(definesOf(&ours), plain))
	t.same(what+" include paths", []string{strings.Join(folders, " ")}, []string{strings.Join(ours.IncludePaths, " ")})
	t.same(what+" standard", []string{group.LanguageStandard.Standard}, []string{ours.Version})
}

func TestAgreesWithCMake(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("CMake is modelled for Linux")
	}
	for _, name := range []string{"cmake", "cmakesources"} {
		trial := newTrial(t, "cmake", name)
		isOther := func(p *project.Project) bool { return p.Kind != project.CMake }
		targets := slices.DeleteFunc(slices.Clone(trial.projects), isOther)
		trial.same("targets", trial.compareWithCMake(), each(targets, func(p *project.Project) string { return p.Name }))
	}
}

func TestLinkOutOfTheRootIsNotRead(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	for file, text := range map[string]string{
		filepath.Join(outside, "a.props"): "<Project><PropertyGroup><DefineConstants>LEAKED</DefineConstants></PropertyGroup></Project>",
		filepath.Join(root, "A.csproj"):   `<Project><Import Project="link\a.props"/></Project>`,
	} {
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(outside, filepath.Join(root, "link")); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	l, err := layout.Read(t.Context(), root, layout.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := describe(l.Graph); strings.Contains(got, "LEAKED") || !strings.Contains(got, "A.csproj:1 outside-workspace") {
		t.Error(got)
	}
}
