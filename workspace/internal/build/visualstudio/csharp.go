package visualstudio

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/build/msbuild"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/build/repo"
)

// csproj is an evaluated C# project.
type csproj struct {
	*msbuild.Evaluation
	sdk       string // "" for the old format
	framework msbuild.Framework
}

func (v reader) csharp(file string) draft {
	d := draft{Project: &project.Project{Name: repo.Stem(file), Kind: project.CSharp, Path: file, Language: tree.CSharp, Assembly: repo.Stem(file)}}
	c := csproj{Evaluation: v.start(file)}
	root := v.Document(file)
	if root == nil {
		v.Claim(d.Project, repo.Reached, v.Below(c.Folder, tree.CSharp)...)
		return d
	}
	// A first pass finds the frameworks and the platform, on which the real one depends.
	c.sdk, c.Trial = sdkOf(root), true
	c.evaluate()
	framework := cmp.Or(c.Get("TargetFramework"), newestFramework(c.Property("TargetFrameworks").Strings()))
	platform := cmp.Or(c.Get("Platform"), "AnyCPU")
	c.Evaluation = v.start(file)
	c.Fix("TargetFramework", framework)
	c.Fix("Platform", platform)
	c.evaluate()

	d.Assembly, d.Version, d.Defines, d.Usings = c.Get("AssemblyName"), c.languageVersion(), repo.Symbols(c.symbols()), c.usings()
	d.Packages = c.packages()
	d.Testing = c.testing(d.Packages)
	d.InternalsVisible = c.friends()
	d.Test = c.Is("IsTestProject", "true") || slices.ContainsFunc(append(d.Packages, c.sdk), isTestFramework)
	if c.sdk == "" || c.Is("DisableTransitiveProjectReferences", "true") {
		d.addReferences(c.Evaluation, project.Private)
	} else {
		d.addReferences(c.Evaluation, project.Public)
	}
	v.claim(d.Project, c.Sources("Compile", tree.CSharp, c.defaultSources()))
	v.Claim(d.Project, repo.Listed, c.generatedSources()...)
	return d
}

func sdkOf(root *msbuild.Element) string {
	sdk := root.Attribute("Sdk")
	for _, child := range root.Children {
		if child.Name == "Sdk" {
			sdk = cmp.Or(sdk, child.Attribute("Name"))
		}
		sdk = cmp.Or(sdk, child.Attribute("Sdk"))
	}
	return sdk
}

// evaluate puts the project between the files and defaults that the SDK puts around it.
func (c *csproj) evaluate() {
	c.Fix("Configuration", "Debug")
	c.ImportAbove("Directory.Build.props")
	c.ImportAbove("Directory.Packages.props")
	if c.sdk != "" {
		c.Partial = c.Partial || !strings.HasPrefix(c.sdk, "Microsoft.NET.Sdk")
		c.Default("AssemblyName", "$(MSBuildProjectName)")
		c.Default("RootNamespace", "$(MSBuildProjectName)")
		c.Set("DefineConstants", "$(DefineConstants);TRACE")
	}
	c.Import(c.Path)
	c.Default("AssemblyName", "$(MSBuildProjectName)")
	c.framework = msbuild.ParseFramework(cmp.Or(c.Get("TargetFramework"), "net"+strings.TrimPrefix(c.Get("TargetFrameworkVersion"), "v")))
	c.Default("TargetFrameworkIdentifier", string(c.framework.Family))
	c.Default("TargetFrameworkVersion", "v"+c.framework.Version)
	c.ImportAbove("Directory.Build.targets")
}

func (c *csproj) defaultSources() []string {
	if c.sdk == "" || strings.HasPrefix(c.sdk, "Microsoft.Build.") || c.Is("EnableDefaultItems", "false") || c.Is("EnableDefaultCompileItems", "false") {
		return nil
	}
	excluded := c.Matches(c.Property("DefaultItemExcludes"), tree.CSharp)
	return slices.DeleteFunc(c.Below(c.Folder, tree.CSharp), func(file string) bool {
		rest, _ := repo.CutFolder(file, c.Folder)
		hidden := strings.Contains("/"+rest[:strings.LastIndexByte(rest, '/')+1], "/.")
		return excluded[file] || hidden || repo.Holds("bin", rest) || repo.Holds("obj", rest)
	})
}

// generatedSources returns the saved output of source generators. Projects remove it from
// their items only because the compiler adds it again.
func (c *csproj) generatedSources() []string {
	folder, presence := c.Find(c.Folder, c.Get("CompilerGeneratedFilesOutputPath"))
	if !c.Is("EmitCompilerGeneratedFiles", "true") || presence != repo.Folder || repo.Holds(folder, c.Folder) {
		return nil
	}
	return c.Below(folder, tree.CSharp)
}

func (c *csproj) symbols() []string {
	symbols := strings.FieldsFunc(c.Get("DefineConstants"), func(r rune) bool { return r == ';' || r == ',' || r <= ' ' })
	if c.sdk == "" {
		return symbols
	}
	symbols = append(symbols, "DEBUG")
	if c.Is("DisableImplicitFrameworkDefines", "true") {
		return symbols
	}
	return append(symbols, frameworkSymbols(c.framework)...)
}

func (c *csproj) packages() []string {
	var names []string
	for _, item := range slices.Concat(c.Items("PackageReference"), c.Items("Reference")) {
		if name, _, _ := strings.Cut(item.String(), ","); name != "" && !strings.ContainsAny(name, `/\`) {
			names = append(names, name)
		}
	}
	return repo.Unique(names)
}

func isTestFramework(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains([]string{"microsoft.net.test.sdk", "xunit", "xunit.v3", "nunit", "nunit.framework", "tunit"}, name) ||
		strings.HasPrefix(name, "mstest")
}

func (c *csproj) friends() []string {
	var friends []string
	add := func(assembly msbuild.Value) {
		name, _, _ := strings.Cut(assembly.String(), ",")
		friends = append(friends, name)
	}
	for _, item := range c.Items("InternalsVisibleTo") {
		add(item.Value)
	}
	for _, item := range c.Items("AssemblyAttribute") {
		if strings.Contains(item.String(), "InternalsVisibleTo") {
			add(c.Metadata(item, "_Parameter1"))
		}
	}
	if c.TargetsAdd("InternalsVisibleTo") {
		friends = append(friends, "")
	}
	return repo.Unique(friends)
}

func (c *csproj) usings() []project.Using {
	var usings []project.Using
	for _, item := range c.Items("Using", c.implicitUsings()...) {
		usings = append(usings, project.Using{
			Name: item.String(), Alias: c.Metadata(item, "Alias").String(), Static: c.Metadata(item, "Static").Is("true"),
		})
	}
	return repo.Unique(usings)
}

func (c *csproj) implicitUsings() []string {
	if !c.Is("ImplicitUsings", "true", "enable") {
		return nil
	}
	names := []string{"System", "System.Collections.Generic", "System.Linq", "System.Threading", "System.Threading.Tasks"}
	if !c.Is("UseWPF", "true") {
		names = append(names, "System.IO")
		if c.framework.Family != msbuild.Classic {
			names = append(names, "System.Net.Http")
		}
	}
	if c.Is("UseWindowsForms", "true") {
		names = append(names, "System.Drawing", "System.Windows.Forms")
	}
	if c.sdk == "Microsoft.NET.Sdk.Web" {
		names = append(names, "System.Net.Http.Json",
			"Microsoft.AspNetCore.Builder", "Microsoft.AspNetCore.Hosting", "Microsoft.AspNetCore.Http", "Microsoft.AspNetCore.Routing")
	}
	if c.sdk == "Microsoft.NET.Sdk.Web" || c.sdk == "Microsoft.NET.Sdk.Worker" {
		names = append(names, "Microsoft.Extensions.Configuration", "Microsoft.Extensions.DependencyInjection",
			"Microsoft.Extensions.Hosting", "Microsoft.Extensions.Logging")
	}
	return names
}

// aliases returns the extern aliases of a reference, with "" for the global one.
func aliases(list string) []string {
	names := strings.Split(list, ",")
	for i, name := range names {
		if names[i] = strings.TrimSpace(name); names[i] == "global" {
			names[i] = ""
		}
	}
	return names
}
