package framework

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// This file has the commands of Python's programs: those of manage.py, Click, Typer and argparse.

var (
	djangoCommands = wiring{
		kind: Command, language: tree.Python, libraries: []string{"django"},
		isSite:   func(file *core.File) bool { return strings.HasSuffix(path.Dir(file.Path), "management/commands") },
		provides: readManagementCommand, isUser: mentioning("call_command"), consumes: readCallsOfCommands,
	}
	click = wiring{
		kind: Command, language: tree.Python, libraries: []string{"click", "typer", "flask"},
		isSite:   decoratedWith("command", "group"),
		provides: readClick, isUser: mentioning("invoke"), consumes: readInvocations,
	}
	argparse = wiring{
		kind: Command, language: tree.Python, libraries: []string{"add_subparsers"},
		isSite: mentioning("set_defaults"), provides: readSubparsers,
	}
)

func (r *reader) addCommand(h handler, name string) { r.provide(h, name, "", "the command "+name) }

func readManagementCommand(r *reader, file *core.File) {
	name := strings.TrimSuffix(path.Base(file.Path), ".py")
	for _, class := range file.Top().Declared(tree.NameOf("Command")) {
		if class.Kind() == tree.Class && !strings.HasPrefix(name, "_") {
			h := handler{at: r.DetailNode(class).Child(role.Name), symbol: class}
			r.addCommand(h.serving(r.member(class, "handle")), name)
		}
	}
}

func readCallsOfCommands(r *reader, file *core.File) {
	for call := range r.callsIn(file, "call_command") {
		if name := call.argument(0, "command_name"); name.Exists() && r.calls(call, "django", "call_command") {
			r.addRuns(name)
		}
	}
}

func (r *reader) addRuns(word value) {
	for _, name := range r.texts(word) {
		if strings.Contains(name, " ") {
			name, _, _ = strings.Cut(name, " ")
		}
		r.consume(word.Node, name, "runs the command "+name)
	}
}

// commandSuffix is what Click drops from the name of a function.
var commandSuffix = regexp.MustCompile(`-(command|cmd|group|grp)$`)

func readClick(r *reader, file *core.File) {
	for function := range file.Symbols() {
		if decorator := r.commandDecorator(function); decorator.Exists() {
			h := handler{at: decorator.LastName(), symbol: function}
			own := strings.ReplaceAll(strings.ToLower(function.Text()), "_", "-")
			name := cmp.Or(r.text(decorator.argument(0, "name")), own)
			r.provide(h, name, commandSuffix.ReplaceAllString(name, ""), "the command "+name)
		}
	}
}

// commandDecorator returns the decorator that makes a function a command: Click's own, or that of a group.
func (r *reader) commandDecorator(function core.Symbol) value {
	if !function.Kind().IsRoutine() || !function.Node().Child(role.Attribute).Exists() {
		return value{}
	}
	for _, decorator := range (value{Node: r.DetailNode(function)}).all(role.Attribute) {
		name := decorator.at(decorator.LastName().Whole())
		if word := name.LastName().Text(); word != "command" && word != "group" {
			continue
		}
		if r.nameIn("click", name) != "" || len(r.commandGroups(name.at(name.Child(role.Receiver)))) > 0 {
			return decorator.at(decorator.First())
		}
	}
	return value{}
}

func (r *reader) commandGroups(v value) []value {
	return guarded(r, job{v.Node, "groups"}, func() []value {
		return core.Keep(r.values(v), func(made value) bool {
			isOfFlask := made.LastName().Text() == "cli" &&
				len(r.instances(made.at(made.First()), "flask", "Flask", "Blueprint")) > 0
			return isOfFlask || r.isInstance(made, "click", "Group") || r.isInstance(made, "typer", "Typer") ||
				r.isInstance(made, "flask", "AppGroup", "FlaskGroup") || r.commandDecorator(r.symbolOf(made)).Exists()
		})
	})
}

// readInvocations takes each word that a test's runner passes for the name of a command, since groups nest.
func readInvocations(r *reader, file *core.File) {
	for call := range r.callsIn(file, "invoke") {
		program := call.argument(0, "cli", "app")
		if !isTestCode(r.Enclosing(call.Node)) || program.Exists() && len(r.commandGroups(program)) == 0 {
			continue
		}
		for i, word := range r.elements(call.argument(1, "args")) {
			if i == 0 || isKnown(r.text(word)) {
				r.addRuns(word)
			}
		}
	}
}

// readSubparsers reads parser.add_parser("name").set_defaults(func=handler).
func readSubparsers(r *reader, file *core.File) {
	for call := range r.callsIn(file, "set_defaults") {
		parsers := r.values(call.receiver())
		// One variable often serves each subcommand in turn.
		block := call.Ancestor(tree.Block, tree.Root)
		before := core.Keep(parsers, func(parser value) bool {
			return parser.Ancestor(tree.Block, tree.Root) == block && parser.Index() < call.End()
		})
		if len(before) > 0 {
			parsers = before[len(before)-1:]
		}
		for _, parser := range parsers {
			if parser.method() != "add_parser" || r.symbolOf(parser.callee()).Exists() {
				continue
			}
			for _, given := range call.all(role.Argument) {
				if function := r.symbolOf(given.at(given.Last())); function.Kind().IsRoutine() {
					h := handler{at: given.Last().LastName(), symbol: function}
					r.addCommand(h, r.text(parser.argument(0, "name")))
				}
			}
		}
	}
}
