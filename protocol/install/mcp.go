package install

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
	"github.com/tailscale/hujson"

	"github.com/codinglanguage-mapper/mapper/protocol/serve"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// MCPOptions say where the server is to be registered.
type MCPOptions struct {
	Client  string // one of Clients
	Root    string // the project's folder
	Command string // the program that the client starts
	Print   bool   // write nothing
}

// A client knows its servers from a file in the project.
type client struct {
	name string
	file string // "" if the entry is only printed
	// add returns the file's text with our entry, which is the same text if it has one.
	add func(document, quotedCommand string) (string, error)
}

var clients = []client{
	{name: "claude", file: ".mcp.json", add: jsonEntry("mcpServers", `{"type":"stdio","command":%s,"args":["mcp"]}`)},
	{name: "codex", file: ".codex/config.toml", add: addTOMLEntry},
	{
		name: "cursor", file: ".cursor/mcp.json",
		// Cursor need not start a server in the project's folder.
		add: jsonEntry("mcpServers", `{"type":"stdio","command":%s,"args":["mcp","--folder","${workspaceFolder}"]}`),
	},
	{name: "opencode", add: jsonEntry("mcp", `{"type":"local","command":[%s,"mcp"],"enabled":true}`)},
}

// Clients names the clients that MCP knows.
func Clients() (names []string) {
	for _, c := range clients {
		names = append(names, c.name)
	}
	return names
}

// MCP adds the server to a client's project file, and says on out what it did. The rest of the file stays
// byte for byte, and so does an entry that is there already.
func MCP(out io.Writer, options MCPOptions) error {
	c := clients[slices.Index(Clients(), options.Client)]
	add := c.install
	if options.Print || c.file == "" {
		add = func(_, command string) (string, error) { return c.add("", command) }
	}
	message, err := add(options.Root, quoted(options.Command))
	if err != nil {
		return fmt.Errorf("cannot add to %s: %w; nothing was changed, and --print shows the entry", c.file, err)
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
	data, err := readFile(root, c.file)
	if err != nil {
		return "", err
	}
	before, encoding, err := text.Decode(data, text.Hints{})
	if err != nil {
		return "", err
	}
	after, err := c.add(before, quotedCommand)
	if err != nil || after == before {
		return fmt.Sprintf("%s already has %s.\n", c.file, serve.Name), err
	}
	data, err = encoding.Encode(after)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Added %s to %s.\n", serve.Name, c.file), writeFile(root, c.file, data)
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
	if err := toml.Unmarshal([]byte(document), &settings); err != nil || settings.Servers[serve.Name] != nil {
		return document, err
	}
	entry := fmt.Sprintf("[mcp_servers.%s]\ncommand = %s\nargs = [\"mcp\"]\n", serve.Name, quotedCommand)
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
		top, err := hujson.Parse([]byte(document))
		if err != nil || top.Find("/"+section+"/"+serve.Name) != nil {
			return document, err
		}
		value := fmt.Sprintf(entry, quotedCommand)
		if servers := top.Find("/" + section); servers != nil {
			err = addMember(document, servers, 2, serve.Name, value)
		} else {
			err = addMember(document, &top, 1, section, fmt.Sprintf("{%q:%s}", serve.Name, value))
		}
		return top.String(), err
	}
}

// addMember appends to an object whose members lie depth deep, in the layout of its document.
func addMember(document string, parent *hujson.Value, depth int, name, value string) error {
	object, isObject := parent.Value.(*hujson.Object)
	if !isObject {
		return errors.New("an object is missing where the servers belong")
	}
	unit := indentationOf(document)
	margin := strings.Repeat(unit, depth)
	indented := bytes.NewBufferString(" ")
	if err := json.Indent(indented, []byte(value), margin, unit); err != nil {
		return err
	}
	parsed, err := hujson.Parse([]byte(inStyleOf(document, indented.String())))
	key := hujson.Value{BeforeExtra: []byte(inStyleOf(document, "\n"+margin)), Value: hujson.String(name)}
	object.Members = append(object.Members, hujson.ObjectMember{Name: key, Value: parsed})
	if len(object.AfterExtra) == 0 {
		object.AfterExtra = []byte(inStyleOf(document, "\n"+margin[len(unit):]))
	}
	return err
}

func indentationOf(document string) string {
	for line := range strings.Lines(document) {
		if rest := strings.TrimLeft(line, " \t"); rest != line && strings.HasPrefix(rest, `"`) {
			return line[:len(line)-len(rest)]
		}
	}
	return "  "
}
