package install_test

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/protocol/install"
)

func TestTheEntryIsOneInsertionInTheFilesOwnStyle(t *testing.T) {
	for _, before := range []string{
		"{}",
		"\ufeff{\r\n\t\"a\": 1e3\r\n}\r\n",
		`{"mcpServers":{}}`,
		` { "mcpServers" : { "x" : "\u00e9" } , "z" : [ ] } `,
		"{\r\n  \"mcpServers\": {\r\n  }\r\n}",
	} {
		path := filepath.Join(t.TempDir(), ".mcp.json")
		if err := os.WriteFile(path, []byte(before), 0o644); err != nil {
			t.Fatal(err)
		}
		options := install.MCPOptions{Client: "claude", Root: filepath.Dir(path), Command: `C:\a "b"`}
		if err := install.MCP(io.Discard, options); err != nil {
			t.Fatal(err)
		}
		data, _ := os.ReadFile(path)
		after := string(data)
		kept := 0
		for kept < len(before) && before[kept] == after[kept] {
			kept++
		}
		var settings struct {
			MCPServers map[string]any
		}
		err := json.Unmarshal([]byte(strings.TrimPrefix(after, "\ufeff")), &settings)
		entry, _ := settings.MCPServers["codinglanguage-mapper"].(map[string]any)
		isMixed := strings.Contains(before, "\r") && strings.Count(after, "\r\n") != strings.Count(after, "\n")
		if err != nil || entry["command"] != options.Command || !strings.HasSuffix(after, before[kept:]) || isMixed {
			t.Errorf("%q became %q: %v", before, after, err)
		}
	}
}
