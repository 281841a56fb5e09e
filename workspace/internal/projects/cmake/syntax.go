package cmake

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

type listFile struct {
	Invocations []invocation `parser:"@@*"`
}

type invocation struct {
	Name      lexer.Token   `parser:"@Name Open"`
	Arguments []lexer.Token `parser:"@( Argument+ )? Close"`
}

var listFileParser = sync.OnceValue(func() *participle.Parser[listFile] {
	return participle.MustBuild[listFile](participle.Lexer(language{}))
})

// command is a command as written, with the commands that it governs.
type command struct {
	repo.Place
	name      string // in lower case
	arguments []lexer.Token
	body      []*command
	otherwise *command // the next branch of an if
}

// Of returns the line of the argument that names a path.
func (c *command) Of(written string) repo.Place {
	for _, argument := range c.arguments {
		if strings.Contains(argument.Value, path.Base(written)) {
			return repo.Place{Path: c.Path, Line: argument.Pos.Line}
		}
	}
	return c.Place
}

// parse returns the commands of a file, up to its first fault.
func parse(r *repo.Repo, file string) []*command {
	text, _ := r.Read(file)
	parsed, err := listFileParser().ParseString("", text)
	if err != nil {
		r.ReportSyntax(repo.Start(file), err)
	}
	if parsed == nil {
		return nil
	}
	n := nester{Repo: r, quiet: err != nil}
	for _, i := range parsed.Invocations {
		place := repo.Place{Path: file, Line: i.Name.Pos.Line}
		n.rest = append(n.rest, &command{Place: place, name: strings.ToLower(i.Name.Value), arguments: i.Arguments})
	}
	commands := n.block(0)
	if len(n.rest) > 0 {
		n.fail(n.rest[0], n.rest[0].name+"() closes nothing")
	}
	return commands
}

// nester gives control commands their bodies.
type nester struct {
	*repo.Repo
	rest  []*command
	quiet bool // a fault is already reported
}

var openers = []string{"if", "foreach", "while", "function", "macro", "block"}

func (n *nester) fail(at *command, cause string) {
	if !n.quiet {
		n.ReportInvalid(at.Place, cause)
	}
	n.rest, n.quiet = nil, true
}

func (n *nester) at(names ...string) bool {
	return len(n.rest) > 0 && slices.Contains(names, n.rest[0].name)
}

func (n *nester) next() *command {
	c := n.rest[0]
	n.rest = n.rest[1:]
	return c
}

// Block = { Command | Compound } .
func (n *nester) block(depth int) []*command {
	var commands []*command
	for len(n.rest) > 0 &&
		!n.at("else", "elseif", "endif", "endforeach", "endwhile", "endfunction", "endmacro", "endblock") {
		c := n.next()
		if slices.Contains(openers, c.name) {
			n.compound(c, depth+1)
		}
		commands = append(commands, c)
	}
	return commands
}

// Compound = Opener Block { ( "elseif" | "else" ) Block } End .
func (n *nester) compound(c *command, depth int) {
	if depth > repo.MaxNesting {
		n.fail(c, "commands nest more than 1000 deep")
		return
	}
	c.body = n.block(depth)
	for branch := c; c.name == "if" && n.at("elseif", "else"); branch = branch.otherwise {
		branch.otherwise = n.next()
		branch.otherwise.body = n.block(depth)
	}
	if n.at("end" + c.name) {
		n.next()
	} else {
		n.fail(c, c.name+"() has no end"+c.name+"()")
	}
}
