package visualstudio

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/msbuild"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// csproj is an evaluated C# project.
type csproj struct {
	*msbuild.Evaluation
	sdk       string // "" for the old format
	framework msbuild.Framework
}

func (v reader) csharp(file string) draft {
	d := draft{
		Project: &project.Project{
			Name: repo.Stem(file), Kind: project.CSharp, Path: file, Language: tree.CSharp, Assembly: repo.Stem(file),
		},
	}
	c := csproj{Evaluation: v.start(file)}
	root := v.Document(file)
	if root == nil {
		d.Opaque = true
		v.Claim(d.Project, repo.Reached, v.Below(c.Folder, tree.CSharp)...)
		return d
	}
	// A first pass finds the frameworks and the platform, on which the real one depends.
	c.sdk, _, _ = strings.Cut(sdkOf(root), "/")
	c.Trial = true
	c.evaluate()
	first := c
	frameworks := c.Property("TargetFrameworks").Strings()
	if single := c.Get("TargetFramework"); single != "" {
		frameworks = []string{single}
	}
	framework := newestFramework(frameworks)
	c = v.build(first, framework, false)

	d.Assembly = c.Get("AssemblyName")
	d.RootNamespace = strings.NewReplacer("-", "_", " ", "_").Replace(c.Get("RootNamespace"))
	d.Version = c.languageVersion()
	d.Defines = repo.Symbols(c.symbols())
	d.Usings = c.usings()
	d.Packages = c.packages()
	d.Dotnet = c.dotnet(framework)
	d.Testing = c.testing(d.Packages)
	d.InternalsVisible = c.friends()
	d.Test = c.isTest() || c.sdk == "" && isNamedAsTests(d.Name, c.Path)
	d.Opaque = c.isOpaque()
	d.DirectOnly = c.Is("DisableTransitiveProjectReferences", "true")
	d.sources = c.Sources("Compile", tree.CSharp, c.defaultSources())
	for _, file := range c.generatedSources() {
		d.sources[file] = repo.Listed
	}
	d.otherSources = c.OtherSources("Compile", tree.CSharp)
	d.addReferences(c.Evaluation, slices.Concat(c.Items("ProjectReference"), c.OtherItems("ProjectReference")))
	d.addAssemblies(c.Evaluation, slices.Concat(c.Items("Reference"), c.OtherItems("Reference")))
	for _, other := range frameworks {
		if other != framework {
			d.addFramework(v.build(first, other, true))
		}
	}
	c.Check("ProjectReference", "Reference", "Compile", "Using", "DefineConstants")
	c.Underlie(d.Project)
	return d
}

// build evaluates a project for one framework, with what a first pass found.
func (v reader) build(first csproj, framework string, trial bool) csproj {
	c := csproj{Evaluation: v.start(first.Path), sdk: first.sdk}
	c.Trial = trial
	c.Fix("TargetFramework", framework)
	c.Fix("Platform", cmp.Or(first.Get("Platform"), "AnyCPU"))
	// The packages of a test framework set this.
	c.Set("IsTestProject", map[bool]string{true: "true"}[first.isTest()])
	c.Vary("Platform")
	if len(first.Property("TargetFrameworks").Strings()) > 1 {
		c.Vary("TargetFramework")
	}
	c.evaluate()
	return c
}

// addFramework takes the references of another target framework, whose paths may come from other properties.
func (d *draft) addFramework(c csproj) {
	items := c.Items("ProjectReference")
	for i := range items {
		items[i].Conditional = true
	}
	d.addReferences(c.Evaluation, items)
}

func (c *csproj) isTest() bool {
	return c.Is("IsTestProject", "true") || slices.ContainsFunc(append(c.packages(), c.sdk), isTestFramework)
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

func (c *csproj) defaultSources() []string {
	if isFileBased(c.Path) {
		return []string{c.Path}
	}
	if c.sdk == "" || strings.HasPrefix(c.sdk, "Microsoft.Build.") || c.Is("EnableDefaultItems", "false") ||
		c.Is("EnableDefaultCompileItems", "false") {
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
	runners := []string{"microsoft.net.test.sdk", "xunit", "xunit.v3", "nunit", "nunit.framework", "tunit"}
	return slices.Contains(runners, name) ||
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
			"Microsoft.AspNetCore.Builder", "Microsoft.AspNetCore.Hosting", "Microsoft.AspNetCore.Http",
			"Microsoft.AspNetCore.Routing")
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
