package cmake

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

const runtimeFolder = "RUNTIME_OUTPUT_DIRECTORY"

// programOf says where the build writes an executable (cmake-buildsystem, "Output Artifacts").
func (b *build) programOf(t *target) project.Program {
	source, _ := b.Join(".", b.cache["CMAKE_SOURCE_DIR"])
	if t.kind != "EXECUTABLE" {
		return project.Program{Source: source}
	}
	b.scope = t.directory.scope
	folder := cmp.Or(t.property(runtimeFolder), b.get("EXECUTABLE_OUTPUT_PATH"))
	name := cmp.Or(t.property("RUNTIME_OUTPUT_NAME"), t.property("OUTPUT_NAME"), t.name)
	file := path.Join(folder, t.property("PREFIX")+name+t.property("SUFFIX"))
	if !repo.IsAbsolute(file) {
		file = path.Join(b.get("CMAKE_CURRENT_BINARY_DIR"), file)
	}
	program := project.Program{Target: t.name, Source: source}
	if strings.Contains(file, "$<") || b.variesByConfiguration(t) {
		return program
	}
	if inBuild, found := repo.CutFolder(file, buildAnchor); found {
		program.Path = inBuild
	} else if inSource, found := repo.CutFolder(file, b.cache["CMAKE_SOURCE_DIR"]); found {
		program.Path = path.Join("..", inSource)
	}
	return program
}

// variesByConfiguration reports whether the build type, or a variable that we lack, has a say in an executable's path.
func (b *build) variesByConfiguration(t *target) bool {
	isDoubtful := func(e entry) bool { return e.doubtful }
	perConfiguration := []string{
		runtimeFolder + "_DEBUG", runtimeFolder + "_RELEASE", "OUTPUT_NAME_DEBUG", "DEBUG_POSTFIX",
	}
	for _, name := range perConfiguration {
		if value := t.property(name); value != "" && value != t.property(runtimeFolder) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Concat(t.properties[runtimeFolder], t.properties["OUTPUT_NAME"]), isDoubtful)
}

// initOutput gives a new target the folders that variables name for all.
func (b *build) initOutput(t *target) {
	for _, name := range []string{runtimeFolder, runtimeFolder + "_DEBUG", runtimeFolder + "_RELEASE"} {
		if folder := b.get("CMAKE_" + name); folder != "" {
			t.properties[name] = []entry{{list: folder}}
		}
	}
}

// noteSkipped keeps the executables of branches that were not taken, as when a test framework was not found.
// It takes the names and sources that are written out.
func (b *build) noteSkipped(commands []*command, d *directory, programs map[string]project.Program) {
	for _, c := range commands {
		for ; c != nil; c = c.otherwise {
			b.noteSkipped(c.body, d, programs)
			var w words
			for _, argument := range c.arguments {
				w = append(w, strings.Trim(argument.Value, `"`))
			}
			switch {
			case w.at(0) == "" || strings.Contains(w.at(0), "$"):
			case c.name == "add_subdirectory":
				b.noteSkippedFolder(d, w.at(0), programs)
			case c.name == "add_executable" && b.targets[w.at(0)] == nil:
				b.scope = d.scope
				t := &target{name: w.at(0), kind: "EXECUTABLE", directory: d, properties: properties{}}
				b.initOutput(t)
				for _, source := range w.from(1) {
					programs[path.Join(d.folder(), source)] = b.programOf(t)
				}
			}
		}
	}
}

func (b *build) noteSkippedFolder(outer *directory, written string, programs map[string]project.Program) {
	file := path.Join(outer.folder(), written, "CMakeLists.txt")
	if b.entered[path.Dir(file)] || b.open[file] {
		return
	}
	b.open[file] = true
	b.scope = outer.scope
	b.pushScope()
	b.set("CMAKE_CURRENT_BINARY_DIR", path.Join(b.get("CMAKE_CURRENT_BINARY_DIR"), written))
	b.noteSkipped(b.files[file], &directory{listFile: file, scope: b.scope}, programs)
}

// declareOptional tells the owners of sources about the executables that a build with other options would have.
func (b *build) declareOptional() {
	programs := map[string]project.Program{}
	for _, d := range b.directories {
		b.noteSkipped(b.files[d.listFile], d, programs)
	}
	if len(programs) == 0 {
		return
	}
	b.Amend(func(p *project.Project) {
		for _, file := range p.Files {
			if program, found := programs[file]; found {
				if p.Testing.Optional == nil {
					p.Testing.Optional = map[string]project.Program{}
				}
				p.Testing.Optional[file] = program
			}
		}
	})
}
