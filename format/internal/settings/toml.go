package settings

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const pyproject = "pyproject.toml"

var (
	ruffLineEnds    = map[string]string{"auto": "", "native": "", "lf": LF, "cr-lf": CRLF}
	rustfmtLineEnds = map[string]string{"auto": "", "native": "", "unix": LF, "windows": CRLF}
	hardTabs        = map[string]string{"true": Tab, "false": Space}
)

func (l *Loader) applyBlack(r *Rules, folder string) {
	for _, file := range l.candidates(folder, pyproject) {
		if black := l.table(r, file).under("tool.black"); len(black) > 0 {
			r.BlackFile = file
			r.use(file)
			r.setNumber(&r.MaxLineLength, black["line_length"], 1)
			r.setNumber(&r.MaxLineLength, black["line-length"], 1)
			return
		}
	}
}

// applyRuff reads the nearest file that configures Ruff. A pyproject.toml does if it has a tool.ruff table.
// A malformed one may, so it counts too: Ruff then fails, and does not format by rules that nobody chose.
func (l *Loader) applyRuff(r *Rules, folder string) {
	for _, file := range l.candidates(folder, ".ruff.toml", "ruff.toml", pyproject) {
		if all := l.table(r, file); path.Base(file) != pyproject || all == nil || len(all.under("tool.ruff")) > 0 {
			r.ToolFile = file
			l.applyRuffFile(r, []string{file})
			return
		}
	}
}

// applyRuffFile reads the last file of a chain of "extend" keys, on top of what that extends in turn.
func (l *Loader) applyRuffFile(r *Rules, chain []string) {
	file := chain[len(chain)-1]
	ruff := l.ruffTable(r, file)
	if extend := ruff["extend"]; extend.present() {
		base := path.Join(path.Dir(file), extend.value)
		if l.exists(base) && !slices.Contains(chain, base) {
			l.applyRuffFile(r, append(chain, base))
		} else {
			r.invalid(extend.Place, "extend is %q, but must name another file in the workspace", extend.value)
		}
	}
	r.use(file)
	r.setNumber(&r.MaxLineLength, ruff["line-length"], 1)
	r.setIndentSize(ruff["indent-width"])
	setChoice(r, &r.IndentStyle, ruff["format.indent-style"], indentStyles)
	setChoice(r, &r.EndOfLine, ruff["format.line-ending"], ruffLineEnds)
}

func (l *Loader) exists(file string) bool {
	if !fs.ValidPath(file) {
		return false
	}
	_, found := l.text(file)
	return found
}

func (l *Loader) ruffTable(r *Rules, file string) table {
	if path.Base(file) == pyproject {
		return l.table(r, file).under("tool.ruff")
	}
	return l.table(r, file)
}

func (l *Loader) applyRustfmt(r *Rules, folder string) {
	files := l.candidates(folder, ".rustfmt.toml", "rustfmt.toml")
	if len(files) == 0 {
		return
	}
	r.ToolFile = files[0]
	r.use(r.ToolFile)
	rustfmt := l.table(r, r.ToolFile)
	r.Edition = rustfmt["edition"].value
	r.setNumber(&r.MaxLineLength, rustfmt["max_width"], 1)
	r.setIndentSize(rustfmt["tab_spaces"])
	setChoice(r, &r.IndentStyle, rustfmt["hard_tabs"], hardTabs)
	setChoice(r, &r.EndOfLine, rustfmt["newline_style"], rustfmtLineEnds)
}

// setIndentSize serves the formatters for which a tab is as wide as one level.
func (r *Rules) setIndentSize(e entry) {
	if r.setNumber(&r.IndentSize, e, 1) {
		r.TabWidth = r.IndentSize
	}
}

func (r *Rules) use(file string) {
	if !slices.Contains(r.Files, file) {
		r.Files = append(r.Files, file)
	}
}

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

// table parses a TOML file. One that is malformed is reported, and gives nil.
func (l *Loader) table(r *Rules, file string) table {
	d := l.document(file)
	if err := toml.Unmarshal([]byte(d.text), new(map[string]any)); err != nil {
		line := 1
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = located.Position()
		}
		r.invalid(d.place(line), "the file is not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
		return nil
	}
	reader := tomlReader{document: d, entries: table{}}
	reader.read()
	return reader.entries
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
