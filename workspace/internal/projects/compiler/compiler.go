// Package compiler reads the command line of a C or C++ compiler.
package compiler

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// Flag is an option that changes how a source is read, under its name in GCC.
type Flag struct{ Name, Value string }

// ResponseFile is the Name of a Flag that stands for the arguments in a file.
const ResponseFile = "@"

// spellings has each way to write a flag, with its Name. One that starts another comes after it.
var spellings = [][2]string{
	{"-D", "-D"}, {"--define-macro", "-D"}, {"-U", "-U"}, {"--undefine-macro", "-U"},
	{"-I", "-I"}, {"--include-directory-after", "-idirafter"}, {"--include-directory", "-I"},
	{"-iquote", "-iquote"}, {"-idirafter", "-idirafter"}, {"-isystem-after", "-idirafter"},
	{"-isystem", "-isystem"}, {"-cxx-isystem", "-isystem"}, {"-imsvc", "-isystem"}, {"-external:I", "-isystem"},
	{"-include-pch", ""}, {"-include", "-include"}, {"--include", "-include"}, {"-FI", "-include"},
	{"-imacros", "-imacros"}, {"--imacros", "-imacros"},
	{"-std=", "-std"}, {"-std:", "-std"}, {"--std", "-std"}, {"@", ResponseFile},
}

// Flags reads arguments in the style of GCC, and if microsoft is set also those that start with a slash.
func Flags(arguments []string, microsoft bool) []Flag {
	var flags []Flag
	arguments = unwrap(arguments)
	for i := 0; i < len(arguments) && arguments[i] != "--"; i++ {
		argument := arguments[i]
		if microsoft && strings.HasPrefix(argument, "/") {
			argument = "-" + argument[1:]
		}
		at := slices.IndexFunc(spellings, func(spelling [2]string) bool { return strings.HasPrefix(argument, spelling[0]) })
		if at < 0 {
			continue
		}
		flag := Flag{spellings[at][1], strings.TrimPrefix(argument[len(spellings[at][0]):], "=")}
		if flag.Value == "" && i+1 < len(arguments) {
			i++
			flag.Value = arguments[i]
		}
		if microsoft && flag.Name == "-D" && !strings.Contains(flag.Value, "=") {
			flag.Value = strings.Replace(flag.Value, "#", "=", 1)
		}
		flags = append(flags, flag)
	}
	return flags
}

// unwrap takes out the arguments that a driver only hands on to its preprocessor.
func unwrap(arguments []string) []string {
	plain := make([]string, 0, len(arguments))
	for _, argument := range arguments {
		switch {
		case argument == "-Xclang" || argument == "-Xpreprocessor":
		case strings.HasPrefix(argument, "-Wp,"):
			plain = append(plain, strings.Split(argument, ",")[1:]...)
		case strings.HasPrefix(argument, "-clang:") || strings.HasPrefix(argument, "/clang:"):
			plain = append(plain, argument[len("-clang:"):])
		default:
			plain = append(plain, argument)
		}
	}
	return plain
}

// Options are what flags come to. Paths are as written.
type Options struct {
	Macros, Undefines []string
	QuoteFolders      []string
	Folders           []string
	SystemFolders     []string
	LastFolders       []string
	Forced            []string
	Version           string
}

// Interpret applies flags in order. It passes over response files.
func Interpret(flags []Flag) Options {
	var o Options
	var macroFiles []string
	for _, flag := range flags {
		switch value := flag.Value; flag.Name {
		case "-D":
			name, _, _ := strings.Cut(value, "=")
			o.Undefines = slices.DeleteFunc(o.Undefines, func(undefined string) bool { return undefined == name })
			o.Macros = append(o.Macros, value)
		case "-U":
			o.Undefines = append(o.Undefines, value)
		case "-iquote":
			o.QuoteFolders = append(o.QuoteFolders, value)
		case "-I":
			o.Folders = append(o.Folders, value)
		case "-isystem":
			o.SystemFolders = append(o.SystemFolders, value)
		case "-idirafter":
			o.LastFolders = append(o.LastFolders, value)
		case "-imacros":
			macroFiles = append(macroFiles, value)
		case "-include":
			o.Forced = append(o.Forced, value)
		case "-std":
			if _, year, isCpp := strings.Cut(value, "++"); isCpp {
				o.Version = repo.CppVersion(year)
			}
		}
	}
	o.Forced = append(macroFiles, o.Forced...)
	return o
}

// SearchOrder returns the folders that serve every include. One that is named both with -I and as
// a system folder is searched among the latter (GCC manual, "Options for Directory Search").
func (o Options) SearchOrder() []string {
	system := slices.Concat(o.SystemFolders, o.LastFolders)
	own := slices.DeleteFunc(slices.Clone(o.Folders), func(folder string) bool { return slices.Contains(system, folder) })
	return repo.Unique(append(own, system...))
}

// IsSystemPath reports whether a path leads to where systems keep their libraries,
// which no workspace is expected to hold.
func IsSystemPath(written string) bool {
	written = repo.Slashed(written)
	return strings.Contains(written, ":/Program Files") ||
		slices.ContainsFunc([]string{"/usr", "/opt", "/nix", "/Library", "/Applications"}, func(folder string) bool {
			return repo.Holds(folder, written)
		})
}

// Split cuts a command line into arguments, by the rules of Windows if microsoft is set.
// Otherwise a backslash escapes only a quote, a space or another backslash, so that the paths of Windows come through.
func Split(command string, microsoft bool) []string {
	quotes := `"'`
	if microsoft {
		quotes = `"`
	}
	var arguments []string
	var word []byte
	quote := byte(0)
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case c == '\\' && quote != '\'' && escapes(command[i+1:], microsoft):
			i++
			word = append(word, command[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && strings.IndexByte(quotes, c) >= 0:
			quote = c
		case quote != 0 || c > ' ':
			word = append(word, c)
		case len(word) > 0:
			arguments = append(arguments, string(word))
			word = word[:0]
		}
	}
	if len(word) > 0 {
		arguments = append(arguments, string(word))
	}
	return arguments
}

// escapes reports whether a backslash escapes what follows it. On Windows only those that lead up to a quote do.
func escapes(rest string, microsoft bool) bool {
	const longestRun = 64
	if microsoft {
		return strings.HasPrefix(strings.TrimLeft(rest[:min(len(rest), longestRun)], `\`), `"`)
	}
	return rest != "" && strings.IndexByte(`"'\ `, rest[0]) >= 0
}
