// Package cmake works out the targets of CMake projects by interpreting their list files, as CMake would
// for GCC on x86-64 Linux with no options given. It starts no program and writes nothing:
// a check passes only for a well-known header or function, and a package is found only when it is required.
package cmake

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// reader holds what the builds of one workspace share.
type reader struct {
	*repo.Repo
	files    map[string][]*command
	entered  map[string]bool // folders that some build has taken in
	assigned map[string]bool // names that some command may set, in any branch
	projects map[[2]string]*project.Project
	work     int // against maxWork
	stopped  bool
	patterns repo.Memo[string, *regexp.Regexp]
}

// Read adds the targets of every build. A list file that no build takes in starts
// its own if it has a project() or no list file above it.
func Read(r *repo.Repo) {
	c := &reader{
		Repo: r, files: map[string][]*command{}, entered: map[string]bool{}, assigned: map[string]bool{},
		projects: map[[2]string]*project.Project{},
	}
	lists := r.Named("/cmakelists.txt")
	for i, commands := range repo.Map(lists, func(file string) []*command { return parse(r, file) }) {
		c.remember(lists[i], commands)
	}
	slices.SortStableFunc(lists, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, file := range lists {
		if !c.entered[path.Dir(file)] && (c.isOutermost(path.Dir(file)) || declaresProject(c.files[file])) {
			b := newBuild(c, path.Dir(file))
			b.enter(file, "", false, &command{Place: repo.Start(file)})
			b.declareTargets()
			b.declareOptional()
		}
	}
}

func (c *reader) isOutermost(folder string) bool {
	for folder != "." {
		if folder = path.Dir(folder); c.entered[folder] {
			return false
		}
	}
	return true
}

func declaresProject(commands []*command) bool {
	return slices.ContainsFunc(commands, func(c *command) bool {
		return c.name == "project" || c.name == "if" && declaresProject(c.body)
	})
}

func (c *reader) commandsOf(file string) []*command {
	if _, parsed := c.files[file]; !parsed {
		c.remember(file, parse(c.Repo, file))
	}
	return c.files[file]
}

func (c *reader) remember(file string, commands []*command) {
	c.files[file] = commands
	c.noteAssignments(commands)
}

func (c *reader) noteAssignments(commands []*command) {
	for _, branch := range commands {
		for ; branch != nil; branch = branch.otherwise {
			for _, argument := range branch.arguments {
				c.assigned[argument.Value] = true
			}
			c.noteAssignments(branch.body)
		}
	}
}

// Paths in variables start with repo.Anchor or with one of these.
const (
	buildAnchor = "/<build>"
	unsetAnchor = "/<unset>" // followed by the name of the variable that should have begun the path
)

// build is one run of CMake.
type build struct {
	*reader
	scope     *scope
	directory *directory
	macro     map[string]string // the arguments of the macro that is running
	cache     map[string]string
	global    properties
	routines  map[string]routine
	packages  []string        // the lower-case names given to find_package
	open      map[string]bool // files that are running
	guarded   map[string]bool
	switches  words // the macros that configured headers define
	depth     int
	metUnset  bool   // in the arguments of the running command
	language  string // of the source whose settings are being worked out

	unknown         map[string]bool // variables whose value comes from running a program
	metUnknown      bool            // in the running command
	metUndecided    bool            // a variable of undecided has been read
	undecided       map[string]bool // variables whose value hangs on what is installed
	undecidedMacros words           // the macros that hang on those
	unread          string          // cites the first setting that was lost
	read            []string

	targets map[string]*target // by name and by alias
	order   []*target
	located map[entry][]string

	directories []*directory
}

// directory is a folder that a build has entered.
type directory struct {
	listFile   string
	scope      *scope
	properties properties            // what all its targets get
	sources    map[string]properties // by path
	targets    []*target
	system     bool // its targets pass on their include folders as system folders
}

func (d *directory) folder() string { return path.Dir(d.listFile) }

var platform = map[string]string{
	"UNIX": "1", "LINUX": "1", "CMAKE_HOST_UNIX": "1", "CMAKE_HOST_LINUX": "1",
	"CMAKE_SYSTEM_NAME": "Linux", "CMAKE_HOST_SYSTEM_NAME": "Linux",
	"CMAKE_SYSTEM_PROCESSOR": "x86_64", "CMAKE_HOST_SYSTEM_PROCESSOR": "x86_64", "CMAKE_SIZEOF_VOID_P": "8",
	"CMAKE_C_COMPILER_ID": "GNU", "CMAKE_CXX_COMPILER_ID": "GNU", "CMAKE_COMPILER_IS_GNUCC": "1",
	"CMAKE_COMPILER_IS_GNUCXX": "1",
	"CMAKE_C_COMPILER_VERSION": compilerVersion, "CMAKE_CXX_COMPILER_VERSION": compilerVersion,
	"CMAKE_VERSION": "3.31.0", "CMAKE_MAJOR_VERSION": "3", "CMAKE_MINOR_VERSION": "31",
	"CMAKE_GENERATOR":      "Unix Makefiles",
	"CMAKE_INSTALL_PREFIX": "/usr/local", "CMAKE_INSTALL_INCLUDEDIR": "include", "CMAKE_BINARY_DIR": buildAnchor,
}

const compilerVersion = "14.2.0"

func newBuild(c *reader, folder string) *build {
	b := &build{
		reader: c, directory: &directory{}, cache: maps.Clone(platform), global: properties{},
		routines: map[string]routine{}, open: map[string]bool{}, guarded: map[string]bool{},
		targets: map[string]*target{}, located: map[entry][]string{},
		language: "CXX", unknown: map[string]bool{}, undecided: map[string]bool{},
	}
	b.cache["CMAKE_SOURCE_DIR"] = repo.Absolute(folder)
	return b
}

// enter runs the list file of a folder. Its build folder is relative to the current one, unless it is absolute.
func (b *build) enter(file, binary string, system bool, from *command) {
	outer := b.directory
	b.pushScope()
	b.directory = &directory{
		listFile: file, scope: b.scope, properties: outer.properties.clone(),
		sources: map[string]properties{}, system: system || outer.system,
	}
	folder := b.directory.folder()
	b.entered[folder] = true
	b.set("CMAKE_CURRENT_SOURCE_DIR", repo.Absolute(folder))
	if !repo.IsAbsolute(binary) {
		binary = path.Join(cmp.Or(b.get("CMAKE_CURRENT_BINARY_DIR"), buildAnchor), binary)
	}
	b.set("CMAKE_CURRENT_BINARY_DIR", binary)
	b.directories = append(b.directories, b.directory)
	b.runFile(file, from)
	b.directory = outer
	b.popScope()
}

func (b *build) runFile(file string, from *command) {
	if b.open[file] {
		b.Report(from.Place, repo.InvalidProjectFile,
			"reading %s again closes a cycle; remove one command of the cycle", file)
		return
	}
	b.read = append(b.read, file)
	outerFile, outerMacro := b.get("CMAKE_CURRENT_LIST_FILE"), b.macro
	b.open[file], b.macro = true, nil
	b.setListFile(repo.Absolute(file))
	b.descend(from, b.commandsOf(file))
	b.setListFile(outerFile)
	b.open[file], b.macro = false, outerMacro
}

func (b *build) setListFile(file string) {
	b.set("CMAKE_CURRENT_LIST_FILE", file)
	b.set("CMAKE_CURRENT_LIST_DIR", path.Dir(file))
}
