package settings

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/editorconfig"
)

// Reason says why a file is left alone. The zero Reason is for a file that is not.
type Reason struct {
	Text string
	Place
}

// exclusion is a setting that keeps files or folders from being formatted.
type exclusion struct {
	Reason
	matches matcher
}

type matcher func(path string, isFolder bool) bool

func everyFile(_ string, isFolder bool) bool { return !isFolder }

func excludedBy(e entry) Reason { return Reason{"excluded by " + e.key, e.Place} }

func (r *Rules) exclude(reason Reason, matches matcher) {
	r.exclusions = append(r.exclusions, exclusion{reason, matches})
}

// excludeUnknown is for a setting that cannot be understood, and may exclude any file.
func (r *Rules) excludeUnknown(problem Problem) {
	problem.Excludes = true
	r.Problems = append(r.Problems, problem)
	r.exclude(Reason{"a setting that may exclude it cannot be understood", problem.Place}, everyFile)
}

var wordOfExclusion = regexp.MustCompile(`(?i)exclude|ignore\s*=|disable_?(all|format)`)

// malformed reports a file that cannot be parsed.
func (r *Rules) malformed(d document, problem Problem) {
	if wordOfExclusion.MatchString(d.text) {
		r.excludeUnknown(problem)
	} else {
		r.Problems = append(r.Problems, problem)
	}
}

// applyExclusions settles whether the file is left alone.
func (l *Loader) applyExclusions(r *Rules, file string, language tree.Language) {
	r.LeftAlone = cmp.Or(
		firstMatch(r.exclusions, file, false),
		l.excludedFolder(file, language),
		r.generatedCode(),
		l.generatedAttribute(file),
	)
	switch language {
	case tree.Rust:
		r.LeftAlone = cmp.Or(r.LeftAlone, l.skippedModule(file))
	case tree.Cpp:
		r.LeftAlone = cmp.Or(r.LeftAlone, firstMatch(l.clangIgnoreList(path.Dir(file)), file, false))
	}
}

// excludedFolder judges each folder by the settings around it, as a formatter does on its way down.
// So vendored code stays excluded, although it brings settings of its own.
func (l *Loader) excludedFolder(file string, language tree.Language) Reason {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		around := folderKey{folder: path.Dir(folder), language: language}
		around.formatter = l.choose(file, around.folder, language).formatter
		if reason := firstMatch(l.toolRules(around).exclusions, folder, true); reason.Text != "" {
			return reason
		}
	}
	return Reason{}
}

func firstMatch(exclusions []exclusion, path string, isFolder bool) Reason {
	for _, x := range exclusions {
		if x.matches(path, isFolder) {
			return x.Reason
		}
	}
	return Reason{}
}

// below returns a path from the folder of a configuration file that lies above it.
func below(config, file string) string { return strings.TrimPrefix(file, path.Dir(config)+"/") }

// ignoreList matches gitignore patterns that a configuration file holds.
func ignoreList(config, patterns string) matcher {
	list := gitignore.New("")
	list.AddPatterns([]byte(patterns), "")
	return func(path string, isFolder bool) bool { return list.MatchPath(below(config, path), isFolder) }
}

// applyIgnoreFiles reads the files of gitignore patterns in a folder and above it.
func (l *Loader) applyIgnoreFiles(r *Rules, folder, name string) {
	files := l.candidates(folder, name)
	if len(files) == 0 {
		return
	}
	list := gitignore.New("")
	for _, file := range slices.Backward(files) {
		list.AddPatterns([]byte(l.document(file).text), path.Dir("/" + file)[1:])
	}
	r.exclude(Reason{Text: "excluded by a " + name + " file"}, list.MatchPath)
}

const generatedCode = "generated_code"

func (r *Rules) generatedCode() Reason {
	at := slices.IndexFunc(r.Properties, func(p editorconfig.Property) bool { return p.Name == generatedCode })
	if at < 0 || !strings.EqualFold(r.Properties[at].Value, "true") {
		return Reason{}
	}
	return Reason{"marked as " + generatedCode, r.Properties[at].Place}
}

// attribute is a line of .gitattributes that says whether some files are generated.
type attribute struct {
	Reason  // zero if they are not
	pattern *regexp.Regexp
}

var (
	attributeLine  = regexp.MustCompile(`^\s*(?:"([^"]*)"|([^\s#!"]\S*))(\s.*)`)
	generatedState = regexp.MustCompile(`.*\s([-!]?)((?:linguist|gitlab)-generated)(=\S*)?(\s|$)`)
)

// generatedAttribute lets the last line of the nearest file decide (gitattributes(5)).
func (l *Loader) generatedAttribute(file string) Reason {
	for _, config := range l.candidates(path.Dir(file), ".gitattributes") {
		attributes := l.attributes.get(config, func() []attribute { return attributesOf(l.document(config)) })
		for _, a := range slices.Backward(attributes) {
			if a.pattern.MatchString(below(config, file)) {
				return a.Reason
			}
		}
	}
	return Reason{}
}

func attributesOf(d document) (attributes []attribute) {
	for i, written := range d.lines {
		line := attributeLine.FindStringSubmatch(written)
		if line == nil {
			continue
		}
		state := generatedState.FindStringSubmatch(line[3])
		glob := line[1] + line[2]
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		pattern, err := shellGlob.compile("", strings.TrimPrefix(glob, "/"))
		if state == nil || err != nil {
			continue
		}
		a := attribute{pattern: pattern}
		if state[1] == "" && state[3] != "=false" {
			a.Reason = Reason{"marked as " + state[2], d.place(i + 1)}
		}
		attributes = append(attributes, a)
	}
	return attributes
}
