package visualstudio

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/msbuild"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

const newestCSharp = 14

// newestFramework prefers .NET to .NET Standard, and that to .NET Framework.
func newestFramework(monikers []string) string {
	if len(monikers) == 0 {
		return ""
	}
	oldestFirst := []msbuild.Family{msbuild.Classic, msbuild.Standard, msbuild.Core}
	return slices.MaxFunc(monikers, func(x, y string) int {
		a, b := msbuild.ParseFramework(x), msbuild.ParseFramework(y)
		byFamily := slices.Index(oldestFirst, a.Family) - slices.Index(oldestFirst, b.Family)
		return cmp.Or(byFamily, repo.CompareVersions(a.Version, b.Version))
	})
}

func major(f msbuild.Framework) int {
	const most = 99
	text, _, _ := strings.Cut(f.Version, ".")
	number, _ := strconv.Atoi(text)
	return min(number, most)
}

// languageVersion gives the framework's default only when no unseen import could have set another.
func (c *csproj) languageVersion() string {
	written := strings.ToLower(strings.TrimSuffix(c.Get("LangVersion"), ".0"))
	switch f := c.framework; {
	case slices.Contains([]string{"latest", "latestmajor", "preview", "default"}, written):
		return strconv.Itoa(newestCSharp)
	case frontend.IsVersion(tree.CSharp, strings.TrimPrefix(written, "iso-")):
		return strings.TrimPrefix(written, "iso-")
	case written != "" || c.Partial || f.Family == "":
		return ""
	case f.Family == msbuild.Core && f.AtLeast("5"):
		return strconv.Itoa(min(major(f)+4, newestCSharp)) // .NET 5 came with C# 9, and both go up each year
	case f.Family == msbuild.Core && f.AtLeast("3"), f.Family == msbuild.Standard && f.AtLeast("2.1"):
		return "8"
	}
	return "7.3"
}

// families has the prefix of each family's symbols, what stands for a dot in them, and its releases before .NET 5.
var families = map[msbuild.Family]struct{ name, prefix, dot, releases string }{
	msbuild.Core:     {"NETCOREAPP", "NETCOREAPP", "_", "1.0 1.1 2.0 2.1 2.2 3.0 3.1"},
	msbuild.Standard: {"NETSTANDARD", "NETSTANDARD", "_", "1.0 1.1 1.2 1.3 1.4 1.5 1.6 2.0 2.1"},
	msbuild.Classic: {
		"NETFRAMEWORK", "NET", "", "2.0 3.0 3.5 4.0 4.5 4.5.1 4.5.2 4.6 4.6.1 4.6.2 4.7 4.7.1 4.7.2 4.8 4.8.1",
	},
}

func frameworkSymbols(f msbuild.Framework) []string {
	family, known := families[f.Family]
	if !known {
		return nil
	}
	symbol := func(prefix, version string) string { return prefix + strings.ReplaceAll(version, ".", family.dot) }
	symbols := []string{family.name, symbol(family.prefix, f.Version)}
	if f.Family == msbuild.Core && f.AtLeast("5") {
		symbols = []string{family.name, "NET", symbol("NET", f.Version)}
		for release := 5; release <= major(f); release++ {
			symbols = append(symbols, "NET"+strconv.Itoa(release)+"_0_OR_GREATER")
		}
		if f.Platform != "" {
			symbols = append(symbols, platformSymbols(f)...)
		}
	}
	for release := range strings.FieldsSeq(family.releases) {
		if f.AtLeast(release) {
			symbols = append(symbols, symbol(family.prefix, release)+"_OR_GREATER")
		}
	}
	return symbols
}

// platformDefaults has the platform version that each release of .NET takes, from .NET 6 on.
var platformDefaults = map[string][]string{
	"windows":     {"7.0"},
	"android":     {"31.0", "33.0", "34.0", "35.0", "36.0"},
	"ios":         {"15.0", "16.1", "17.2", "18.0", "26.0"},
	"tvos":        {"15.1", "16.1", "17.1", "18.0", "26.0"},
	"maccatalyst": {"15.0", "16.1", "17.2", "18.0", "26.0"},
	"macos":       {"12.0", "13.0", "14.2", "15.0", "26.0"},
	"browser":     {"1.0"},
}

func platformVersion(f msbuild.Framework) string {
	defaults := platformDefaults[f.Platform]
	switch {
	case f.PlatformVersion == "" && defaults != nil:
		return defaults[min(max(major(f)-6, 0), len(defaults)-1)]
	case f.PlatformVersion != "" && !strings.Contains(f.PlatformVersion, "."):
		return f.PlatformVersion + ".0"
	case f.Platform == "windows" && strings.Count(f.PlatformVersion, ".") == 2:
		return f.PlatformVersion + ".0"
	}
	return f.PlatformVersion
}

var windowsReleases = strings.Fields(`7.0 8.0
	10.0.17763.0 10.0.18362.0 10.0.19041.0 10.0.20348.0 10.0.22000.0 10.0.22621.0 10.0.26100.0`)

// platformReleases lists more releases than Apple's platforms had, as no code asks for the others.
func platformReleases(platform string) []string {
	if platform == "windows" {
		return windowsReleases
	}
	first, minors := 10, 7
	if platform == "android" {
		first, minors = 21, 1
	}
	var releases []string
	for release := first; release < 50; release++ {
		for minor := range minors {
			releases = append(releases, fmt.Sprintf("%d.%d", release, minor))
		}
	}
	return releases
}

func platformSymbols(f msbuild.Framework) []string {
	name := strings.ToUpper(f.Platform)
	if f.PlatformVersion == "" {
		return []string{name}
	}
	symbol := func(version string) string { return name + strings.ReplaceAll(version, ".", "_") }
	symbols := []string{name, symbol(f.PlatformVersion), symbol(f.PlatformVersion) + "_OR_GREATER"}
	for _, release := range platformReleases(f.Platform) {
		if repo.CompareVersions(release, f.PlatformVersion) < 0 {
			symbols = append(symbols, symbol(release)+"_OR_GREATER")
		}
	}
	return symbols
}
