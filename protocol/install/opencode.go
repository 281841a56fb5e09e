package install

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/render"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// Agent is what OpenCode calls the skill and the agent.
const Agent = "agent-codinglanguage-mapper"

//go:embed files
var templates embed.FS

// OpenCodePaths returns where the files go in a project.
func OpenCodePaths() []string {
	return []string{
		".agents/skills/" + Agent + "/SKILL.md",
		".opencode/agents/" + Agent + ".md",
		".opencode/plugins/codebase_map.ts",
	}
}

// OpenCodeOptions say where and how to install.
type OpenCodeOptions struct {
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

// OpenCode writes the files that are missing or outdated, and says on out what it did.
// If the user has edited one, it writes none: they work only as a set.
func OpenCode(out io.Writer, options OpenCodeOptions) error {
	root, err := os.OpenRoot(options.Target)
	if err != nil {
		return fmt.Errorf("cannot install: %w", err)
	}
	defer root.Close()
	blanks := strings.NewReplacer(
		`"codinglanguage-mapper"`, quoted(options.Command),
		"Record<string, Verb> = {}", "Record<string, Verb> = "+pluginVerbs(),
	)
	var files []file
	var edited []string
	for _, name := range OpenCodePaths() {
		f, err := compare(root, name, blanks)
		if err != nil {
			return fmt.Errorf("cannot install %s: %w; nothing was changed", name, err)
		}
		files = append(files, f)
		if f.isEdited() {
			edited = append(edited, name)
		}
	}
	if len(edited) > 0 && !options.Force {
		names := strings.Join(edited, " and ")
		return fmt.Errorf("nothing was changed, to keep your edits to %s; --force replaces them", names)
	}
	for _, f := range files {
		if f.present != f.content {
			if err := writeFile(root, f.path, []byte(f.content)); err != nil {
				return fmt.Errorf("cannot install %s: %w", f.path, err)
			}
		}
		fmt.Fprintf(out, "%-9s %s\n", f.outcome(), f.path)
	}
	return nil
}

// pluginVerbs writes the table of verbs as TypeScript, one to a line.
func pluginVerbs() string {
	table := "{\n"
	for _, verb := range render.Verbs() {
		if verb.Action == protocol.ActionGuidelines {
			continue // The plugin has a tool for these, with a permission of its own.
		}
		entry := map[string]any{"description": verb.Description, "schema": verb.Schema()}
		literal, _ := json.Marshal(entry) // Strings cannot fail.
		table += fmt.Sprintf("  %s: %s,\n", verb.Name, literal)
	}
	return table + "}"
}

// compare fills in a template, and reads what the project has in its place.
func compare(root *os.Root, name string, blanks *strings.Replacer) (file, error) {
	template, err := templates.ReadFile("files/" + path.Base(name))
	if err != nil {
		return file{}, err
	}
	present, err := readFile(root, name)
	return file{path: name, content: stamped(blanks.Replace(cleanText(template))), present: cleanText(present)}, err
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
