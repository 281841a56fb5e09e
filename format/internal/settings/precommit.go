package settings

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

const preCommitConfig = ".pre-commit-config.yaml"

// commands tell a formatter by the ID of a hook, or by the command that it runs. We only read them.
var commands = []struct {
	formatter string
	language  tree.Language
	pattern   *regexp.Regexp
}{
	{Ruff, tree.Python, command(`ruff[-_ ]format`)},
	{Black, tree.Python, command(`black(-jupyter|-conda)?`)},
	{"yapf", tree.Python, command(`yapf(-diff)?`)},
	{"autopep8", tree.Python, command(`autopep8`)},
	{"blue", tree.Python, command(`blue`)},
	{"pyink", tree.Python, command(`pyink`)},
	{"another", tree.Python, command(`darker|ufmt|cercis|brunette|shed`)},
	{Rustfmt, tree.Rust, command(`rustfmt|cargo[- ](\+\S+ )?fmt|^fmt`)},
	{DotnetFormat, tree.CSharp, command(`dotnet[- ]format`)},
	{"csharpier", tree.CSharp, command(`(dotnet-)?csharpier`)},
	{ClangFormat, tree.Cpp, command(`clang-format(-\d+)?`)},
	{"uncrustify", tree.Cpp, command(`uncrustify`)},
	{"astyle", tree.Cpp, command(`astyle(_py)?`)},
}

func command(names string) *regexp.Regexp {
	return regexp.MustCompile(`(^|[\s/'"])(` + names + `)($|[\s'"])`)
}

// whiteSpaceHooks do the built-in formatter's work.
var whiteSpaceHooks = []string{"trailing-whitespace", "end-of-file-fixer", "mixed-line-ending"}

// hookFile is a configuration of pre-commit. Its zero value stands for none.
type hookFile struct {
	everything scope
	formatters [tree.LanguageCount][]*hook
	whiteSpace []scope
	faults     Rules // the problems and exclusions of a file that is not understood
}

// scope is the files and exclude keys of a hook, or of the whole file.
type scope struct{ missed, excluded []exclusion }

type hook struct {
	scope
	Place
	formatter string
	arguments []string
}

func (s scope) takes(file string) bool {
	return firstMatch(s.missed, file, false).Text == "" && firstMatch(s.excluded, file, false).Text == ""
}

func (l *Loader) hookFile(folder string) *hookFile {
	return l.hooks.get(folder, func() *hookFile {
		f := new(hookFile)
		if file := path.Join(folder, preCommitConfig); l.exists(file) {
			f.read(l.document(file))
		}
		return f
	})
}

type writtenScope struct{ Files, Exclude yaml.Node }

type writtenHook struct {
	Scope         writtenScope `yaml:",inline"`
	ID            yaml.Node
	Entry         string
	Args          []string
	PassFilenames *bool `yaml:"pass_filenames"`
}

func (f *hookFile) read(d document) {
	var config struct {
		Scope writtenScope `yaml:",inline"`
		Repos []struct{ Hooks []writtenHook }
	}
	if err := yaml.Unmarshal([]byte(d.text), &config); err != nil {
		f.faults.malformed(d, yamlProblem(d, err))
		return
	}
	f.everything = f.scopeOf(d, config.Scope)
	for _, repo := range config.Repos {
		for _, written := range repo.Hooks {
			f.add(d, written)
		}
	}
}

func (f *hookFile) add(d document, written writtenHook) {
	if slices.Contains(whiteSpaceHooks, written.ID.Value) {
		f.whiteSpace = append(f.whiteSpace, f.scopeOf(d, written.Scope))
		return
	}
	// What a hook runs says more than what it is called.
	for _, name := range []string{written.Entry, written.ID.Value} {
		for _, c := range commands {
			at := c.pattern.FindStringIndex(name)
			if at == nil {
				continue
			}
			h := &hook{Place: d.place(written.ID.Line), formatter: c.formatter}
			h.arguments = append(strings.Fields(name[at[1]:]), written.Args...)
			// Where no names are passed, the patterns only say when the hook runs.
			if written.PassFilenames == nil || *written.PassFilenames {
				h.scope = f.scopeOf(d, written.Scope)
				h.missed = append(h.missed, f.everything.missed...)
			}
			f.formatters[c.language] = append(f.formatters[c.language], h)
			return
		}
	}
}

func (f *hookFile) scopeOf(d document, written writtenScope) scope {
	return scope{
		missed:   f.search(d, "files", &written.Files, false),
		excluded: f.search(d, "exclude", &written.Exclude, true),
	}
}

// search excludes the files in whose path a pattern is found, or those in which it is not.
func (f *hookFile) search(d document, key string, node *yaml.Node, found bool) []exclusion {
	e := entry{key: key, Place: d.place(node.Line)}
	err := node.Decode(&e.value)
	if err == nil && e.value == "" {
		return nil
	}
	pattern, patternErr := compilePython(e.value)
	if err != nil || patternErr != nil {
		f.faults.excludeUnknown(badPattern(e, e.value))
		return nil
	}
	return []exclusion{{excludedBy(e), func(file string, _ bool) bool {
		return pattern.mayAnswer(below(d.path, file), found)
	}}}
}

// applyHooks adds what pre-commit says about one file.
func (l *Loader) applyHooks(r *Rules, file string, language tree.Language, chosen claim) {
	for _, folder := range upward(path.Dir(file)) {
		f := l.hookFile(folder)
		r.Problems = append(r.Problems, f.faults.Problems...)
		r.exclusions = slices.Concat(r.exclusions, f.faults.exclusions, f.everything.excluded)
		if slices.ContainsFunc(f.formatters[language], func(h *hook) bool { return h.takes(file) }) {
			continue
		}
		for _, s := range f.whiteSpace {
			r.exclusions = append(r.exclusions, s.excluded...)
		}
		// A project further down that has a formatter of its own need not be among the hook's files.
		hasOwnFormatter := strings.Count(chosen.file, "/") > strings.Count(path.Join(folder, preCommitConfig), "/")
		for _, h := range f.formatters[language] {
			r.exclusions = append(r.exclusions, h.excluded...)
			if !hasOwnFormatter {
				r.exclusions = append(r.exclusions, h.missed...)
			}
		}
	}
	if chosen.hook != nil {
		r.applyArguments(chosen.hook)
	}
}

var (
	takesValue       = regexp.MustCompile(`^(-[lt]|--?(line-length|target-version|config|config-path|style))$`)
	lineLengthOption = regexp.MustCompile(`^(?:-l|--line-length)[= ]?(\S+)$`)
	configOption     = regexp.MustCompile(`^--?(?:config(?:-path)?[= ]|style[= ]file:)(\S+)$`)
	// styleOption is handed on to Black and Ruff. None of these names a file.
	styleOption = regexp.MustCompile(`^(-[SC]+|--skip-(string-normalization|magic-trailing-comma)|` +
		`--preview|--unstable|(-t|--target-version)[= ]?py\d+)$`)
	// idleOption has no bearing on the layout.
	idleOption = regexp.MustCompile(`^(-[-iqvn]|--?style[= ]file|--?(all|check|diff|colou?r|quiet|verbose|safe|fast|` +
		`dry-run|Werror|edition|emit|fallback-style|manifest-path|exit-non-zero-on-\w+|no-cache|no-restore|include|` +
		`folder|verbosity|verify-no-changes|required-version|workers))([= ]|$)|^--force-exclude$`)
)

// applyArguments takes over a hook's options. With one that it does not know, the project's style is unknown.
func (r *Rules) applyArguments(h *hook) {
	if !slices.Contains([]string{Ruff, Black, Rustfmt, DotnetFormat, ClangFormat}, h.formatter) {
		return
	}
	isPython := h.formatter == Ruff || h.formatter == Black
	for i, option := range h.arguments {
		if !strings.HasPrefix(option, "-") {
			continue
		}
		if next := i + 1; next < len(h.arguments) && takesValue.MatchString(option) {
			option += " " + h.arguments[next]
		}
		length := lineLengthOption.FindStringSubmatch(option)
		config := configOption.FindStringSubmatch(option)
		switch {
		case idleOption.MatchString(option):
		case config != nil && path.Join(path.Dir(h.Path), config[1]) == r.ToolFile:
		case length != nil && isPython:
			r.setNumber(&r.MaxLineLength, entry{key: "line-length", value: length[1], Place: h.Place}, 1)
		case styleOption.MatchString(option) && isPython:
			r.Options = append(r.Options, strings.Fields(option)...)
		default:
			message := fmt.Sprintf("the option %q is not supported, so %s is not used", option, h.formatter)
			r.Problems = append(r.Problems, Problem{Unsupported: true, Message: message, Place: h.Place})
			r.BuiltInOnly = true
		}
	}
}
