package lsp_test

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/lsp"
	"github.com/codinglanguage-mapper/mapper/lsp/client"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

const testdata = "../testdata"

type object = client.Object

// files has the text of each path.
type files map[string]string

func filesOf(archive *txtar.Archive) files {
	all := files{}
	for _, file := range archive.Files {
		all[file.Name] = string(file.Data)
	}
	return all
}

func (f files) save(t testing.TB, root string) string {
	t.Helper()
	for path, content := range f {
		path = filepath.Join(root, path)
		check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)))
	}
	return root
}

func copyOfSample(t *testing.T) string {
	root := t.TempDir()
	check(t, os.CopyFS(root, os.DirFS(filepath.Join(testdata, "sample"))))
	return root
}

// editor is a client with a server of its own, which fails its test at any error.
type editor struct {
	*testing.T
	*client.Client
	root string
}

func serverOptions() lsp.Options {
	return lsp.Options{Workspace: workspace.Options{Cache: "off"}, Format: format.Options{NoNative: true}}
}

func start(t *testing.T, root string, options client.Options) editor {
	return startWith(t, root, options, serverOptions())
}

func startWith(t *testing.T, root string, options client.Options, server lsp.Options) editor {
	t.Helper()
	ctx := context.WithoutCancel(t.Context()) // The test's own ends before its clean-up.
	ours, theirs := net.Pipe()
	served := make(chan error, 1)
	go func() { served <- errors.Join(lsp.Serve(ctx, theirs, theirs, server), theirs.Close()) }()
	c, err := client.Start(ctx, ours, root, options)
	check(t, err)
	t.Cleanup(func() { check(t, errors.Join(c.Stop(ctx), <-served)) })
	return editor{t, c, root}
}

func ask[T any](e editor, method string, params any) (result T) {
	e.Helper()
	check(e.T, e.Call(e.Context(), method, params, &result))
	return result
}

func (e editor) read(path string) string {
	e.Helper()
	content, err := os.ReadFile(filepath.Join(e.root, path))
	check(e.T, err)
	return string(content)
}

func (e editor) open(path, content string) {
	e.Helper()
	check(e.T, e.Open(e.Context(), path, content))
}

// cursorIn returns the offset of the first place where content reads like anchor: that of the "|" in it, or else of its start.
func cursorIn(t testing.TB, content, anchor string) int {
	t.Helper()
	at := strings.Index(content, strings.Replace(anchor, "|", "", 1))
	if at < 0 {
		t.Fatalf("the text has no %q", anchor)
	}
	return at + max(0, strings.Index(anchor, "|"))
}

func decoded[T any](t testing.TB, data json.RawMessage) (value T) {
	if err := json.Unmarshal(data, &value); err != nil {
		t.Error(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
