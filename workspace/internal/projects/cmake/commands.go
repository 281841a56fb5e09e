package cmake

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/compiler"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// builtins are the commands that bear on targets. All others do nothing.
var builtins map[string]func(*build, *command, words)

// The table is filled here because some of its commands run others.
func init() {
	builtins = map[string]func(*build, *command, words){
		"set":                    (*build).setVariable,
		"unset":                  (*build).unsetVariable,
		"option":                 (*build).option,
		"cmake_dependent_option": (*build).dependentOption,
		"cmake_parse_arguments":  (*build).parseArguments,
		"list":                   (*build).list,
		"string":                 (*build).string,
		"math":                   (*build).math,
		"file":                   (*build).file,
		"get_filename_component": (*build).filenameComponent,
		"cmake_path":             (*build).cmakePath,
		"aux_source_directory":   (*build).sourcesOfFolder,

		"check_include_file":      (*build).checkHeaders,
		"check_include_files":     (*build).checkHeaders,
		"check_include_file_cxx":  (*build).checkHeaders,
		"check_function_exists":   (*build).checkSymbol,
		"check_symbol_exists":     (*build).checkSymbol,
		"check_cxx_symbol_exists": (*build).checkSymbol,
		"check_library_exists":    (*build).checkLibrary,
		"find_library":            (*build).findFile,
		"find_path":               (*build).findFile,
		"execute_process":         (*build).executeProcess,
		"configure_file":          (*build).configureFile,

		"project":              (*build).project,
		"include":              (*build).include,
		"add_subdirectory":     (*build).addSubdirectory,
		"find_package":         (*build).findPackage,
		"pkg_check_modules":    (*build).findPackage,
		"fetchcontent_declare": (*build).findPackage,

		"add_library":                 (*build).addTarget,
		"add_executable":              (*build).addTarget,
		"qt_add_library":              (*build).addTarget,
		"qt_add_executable":           (*build).addTarget,
		"pybind11_add_module":         (*build).addTarget,
		"nanobind_add_module":         (*build).addTarget,
		"add_dependencies":            (*build).addDependencies,
		"add_test":                    (*build).addTest,
		"gtest_discover_tests":        (*build).addTest,
		"catch_discover_tests":        (*build).addTest,
		"set_target_properties":       (*build).setTargetProperties,
		"set_source_files_properties": (*build).setSourceProperties,
		"get_source_file_property":    (*build).getSourceProperty,
		"get_target_property":         (*build).getTargetProperty,
		"set_property":                (*build).setProperty,
		"get_property":                (*build).getProperty,

		"target_sources":             targetCommand(sources),
		"target_include_directories": targetCommand(includeFolders),
		"target_compile_definitions": targetCommand(definitions),
		"target_compile_options":     targetCommand(options),
		"target_compile_features":    targetCommand(features),
		"target_precompile_headers":  targetCommand(precompiled),
		"target_link_libraries":      targetCommand(links),
		"include_directories":        (*build).includeDirectories,
		"add_compile_definitions":    directoryCommand(definitions),
		"add_definitions":            directoryCommand(flagDefinitions),
		"remove_definitions":         (*build).removeDefinitions,
		"add_compile_options":        directoryCommand(options),
		"link_libraries":             directoryCommand(links),
	}
}

// builtin also takes _name, by which a routine reaches the command that it replaced.
func (b *build) builtin(c *command) {
	if run := builtins[strings.TrimPrefix(c.name, "_")]; run != nil {
		w := b.words(c)
		b.checkKnown(c)
		run(b, c, w)
	}
}

func (b *build) setVariable(_ *command, w words) {
	name, values := w.at(0), w.from(1)
	switch cached, rest := values.cut("CACHE"); {
	case len(rest) >= 2:
		if _, defined := b.cache[name]; !defined || rest.has("FORCE") || rest.has("INTERNAL") {
			b.cache[name] = strings.Join(cached, ";")
		}
	case values.at(len(values)-1) == "PARENT_SCOPE":
		b.setInParent(name, new(strings.Join(values[:len(values)-1], ";")))
	default:
		b.setOrUnset(name, values)
	}
}

func (b *build) setOrUnset(name string, values words) {
	if b.scope.variables[name] = nil; len(values) > 0 {
		b.set(name, values...)
	}
}

func (b *build) unsetVariable(_ *command, w words) {
	switch w.at(1) {
	case "CACHE":
		delete(b.cache, w.at(0))
	case "PARENT_SCOPE":
		b.setInParent(w.at(0), nil)
	default:
		b.setOrUnset(w.at(0), nil)
	}
}

func (b *build) option(_ *command, w words) {
	if _, defined := b.lookup(w.at(0)); !defined {
		b.cache[w.at(0)] = cmp.Or(w.at(2), "OFF")
	}
}

func (b *build) dependentOption(c *command, w words) {
	for _, text := range splitList(w.at(3)) {
		test := new(command)
		for word := range strings.FieldsSeq(strings.NewReplacer("(", " ( ", ")", " ) ", `"`, "").Replace(text)) {
			if bracketOpening(word) == 0 {
				test.arguments = append(test.arguments, lexer.Token{Value: word})
			}
		}
		if !b.holds(test) {
			b.set(w.at(0), w.at(4))
			return
		}
	}
	b.option(c, w)
}

func (b *build) project(_ *command, w words) {
	name, version := w.at(0), words(strings.Split(w.after("VERSION"), "."))
	isTop := b.get("CMAKE_CURRENT_SOURCE_DIR") == b.get("CMAKE_SOURCE_DIR")
	b.set("PROJECT_NAME", name)
	if isTop {
		b.cache["CMAKE_PROJECT_NAME"] = name
	}
	for suffix, value := range map[string]string{
		"_SOURCE_DIR": b.get("CMAKE_CURRENT_SOURCE_DIR"), "_BINARY_DIR": b.get("CMAKE_CURRENT_BINARY_DIR"),
		"_IS_TOP_LEVEL": map[bool]string{true: "ON", false: "OFF"}[isTop],
		"_VERSION":      w.after("VERSION"), "_VERSION_MAJOR": version.at(0), "_VERSION_MINOR": version.at(1),
		"_VERSION_PATCH": version.at(2),
	} {
		b.set("PROJECT"+suffix, value)
		b.cache[name+suffix] = value
	}
}

// include passes over a module that is not in CMAKE_MODULE_PATH, as it is one of CMake's own.
func (b *build) include(c *command, w words) {
	written, folder := w.at(0), b.directory.folder()
	if written == "CTest" {
		b.option(c, words{"BUILD_TESTING", "", "ON"})
	}
	for _, modules := range b.getList("CMAKE_MODULE_PATH") {
		if file, found := b.FindFile(folder, modules+"/"+written+".cmake"); found {
			b.runFile(file, c)
			return
		}
	}
	file, found := b.FindFile(folder, written)
	if !found && !w.has("OPTIONAL") && strings.ContainsAny(written, "./") {
		file, found = b.locate(c, repo.ImportedFile, folder, written)
	}
	if found {
		b.runFile(file, c)
	}
}

func (b *build) addSubdirectory(c *command, w words) {
	if b.checkVariables(c); w.at(0) == "" {
		return
	}
	if file, found := b.locate(c, repo.ProjectFile, b.directory.folder(), w.at(0)+"/CMakeLists.txt"); found {
		below, _ := repo.CutFolder(path.Dir(file), b.directory.folder())
		b.enter(file, cmp.Or(w.without("EXCLUDE_FROM_ALL", "SYSTEM").at(1), below), w.has("SYSTEM"), c)
	}
}

// locate follows a path and reports one that leads nowhere, unless it leads into the build tree or the system,
// or is a failed search.
func (b *build) locate(c *command, need repo.Need, folder, written string) (string, bool) {
	if rest, unset := strings.CutPrefix(written, unsetAnchor); unset {
		name, _, _ := strings.Cut(rest, "/")
		b.reportUnset(c, name)
		return "", false
	}
	if strings.HasSuffix(written, "-NOTFOUND") {
		return "", false
	}
	isForeign := strings.HasPrefix(written, buildAnchor) || compiler.IsSystemPath(written)
	if _, inside := b.Join(folder, written); !inside && isForeign {
		return "", false
	}
	return b.Require(c, need, folder, written)
}

// qtVersions stand for the newest release of each major version, as QT_VERSION spells it.
var qtVersions = map[string]string{"Qt4": "0x040807", "Qt5": "0x050F02", "Qt6": "0x060800"}

func (b *build) findPackage(_ *command, w words) {
	name := w.at(0)
	b.packages = append(b.packages, strings.ToLower(name))
	isCertain := w.has("REQUIRED") || name == "Threads"
	for _, variable := range []string{name + "_FOUND", strings.ToUpper(name) + "_FOUND"} {
		b.undecided[variable] = !isCertain
		if isCertain {
			b.set(variable, "TRUE")
		}
	}
	if version := qtVersions[name[:min(len(name), len("Qt5"))]]; version != "" && isCertain {
		b.switches = append(b.switches, "QT_VERSION="+version)
		b.undecidedMacros = append(b.undecidedMacros, "QT_VERSION")
	}
}

func (b *build) file(c *command, w words) {
	switch w.at(0) {
	case "GLOB", "GLOB_RECURSE":
		b.set(w.at(1), b.glob(c, w.from(2), w.at(0) == "GLOB_RECURSE")...)
	case "READ", "STRINGS":
		b.readFile(w)
	case "TO_CMAKE_PATH", "TO_NATIVE_PATH":
		b.set(w.at(2), repo.Slashed(w.at(1)))
	case "REAL_PATH":
		b.set(w.at(2), b.fullPath(w.at(1), w.after("BASE_DIRECTORY")))
	case "RELATIVE_PATH":
		b.set(w.at(1), relative(w.at(2), w.at(3)))
	}
}

// readFile is file(READ) and file(STRINGS), by which some projects keep their list of sources apart.
func (b *build) readFile(w words) {
	file, found := b.FindFile(b.directory.folder(), w.at(1))
	if !found {
		return
	}
	text, err := b.Disk.Text(file)
	b.work += len(text)
	b.metUnknown = b.metUnknown || err != nil || w.has("HEX") || w.has("OFFSET")
	if w.at(0) == "READ" {
		b.set(w.at(2), repo.WithLineFeeds(text))
		return
	}
	lines := words(strings.Split(repo.WithLineFeeds(text), "\n")).without("")
	if pattern := b.compile(w.after("REGEX")); pattern != nil {
		lines = slices.DeleteFunc(lines, func(line string) bool { return !pattern.MatchString(line) })
	}
	if w.has("LIMIT_COUNT") {
		lines = lines[:min(max(number(w.after("LIMIT_COUNT")), 0), len(lines))]
	}
	b.set(w.at(2), lines...)
}

func relative(folder, file string) string {
	rest, _ := repo.CutFolder(path.Clean(file), path.Clean(folder))
	return rest
}

func (b *build) glob(c *command, w words, recursive bool) words {
	var found words
	base, folder := w.after("RELATIVE"), b.directory.folder()
	for i, pattern := range w {
		if w.at(i-1) == "RELATIVE" || w.at(i-1) == "LIST_DIRECTORIES" ||
			strings.HasPrefix(pattern, "/<") && !strings.HasPrefix(pattern, repo.Anchor) {
			continue
		}
		var matches []string
		if recursive {
			recursive := path.Dir(repo.Slashed(pattern)) + "/**/" + path.Base(repo.Slashed(pattern))
			matches = b.Glob(c.Of(pattern), folder, recursive, tree.Cpp)
		} else {
			matches = b.PathsLike(folder, pattern)
		}
		b.work += len(matches) * commandWork
		for _, match := range matches {
			found = append(found, relative(base, repo.Absolute(match)))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (b *build) sourcesOfFolder(c *command, w words) {
	isOther := func(file string) bool { return !repo.IsTranslationUnit(file) }
	files := slices.DeleteFunc(b.glob(c, words{w.at(0) + "/*"}, false), isOther)
	b.set(w.at(1), append(b.getList(w.at(1)), files...)...)
}

// fullPath leaves a path that climbs out of the root as it is, so that it can be reported as written.
func (b *build) fullPath(written, base string) string {
	if base != "" && !repo.IsAbsolute(written) {
		written = base + "/" + written
	}
	full := absolute(b.directory.folder(), written)
	if _, inside := b.Join(".", full); inside {
		return path.Clean(full)
	}
	return full
}

func (b *build) filenameComponent(_ *command, w words) {
	if w.at(2) == "ABSOLUTE" || w.at(2) == "REALPATH" {
		b.set(w.at(0), b.fullPath(w.at(1), w.after("BASE_DIR")))
	} else {
		b.set(w.at(0), component(w.at(1), w.at(2)))
	}
}

func (b *build) cmakePath(_ *command, w words) {
	switch name := w.at(1); w.at(0) {
	case "GET":
		b.set(w.at(len(w)-1), component(b.get(name), w.at(2)))
	case "SET":
		b.set(name, w.at(len(w)-1))
	case "APPEND":
		parts, _ := w.from(2).cut("OUTPUT_VARIABLE")
		b.set(cmp.Or(w.after("OUTPUT_VARIABLE"), name), path.Join(b.get(name), path.Join(parts...)))
	case "ABSOLUTE_PATH":
		b.set(cmp.Or(w.after("OUTPUT_VARIABLE"), name), b.fullPath(b.get(name), w.after("BASE_DIRECTORY")))
	}
}

func component(file, part string) string {
	folder, name := path.Split(strings.TrimSuffix(repo.Slashed(file), "/"))
	stem, _, _ := strings.Cut(name, ".")
	switch part {
	case "DIRECTORY", "PATH", "PARENT_PATH":
		return strings.TrimSuffix(folder, "/")
	case "NAME_WE", "STEM":
		return stem
	case "NAME_WLE":
		return repo.WithoutExtension(name)
	case "EXT", "EXTENSION":
		return name[len(stem):]
	case "LAST_EXT":
		return path.Ext(name)
	}
	return name
}
