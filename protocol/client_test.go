package protocol_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// client speaks JSON to a session, and checks what must hold for every response.
type client struct {
	*testing.T
	root      string
	workspace *workspace.Workspace
	session   *protocol.Session
}

// newClient opens a copy of the sample, with further files given as pairs of path and text.
func newClient(t *testing.T, files ...string) *client {
	c := &client{T: t, root: t.TempDir()}
	c.check(os.CopyFS(c.root, os.DirFS("../testdata/sample")))
	for ; len(files) > 0; files = files[2:] {
		c.save(files[0], files[1])
	}
	return c.another()
}

// another shares nothing with c but the disk, as another process would.
func (c *client) another() *client {
	ws, err := workspace.Open(c.Context(), c.root, workspace.Options{Cache: "off"})
	c.check(err)
	return &client{c.T, c.root, ws, protocol.NewSession(ws)}
}

func (c *client) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *client) save(path, text string) {
	c.check(os.WriteFile(filepath.Join(c.root, path), []byte(text), 0o644))
}

func (c *client) send(line string) (response protocol.AgentResponse) {
	c.Helper()
	answer := c.session.RequestJSON(c.Context(), []byte(line))
	var raw struct{ Result json.RawMessage }
	c.check(json.Unmarshal(answer, &response))
	c.check(json.Unmarshal(answer, &raw))
	if len(answer) >= 50_000 || response.Context.Chars != utf8.RuneCount(raw.Result) || response.Page.Returned != len(response.Result.Items) {
		c.Fatalf("%.200s: %d bytes, %+v, %+v", line, len(answer), response.Context, response.Page)
	}
	return response
}

func (c *client) ask(format string, args ...any) protocol.AgentResponse {
	c.Helper()
	response := c.send(fmt.Sprintf(format, args...))
	if response.Error != nil {
		c.Fatalf("%s: %v", fmt.Sprintf(format, args...), response.Error)
	}
	return response
}

func (c *client) refused(code protocol.Code, line string) protocol.Error {
	c.Helper()
	failure := c.send(line).Error
	if failure == nil || failure.Code != code {
		c.Fatalf("%.200s: got %#v, want %s", line, failure, code)
	}
	return *failure
}

func itemsOf[T any](c *client, response protocol.AgentResponse) []T {
	c.Helper()
	items, err := protocol.Items[T](response)
	c.check(err)
	return items
}

func (c *client) citations(format string, args ...any) (citations []string) {
	c.Helper()
	for _, symbol := range itemsOf[workspace.Symbol](c, c.ask(format, args...)) {
		citations = append(citations, symbol.Citation)
	}
	return citations
}

// allPages follows the cursors of a request that lacks its closing brace. The pages take the budgets in turn.
func allPages[T any](c *client, request string, budgets ...int) (all []T) {
	c.Helper()
	for page, cursor := 0, ""; page == 0 || cursor != ""; page++ {
		budget := budgets[page%len(budgets)]
		response := c.ask(`%s,"max_items":200,"max_chars":%d,"cursor":%q}`, request, budget, cursor)
		if response.Context.Chars > min(budget, protocol.MaxCharsLimit) || response.Page.Returned == 0 {
			c.Fatalf("%s in %d characters: %+v, %+v", request, budget, response.Context, response.Page)
		}
		all, cursor = append(all, itemsOf[T](c, response)...), response.Page.NextCursor
		if response.Page.Truncated != (cursor != "") || response.Page.Truncated != (len(all) < response.Page.Total) {
			c.Fatalf("%s after %d items: %+v", request, len(all), response.Page)
		}
	}
	return all
}
