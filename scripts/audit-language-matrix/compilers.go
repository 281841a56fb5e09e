package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/matrix"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

// compiler gives the command that checks a file at a version, or nil if it cannot.
type compiler func(version, file string) []string

// verdict is what the compilers say of one file at one version.
type verdict int

const (
	noCompiler verdict = iota
	refused
	compiled
)

// confirm lists each claim that no compiler at hand bears out. That is no failure: a fixture need only parse,
// and a compiler may take old or new syntax as an extension.
func confirm(ctx context.Context, scripts []*matrix.Script) error {
	found := map[tree.Language][]compiler{
		tree.Python: findPythons(ctx), tree.Rust: ifInstalled("rustc", rustc), tree.CSharp: findRoslyn(ctx),
		tree.Cpp: findCpp(),
	}
	confirmed, claims := map[tree.Language]int{}, map[tree.Language]int{}
	fmt.Println("\nNot confirmed by a compiler:")
	for _, s := range scripts {
		scratch, err := os.MkdirTemp("", "matrix")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		for name, text := range s.Files {
			if err := script.WriteFile(filepath.Join(scratch, name), []byte(text)); err != nil {
				return err
			}
		}
		for _, f := range s.Fixtures {
			if f.Claim == matrix.Included || f.Claim == matrix.Preview {
				continue
			}
			claims[s.Language]++
			compileAt := func(version string) verdict { return compile(ctx, found[s.Language], scratch, version, f.Name) }
			if doubt := doubtAbout(s, f, compileAt); doubt == "" {
				confirmed[s.Language]++
			} else if len(found[s.Language]) > 0 {
				fmt.Printf("- %s %s %s: %s\n", s.Language, s.Version, f.Name, doubt)
			}
		}
	}
	for language := tree.Python; language < tree.LanguageCount; language++ {
		fmt.Printf("%s: %d of %d fixtures confirmed, by %d compilers\n",
			language, confirmed[language], claims[language], len(found[language]))
	}
	return ctx.Err()
}

func doubtAbout(s *matrix.Script, f matrix.Fixture, compile func(version string) verdict) string {
	invalid := f.Other
	if f.Claim == matrix.Rejected {
		invalid = s.Version
	}
	for _, want := range []struct {
		version string
		verdict verdict
	}{{f.Valid, compiled}, {invalid, refused}} {
		if want.version == "" {
			continue
		}
		if got := compile(want.version); got != want.verdict {
			causes := [...]string{"no compiler at hand has version ", "it does not compile at ", "it also compiles at "}
			return causes[got] + want.version
		}
	}
	return ""
}

// compile gives compiled if any compiler accepts the file.
func compile(ctx context.Context, compilers []compiler, folder, version, file string) (result verdict) {
	for _, command := range compilers {
		if words := command(version, file); words != nil {
			if _, err := script.Run(ctx, folder, words...); err == nil {
				return compiled
			}
			result = refused
		}
	}
	return result
}

func ifInstalled(program string, c compiler) []compiler {
	if _, err := exec.LookPath(program); err != nil {
		return nil
	}
	return []compiler{c}
}

func rustc(edition, file string) []string {
	return []string{
		"rustc", "--edition", edition, "--crate-type", "lib", "--crate-name", "fixture", "--emit", "metadata", file,
	}
}

// findPythons lets each CPython speak for its own version, and the newest also for those back to 3.4,
// whose grammars its parser can be told to keep to.
func findPythons(ctx context.Context) (found []compiler) {
	versions := frontend.Versions(tree.Python)
	byVersion, newest := map[string]string{}, 0
	for _, program := range *pythons {
		version, err := script.Run(ctx, "", program, "-c", "import sys; print('%d.%d' % sys.version_info[:2])")
		if err == nil {
			byVersion[version], newest = program, max(newest, slices.Index(versions, version))
		}
	}
	if len(byVersion) == 0 {
		return nil
	}
	return []compiler{func(version, file string) []string {
		const parse = "import ast, sys; ast.parse(open(sys.argv[1], 'rb').read()%s)"
		if program := byVersion[version]; program != "" {
			return []string{program, "-c", fmt.Sprintf(parse, ""), file}
		}
		if at := slices.Index(versions, version); at < slices.Index(versions, "3.4") || at > newest {
			return nil
		}
		return []string{byVersion[versions[newest]], "-c", fmt.Sprintf(parse, ", feature_version=(3, "+version[2:]+")"), file}
	}}
}

func findCpp() (found []compiler) {
	for _, program := range []string{"g++", "clang++", "clang++-16"} {
		found = append(found, ifInstalled(program, func(version, file string) []string {
			if filepath.Ext(file) == ".c" {
				return []string{program, "-x", "c", "-std=gnu2x", "-fsyntax-only", file}
			}
			return []string{
				program, "-x", "c++", "-std=c++" + strings.Replace(version, "23", "2b", 1), "-pedantic-errors", "-fsyntax-only",
				file,
			}
		})...)
	}
	return found
}

// findRoslyn runs the compiler of the newest .NET SDK directly, against that SDK's reference assemblies.
func findRoslyn(ctx context.Context) []compiler {
	sdks, err := script.Run(ctx, "", "dotnet", "--list-sdks")
	version, folder, listed := strings.Cut(sdks[strings.LastIndexByte(sdks, '\n')+1:], " [")
	if err != nil || !listed {
		return nil
	}
	folder = strings.TrimSuffix(folder, "]")
	command := []string{
		"dotnet", filepath.Join(folder, version, "Roslyn", "bincore", "csc.dll"), "-nologo", "-unsafe", "-out:fixture.dll",
	}
	// A compiler server of our own saves seconds for each file, and ends by itself once it is idle.
	command = append(command, fmt.Sprintf("-shared:matrix%d", os.Getpid()), "-keepalive:30")
	pack := filepath.Join(folder, "..", "packs", "Microsoft.NETCore.App.Ref")
	assemblies, _ := filepath.Glob(filepath.Join(pack, "*", "ref", "*", "*.dll"))
	for _, assembly := range assemblies {
		command = append(command, "-r:"+assembly)
	}
	targeting := func(target string) compiler {
		return func(version, file string) []string {
			return slices.Concat(command, []string{"-t:" + target, "-langversion:" + version, file})
		}
	}
	// Top-level statements compile only into a program.
	return []compiler{targeting("library"), targeting("exe")}
}
