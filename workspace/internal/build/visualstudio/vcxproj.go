package visualstudio

import (
	"cmp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/build/msbuild"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/build/repo"
)

func (v reader) visualCpp(file string) draft {
	d := draft{Project: &project.Project{Name: repo.Stem(file), Kind: project.VisualCpp, Path: file, Language: tree.Cpp, MicrosoftCompiler: true}}
	root := v.Document(file)
	if root == nil {
		return d
	}
	e := v.start(file)
	configuration, platform := chooseConfiguration(root)
	e.Fix("Configuration", configuration)
	e.Fix("Platform", platform)
	e.Set("ProjectName", d.Name)
	e.ImportAbove("Directory.Build.props")
	e.Import(file)
	e.ImportAbove("Directory.Build.targets")

	d.Name = cmp.Or(e.Get("ProjectName"), d.Name)
	d.Version = repo.CppVersion(strings.TrimPrefix(e.Definition("ClCompile", "LanguageStandard").String(), "stdcpp"))
	d.Defines = repo.Macros(append(impliedMacros(e), e.Definition("ClCompile", "PreprocessorDefinitions").Strings()...))
	d.Undefines = e.Definition("ClCompile", "UndefinePreprocessorDefinitions").Strings()
	d.IncludePaths = repo.Unique(append(
		e.SearchFolders(e.Definition("ClCompile", "AdditionalIncludeDirectories")), e.SearchFolders(e.Property("IncludePath"))...))
	d.ForcedIncludes = v.FindIn(append([]string{e.Folder}, d.IncludePaths...), e.Definition("ClCompile", "ForcedIncludeFiles").Strings())
	if name := e.Property("TargetName"); e.Is("ConfigurationType", "DynamicLibrary") && name.Known() {
		d.Library = cmp.Or(name.String(), d.Name)
	}
	d.Testing.Program = nativeProgram(e, d.Name)
	d.addReferences(e, project.Public)
	v.claim(d.Project, e.Sources("ClCompile", tree.Cpp, nil))
	v.claim(d.Project, e.Sources("ClInclude", tree.Cpp, nil))
	return d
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
