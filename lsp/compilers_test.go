package lsp_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/workspace/tooltest"
)

// A judge compiles and runs the project in a folder, and returns what it printed, or else what went wrong.
// Its build is the compiler's arguments: the sources, and any defines.
type judge func(folder string, build []string) (printed string, _ error)

// judges has a way to make the judge of each language.
var judges = map[string]func(*testing.T) judge{
	"python": commands("python3 -B -S"),
	"rust":   commands("rustc --edition 2021 -A warnings -C prefer-dynamic -C rpath -o program", "./program"),
	"csharp": roslyn,
	"delphi": commands("fpc -Mdelphi -v0 -FE. -oprogram", "./program"),
	"cpp":    commands("g++ -std=c++20 -w -o program", "./program"),
}

func commands(compiler string, program ...string) func(*testing.T) judge {
	return func(t *testing.T) judge {
		tooltest.Need(t, strings.Fields(compiler)[0])
		return func(folder string, build []string) (string, error) {
			printed, err := run(folder, append(strings.Fields(compiler), build...)...)
			if err != nil || len(program) == 0 {
				return printed, err
			}
			return run(folder, program...)
		}
	}
}

func run(folder string, words ...string) (string, error) {
	command := exec.Command(words[0], words[1:]...)
	command.Dir = folder
	output, err := command.CombinedOutput()
	return string(output), err
}

// roslyn builds testdata/lsp/roslyn.cs against the compiler in the .NET SDK, and keeps it running.
func roslyn(t *testing.T) judge {
	tooltest.Need(t, "dotnet")
	folder := t.TempDir()
	compiler, runtime := filepath.Join(newestDotnet(t, "--list-sdks", ""), "Roslyn", "bincore"), newestDotnet(t, "--list-runtimes", "Microsoft.NETCore.App ")
	source, err := filepath.Abs(filepath.Join(testdata, "lsp", "roslyn.cs"))
	check(t, err)
	build := []string{"dotnet", filepath.Join(compiler, "csc.dll"), "-nologo", "-out:roslyn.dll", source}
	for _, name := range strings.Fields("Private.CoreLib Runtime Console Linq Collections Collections.Immutable Text.Encoding.Extensions") {
		build = append(build, "-r:"+filepath.Join(runtime, "System."+name+".dll"))
	}
	for name, original := range map[string]string{
		"Microsoft.CodeAnalysis.dll": "Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll": "Microsoft.CodeAnalysis.CSharp.dll",
		"roslyn.runtimeconfig.json": "csc.runtimeconfig.json",
	} {
		content, err := os.ReadFile(filepath.Join(compiler, original))
		check(t, err)
		files{name: string(content)}.save(t, folder)
	}
	if said, err := run(folder, append(build, "-r:Microsoft.CodeAnalysis.dll", "-r:Microsoft.CodeAnalysis.CSharp.dll")...); err != nil {
		t.Fatal(err, said)
	}

	process := exec.Command("dotnet", filepath.Join(folder, "roslyn.dll"))
	questions, inErr := process.StdinPipe()
	output, outErr := process.StdoutPipe()
	process.Stderr = os.Stderr
	check(t, errors.Join(inErr, outErr, process.Start()))
	t.Cleanup(func() { check(t, errors.Join(questions.Close(), process.Wait())) })
	answers := bufio.NewScanner(output)
	return func(project string, build []string) (string, error) {
		fmt.Fprintln(questions, project+"\t"+strings.Join(build, "\t"))
		answers.Scan()
		printed, err := os.ReadFile(filepath.Join(project, "printed"))
		if answers.Text() != "True" {
			err = errors.New("it does not compile and run")
		}
		return string(printed), err
	}
}

// newestDotnet returns the folder of the last SDK or runtime that dotnet lists, as "PREFIX VERSION [FOLDER]".
func newestDotnet(t *testing.T, option, prefix string) string {
	listed, err := run("", "dotnet", option)
	found := regexp.MustCompile(`(?m)^`+regexp.QuoteMeta(prefix)+`(\S+) \[(.*)\]`).FindAllStringSubmatch(listed, -1)
	if err != nil || len(found) == 0 {
		t.Fatal(err, listed)
	}
	return filepath.Join(found[len(found)-1][2], found[len(found)-1][1])
}
