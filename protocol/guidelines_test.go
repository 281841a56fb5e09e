package protocol_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// guidelinesClient sends guidelines requests about a workspace with two untidy files.
type guidelinesClient struct {
	*testing.T
	root    string
	session *protocol.Session
}

func newGuidelinesClient(t *testing.T) *guidelinesClient {
	c := &guidelinesClient{T: t, root: t.TempDir()}
	c.save("a.py", strings.Repeat("a = 1 \n", 100))
	c.save("b.py", "b = '\xe9' \n")
	c.restart()
	return c
}

func (c *guidelinesClient) restart() {
	ws, err := workspace.Open(c.Context(), c.root, workspace.Options{Cache: "off"})
	if err != nil {
		c.Fatal(err)
	}
	c.session = protocol.NewSession(ws)
	c.session.SetFormatOptions(format.Options{NoNative: true})
}

func (c *guidelinesClient) save(name, content string) {
	if err := os.WriteFile(filepath.Join(c.root, name), []byte(content), 0o644); err != nil {
		c.Fatal(err)
	}
}

// ask demands that the request fails with code, or succeeds if that is "".
func (c *guidelinesClient) ask(request protocol.AgentRequest, code protocol.Code) protocol.AgentResponse {
	c.Helper()
	request.Action = protocol.ActionGuidelines
	response, err := c.session.Request(c.Context(), request)
	if failure, failed := errors.AsType[*protocol.Error](err); failed != (code != "") || failed && failure.Code != code {
		c.Fatalf("%s: got %v, want code %q", request.Operation, err, code)
	}
	return response
}

func TestGuidelinesFromDetectToACleanAudit(t *testing.T) {
	c := newGuidelinesClient(t)
	profiles, _ := protocol.Items[format.GuidelineProfile](c.ask(protocol.AgentRequest{Operation: "detect"}, ""))
	if len(profiles) != 2 || profiles[1].Encoding != "windows-1252" || profiles[1].MaxLineLength.Value != 88 {
		t.Errorf("profiles: %+v", profiles)
	}
	audit := c.ask(protocol.AgentRequest{Operation: "audit"}, "")
	if audit.Page.Total != 101 || audit.Page.Returned != protocol.DefaultMaxItems {
		t.Errorf("audit: %+v", audit.Page)
	}

	plan := c.ask(protocol.AgentRequest{Operation: "patch"}, "").Result.PlanID
	c.ask(protocol.AgentRequest{Operation: "apply", PlanID: plan}, protocol.CodeWriteRequired)
	applied := c.ask(protocol.AgentRequest{Operation: "apply", PlanID: plan, Write: true, MaxItems: 1}, "")
	if applied.Page != (protocol.Page{Returned: 1, Total: 2, Truncated: true}) || applied.WorkspaceRevision == audit.WorkspaceRevision {
		t.Errorf("apply: %+v", applied)
	}
	for _, operation := range []protocol.Operation{"audit", "patch"} {
		if left := c.ask(protocol.AgentRequest{Operation: operation}, ""); left.Page.Total != 0 {
			t.Errorf("%s after apply: %+v", operation, left.Result)
		}
	}
}

func TestGuidelinesPatchPagesJoinAcrossProcesses(t *testing.T) {
	c := newGuidelinesClient(t)
	var patch strings.Builder
	for request, pages := (protocol.AgentRequest{Operation: "patch", MaxChars: 400}), 0; pages == 0 || request.Cursor != ""; pages++ {
		response := c.ask(request, "")
		chunks, _ := protocol.Items[protocol.PatchChunk](response)
		for _, chunk := range chunks {
			patch.WriteString(chunk.Text)
		}
		request.Cursor = response.Page.NextCursor
		if pages == 2 {
			c.restart()
		}
	}
	want := "--- a/a.py\n+++ b/a.py\n@@ -1,100 +1,100 @@\n" + strings.Repeat("-a = 1 \n", 100) + strings.Repeat("+a = 1\n", 100) +
		"--- a/b.py\n+++ b/b.py\n@@ -1,1 +1,1 @@\n-b = 'é' \n+b = 'é'\n"
	if patch.String() != want {
		t.Errorf("got\n%s", patch.String())
	}
}

func TestGuidelinesRefusals(t *testing.T) {
	c := newGuidelinesClient(t)
	c.ask(protocol.AgentRequest{}, protocol.CodeMissingField)
	c.ask(protocol.AgentRequest{Operation: "fix"}, protocol.CodeInvalidRequest)
	c.ask(protocol.AgentRequest{Operation: "audit", Paths: []string{"c.py"}}, protocol.CodeFileNotFound)

	plan := c.ask(protocol.AgentRequest{Operation: "patch"}, "").Result.PlanID
	c.ask(protocol.AgentRequest{Operation: "apply", Write: true, PlanID: plan, FileID: "a.py"}, protocol.CodeStalePlan)
	c.save(".editorconfig", "[*]\nindent_size = 2\n")
	c.ask(protocol.AgentRequest{Operation: "apply", Write: true, PlanID: plan}, protocol.CodeStalePlan)
	if left := c.ask(protocol.AgentRequest{Operation: "audit"}, "").Page.Total; left != 101 {
		t.Errorf("%d findings are left, want all 101", left)
	}
}
