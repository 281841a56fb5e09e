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
	yamlTrue      = regexp.MustCompile(`(?i)^(true|yes|on|y)$`)
	yamlErrorLine = regexp.MustCompile(`line (\d+)`)
)

// applyClangFormat reads the nearest clang-format file, on top of those that it inherits from.
func (l *Loader) applyClangFormat(r *Rules, key folderKey) {
	if disable := l.applyClangFile(r, key.folder, key.plainC); disable.present() {
		r.exclude(excludedBy(disable), everyFile)
	}
}

// applyClangFile returns the entry that turns formatting off, if one does.
func (l *Loader) applyClangFile(r *Rules, folder string, plainC bool) (disable entry) {
	var options map[string]entry
	if !l.findToolFile(r, folder, func(file string) (suits bool) {
		options, suits = r.clangOptions(l.document(file), plainC)
		return suits
	}, ".clang-format", "_clang-format") {
		return entry{}
	}
	file := r.ToolFile
	base := options["BasedOnStyle"]
	if !strings.EqualFold(base.value, inheritParent) {
		r.applyClangStyle(base)
	} else if path.Dir(file) != "." {
		disable = l.applyClangFile(r, path.Dir(path.Dir(file)), plainC)
	}
	r.ToolFile = file
	r.ToolTexts = append(r.ToolTexts, l.document(file).text)
	r.use(file)
	r.applyClangOptions(options)
	switch own := options["DisableFormat"]; {
	case yamlTrue.MatchString(own.value):
		return own
	case own.present():
		return entry{}
	case strings.EqualFold(base.value, "none"):
		return base
	}
	return disable
}

func (r *Rules) applyClangOptions(options map[string]entry) {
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

// clangIgnoreList reads the nearest .clang-format-ignore. A pattern names files and not folders, and starts at
// that file's folder. One with "!" names all that it does not match (ClangFormat manual).
func (l *Loader) clangIgnoreList(folder string) []exclusion {
	lists := l.candidates(folder, ".clang-format-ignore")
	if len(lists) == 0 {
		return nil
	}
	return l.clangLists.get(lists[0], func() (list []exclusion) {
		d := l.document(lists[0])
		for i, line := range d.lines {
			glob, negated := strings.CutPrefix(strings.TrimSpace(line), "!")
			// To clang-format a leading slash is the top of the disk, but who writes one means this folder.
			pattern, err := shellGlob.compileFrom(path.Dir(d.path), strings.TrimLeft(glob, " /"))
			if glob == "" || glob[0] == '#' || err != nil {
				continue
			}
			matches := func(file string, _ bool) bool { return pattern.MatchString(file) != negated }
			list = append(list, exclusion{Reason{"excluded by the pattern", d.place(i + 1)}, matches})
		}
		return list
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

// clangOptions joins the file's section for all languages and its section for C++ or, if it has one, for C.
// A file with neither does not suit. A malformed one is reported.
func (r *Rules) clangOptions(d document, plainC bool) (options map[string]entry, suits bool) {
	sections := map[string]map[string]entry{}
	decoder := yaml.NewDecoder(strings.NewReader(d.text))
	for {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			r.malformed(d, yamlProblem(d, err))
			return nil, true
		}
		if section := yamlEntries(d, node.Content[0]); len(section) > 0 {
			sections[section["Language"].value] = section
		}
	}
	own := sections["Cpp"]
	if plainC && sections["C"] != nil {
		own = sections["C"]
	}
	options = map[string]entry{}
	maps.Copy(options, sections[""])
	maps.Copy(options, own)
	return options, len(options) > 0 || len(sections) == 0
}

func yamlEntries(d document, mapping *yaml.Node) map[string]entry {
	entries := map[string]entry{}
	if mapping.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(mapping.Content, 2) {
			entries[pair[0].Value] = entry{key: pair[0].Value, value: pair[1].Value, Place: d.place(pair[0].Line)}
		}
	}
	return entries
}

func yamlProblem(d document, err error) Problem {
	line := 0
	if match := yamlErrorLine.FindStringSubmatch(err.Error()); match != nil {
		line, _ = strconv.Atoi(match[1])
	}
	message := "the file is not valid YAML: " + strings.TrimPrefix(err.Error(), "yaml: ")
	return Problem{Message: message, Place: d.place(line)}
}
