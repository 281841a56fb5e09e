package settings

import (
	"errors"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// table holds the entries of a TOML file by dotted key. A header is an entry with no value.
type table map[string]entry

// under returns the entries in the table called name, where the key "" is its header.
func (t table) under(name string) table {
	inner := table{}
	for key, e := range t {
		if rest, inside := strings.CutPrefix(key+".", name+"."); inside {
			inner[strings.TrimSuffix(rest, ".")] = e
		}
	}
	return inner
}

// parsedTable is a TOML file. One that is malformed has no table, and a problem.
type parsedTable struct {
	table
	problem Problem
}

// table parses a TOML file. One that is malformed is reported, and gives nil.
func (l *Loader) table(r *Rules, file string) table {
	parsed := l.parseTable(file)
	if parsed.table == nil {
		r.malformed(l.document(file), parsed.problem)
	}
	return parsed.table
}

func (l *Loader) parseTable(file string) parsedTable {
	return l.tables.get(file, func() parsedTable {
		d := l.document(file)
		if err := toml.Unmarshal([]byte(d.text), new(map[string]any)); err != nil {
			line := 1
			if located, ok := errors.AsType[*toml.DecodeError](err); ok {
				line, _ = located.Position()
			}
			message := "the file is not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")
			return parsedTable{problem: Problem{Message: message, Place: d.place(line)}}
		}
		reader := tomlReader{document: d, entries: table{}}
		reader.read()
		return parsedTable{table: reader.entries}
	})
}

// tomlReader walks the syntax of a valid file, because decoded values have no positions.
type tomlReader struct {
	document
	entries      table
	offset, line int // how far lines are counted
}

func (t *tomlReader) read() {
	var parser unstable.Parser
	parser.Reset([]byte(t.text))
	header := ""
	for parser.NextExpression() {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			t.add(header, node)
		} else {
			header = t.add("", node)
		}
	}
}

// add records a header or a pair, and returns the prefix of the keys inside it.
func (t *tomlReader) add(prefix string, node *unstable.Node) string {
	var e entry
	for parts := node.Key(); parts.Next(); {
		start := max(t.offset, int(parts.Node().Raw.Offset))
		t.offset, t.line = start, t.line+strings.Count(t.text[t.offset:start], "\n")
		e.key, e.Place = string(parts.Node().Data), t.place(t.line+1)
		prefix += e.key + "."
	}
	if node.Kind == unstable.KeyValue {
		value := node.Value()
		e.value = scalar(value)
		for pairs := value.Children(); value.Kind == unstable.InlineTable && pairs.Next(); {
			t.add(prefix, pairs.Node())
		}
		for items := value.Children(); value.Kind == unstable.Array && items.Next(); {
			e.items = append(e.items, scalar(items.Node()))
		}
	}
	t.entries[strings.TrimSuffix(prefix, ".")] = e
	return prefix
}

func scalar(value *unstable.Node) string {
	if n, err := strconv.ParseInt(string(value.Data), 0, 64); err == nil && value.Kind == unstable.Integer {
		return strconv.FormatInt(n, 10)
	}
	return string(value.Data)
}
