package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestOfficialTypeScriptClientCallsEveryTool(t *testing.T) {
	needs(t, "node")
	folder := filepath.Join(repository, "testdata", "mcp-client")
	if _, err := os.Stat(filepath.Join(folder, "node_modules")); err != nil {
		lacks(t, "the MCP client is not installed: run npm ci in testdata/mcp-client")
	}
	root := t.TempDir()
	check(t, os.CopyFS(root, os.DirFS(filepath.Join(repository, samplePath))))
	if output, err := exec.Command("node", filepath.Join(folder, "client.mjs"), root).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
