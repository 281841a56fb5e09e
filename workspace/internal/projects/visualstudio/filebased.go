package visualstudio

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/msbuild"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

func isFileBased(projectFile string) bool { return repo.HasExtension(projectFile, ".cs") }

// fileBasedApps makes a project of each source that no project compiles, and that starts with "#:" or "#!" lines.
func (v reader) fileBasedApps(owned map[string]bool) []draft {
	loose := slices.DeleteFunc(v.Below(".", tree.CSharp), func(file string) bool { return owned[file] })
	var apps []string
	for i, isApp := range repo.Map(loose, v.hasDirectives) {
		if isApp {
			apps = append(apps, loose[i])
			owned[loose[i]] = true
		}
	}
	return repo.Map(apps, func(file string) draft {
		v.Supply(file, v.virtualProject(file))
		return v.csharp(file)
	})
}

// hasDirectives looks only at the start of a file, so that few edits call for a new discovery.
func (v reader) hasDirectives(file string) bool {
	head := "\n" + repo.WithLineFeeds(v.Disk.Head(file))
	return strings.HasPrefix(head, "\n#!") || strings.Contains(head, "\n#:")
}

// virtualProject returns the project that the SDK makes of a file's directives.
func (v reader) virtualProject(file string) *msbuild.Element {
	at := repo.Start(file)
	properties := &msbuild.Element{Place: at, Name: "PropertyGroup"}
	items := &msbuild.Element{Place: at, Name: "ItemGroup"}
	root := &msbuild.Element{Place: at, Name: "Project", Children: []*msbuild.Element{properties, items}}
	set := func(name, value string) {
		properties.Children = append(properties.Children, &msbuild.Element{Place: at, Name: name, Text: value})
	}
	include := func(itemType, value string) {
		attributes := []msbuild.Attribute{{Name: "Include", Value: value}}
		items.Children = append(items.Children, &msbuild.Element{Place: at, Name: itemType, Attributes: attributes})
	}
	set("OutputType", "Exe")
	set("TargetFramework", "net10.0")
	set("ImplicitUsings", "enable")
	text, _ := v.Read(file)
	for i, line := range strings.Split(text, "\n") {
		at.Line = i + 1
		directive, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		value = strings.Trim(value, " \t\"")
		name, _, _ := strings.Cut(value, "@")
		switch directive {
		case "#:sdk":
			root.Attributes = append(root.Attributes, msbuild.Attribute{Name: "Sdk", Value: name})
		case "#:package":
			include("PackageReference", name)
		case "#:project":
			include("ProjectReference", v.projectAt(path.Dir(file), value))
		case "#:include":
			include("Compile", value)
		case "#:property":
			property, setting, _ := strings.Cut(value, "=")
			set(strings.TrimSpace(property), strings.Trim(setting, " \""))
		}
	}
	root.Attributes = append(root.Attributes, msbuild.Attribute{Name: "Sdk", Value: "Microsoft.NET.Sdk"})
	return root
}

// projectAt lets a folder stand for the one project in it.
func (v reader) projectAt(base, written string) string {
	if found := v.PathsLike(base, written+"/*.csproj"); len(found) == 1 {
		return repo.Absolute(found[0])
	}
	return written
}
