// Package compiler reads the command line of a C or C++ compiler.
package compiler

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/build/repo"
)

// Options are the flags that change how a source is read. Paths are as written.
type Options struct {
	Macros, Undefines      []string
	Folders, SystemFolders []string
	Forced                 []string
	Version                string
}

// Parse reads flags in the style of GCC, and if microsoft is set also those that start with a slash.
func Parse(arguments []string, microsoft bool) Options {
	var o Options
	arguments = slices.DeleteFunc(slices.Clone(arguments), func(a string) bool { return a == "-Xclang" })
	for i := 0; i < len(arguments); i++ {
		flag := arguments[i]
		if microsoft && strings.HasPrefix(flag, "/") {
			flag = "-" + flag[1:]
		}
		name, value := cutFlag(flag)
		if name != "" && value == "" && i+1 < len(arguments) {
			i++
			value = arguments[i]
		}
		o.add(name, value)
	}
	return o
}

var flags = []string{"-D", "-U", "-I", "-iquote", "-isystem", "-idirafter", "-imsvc", "-external:I", "-include-pch", "-include", "-FI", "-std=", "-std:", "--std="}

func cutFlag(argument string) (flag, value string) {
	for _, flag := range flags {
		if value, found := strings.CutPrefix(argument, flag); found {
			return flag, value
		}
	}
	return "", ""
}

func (o *Options) add(flag, value string) {
	switch flag {
	case "-D":
		name, _, _ := strings.Cut(value, "=")
		o.Undefines = slices.DeleteFunc(o.Undefines, func(undefined string) bool { return undefined == name })
		o.Macros = append(o.Macros, value)
	case "-U":
		o.Undefines = append(o.Undefines, value)
	case "-I", "-iquote":
		o.Folders = append(o.Folders, value)
	case "-isystem", "-idirafter", "-imsvc", "-external:I":
		o.SystemFolders = append(o.SystemFolders, value)
	case "-include", "-FI":
		o.Forced = append(o.Forced, value)
	case "-std=", "-std:", "--std=":
		if _, year, isCpp := strings.Cut(value, "++"); isCpp {
			o.Version = repo.CppVersion(year)
		}
	}
}

// IsSystemPath reports whether a path leads to where systems keep their libraries, which no workspace is expected to hold.
func IsSystemPath(written string) bool {
	written = repo.Slashed(written)
	return strings.Contains(written, ":/Program Files") ||
		slices.ContainsFunc([]string{"/usr", "/opt", "/nix", "/Library", "/Applications"}, func(folder string) bool { return repo.Holds(folder, written) })
}

// Split cuts a command line into arguments. A backslash escapes only a quote, a space or
// another backslash, so that the paths of Windows come through.
func Split(command string) []string {
	var arguments []string
	var word []byte
	quote := byte(0)
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case c == '\\' && quote != '\'' && i+1 < len(command) && strings.IndexByte(`"'\ `, command[i+1]) >= 0:
			i++
			word = append(word, command[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 || c > ' ':
			word = append(word, c)
		case len(word) > 0:
			arguments, word = append(arguments, string(word)), word[:0]
		}
	}
	if len(word) > 0 {
		arguments = append(arguments, string(word))
	}
	return arguments
}
