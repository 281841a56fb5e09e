package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/codinglanguage-mapper/mapper/workspace/tooltest"
)

// npmProject returns a folder of testdata whose packages are installed.
func npmProject(t *testing.T, name string) string {
	tooltest.Need(t, "node")
	folder := filepath.Join(repository, "testdata", name)
	if _, err := os.Stat(filepath.Join(folder, "node_modules")); err != nil {
		tooltest.Lack(t, "packages are missing: run npm ci in testdata/"+name)
	}
	return folder
}

func TestOfficialTypeScriptClientCallsEveryTool(t *testing.T) {
	folder := npmProject(t, "mcp-client")
	root := t.TempDir()
	check(t, os.CopyFS(root, os.DirFS(filepath.Join(repository, samplePath))))
	if output, err := exec.Command("node", filepath.Join(folder, "client.mjs"), root).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// TestOpenCodePlugin checks the plugin's types, and runs testdata/opencode/plugin.test.ts.
func TestOpenCodePlugin(t *testing.T) {
	tooltest.Need(t, "/bin/ps")
	folder, built := npmProject(t, "opencode"), t.TempDir()
	for _, words := range [][]string{
		{filepath.Join(folder, "node_modules", ".bin", "tsc"), "--project", folder, "--noEmit", "false", "--outDir", built},
		{"node", "--test", "--test-timeout", "120000", filepath.Join(built, "testdata", "opencode", "plugin.test.js")},
	} {
		if output, err := exec.Command(words[0], words[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
}
