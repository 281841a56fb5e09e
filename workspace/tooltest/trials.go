package tooltest

// trial is the smallest job that shows a tool to have the version and the libraries that our tests use.
type trial struct {
	ability string // completes "cannot ..."
	files   map[string]string
	command []string
}

// trials are by the name that a test gives to Need. A name need not be a program's.
var trials = map[string]trial{
	"g++":     compilesCpp("g++", "build C++20", "#include <concepts>\n#include <span>\nint main() {}"),
	"c++":     compilesCpp("c++", "build C++20", "#include <concepts>\n#include <span>\nint main() {}"),
	"catch2":  findsHeader("find Catch2 2", "catch2/catch.hpp"),
	"gtest":   compilesCpp("c++", "link GoogleTest", "#include <gtest/gtest.h>", "-lgtest_main", "-lgtest", "-pthread"),
	"doctest": findsHeader("find doctest", "doctest/doctest.h"),
	"boost-test": compilesCpp("c++", "link Boost.Test",
		"#include <boost/test/utils/is_cstring.hpp>\nint main() {}", "-lboost_unit_test_framework"),
	"cmake": {
		"configure a C and C++ project for version 3.25",
		map[string]string{"CMakeLists.txt": "cmake_minimum_required(VERSION 3.25)\nproject(trial C CXX)"},
		[]string{"cmake", "-S", ".", "-B", "build"},
	},
	"clang-format": {
		"read a .clang-format-ignore, as version 19 does",
		map[string]string{"a.cpp": ""},
		[]string{"clang-format", "--list-ignored", "a.cpp"},
	},

	"fpc":     compilesPascal("build a program", "SysUtils, Classes"),
	"fpcunit": compilesPascal("find the FCL's test units", "fpcunit, testregistry, consoletestrunner"),

	"rustc": {
		"build the 2021 edition",
		map[string]string{"a.rs": "fn main() {}"},
		[]string{"rustc", "--edition", "2021", "a.rs"},
	},
	"cargo": {
		"build the 2024 edition",
		map[string]string{
			"Cargo.toml":  "[package]\nname = 'trial'\nedition = '2024'\n[workspace]",
			"src/main.rs": "fn main() {}",
		},
		[]string{"cargo", "build", "--offline", "--target-dir", "target"},
	},
	// Where rustup lacks the component, its stand-in is on the PATH all the same.
	"rustfmt": runs("run", "rustfmt", "--version"),

	"dotnet": {
		"find a .NET 10 SDK",
		map[string]string{"global.json": `{"sdk": {"version": "10.0.100", "rollForward": "latestMajor"}}`},
		[]string{"dotnet", "msbuild", "-version"},
	},

	"python": runs("run Python 3.10", "python", "-c",
		"import sys, unittest; sys.exit(sys.version_info < (3, 10))"),
	"python3": runs("run Python 3.10", "python3", "-c",
		"import sys, unittest; sys.exit(sys.version_info < (3, 10))"),
	"pytest":         runs("run", "pytest", "--version"),
	"django":         runs("run", "django-admin", "--version"),
	"flask":          runs("run", "flask", "--version"),
	"rest-framework": runs("import Django REST framework", "django-admin", "shell", "--command", "import rest_framework"),
	"fastapi":        runs("find a server for FastAPI", "uvicorn", "--version"),
	"aspnet": runs("find the runtime of ASP.NET Core", "sh", "-c",
		"dotnet --list-runtimes | grep 'AspNetCore.App 10'"),
	"black": runs("run", "black", "--version"),
	"ruff":  runs("format", "ruff", "format", "--help"),

	"node": runs("limit a test's time, as version 20.11 does", "node", "--test-timeout", "1000", "--eval", "0"),
	"nvim": runs("configure a language server, as version 0.11 does",
		"nvim", "--clean", "--headless", "-n", "-i", "NONE", "-c", "if has('nvim-0.11') | quit | else | cquit | endif"),
	"fish": runs("start without its configuration", "fish", "--no-config", "-c", "true"),
	"git":  runs("name a first branch, as version 2.28 does", "git", "init", "--initial-branch", "main"),
}

func runs(ability string, command ...string) trial {
	return trial{ability: ability, command: command}
}

func compilesCpp(compiler, ability, source string, libraries ...string) trial {
	command := append([]string{compiler, "-std=c++20", "a.cpp"}, libraries...)
	return trial{ability, map[string]string{"a.cpp": source + "\n"}, command}
}

func compilesPascal(ability, units string) trial {
	source := "program a; uses " + units + "; begin end."
	return trial{ability, map[string]string{"a.dpr": source}, []string{"fpc", "-Mdelphi", "a.dpr"}}
}

func findsHeader(ability, header string) trial {
	return compilesCpp("c++", ability, "#if !__has_include(<"+header+">)\n#error\n#endif\nint main() {}")
}
