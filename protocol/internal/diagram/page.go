package diagram

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.js
	pageScript string
)

// pageData is what the page's script reads.
type pageData struct {
	Level   workspace.Level                        `json:"level"`
	Modules map[workspace.Level][]workspace.Module `json:"modules"`
	Owners  map[string]string                      `json:"owners"` // the ID of each file's project
}

func page(ctx context.Context, view *workspace.View, level workspace.Level, filter workspace.Filter) (string, error) {
	data := pageData{level, map[workspace.Level][]workspace.Module{}, map[string]string{}}
	for _, each := range workspace.Levels() {
		modules, err := view.Graph(ctx, each, filter)
		if err != nil {
			return "", err
		}
		data.Modules[each] = append([]workspace.Module{}, modules...)
	}
	files, err := view.Files(filter)
	if err != nil {
		return "", err
	}
	for file := range files.All() {
		data.Owners[file.Path] = file.ProjectID
	}
	// The encoder spells out < and >, so no name can end the element that holds the data.
	encoded, err := json.Marshal(data)
	if err != nil {
		return "", err
	}
	// A browser reads CRLF as LF before it checks the digest.
	script := strings.ReplaceAll(pageScript, "\r\n", "\n")
	digest := sha256.Sum256([]byte(script))
	return strings.NewReplacer(
		"{{data}}", string(encoded), "{{script}}", script, "{{digest}}", base64.StdEncoding.EncodeToString(digest[:]),
	).Replace(pageTemplate), nil
}
