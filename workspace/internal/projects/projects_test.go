package projects_test

import (
	"bytes"
	"flag"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func fixture(t testing.TB, name string) fstest.MapFS {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{}
	for _, file := range archive.Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return files
}

func discover(t testing.TB, files fstest.MapFS) *projects.Graph {
	t.Helper()
	in, err := scan(files, "/the/root")
	if err != nil {
		t.Fatal(err)
	}
	return projects.Discover(in)
}

var fixtures = []string{
	"cargo", "overrides", "python", "packages", "csharp", "sdk", "visualstudio", "cmake", "cmakesources",
	"compilecommands", "delphi", "ownership", "problems", "unread",
}

func TestGraphs(t *testing.T) {
	for _, name := range fixtures {
		t.Run(name, func(t *testing.T) {
			got, golden := describe(discover(t, fixture(t, name))), filepath.Join("testdata", name+".golden")
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(golden)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestSavedFormsGiveTheCleanGraph(t *testing.T) {
	for _, name := range fixtures {
		clean := describe(discover(t, fixture(t, name)))
		for _, lineEnd := range []string{"\r\n", "\r"} {
			files := fixture(t, name)
			for _, file := range files {
				file.Data = append([]byte("\uFEFF"), bytes.ReplaceAll(file.Data, []byte("\n"), []byte(lineEnd))...)
			}
			if diff := cmp.Diff(clean, describe(discover(t, files))); diff != "" {
				t.Errorf("%s with %q: %s", name, lineEnd, diff)
			}
		}
	}
}

func TestDatabaseInUTF16(t *testing.T) {
	files := fixture(t, "compilecommands")
	clean := describe(discover(t, files))
	database := files["out/build/debug/compile_commands.json"]
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(database.Data)
	if err != nil {
		t.Fatal(err)
	}
	database.Data = encoded
	if diff := cmp.Diff(clean, describe(discover(t, files))); diff != "" {
		t.Error(diff)
	}
}

func TestRunawayFilesAreCutShort(t *testing.T) {
	const deep = 200_000
	for _, test := range []struct{ name, file, text, code string }{
		{"doubling property", "a.csproj", "<Project><PropertyGroup><A>x</A>" + strings.Repeat("<A>$(A)$(A)</A>", 99) + "</PropertyGroup></Project>", "limit-reached"},
		{"deep XML", "a.csproj", strings.Repeat("<a>", deep), "invalid-project-file"},
		{"deep condition", "a.csproj", `<Project><Import Condition="` + strings.Repeat("(", deep) + `"/></Project>`, "invalid-project-file"},
		{"deep TOML", "Cargo.toml", "a = " + strings.Repeat("[", 10*deep), "invalid-project-file"},
		{"deep JSON", "compile_commands.json", strings.Repeat("[", deep), "invalid-project-file"},
		{"deep if", "CMakeLists.txt", strings.Repeat("if(1)\n", 2000), "invalid-project-file"},
		{"doubling variable", "CMakeLists.txt", "set(a x)\nwhile(1)\nset(a ${a}${a})\nendwhile()", "limit-reached"},
		{"endless loops", "CMakeLists.txt", "while(1)\nwhile(1)\nendwhile()\nendwhile()", "limit-reached"},
		{"endless recursion", "CMakeLists.txt", "function(f)\nf()\nendfunction()\nf()", "limit-reached"},
	} {
		t.Run(test.name, func(t *testing.T) {
			g := discover(t, fstest.MapFS{test.file: {Data: []byte(test.text)}})
			if len(g.Problems) != 1 || string(g.Problems[0].Code) != test.code {
				t.Errorf("want one %s, got:\n%s", test.code, describe(g))
			}
		})
	}
}

// fuzzFile puts any text in the place of one file of a fixture. Every source must keep an owner.
func fuzzFile(f *testing.F, name, file string) {
	files := fixture(f, name)
	for _, other := range fixtures {
		for seed, content := range fixture(f, other) {
			if path.Ext(seed) == path.Ext(file) {
				f.Add(content.Data)
			}
		}
	}
	in, err := scan(files, "/the/root")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		files[file].Data = data
		g := projects.Discover(in)
		for _, source := range in.Sources {
			if len(g.Owners[source.Path]) == 0 {
				t.Errorf("%s has no owner", source.Path)
			}
		}
		for _, problem := range g.Problems {
			if problem.Line < 1 || files[problem.Path] == nil {
				t.Errorf("a problem has no place: %+v", problem)
			}
		}
	})
}

func FuzzCargo(f *testing.F)        { fuzzFile(f, "cargo", "crates/app/Cargo.toml") }
func FuzzPyproject(f *testing.F)    { fuzzFile(f, "python", "libs/tools/pyproject.toml") }
func FuzzSetupConfig(f *testing.F)  { fuzzFile(f, "python", "libs/old/setup.cfg") }
func FuzzSetupScript(f *testing.F)  { fuzzFile(f, "packages", "script/setup.py") }
func FuzzFileBasedApp(f *testing.F) { fuzzFile(f, "sdk", "scripts/run.cs") }
func FuzzMSBuild(f *testing.F)      { fuzzFile(f, "csharp", "src/Core/Core.csproj") }
func FuzzSolution(f *testing.F)     { fuzzFile(f, "csharp", "All.sln") }
func FuzzCMake(f *testing.F)        { fuzzFile(f, "cmake", "CMakeLists.txt") }
func FuzzMainSource(f *testing.F)   { fuzzFile(f, "delphi", "App/App.dpr") }
func FuzzDatabase(f *testing.F) {
	fuzzFile(f, "compilecommands", "out/build/debug/compile_commands.json")
}
