package visualstudio

import (
	"cmp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/msbuild"
)

// sdkMarks are the properties by which each SDK makes itself known before any file is read.
var sdkMarks = map[string][]string{
	"Microsoft.NET.Sdk.Web":               {"UsingMicrosoftNETSdkWeb", "UsingMicrosoftNETSdkRazor"},
	"Microsoft.NET.Sdk.Razor":             {"UsingMicrosoftNETSdkRazor"},
	"Microsoft.NET.Sdk.BlazorWebAssembly": {"UsingMicrosoftNETSdkBlazorWebAssembly", "UsingMicrosoftNETSdkRazor"},
	"Microsoft.NET.Sdk.Worker":            {"UsingMicrosoftNETSdkWorker"},
}

// evaluate puts the project between the files and defaults that the SDK puts around it.
func (c *csproj) evaluate() {
	c.Fix("Configuration", "Debug")
	c.Set("OS", "Unix")
	c.Set("MSBuildRuntimeType", "Core")
	c.Vary("Configuration", "OS", "MSBuildRuntimeType")
	if c.sdk != "" {
		c.Set("UsingMicrosoftNETSdk", "true")
	}
	for _, mark := range sdkMarks[c.sdk] {
		c.Set(mark, "true")
	}
	c.ImportAbove("Directory.Build.props")
	c.ImportAbove("Directory.Packages.props")
	if c.sdk != "" {
		c.setEarlyDefaults()
	}
	c.Import(c.Path)
	c.setLateDefaults()
	c.ImportAbove("Directory.Build.targets")
}

func (c *csproj) setEarlyDefaults() {
	c.Partial = c.Partial || !strings.HasPrefix(c.sdk, "Microsoft.NET.Sdk")
	switch strings.TrimPrefix(c.sdk, "Microsoft.NET.Sdk.") {
	case "Web", "Worker", "BlazorWebAssembly":
		c.Set("OutputType", "Exe")
		c.Default("IsPackable", "false")
	}
	c.Default("OutputType", "Library")
	c.Default("Configurations", "Debug;Release")
	c.Default("Platforms", "AnyCPU")
	c.Default("AssemblyName", "$(MSBuildProjectName)")
	c.Default("RootNamespace", "$(MSBuildProjectName)")
	c.Set("DefineConstants", "$(DefineConstants);TRACE")
}

func (c *csproj) setLateDefaults() {
	classic := "net" + strings.TrimPrefix(c.Get("TargetFrameworkVersion"), "v")
	c.framework = msbuild.ParseFramework(cmp.Or(c.Get("TargetFramework"), classic))
	c.Default("AssemblyName", "$(MSBuildProjectName)")
	c.Default("TargetName", "$(AssemblyName)")
	c.Default("Language", "C#")
	c.Default("TargetFrameworkIdentifier", string(c.framework.Family))
	c.Default("TargetFrameworkVersion", "v"+c.framework.Version)
	c.Default("TargetFrameworkMoniker", "$(TargetFrameworkIdentifier),Version=$(TargetFrameworkVersion)")
	if c.sdk == "" {
		return
	}
	c.Default("TargetPlatformIdentifier", c.framework.Platform)
	c.Default("TargetPlatformVersion", platformVersion(c.framework))
	c.framework.PlatformVersion = c.Get("TargetPlatformVersion")
	c.Default("EnableDefaultItems", "true")
	c.Default("EnableDefaultCompileItems", "true")
	if c.Get("TargetFrameworks") != "" {
		c.Vary("TargetFrameworkIdentifier", "TargetFrameworkVersion", "TargetPlatformIdentifier")
	}
}
