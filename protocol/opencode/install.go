// Package opencode installs the skill, agent and plugin through which OpenCode uses the mapper. It is engine, not library.
package opencode

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol/internal/projectfile"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Name is what OpenCode calls the skill and the agent.
const Name = "agent-codinglanguage-mapper"

//go:embed files
var templates embed.FS

// Paths returns where the files go in a project.
func Paths() []string {
	return []string{".agents/skills/" + Name + "/SKILL.md", ".opencode/agents/" + Name + ".md", ".opencode/plugins/codebase_map.ts"}
}

// Options say where and how to install.
type Options struct {
	Target  string // the project's folder
	Command string // the program that the plugin starts
	Force   bool   // replace files that were edited
}

// file is one of ours, beside what the project has in its place.
type file struct {
	path    string
	content string
	present string
}

// Install writes the files that are missing or outdated, and says on out what it did.
// If the user has edited one, it writes none: they work only as a set.
func Install(out io.Writer, options Options) error {
	root, err := os.OpenRoot(options.Target)
	if err != nil {
		return fmt.Errorf("cannot install: %w", err)
	}
	defer root.Close()
	var files []file
	var edited []string
	for _, name := range Paths() {
		f, err := survey(root, name, options.Command)
		if err != nil {
			return fmt.Errorf("cannot install %s: %w; nothing was changed", name, err)
		}
		if files = append(files, f); f.isEdited() {
			edited = append(edited, name)
		}
	}
	if len(edited) > 0 && !options.Force {
		return fmt.Errorf("nothing was changed, to keep your edits to %s; --force replaces them", strings.Join(edited, " and "))
	}
	for _, f := range files {
		if f.present != f.content {
			if err := projectfile.Write(root, f.path, []byte(f.content)); err != nil {
				return fmt.Errorf("cannot install %s: %w", f.path, err)
			}
		}
		fmt.Fprintf(out, "%-9s %s\n", f.outcome(), f.path)
	}
	return nil
}

func survey(root *os.Root, name, command string) (file, error) {
	template, err := templates.ReadFile("files/" + path.Base(name))
	if err != nil {
		return file{}, err
	}
	literal, err := json.Marshal(command)
	if err != nil {
		return file{}, err
	}
	template = bytes.Replace(template, []byte(`"codinglanguage-mapper"`), literal, 1)
	present, err := projectfile.Read(root, name)
	return file{path: name, content: stamped(cleanText(template)), present: cleanText(present)}, err
}

// cleanText undoes what git and editors do to a file without anyone editing it.
func cleanText(data []byte) string {
	decoded, _, err := text.Decode(data, text.Hints{})
	if err != nil {
		return string(data)
	}
	return strings.ReplaceAll(decoded, "\r\n", "\n")
}

// stamped fills in the checksum by which a later version knows that a file is as an earlier one wrote it.
// It returns "" for a text that has no place for one.
func stamped(content string) string {
	stamp := regexp.MustCompile(`Checksum [0-9a-f]{16}`)
	if !stamp.MatchString(content) {
		return ""
	}
	sum := sha256.Sum256([]byte(stamp.ReplaceAllString(content, "")))
	return stamp.ReplaceAllString(content, fmt.Sprintf("Checksum %x", sum[:8]))
}

func (f file) isEdited() bool { return f.present != stamped(f.present) }

func (f file) outcome() string {
	switch {
	case f.present == "":
		return "created"
	case f.present == f.content:
		return "unchanged"
	case f.isEdited():
		return "replaced"
	}
	return "updated"
}
