package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// frame is one call of a stack trace. It has a name, a place, or both.
type frame struct {
	name, path string
	line       int
}

// frameForms match a line of a stack trace. The first that fits decides.
var frameForms = sync.OnceValue(func() (forms []*regexp.Regexp) {
	const path, line = `(?P<path>(?:[A-Za-z]:)?[^:"|]+?)`, `(?P<line>\d{1,9})`
	for _, form := range []string{
		// Python and pytest
		`File "(?P<path>[^"]+)", line ` + line + `(?:, in (?P<name>\S+))?`,
		`^` + path + `:` + line + `: in (?P<name>\S+)$`,
		// Rust
		`panicked at (?:'.*', )?` + path + `:` + line,
		`^\d+: +(?:0x\w+ - )?(?P<name>.+)$`,
		`^at ` + path + `:` + line + `(?::\d+)?$`,
		// .NET, whose words are translated
		`^(?:at|bei|à|en|em|in|w|v|в|在|場所) (?P<name>[^\s(]+) ?\(.*?\)(?: \[0x\w+\])?` +
			`(?: \S+ ` + path + `:(?:\D+ )?` + line + `)?`,
		// gdb and the sanitizers, lldb, Visual Studio and WinDbg
		`^#\d+ +(?:0x\w+ in )?(?P<name>.+?) ?(?:\(.*\)(?: const)?)? (?:at )?(?P<path>\S+?):` + line + `(?::\d+)?$`,
		`^#\d+ +(?:0x\w+ in )?(?P<name>[^(]+)`,
		"frame #\\d+: .*`(?P<name>[^(]+?)(?:\\(.*?)?(?: at " + path + `:` + line + `.*| \+ \d+)?$`,
		`\w!(?P<name>[A-Za-z_][^\s(+]*)[^[]*(?:\[` + path + ` @ ` + line + `\])?`,
		// Free Pascal, JCL, EurekaLog and madExcept
		`^\$[[:xdigit:]]+ +(?:(?P<name>\S+), +)?line ` + line + ` of (?P<path>.+)$`,
		`\[[[:xdigit:]]+\] (?P<name>[^\s(]+)(?: \(Line ` + line + `, "(?P<path>[^"]+)")?`,
		`\| *` + path + ` *\|[^|]*\| *(?P<name>\w+) *\| *` + line + `\[\d+\] *\|$`,
		`^[[:xdigit:]]{8,16} +\+\w+ +\S+ +(?P<path>[\w.]+) +` + line + ` +\+\d+ +(?P<name>\S+)$`,
		`^[[:xdigit:]]{8,16} +\+\w+ +\S+ +\S+ +(?P<name>\S+)$`,
	} {
		forms = append(forms, regexp.MustCompile(form))
	}
	return forms
})

// parseStack returns the frames of a stack trace, the innermost first.
func parseStack(text string) (frames []frame) {
	const longestLine = 4000
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line[:min(len(line), longestLine)])
		f, isFrame := parseFrame(line)
		switch last := len(frames) - 1; {
		case !isFrame:
		case f.name == "" && strings.HasPrefix(line, "at ") && last >= 0 && frames[last].path == "":
			frames[last].path, frames[last].line = f.path, f.line
		default:
			frames = append(frames, f)
		}
	}
	if strings.Contains(text, `File "`) || strings.Contains(text, ": in ") {
		slices.Reverse(frames)
	}
	return frames
}

func parseFrame(line string) (f frame, isFrame bool) {
	for _, form := range frameForms() {
		parts := form.FindStringSubmatch(line)
		if parts == nil {
			continue
		}
		named := map[string]string{}
		for i, name := range form.SubexpNames() {
			named[name] = parts[i]
		}
		f.name, f.path = asWritten(named["name"]), strings.TrimSpace(named["path"])
		f.line, _ = strconv.Atoi(named["line"])
		return f, true
	}
	return f, false
}

// manglings undo what compilers make of a name, in this order.
var manglings = sync.OnceValue(func() (list []mangling) {
	for _, pair := range [][2]string{
		{`[.+/](?:<>c\w*\.)?<+(\w+)>.*`, ".$1"},          // a state machine, lambda or local function of .NET
		{`^<(?:&(?:mut )?)?(.+?)(?: as .+)?>::`, "$1::"}, // <Type as Trait>::method
		{`::h[[:xdigit:]]{16}$|::\{\{closure\}\}|::\{closure#\d+\}|::(\{|<)lambda.*|\$ActRec.*`, ""},
		{"<.*?>+|\\[.*?\\]|`\\d+", ""},
		{`(\w+)\.\.c?ctor$`, "$1.$1"},
		{`\.(get|set|add|remove)_(\w+)$`, ".$2"},
		{`\+`, "."},
	} {
		list = append(list, mangling{regexp.MustCompile(pair[0]), pair[1]})
	}
	return list
})

type mangling struct {
	form        *regexp.Regexp
	replacement string
}

func asWritten(name string) string {
	for _, m := range manglings() {
		name = m.form.ReplaceAllString(name, m.replacement)
	}
	return strings.Trim(name, " .:")
}

// site is where a frame stands in the workspace.
type site struct {
	Name      string `json:"name,omitempty"`
	Path      string `json:"path"`
	Citation  string `json:"citation"`
	IsMoved   bool   `json:"moved,omitempty"` // the frame's line lies outside the routine that it names
	line      int
	from, end int // the lines of the routine
}

// sites finds the frames that are the workspace's, each once.
func (r *renderer) sites(ctx context.Context, frames []frame) (sites []site, count int) {
	const mostFrames = 200
	paths := r.pathsWhere(func(string) bool { return true })
	for _, f := range frames[:min(len(frames), mostFrames)] {
		found, isOurs := r.siteOf(ctx, f, paths)
		if !isOurs {
			continue
		}
		count++
		found.Citation = fmt.Sprintf("%s:%d", found.Path, found.line)
		if !slices.ContainsFunc(sites, func(known site) bool { return known.Citation == found.Citation }) {
			sites = append(sites, found)
		}
	}
	return sites, count
}

// siteOf believes a path from another machine only if the name agrees, since a library may have a file like ours.
func (r *renderer) siteOf(ctx context.Context, f frame, paths []string) (_ site, isOurs bool) {
	if f.path == "" {
		return r.routineNamed(ctx, f.name, workspace.Filter{})
	}
	candidates, isSure := endingLike(paths, f.path)
	for _, path := range candidates {
		here := site{Path: path, line: f.line, from: 1, end: f.line + f.line}
		symbol, err := r.view.Lookup(ctx, fmt.Sprintf("%s:%d", path, f.line), workspace.Filter{})
		if err == nil {
			here.Name, here.from, here.end = ownName(symbol), symbol.Range.Start.Line+1, symbol.Range.End.Line+1
		}
		file, _ := r.view.File(path)
		name := strings.ToLower(bareName(f.name))
		// Compilers call the statements of a program "main".
		isNameless := name == "" || name == "main" && !isRoutine(symbol.Kind)
		isNamed := name != "" && strings.Contains(strings.ToLower(symbol.QualifiedName), name)
		if f.line <= file.Lines && (isNamed || isNameless && isSure) {
			return here, true
		}
	}
	for _, path := range candidates {
		for _, name := range []string{f.name, bareName(f.name)} {
			if found, isThere := r.routineNamed(ctx, name, workspace.Filter{File: path}); isThere {
				found.IsMoved = true
				return found, true
			}
		}
	}
	return site{}, false
}

func (r *renderer) routineNamed(ctx context.Context, name string, filter workspace.Filter) (_ site, found bool) {
	if name == "" {
		return site{}, false
	}
	symbol, err := r.view.Lookup(ctx, name, filter)
	if several, ok := errors.AsType[*workspace.TargetError](err); ok && areOverloads(several) {
		symbol, err = several.Candidates[0], nil
	}
	line := symbol.NameRange.Start.Line + 1
	at := site{Name: ownName(symbol), Path: symbol.Path, line: line, from: line, end: symbol.Range.End.Line + 1}
	return at, err == nil && (isRoutine(symbol.Kind) || symbol.Kind == workspace.KindProperty)
}

// endingLike returns the paths that share the longest ending with a written one, which may lack its extension.
// They are sure if there is one, and more than its name is shared or that is all there is.
func endingLike(paths []string, written string) (found []string, isSure bool) {
	whole := strings.TrimPrefix(layout.FoldCase(cleanPath(written)), "/")
	for rest, more := whole, true; more; _, rest, more = strings.Cut(rest, "/") {
		found = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			path = "/" + layout.FoldCase(path)
			stem := strings.ToLower(path[:max(0, strings.LastIndex(path, "."))])
			return !strings.HasSuffix(path, "/"+rest) && !strings.HasSuffix(stem, "/"+strings.ToLower(rest))
		})
		if len(found) > 0 {
			isTelling := rest == whole || rest == layout.FoldCase(found[0]) || strings.Contains(rest, "/")
			return found, len(found) == 1 && isTelling && !isLibraryPath(whole)
		}
	}
	return nil, false
}

func isLibraryPath(path string) bool {
	folders := []string{"site-packages/", "dist-packages/", "lib/python", ".cargo/", "rustc/", "usr/include/"}
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains(path, folder) })
}

// stack shows the lines around each frame that is the workspace's, and more of the innermost.
func (r *renderer) stack(ctx context.Context, frames []frame, room budget) (string, error) {
	const mostAround, innermostFactor = 3, 4
	sites, count := r.sites(ctx, frames)
	if count == 0 {
		return "", noFrames(frames)
	}
	sources := make([]excerpt, len(sites))
	for i, at := range sites {
		reach := mostAround * innermostFactor
		lines, err := r.view.Lines(at.Path, max(at.from, at.line-reach), min(at.end, at.line+reach))
		if err != nil {
			return "", err
		}
		sources[i] = linesOf(lines.Text, lines.Range.Start.Line+1)
	}
	heading := fmt.Sprintf("stack: %d of %s in the workspace", count, plain.Count(len(frames), "frame"))
	page := func(shown, around int) string {
		text := heading + ", innermost first\n"
		for i, at := range sites[:shown] {
			text += strings.TrimSpace(plain.Line(at.Citation) + " " + oneLine(at.Name, lineChars))
			if at.IsMoved {
				text += " (the frame's line is no longer in it)"
			}
			reach := around
			if i == 0 {
				reach *= innermostFactor
			}
			text += "\n" + sources[i].between(at.line-reach, at.line+reach)
		}
		return text + more(len(sites)-shown, "repeat with "+r.option("max_chars", 2*int(room)))
	}
	around := room.most(mostAround, func(n int) string { return page(len(sites), n) })
	shown := room.most(len(sites), func(n int) string { return page(n, around) })
	return room.force(page(cmp.Or(shown, 1), around), ""), nil
}

func noFrames(frames []frame) error {
	count := plain.Count(len(frames), "frame")
	return refusal(protocol.CodeTargetNotFound, "The workspace has none of this stack's %s.", count)
}
