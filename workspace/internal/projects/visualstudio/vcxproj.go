package visualstudio

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/compiler"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/msbuild"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

func (v reader) visualCpp(file string) draft {
	d := draft{
		Project: &project.Project{
			Name: repo.Stem(file), Kind: project.VisualCpp, Path: file, Language: tree.Cpp, MicrosoftCompiler: true,
		},
	}
	root := v.Document(file)
	if root == nil {
		v.Claim(d.Project, repo.Reached, v.Below(path.Dir(file), tree.Cpp)...)
		return d
	}
	e := v.start(file)
	configuration, platform := chooseConfiguration(root)
	e.Fix("Configuration", configuration)
	e.Fix("Platform", platform)
	e.Set("OS", "Windows_NT")
	e.Set("ProjectName", d.Name)
	e.ImportAbove("Directory.Build.props")
	e.Import(file)
	e.ImportAbove("Directory.Build.targets")

	d.Name = cmp.Or(e.Get("ProjectName"), d.Name)
	usual := compilation(e, func(name string) msbuild.Value { return e.Definition("ClCompile", name) })
	d.SetCompilation(usual)
	for _, item := range e.Items("ClCompile") {
		if item.Says(compilerMetadata...) {
			own := compilation(e, func(name string) msbuild.Value { return e.Metadata(item, name) })
			for source := range e.Matches(item.Value, tree.Cpp) {
				repo.Except(d.Project, usual, source, own)
			}
		}
	}
	if name := e.Property("TargetName"); e.Is("ConfigurationType", "DynamicLibrary") && name.Known() {
		d.Library = cmp.Or(name.String(), d.Name)
	}
	d.Testing.Program = nativeProgram(e, d.Name)
	d.addReferences(e, e.Items("ProjectReference"))
	d.Test = e.Is("ProjectSubType", "NativeUnitTestProject") || isNamedAsTests(d.Name, file)
	d.sources = e.Sources("ClCompile", tree.Cpp, nil)
	for header, strength := range e.Sources("ClInclude", tree.Cpp, nil) {
		// Tests also list the headers that they test.
		if !d.Test || repo.Holds(path.Dir(file), header) {
			d.sources[header] = strength
		}
	}
	e.Check("ProjectReference", "ClCompile")
	e.Underlie(d.Project)
	return d
}

// compilerMetadata is what compilation reads.
var compilerMetadata = []string{
	"PreprocessorDefinitions", "UndefinePreprocessorDefinitions", "AdditionalIncludeDirectories",
	"ForcedIncludeFiles", "LanguageStandard", "RuntimeLibrary", "AdditionalOptions",
}

func compilation(e *msbuild.Evaluation, metadata func(name string) msbuild.Value) project.Compilation {
	extra := compiler.Interpret(compiler.Flags(compiler.Split(metadata("AdditionalOptions").String(), true), true))
	standard := repo.CppVersion(strings.TrimPrefix(metadata("LanguageStandard").String(), "stdcpp"))
	implied, unset := platformMacros(e.Get("Platform"))
	implied = append(implied, impliedMacros(e)...)
	runtime := metadata("RuntimeLibrary").String()
	if strings.Contains(runtime, "Debug") || runtime == "" && e.Is("UseDebugLibraries", "true") {
		implied = append(implied, "_DEBUG")
	}
	folders := e.SearchFolders(metadata("AdditionalIncludeDirectories"))
	for _, written := range extra.SearchOrder() {
		if folder, presence := e.Find(e.Folder, written); presence == repo.Folder {
			folders = append(folders, folder)
		}
	}
	folders = repo.Unique(slices.Concat(folders,
		e.SearchFolders(e.Property("IncludePath")), e.SearchFolders(e.Property("ExternalIncludePath"))))
	forced := append(metadata("ForcedIncludeFiles").Strings(), extra.Forced...)
	return project.Compilation{
		Version:        cmp.Or(extra.Version, standard),
		Defines:        repo.Macros(slices.Concat(implied, metadata("PreprocessorDefinitions").Strings(), extra.Macros)),
		Undefines:      slices.Concat(unset, metadata("UndefinePreprocessorDefinitions").Strings(), extra.Undefines),
		IncludePaths:   folders,
		ForcedIncludes: e.FindIn(append([]string{e.Folder}, folders...), forced),
	}
}

// platformMacros says how a platform's predefined macros differ from those of x64.
func platformMacros(platform string) (set, unset []string) {
	switch strings.ToLower(platform) {
	case "win32", "x86":
		return []string{"_M_IX86=600"}, []string{"_WIN64", "_M_X64", "_M_AMD64"}
	case "arm":
		return []string{"_M_ARM=7"}, []string{"_WIN64", "_M_X64", "_M_AMD64"}
	case "arm64":
		return []string{"_M_ARM64"}, []string{"_M_X64", "_M_AMD64"}
	}
	return nil, nil
}

// chooseConfiguration takes Debug|x64, or the listed configuration that is most like it.
func chooseConfiguration(root *msbuild.Element) (configuration, platform string) {
	best, bestScore := "Debug|x64", -1
	for _, element := range root.Descendants("ProjectConfiguration") {
		name := element.Attribute("Include")
		if score := 2*strings.Count(name, "Debug") + strings.Count(name, "|x64"); score > bestScore {
			best, bestScore = name, score
		}
	}
	configuration, platform, _ = strings.Cut(best, "|")
	return configuration, platform
}

// impliedMacros returns the macros that the toolset derives from properties.
func impliedMacros(e *msbuild.Evaluation) []string {
	var macros []string
	switch {
	case e.Is("CharacterSet", "Unicode"):
		macros = append(macros, "UNICODE", "_UNICODE")
	case e.Is("CharacterSet", "MultiByte"):
		macros = append(macros, "_MBCS")
	}
	if e.Is("ConfigurationType", "DynamicLibrary") {
		macros = append(macros, "_WINDLL")
	}
	return macros
}
