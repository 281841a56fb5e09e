package pyscript

import (
	"path"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// root stands for the workspace's root in absolute paths. It lies deep, so a path that climbs out stays out.
const root = "/0/1/2/3/4/5/6/7/8/9/root"

// Locate returns a path relative to the root, for a program that is started in a folder, if it lies inside.
func Locate(value, folder string) (string, bool) {
	full := path.Clean(join(path.Join(root, folder), value))
	if full == root {
		return ".", true
	}
	return strings.CutPrefix(full, root+"/")
}

// IsSysPath reports whether an expression is sys.path, also under the aliases that only add underscores.
func IsSysPath(n tree.Node) bool {
	return n.Kind() == tree.Member && n.Last().Text() == "path" && strings.Trim(n.First().LastName().Text(), "_") == "sys"
}

// join starts afresh at an absolute part.
func join(folder, part string) string {
	part = strings.ReplaceAll(part, `\`, "/")
	if strings.HasPrefix(part, "/") || strings.Contains(part, ":") {
		return "/" + strings.TrimPrefix(part, "/")
	}
	return path.Join(folder, part)
}

func parent(file string) string { return path.Join(file, "..") }

var constants = map[string]string{"pardir": "..", "curdir": ".", "sep": "/"}

func (s *Script) member(n tree.Node) ([]string, bool) {
	name := n.Last().Text()
	switch {
	case name == "parent":
		return s.convert(n.First(), parent)
	case constants[name] != "":
		return []string{constants[name]}, true
	}
	return nil, IsSysPath(n)
}

// call goes by the last name of what is called, however os.path and pathlib were imported.
// A path stays relative where it starts in the working folder.
func (s *Script) call(n tree.Node) ([]string, bool) {
	callee := n.Child(role.Callee)
	receiver := callee.Child(role.Receiver)
	arguments := slices.DeleteFunc(slices.Collect(n.All(role.Argument)), func(argument tree.Node) bool {
		return argument.Kind() == tree.Labeled
	})
	first := n.Child(role.Argument)
	switch callee.LastName().Text() {
	case "str", "fspath", "abspath", "realpath", "normpath", "normcase", "list":
		return s.strings(first)
	case "resolve", "absolute", "as_posix":
		return s.strings(receiver)
	case "dirname":
		return s.convert(first, parent)
	case "getcwd", "cwd":
		return []string{"."}, true
	case "join":
		if receiver.Kind() != tree.Literal {
			return s.fold(arguments, join)
		}
	case "Path", "PurePath", "PosixPath", "WindowsPath":
		return s.fold(arguments, join)
	case "joinpath":
		return s.fold(slices.Insert(arguments, 0, receiver), join)
	case "with_name":
		return s.fold([]tree.Node{receiver, first}, func(file, name string) string {
			if file == "" {
				return name
			}
			return join(parent(file), name)
		})
	}
	return nil, false
}
