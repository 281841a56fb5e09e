package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol/install"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

const (
	pinnedOpenCode = "1.17.18"
	provider       = "local"
	mapperName     = "codinglanguage-mapper"
)

func defaultOpenCode(checkout string) string {
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	pinned := filepath.Join(checkout, "testdata", "opencode", "node_modules", "opencode-"+platform, "bin", "opencode")
	if _, err := os.Stat(pinned); err == nil {
		return pinned
	}
	return "opencode"
}

func locate(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func (h *harness) verifyOpenCode(ctx context.Context, program string) (err error) {
	if h.opencode, err = locate(program); err != nil {
		return fmt.Errorf("%w: run npm ci in testdata/opencode, or give --opencode", err)
	}
	command := exec.CommandContext(ctx, h.opencode, "--version")
	command.Dir, command.Env = h.scratch, h.environment(filepath.Join(h.scratch, "home"))
	output, err := command.Output()
	if err != nil {
		return fmt.Errorf("%s --version: %w", program, err)
	}
	if version := string(bytes.TrimSpace(output)); version != h.lock.OpenCodeVersion {
		return fmt.Errorf("%s has version %s, not %s: --opencode-version allows another",
			program, version, h.lock.OpenCodeVersion)
	}
	return nil
}

// linkPrograms makes the one folder on OpenCode's PATH. It would download an rg that it lacks.
// No formatter is there, so that patches are the same on every machine.
func (h *harness) linkPrograms(ctx context.Context, mapper string) (err error) {
	if mapper == "" {
		if mapper, err = script.BuildMapper(ctx, h.scratch); err != nil {
			return err
		}
	}
	if err := os.Mkdir(filepath.Join(h.scratch, "bin"), 0o755); err != nil {
		return err
	}
	for name, program := range map[string]string{mapperName: mapper, "git": "git", "rg": "rg"} {
		path, err := locate(program)
		if err != nil {
			return err
		}
		if err := os.Symlink(path, filepath.Join(h.scratch, "bin", name)); err != nil {
			return err
		}
	}
	return nil
}

// environment holds nothing of the user's.
func (h *harness) environment(home string) []string {
	variables := append(h.tripwire.environment(), "HOME="+home, "TMPDIR="+h.scratch,
		"PATH="+filepath.Join(h.scratch, "bin"))
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE",
		"CLAUDE_CODE"} {
		variables = append(variables, "OPENCODE_DISABLE_"+feature+"=1")
	}
	return variables
}

// configuration gives OpenCode the limits of the lock from which the model's server has them too.
func configuration(lock runtimeLock, modelURL string) string {
	const mostSteps = 20
	model := provider + "/" + lock.Model.Name
	return encode(fields{
		"autoupdate": false, "share": "disabled", "snapshot": false, "lsp": false, "formatter": false,
		"compaction":        fields{"auto": false},
		"enabled_providers": []string{provider}, "model": model, "small_model": model,
		"agent": fields{install.Agent: fields{"temperature": 0, "steps": mostSteps}},
		"provider": fields{provider: fields{
			"npm": "@ai-sdk/openai-compatible", "options": fields{"baseURL": modelURL + "/v1", "apiKey": "unused"},
			"models": fields{lock.Model.Name: fields{
				"tool_call": true, "temperature": true, "limit": fields{"context": lock.ContextTokens, "output": lock.OutputTokens},
			}},
		}},
	})
}

// pretendInstalled keeps OpenCode from installing its plugin package, which ours does not import, in a folder.
func pretendInstalled(folder string) error {
	return errors.Join(
		os.MkdirAll(filepath.Join(folder, "node_modules"), 0o755),
		script.WriteFile(filepath.Join(folder, "package-lock.json"),
			[]byte(`{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`)),
	)
}

// send makes a request with a JSON body, if there is one, to a server on loopback.
func send(ctx context.Context, method, url string, body fields) ([]byte, error) {
	var content io.Reader
	if body != nil {
		content = strings.NewReader(encode(body))
	}
	request, err := http.NewRequestWithContext(ctx, method, url, content)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	if err == nil && reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s %s: %s: %s", method, request.URL.Path, reply.Status, bytes.TrimSpace(data))
	}
	return data, err
}
