package settings

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

const pyproject = "pyproject.toml"

var (
	ruffLineEnds = map[string]string{"auto": "", "native": "", "lf": LF, "cr-lf": CRLF}

	ruffsDefaultExclude = strings.Fields(`.bzr .direnv .eggs .git .git-rewrite .hg .ipynb_checkpoints .mypy_cache .nox
		.pants.d .pyenv .pytest_cache .pytype .ruff_cache .svn .tox .venv .vscode __pypackages__ _build buck-out dist
		node_modules site-packages venv`)
	blacksDefaultExclude = strings.Fields(`.direnv .eggs .git .hg .ipynb_checkpoints .mypy_cache .nox .pytest_cache
		.ruff_cache .svn .tox .venv .vscode __pypackages__ _build buck-out build dist venv`)
)

func (l *Loader) applyPython(r *Rules, folder string) {
	switch r.Formatter {
	case Black:
		l.applyBlack(r, folder, "tool.black")
	case "blue", "pyink": // made from Black, and with its settings
		l.applyBlack(r, folder, "tool."+r.Formatter)
	case "yapf", "autopep8":
		l.applyRuff(r, folder)
		l.applyWildcardLists(r, folder)
	default:
		l.applyRuff(r, folder)
	}
}

func (r *Rules) excludeByDefault(tool string, folders []string) {
	r.exclude(Reason{Text: "in a folder that " + tool + " excludes by default"}, func(file string, isFolder bool) bool {
		return isFolder && slices.Contains(folders, path.Base(file))
	})
}

func (l *Loader) applyBlack(r *Rules, folder, header string) {
	black := table{}
	l.findToolFile(r, folder, func(file string) bool {
		for key, e := range l.table(r, file).under(header) {
			black[strings.ReplaceAll(key, "_", "-")] = e
		}
		// Black would not start with a malformed file.
		r.BuiltInOnly = r.BuiltInOnly || l.parseTable(file).table == nil
		return len(black) > 0
	}, pyproject)
	if r.ToolFile != "" {
		r.use(r.ToolFile)
	}
	r.setNumber(&r.MaxLineLength, black["line-length"], 1)
	if !black["exclude"].present() {
		r.excludeByDefault("Black", blacksDefaultExclude)
		l.applyIgnoreFiles(r, folder, ".gitignore")
	}
	for _, key := range []string{"exclude", "extend-exclude", "force-exclude", "include"} {
		r.applyBlackPattern(black[key], key == "include")
	}
}

// applyBlackPattern searches as Black does: in a path that starts with "/" and, for a folder, ends with one.
func (r *Rules) applyBlackPattern(e entry, includes bool) {
	written := e.value
	if written == "" {
		return
	}
	if strings.Contains(written, "\n") {
		written = "(?x)" + written
	}
	pattern, err := compilePython(written)
	if err != nil {
		r.excludeUnknown(badPattern(e, e.value))
		return
	}
	r.exclude(excludedBy(e), func(file string, isFolder bool) bool {
		if isFolder {
			return !includes && pattern.mayAnswer("/"+below(e.Path, file)+"/", true)
		}
		return pattern.mayAnswer("/"+below(e.Path, file), !includes)
	})
}

// applyRuff reads the nearest file that configures Ruff. A pyproject.toml does if it has a tool.ruff table.
// A malformed one may, so it counts too: Ruff then fails, and does not format by rules that nobody chose.
func (l *Loader) applyRuff(r *Rules, folder string) {
	var chain []table
	if l.findToolFile(r, folder, func(file string) bool {
		all := l.parseTable(file).table
		return path.Base(file) != pyproject || all == nil || len(all.under("tool.ruff")) > 0
	}, ".ruff.toml", "ruff.toml", pyproject) {
		r.Formatter = cmp.Or(r.Formatter, Ruff)
		chain = l.applyRuffFile(r, []string{r.ToolFile})
	}
	last := table{}
	var included []entry
	for _, ruff := range chain {
		maps.Copy(last, ruff)
		included = append(included, ruff["extend-include"])
		r.exclude(excludedBy(ruff["extend-exclude"]), r.ruffPatterns(ruff["extend-exclude"]))
	}
	for _, key := range []string{"exclude", "format.exclude"} {
		r.exclude(excludedBy(last[key]), r.ruffPatterns(last[key]))
	}
	if !last["exclude"].present() {
		r.excludeByDefault("Ruff", ruffsDefaultExclude)
	}
	if include := last["include"]; include.present() {
		matches := r.ruffPatterns(append(included, include)...)
		r.exclude(excludedBy(include), func(file string, isFolder bool) bool {
			return !isFolder && !matches(file, false)
		})
	}
	if r.Formatter == Ruff && last["respect-gitignore"].value != "false" {
		l.applyIgnoreFiles(r, folder, ".gitignore")
		l.applyIgnoreFiles(r, folder, ".ignore")
	}
}

// applyRuffFile reads the last of files, on top of what that extends in turn. It returns their tables, weakest first.
func (l *Loader) applyRuffFile(r *Rules, files []string) (chain []table) {
	file := files[len(files)-1]
	ruff := l.table(r, file)
	if path.Base(file) == pyproject {
		ruff = ruff.under("tool.ruff")
	}
	if extend := ruff["extend"]; extend.present() {
		base := path.Join(path.Dir(file), extend.value)
		inside := !elsewhere.MatchString(extend.value) && fs.ValidPath(base)
		if inside && l.exists(base) && !slices.Contains(files, base) {
			chain = l.applyRuffFile(r, append(files, base))
		} else {
			r.invalid(extend.Place, "extend is %q, but must name another file in the repository", extend.value)
			r.BuiltInOnly = true // Ruff would follow it
		}
	}
	r.use(file)
	r.setNumber(&r.MaxLineLength, ruff["line-length"], 1)
	r.setIndentSize(ruff["indent-width"])
	setChoice(r, &r.IndentStyle, ruff["format.indent-style"], indentStyles)
	setChoice(r, &r.EndOfLine, ruff["format.line-ending"], ruffLineEnds)
	return append(chain, ruff)
}

// elsewhere matches a path that is absolute, or that Ruff expands from the home folder or the environment.
var elsewhere = regexp.MustCompile(`^[/\\~]|[$:]`)

// ruffPatterns matches a name anywhere, or a path from the folder of the file that has the pattern.
func (r *Rules) ruffPatterns(lists ...entry) matcher {
	var names, paths []*regexp.Regexp
	for _, e := range lists {
		for _, glob := range e.items {
			name, nameErr := ruffGlob.compile("", glob)
			whole, wholeErr := ruffGlob.compileFrom(path.Dir(e.Path), glob)
			if nameErr != nil || wholeErr != nil {
				r.excludeUnknown(badPattern(e, glob))
				continue
			}
			names = append(names, name)
			paths = append(paths, whole)
		}
	}
	return func(file string, _ bool) bool { return anyMatches(names, path.Base(file)) || anyMatches(paths, file) }
}

func anyMatches(patterns []*regexp.Regexp, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) })
}

// applyWildcardLists reads what yapf and autopep8 are told to leave out.
func (l *Loader) applyWildcardLists(r *Rules, folder string) {
	var lists []entry
	for _, file := range l.candidates(folder, ".yapfignore") {
		d := l.document(file)
		for i, line := range d.lines {
			lists = append(lists, entry{key: "the pattern", items: []string{line}, Place: d.place(i + 1)})
		}
	}
	for _, file := range l.candidates(folder, pyproject) {
		all := l.parseTable(file).table
		exclude := all["tool.autopep8.exclude"]
		exclude.items = append(strings.Split(exclude.value, ","), exclude.items...)
		lists = append(lists, all["tool.yapfignore.ignore_patterns"], exclude)
	}
	for _, e := range lists {
		for _, glob := range e.items {
			pattern, err := fnmatchGlob.compile("", path.Clean(strings.TrimSpace(glob)))
			if err == nil {
				r.exclude(excludedBy(e), func(file string, _ bool) bool {
					return pattern.MatchString(below(e.Path, file)) || pattern.MatchString(path.Base(file))
				})
			}
		}
	}
}
