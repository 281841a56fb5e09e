package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/codinglanguage-mapper/mapper/protocol/internal/projectfile"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// InstallOptions say where the server is to be registered.
type InstallOptions struct {
	Client  string // one of Clients
	Root    string // the project's folder
	Command string // the program that the client starts
	Print   bool   // write nothing
}

// A client knows its servers from a file in the project.
type client struct {
	name      string
	file      string
	printOnly bool
	// add returns the file's text with our entry, which is the same text if it has one.
	add func(document, quotedCommand string) (string, error)
}

func clients() []client {
	return []client{
		{name: "claude", file: ".mcp.json", add: jsonEntry("mcpServers", `{"type":"stdio","command":%s,"args":["mcp"]}`)},
		{name: "codex", file: ".codex/config.toml", add: addTOMLEntry},
		// Cursor need not start a server in the project's folder.
		{name: "cursor", file: ".cursor/mcp.json",
			add: jsonEntry("mcpServers", `{"type":"stdio","command":%s,"args":["mcp","--folder","${workspaceFolder}"]}`)},
		{name: "opencode", file: "opencode.json", printOnly: true, add: jsonEntry("mcp", `{"type":"local","command":[%s,"mcp"],"enabled":true}`)},
	}
}

// Clients names the clients that Install knows.
func Clients() (names []string) {
	for _, c := range clients() {
		names = append(names, c.name)
	}
	return names
}

// Install adds the server to a client's project file, and says on out what it did. The rest of the file stays
// byte for byte, and so does an entry that is there already.
func Install(out io.Writer, options InstallOptions) error {
	c := clients()[slices.Index(Clients(), options.Client)]
	command, err := json.Marshal(options.Command)
	if err != nil {
		return err
	}
	var message string
	if options.Print || c.printOnly {
		message, err = c.add("", string(command))
	} else if message, err = c.install(options.Root, string(command)); err != nil {
		err = fmt.Errorf("cannot add to %s: %w; nothing was changed, and --print shows the entry", c.file, err)
	}
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, message)
	return err
}

func (c client) install(folder, quotedCommand string) (message string, err error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", err
	}
	defer root.Close()
	data, err := projectfile.Read(root, c.file)
	if err != nil {
		return "", err
	}
	before, encoding, err := text.Decode(data, text.Hints{})
	if err != nil {
		return "", err
	}
	after, err := c.add(before, quotedCommand)
	if err != nil || after == before {
		return fmt.Sprintf("%s already has %s.\n", c.file, Name), err
	}
	if data, err = encoding.Encode(after); err != nil {
		return "", err
	}
	return fmt.Sprintf("Added %s to %s.\n", Name, c.file), projectfile.Write(root, c.file, data)
}

// inStyleOf gives an addition the line ends of a document.
func inStyleOf(document, addition string) string {
	if strings.Contains(document, "\r\n") {
		return strings.ReplaceAll(addition, "\n", "\r\n")
	}
	return addition
}

func addTOMLEntry(document, quotedCommand string) (string, error) {
	var settings struct {
		Servers map[string]any `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal([]byte(document), &settings); err != nil || settings.Servers[Name] != nil {
		return document, err
	}
	entry := fmt.Sprintf("[mcp_servers.%s]\ncommand = %s\nargs = [\"mcp\"]\n", Name, quotedCommand)
	if document != "" {
		entry = "\n" + entry
	}
	document += inStyleOf(document, entry)
	return document, toml.Unmarshal([]byte(document), &settings) // An inline table of servers cannot be extended.
}

// jsonEntry puts an entry, whose %s is the command, in the object that is called section.
func jsonEntry(section, entry string) func(document, quotedCommand string) (string, error) {
	return func(document, quotedCommand string) (string, error) {
		if strings.TrimSpace(document) == "" {
			document = "{}\n"
		}
		if err := json.Unmarshal([]byte(document), new(any)); err != nil {
			return "", fmt.Errorf("it is not plain JSON: %w", err)
		}
		return insert(document, 0, 1, []string{section, Name}, fmt.Sprintf(entry, quotedCommand))
	}
}

// insert puts value under a path of keys, in the object that begins at offset and whose members are depth deep.
func insert(document string, offset, depth int, keys []string, value string) (string, error) {
	decoder := json.NewDecoder(strings.NewReader(document[offset:]))
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('{') {
		return "", errors.New("an object is missing where the servers belong")
	}
	end, separator := offset+int(decoder.InputOffset()), ""
	for decoder.More() {
		var member json.RawMessage
		key, err := decoder.Token()
		if err = errors.Join(err, decoder.Decode(&member)); err != nil {
			return "", err
		}
		end, separator = offset+int(decoder.InputOffset()), ","
		if key == keys[0] && len(keys) == 1 {
			return document, nil
		} else if key == keys[0] {
			return insert(document, end-len(member), depth+1, keys[1:], value)
		}
	}
	for _, key := range slices.Backward(keys[1:]) {
		value = fmt.Sprintf("{%q:%s}", key, value)
	}
	unit := indentationOf(document)
	margin := strings.Repeat(unit, depth)
	addition := bytes.NewBufferString(fmt.Sprintf("%s\n%s%q: ", separator, margin, keys[0]))
	if err := json.Indent(addition, []byte(value), margin, unit); err != nil {
		return "", err
	}
	if document[end] == '}' {
		addition.WriteString("\n" + margin[len(unit):])
	}
	return document[:end] + inStyleOf(document, addition.String()) + document[end:], nil
}

func indentationOf(document string) string {
	for line := range strings.Lines(document) {
		if rest := strings.TrimLeft(line, " \t"); rest != line && strings.HasPrefix(rest, `"`) {
			return line[:len(line)-len(rest)]
		}
	}
	return "  "
}
