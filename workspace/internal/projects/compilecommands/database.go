package compilecommands

import (
	"encoding/json"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/compiler"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// record is an element of the database as it is written.
type record struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Command   string   `json:"command"`
	Arguments []string `json:"arguments"`
}

// unit is a source with the way it is compiled. Paths have slashes, and may be another machine's.
type unit struct {
	repo.Place
	file string
	*recipe
}

// recipe is what many units share.
type recipe struct {
	flags     []compiler.Flag
	microsoft bool
	directory string
	target    string // if the path of the object file tells it
}

// readDatabase streams the file, and returns the units before its first fault.
func readDatabase(r *repo.Repo, file string) []unit {
	stream, err := r.Disk.Open(file)
	if err != nil {
		r.ReportUnread(file, err)
		return nil
	}
	defer stream.Close()
	lines := &lineCounter{source: transform.NewReader(stream, unicode.BOMOverride(transform.Nop)), line: 1}
	decoder := json.NewDecoder(lines)
	here := func() repo.Place { return repo.Place{Path: file, Line: lines.at(decoder.InputOffset())} }
	if token, err := decoder.Token(); err != nil || token != json.Delim('[') {
		r.ReportInvalid(here(), "a compilation database must be a JSON array")
		return nil
	}
	var units []unit
	recipes := map[string]*recipe{}
	for decoder.More() {
		var written record
		if err := decoder.Decode(&written); err != nil {
			r.ReportInvalid(here(), describe(err))
			return units
		}
		made := written.recipe(repo.Absolute(path.Dir(file)))
		key := made.key()
		if recipes[key] == nil {
			recipes[key] = made
		}
		units = append(units, unit{here(), made.resolve(written.File), recipes[key]})
	}
	if _, err := decoder.Token(); err != nil {
		r.ReportInvalid(here(), "the JSON array is not closed")
	}
	return units
}

func describe(err error) string {
	if mistyped := new(json.UnmarshalTypeError); errors.As(err, &mistyped) {
		return `an entry must be an object with the strings "directory" and "file", and "command" or "arguments"`
	}
	return "the JSON is not well formed: " + err.Error()
}

var objectFolder = regexp.MustCompile(`CMakeFiles[/\\]([^/\\]+)\.dir[/\\]`)

func (written record) recipe(base string) *recipe {
	arguments := written.Arguments
	if arguments == nil {
		arguments = compiler.Split(written.Command, false)
	}
	microsoft := isMicrosoft(arguments)
	// On Windows, where paths have drives, the command is not written for a POSIX shell.
	if written.Arguments == nil && microsoft && !strings.HasPrefix(written.Directory, "/") {
		arguments = compiler.Split(written.Command, true)
	}
	made := &recipe{flags: compiler.Flags(arguments, microsoft), microsoft: microsoft, directory: base}
	// CMake writes a module map for each source while it builds, and that holds nothing for us.
	made.flags = slices.DeleteFunc(made.flags, func(flag compiler.Flag) bool {
		return flag.Name == compiler.ResponseFile && repo.HasExtension(flag.Value, ".modmap")
	})
	made.directory = made.resolve(written.Directory)
	for _, argument := range arguments {
		if strings.Contains(argument, "CMakeFiles") {
			if match := objectFolder.FindStringSubmatch(argument); match != nil {
				made.target = match[1]
			}
		}
	}
	return made
}

// isMicrosoft looks past a launcher such as sccache.
func isMicrosoft(arguments []string) bool {
	isCompiler := func(program string) bool {
		name := strings.ToLower(repo.Stem(repo.Slashed(program)))
		return name == "cl" || strings.HasPrefix(name, "clang-cl")
	}
	return slices.ContainsFunc(arguments[:min(2, len(arguments))], isCompiler) ||
		slices.Contains(arguments, "--driver-mode=cl")
}

func (r *recipe) resolve(written string) string {
	if written = repo.Slashed(written); repo.IsAbsolute(written) {
		return path.Clean(written)
	}
	if folder, anchored := repo.CutFolder(r.directory, repo.Anchor); anchored {
		return repo.Anchor + "/" + path.Join(folder, written)
	}
	return path.Join(r.directory, written)
}

func (r *recipe) key() string {
	parts := []string{r.directory, r.target, strconv.FormatBool(r.microsoft)}
	for _, flag := range r.flags {
		parts = append(parts, flag.Name, flag.Value)
	}
	return strings.Join(parts, "\x00")
}

// lineCounter gives the lines of rising offsets in a stream. It keeps only what was read past the last of them.
type lineCounter struct {
	source  io.Reader
	pending []byte
	offset  int64
	line    int
}

func (c *lineCounter) Read(buffer []byte) (int, error) {
	n, err := c.source.Read(buffer)
	c.pending = append(c.pending, buffer[:n]...)
	return n, err
}

func (c *lineCounter) at(offset int64) int {
	passed := min(max(offset-c.offset, 0), int64(len(c.pending)))
	c.line += strings.Count(repo.WithLineFeeds(string(c.pending[:passed])), "\n")
	c.pending, c.offset = c.pending[passed:], c.offset+passed
	return c.line
}
