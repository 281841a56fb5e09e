package settings

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

var (
	rustfmtLineEnds = map[string]string{"auto": "", "native": "", "unix": LF, "windows": CRLF}
	hardTabs        = map[string]string{"true": Tab, "false": Space}
)

func (l *Loader) applyRustfmt(r *Rules, folder string) {
	if !l.findToolFile(r, folder, func(string) bool { return true }, ".rustfmt.toml", "rustfmt.toml") {
		return
	}
	r.use(r.ToolFile)
	r.ToolTexts = []string{l.document(r.ToolFile).text}
	rustfmt := l.table(r, r.ToolFile)
	r.Edition = rustfmt["edition"].value
	r.setNumber(&r.MaxLineLength, rustfmt["max_width"], 1)
	r.setIndentSize(rustfmt["tab_spaces"])
	setChoice(r, &r.IndentStyle, rustfmt["hard_tabs"], hardTabs)
	setChoice(r, &r.EndOfLine, rustfmt["newline_style"], rustfmtLineEnds)
	if disable := rustfmt["disable_all_formatting"]; disable.value == "true" {
		r.exclude(excludedBy(disable), everyFile)
	}
	if ignore := rustfmt["ignore"]; ignore.present() {
		r.exclude(excludedBy(ignore), ignoreList(r.ToolFile, strings.Join(ignore.items, "\n")))
	}
}

// skippedModule looks for the rustfmt::skip that covers a file. It may stand outside the root, so it is sought
// on the disk: in the folders above the file, and in the src folder of a crate among them.
func (l *Loader) skippedModule(file string) Reason {
	for _, above := range upward(path.Dir(file)) {
		for _, folder := range []string{above, path.Join(above, "src")} {
			if place, skipped := l.skippedFrom(folder)[file]; skipped {
				return Reason{"excluded by rustfmt::skip", place}
			}
		}
	}
	return Reason{}
}

// skippedFrom returns the files that the sources in a folder tell rustfmt to skip, with the modules in them.
func (l *Loader) skippedFrom(folder string) map[string]Place {
	return l.skipped.get(folder, func() map[string]Place {
		skipped := map[string]Place{}
		var skip func(file string, by Place)
		skip = func(file string, by Place) {
			if _, seen := skipped[file]; !seen {
				skipped[file] = by
				for _, m := range l.modulesOf(file) {
					skip(m.file, by)
				}
			}
		}
		for _, file := range l.matching(folder, "*.rs") {
			if text, _ := l.disk.Text(file); !strings.Contains(text, "rustfmt") {
				continue
			}
			for _, m := range l.modulesOf(file) {
				if m.skippedBy.Path != "" {
					skip(m.file, m.skippedBy)
				}
			}
		}
		return skipped
	})
}

// module is a module that has a file of its own.
type module struct {
	file      string
	skippedBy Place
}

// block is what a pair of braces, or a whole file, means for the modules in it.
type block struct {
	folder    string // that inline modules add to the path
	skippedBy Place
}

// itemAttributes is what the attributes before an item say.
type itemAttributes struct {
	paths     []string
	skippedBy Place
}

var (
	skipAttribute = regexp.MustCompile(`^\[(cfg_attr\(.*,)?rustfmt(::|_)skip[,)\]]`)
	pathAttribute = regexp.MustCompile(`^\[(?:cfg_attr\(.*,)?path=r?#*"([^"]*)"`)
)

// modulesOf lists the modules that a file declares, and the file itself if an inner attribute skips it.
func (l *Loader) modulesOf(file string) []module {
	return l.modules.get(file, func() (modules []module) {
		text, _ := l.disk.Text(file) // the workspace reports a source that cannot be read
		lexemes := frontend.Scan(tree.Rust, text)
		word := func(i int) string {
			if i >= len(lexemes) {
				return ""
			}
			return text[lexemes[i].Start:lexemes[i].End]
		}
		blocks := []block{{}}
		var item itemAttributes
		for i := 0; i < len(lexemes); i++ {
			current := &blocks[len(blocks)-1]
			switch inner := word(i+1) == "!"; {
			case word(i) == "#" && (word(i+1) == "[" || inner && word(i+2) == "["):
				start := lexemes[i].Start
				var written string
				written, i = bracketed(word, i)
				if match := pathAttribute.FindStringSubmatch(written); match != nil {
					item.paths = append(item.paths, match[1])
				}
				if !skipAttribute.MatchString(written) {
					continue
				}
				place := Place{Path: file, Line: strings.Count(text[:start], "\n")}
				if inner {
					current.skippedBy = place
				} else {
					item.skippedBy = place
				}
			case word(i) == "mod" && word(i+2) == ";":
				for _, child := range l.moduleFiles(file, current.folder, word(i+1), item.paths) {
					modules = append(modules, module{child, cmp.Or(item.skippedBy, current.skippedBy)})
				}
			case word(i) == "{":
				opened := block{current.folder, cmp.Or(item.skippedBy, current.skippedBy)}
				if i >= 2 && word(i-2) == "mod" {
					opened.folder = path.Join(opened.folder, append(item.paths, strings.TrimPrefix(word(i-1), "r#"))[0])
				}
				blocks = append(blocks, opened)
				item = itemAttributes{}
			case word(i) == "}" && len(blocks) > 1:
				blocks = blocks[:len(blocks)-1]
				item = itemAttributes{}
			case word(i) == ";":
				item = itemAttributes{}
			}
		}
		if blocks[0].skippedBy.Path != "" {
			modules = append(modules, module{file, blocks[0].skippedBy})
		}
		return modules
	})
}

// bracketed joins the words of the first pair of square brackets after a word, and says where that ends.
func bracketed(word func(int) string, i int) (joined string, end int) {
	for word(i) != "[" {
		i++
	}
	var text strings.Builder
	for depth := 0; word(i) != ""; i++ {
		text.WriteString(word(i))
		switch word(i) {
		case "[":
			depth++
		case "]":
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return text.String(), i
}

// moduleFiles finds the source of "mod name;" (Rust Reference, "Module source filenames" and "The path attribute").
// Any file may be a crate's root, so one that has no such module in its own folder is taken to be one.
func (l *Loader) moduleFiles(parent, inline, name string, paths []string) (files []string) {
	name = strings.TrimPrefix(name, "r#")
	folders := []string{strings.TrimSuffix(parent, ".rs"), path.Dir(parent)}
	if slices.Contains([]string{"mod.rs", "lib.rs", "main.rs"}, path.Base(parent)) || len(paths) > 0 && inline == "" {
		folders = folders[1:]
	}
	if len(paths) == 0 {
		paths = []string{name + ".rs", name + "/mod.rs"}
	}
	for _, folder := range folders {
		for _, written := range paths {
			file := path.Join(folder, inline, written)
			if slices.Contains(l.matching(path.Dir(file), "*"), file) {
				files = append(files, file)
			}
		}
		if len(files) > 0 {
			break
		}
	}
	return files
}
