package project

// Testing is what build files say about running a project's tests.
type Testing struct {
	Program  Program            // what the project builds, where a test command has to name that
	Optional map[string]Program // C++: by source, the programs that only a build with other options has

	Pytest []Pytest // the settings of the whole workspace, by folder

	DefaultFeatures   []string // Rust: those that a build of the package alone turns on
	WorkspaceFeatures []string // Rust: those that a build of its whole workspace does
	DefaultMembers    bool     // Rust: in the package's folder, Cargo takes other packages unless it is told which

	Platform        Platform // C#
	SDKFolder       string   // C#: that of the global.json in force, or ""
	TargetFramework string   // C#: the one that is read, if there are several
}

// Program is an executable or a library of tests.
type Program struct {
	// Path is relative to the build folder for a CMake target, and else to the root. It is "" if only a build can tell.
	Path   string
	Target string // CMake
	Source string // CMake: the top folder of the build
}

// Pytest is one configuration file of pytest. A list that it does not set is nil.
type Pytest struct {
	Path      string
	Files     []string // python_files
	Classes   []string // python_classes
	Functions []string // python_functions
	TestPaths []string
	Fixtures  []string // usefixtures
	Plugins   []string // the modules that addopts loads
	Django    bool     // it names the settings for pytest-django
}

// Platform is the way in which the tests of a .NET project are started.
type Platform uint8

// The platforms. The last three are the ways into Microsoft.Testing.Platform.
const (
	VSTest          Platform = iota // dotnet test
	VSTestConsole                   // vstest.console, for the project format that dotnet test passes over
	PlatformRunner                  // dotnet test, which global.json has switched over
	PlatformBridge                  // dotnet test, which hands on what follows "--"
	PlatformProgram                 // dotnet run
)

// CrateTesting is what a manifest says about testing one target.
type CrateTesting struct {
	Target           string // its name as Cargo spells it
	RequiredFeatures []string
	NoHarness        bool
	NoDocTests       bool
}
