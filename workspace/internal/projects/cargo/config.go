package cargo

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/manifest"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// configure applies what holds for a build that starts in the folder of top: its overrides,
// and the configuration files there and above (Cargo book, "Configuration").
func (c reader) configure(top *pkg, packages []*pkg) {
	configs := c.configsAbove(top.folder)
	var paths, patches []override
	for _, config := range configs {
		base := path.Dir(path.Dir(config.Path))
		paths = append(paths, c.pathOverrides(config, base, packages)...)
		patches = append(patches, c.patches(config, base)...)
	}
	patches = append(patches, c.patches(top.File, top.folder)...)
	applyOverrides(top.members, slices.Concat(paths, patches, c.replacements(top)))
	options := cfgOptions(configs)
	for _, member := range top.members {
		member.project.Defines = append(member.project.Defines, options...)
		for _, config := range configs {
			c.BaseOn(member.project, config.Path)
		}
	}
}

// configsAbove returns the nearest first.
func (c reader) configsAbove(folder string) []manifest.File {
	var configs []manifest.File
	for ; ; folder = path.Dir(folder) {
		if files := c.FindIn([]string{folder}, []string{".cargo/config", ".cargo/config.toml"}); len(files) > 0 {
			configs = append(configs, c.configs.Get(files[0], func() manifest.File { return manifest.Read(c.Repo, files[0]) }))
		}
		if folder == "." {
			return configs
		}
	}
}

// cfgOptions returns what --cfg sets in rustflags. Those of our platform take the place of those of [build].
func cfgOptions(configs []manifest.File) []frontend.Define {
	var general, specific []string
	for _, config := range configs {
		general = append(general, config.Strings("build", "rustflags")...)
		for _, platform := range config.Sub("target").Keys() {
			if isOurPlatform(platform) {
				specific = append(specific, config.Strings("target", platform, "rustflags")...)
			}
		}
	}
	if specific == nil {
		specific = general
	}
	flags := strings.Fields(strings.ReplaceAll(strings.Join(specific, " "), "--cfg=", "--cfg "))
	var options []frontend.Define
	for i := 1; i < len(flags); i++ {
		if flags[i-1] == "--cfg" {
			name, value, _ := strings.Cut(flags[i], "=")
			options = append(options, frontend.Define{Name: name, Value: strings.Trim(value, `"`)})
		}
	}
	return repo.Unique(options)
}
