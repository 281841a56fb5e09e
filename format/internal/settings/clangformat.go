package settings

import (
	"errors"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-pkgs/gitignore"
	"go.yaml.in/yaml/v3"
)

const inheritParent = "inheritparentconfig"

// clangStyle is what a predefined style says about our rules.
type clangStyle struct{ indentWidth, tabWidth, columnLimit int }

var (
	clangStyles = map[string]clangStyle{
		"llvm": {2, 8, 80}, "google": {2, 8, 80}, "chromium": {2, 8, 80}, "mozilla": {2, 8, 80},
		"webkit": {4, 8, 0}, "microsoft": {4, 4, 120}, "gnu": {2, 8, 79}, "none": {2, 8, 0},
	}
	clangTabs = map[string]string{
		"never": Space, "false": Space, "always": Tab, "true": Tab,
		"forindentation": Tab, "forcontinuationandindentation": Tab, "alignwithspaces": Tab,
	}
	clangLineEnds = map[string]string{"lf": LF, "crlf": CRLF, "derivelf": "", "derivecrlf": ""}
	clangUseCRLF  = map[string]string{"true": CRLF, "false": LF}
	yamlErrorLine = regexp.MustCompile(`line (\d+)`)
)

// applyClangFormat reads the nearest clang-format file, on top of those that it inherits from.
func (l *Loader) applyClangFormat(r *Rules, folder string) {
	files := l.candidates(folder, ".clang-format", "_clang-format")
	if len(files) == 0 {
		return
	}
	file := files[0]
	options := r.clangOptions(l.document(file))
	base := options["BasedOnStyle"]
	if strings.ToLower(base.value) != inheritParent {
		r.applyClangStyle(base)
	} else if folder = path.Dir(file); folder != "." {
		l.applyClangFormat(r, path.Dir(folder))
	}
	r.ToolFile = file
	r.use(file)
	r.SortsIncludes = r.SortsIncludes || options["SortIncludes"].present()
	r.setNumber(&r.MaxLineLength, options["ColumnLimit"], 0)
	r.setNumber(&r.IndentSize, options["IndentWidth"], 1)
	r.setNumber(&r.TabWidth, options["TabWidth"], 1)
	setChoice(r, &r.IndentStyle, options["UseTab"], clangTabs)
	if options["DeriveLineEnding"].value == "false" {
		setChoice(r, &r.EndOfLine, options["UseCRLF"], clangUseCRLF)
	}
	setChoice(r, &r.EndOfLine, options["LineEnding"], clangLineEnds)
}

// clangFormatIgnores reads the nearest .clang-format-ignore, which clang-format overlooks when it is a filter.
// Each pattern starts at that file's folder, and one with "!" names all that it does not match.
func (l *Loader) clangFormatIgnores(file string) bool {
	lists := l.candidates(path.Dir(file), ".clang-format-ignore")
	if len(lists) == 0 {
		return false
	}
	relative := strings.TrimPrefix(file, path.Dir(lists[0])+"/")
	return slices.ContainsFunc(l.document(lists[0]).lines, func(line string) bool {
		pattern, negated := strings.CutPrefix(strings.TrimSpace(line), "!")
		if pattern == "" || pattern[0] == '#' {
			return false
		}
		matcher := gitignore.New("")
		matcher.AddPatterns([]byte(path.Join("/", strings.TrimSpace(pattern))), "")
		return matcher.MatchPath(relative, false) != negated
	})
}

func (r *Rules) applyClangStyle(base entry) {
	var style Value[clangStyle]
	if setChoice(r, &style, base, clangStyles) {
		r.IndentStyle = Value[string]{Space, style.From}
		r.IndentSize = Value[int]{style.Value.indentWidth, style.From}
		r.TabWidth = Value[int]{style.Value.tabWidth, style.From}
		r.MaxLineLength = Value[int]{style.Value.columnLimit, style.From}
	}
}

// clangOptions joins the file's section for all languages and its section for C++. A malformed file is reported.
func (r *Rules) clangOptions(d document) map[string]entry {
	options := map[string]entry{}
	decoder := yaml.NewDecoder(strings.NewReader(d.text))
	for {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return options
		} else if err != nil {
			r.invalid(d.place(lineOfYAMLError(err)), "the file is not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
			return nil
		}
		section := yamlEntries(d, node.Content[0])
		if language := section["Language"].value; language == "" || language == "Cpp" {
			maps.Copy(options, section)
		}
	}
}

func yamlEntries(d document, mapping *yaml.Node) map[string]entry {
	entries := map[string]entry{}
	if mapping.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(mapping.Content, 2) {
			entries[pair[0].Value] = entry{pair[0].Value, pair[1].Value, d.place(pair[0].Line)}
		}
	}
	return entries
}

func lineOfYAMLError(err error) (line int) {
	if match := yamlErrorLine.FindStringSubmatch(err.Error()); match != nil {
		line, _ = strconv.Atoi(match[1])
	}
	return line
}
