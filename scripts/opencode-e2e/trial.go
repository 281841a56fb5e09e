package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/protocol/install"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

// trial is one scenario in a home and a project of its own.
type trial struct {
	*harness
	scenario
	assertions
	project   string
	variables []string
	calls     []toolCall
	logs      []*os.File
}

func (h *harness) try(ctx context.Context, s scenario) assertions {
	ctx, cancel := context.WithTimeout(ctx, h.timeout)
	defer cancel()
	t := &trial{harness: h, scenario: s, project: filepath.Join(h.scratch, s.name, "project")}
	t.expectNoError("the scenario runs to its end", errors.Join(t.run(ctx), ctx.Err()))
	t.expectNoError("no worker outlives OpenCode", awaitWorkers(context.WithoutCancel(ctx), t.project, 0))
	t.expectNoError("no download is attempted", h.tripwire.sprung())
	t.expectNoError("the files end as they should", t.compareFiles())
	for _, log := range t.logs {
		log.Close()
	}
	return t.assertions
}

func (t *trial) artifact(name string) string { return filepath.Join(t.artifacts, t.name, name) }

func createFile(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return os.Create(path)
}

func (t *trial) log(name string) (*os.File, error) {
	file, err := createFile(t.artifact(name))
	if err == nil {
		t.logs = append(t.logs, file)
	}
	return file, err
}

func (t *trial) run(ctx context.Context) error {
	requests, err := t.log("model-requests.ndjson")
	if err != nil {
		return err
	}
	gate := newGate(t.model, requests)
	defer gate.Close()
	if err := t.prepare(ctx, gate.URL); err != nil {
		return err
	}
	if len(t.exchanges) == 1 {
		err = t.throughRun(ctx, t.exchanges[0])
	} else {
		err = t.throughServer(ctx)
	}
	t.expectNoError("the model is offered exactly the approved tools", gate.sprung())
	return errors.Join(err, script.WriteJSON(t.artifact("tool-calls.json"), t.calls))
}

func (t *trial) prepare(ctx context.Context, modelURL string) error {
	home := filepath.Join(t.scratch, t.name, "home")
	t.variables = append(t.environment(home), "OPENCODE_CONFIG_CONTENT="+configuration(t.lock, modelURL))
	for path, content := range t.files {
		if err := script.WriteFile(filepath.Join(t.project, path), []byte(content)); err != nil {
			return err
		}
	}
	// In a repository of its own, OpenCode takes no skill or plugin from the folders above.
	_, gitErr := script.RunWith(ctx, t.project, t.variables, "git", "init", "--quiet")
	_, installErr := script.RunWith(ctx, t.project, t.variables, filepath.Join(t.scratch, "bin", mapperName), "opencode",
		"install", "--target", ".")
	return errors.Join(gitErr, installErr,
		pretendInstalled(filepath.Join(t.project, ".opencode")), pretendInstalled(filepath.Join(home, ".config", "opencode")))
}

// command has no standard input: OpenCode would wait for an open one to end.
func (t *trial) command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	stdout, stdoutErr := t.log(args[0] + ".stdout")
	stderr, stderrErr := t.log(args[0] + ".stderr")
	command := exec.CommandContext(ctx, t.opencode, append(args, "--print-logs")...)
	command.Dir, command.Env, command.Stdout, command.Stderr = t.project, t.variables, stdout, stderr
	return command, errors.Join(stdoutErr, stderrErr)
}

func (t *trial) output(ctx context.Context, args ...string) ([]byte, error) {
	command, err := t.command(ctx, args...)
	if err != nil {
		return nil, err
	}
	if err := command.Run(); err != nil {
		return nil, fmt.Errorf("opencode %s: %w", args[0], err)
	}
	return os.ReadFile(t.artifact(args[0] + ".stdout"))
}

// throughRun gives the chat a title, as OpenCode would else ask the model for one.
func (t *trial) throughRun(ctx context.Context, e exchange) error {
	events, err := t.output(ctx, "run", "--agent", install.Agent, "--format", "json", "--title", t.name, e.prompt)
	if err != nil {
		return err
	}
	id := regexp.MustCompile(`"sessionID":"(\w+)"`).FindSubmatch(events)
	if id == nil {
		return errors.New("opencode run named no session")
	}
	exported, err := t.output(ctx, "export", string(id[1]))
	if err != nil {
		return err
	}
	var session struct{ Messages json.RawMessage }
	if err := json.Unmarshal(exported, &session); err != nil {
		return fmt.Errorf("opencode export: %w", err)
	}
	return t.review(e, session.Messages)
}

func (t *trial) review(e exchange, session []byte) error {
	var messages []message
	if err := json.Unmarshal(session, &messages); err != nil {
		return fmt.Errorf("cannot read the session: %w", err)
	}
	last := lastTurn(messages)
	t.calls = append(t.calls, last.calls...)
	t.judge(last, t.lock.Model.Name, e.evidence)
	return script.WriteFile(t.artifact(fmt.Sprintf("session-%d.json", e.chat+1)), session)
}

// throughServer ends by killing the server, which gives the plugin no chance to stop the worker that is left.
func (t *trial) throughServer(ctx context.Context) error {
	command, err := t.command(ctx, "serve", "--hostname", "127.0.0.1", "--port", "0")
	if err != nil {
		return err
	}
	server, err := start(ctx, command)
	if err != nil {
		return err
	}
	defer server.stop(os.Kill)
	var url string
	err = poll(server.running, func() error {
		printed, err := os.ReadFile(t.artifact("serve.stdout"))
		if url = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(string(printed)); url == "" {
			return errors.Join(err, errors.New("opencode serve printed no address"))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return t.converse(ctx, url)
}

func (t *trial) converse(ctx context.Context, server string) error {
	var chats []string
	var workers []int
	for _, e := range t.exchanges {
		isNew := e.chat == len(chats)
		if isNew {
			var session struct{ ID string }
			created, err := send(ctx, http.MethodPost, server+"/session", fields{"title": t.name})
			if err = errors.Join(err, json.Unmarshal(created, &session)); err != nil {
				return err
			}
			chats = append(chats, server+"/session/"+session.ID)
		}
		if err := t.say(ctx, chats[e.chat], e); err != nil {
			return err
		}
		now, err := workersOf(ctx, t.project)
		if err != nil {
			return err
		}
		started := slices.DeleteFunc(slices.Clone(now), func(id int) bool { return slices.Contains(workers, id) })
		if workers = now; isNew {
			t.expect("a new chat starts one worker", len(started) == 1)
		} else {
			t.expect("a second turn has the worker of the first", len(started) == 0 && len(now) == 1)
		}
	}
	if _, err := send(ctx, http.MethodDelete, chats[0], nil); err != nil {
		return err
	}
	t.expectNoError("deleting a chat stops its worker", awaitWorkers(ctx, t.project, len(chats)-1))
	return nil
}

func (t *trial) say(ctx context.Context, chat string, e exchange) error {
	prompt := fields{"agent": install.Agent, "parts": []fields{{"type": "text", "text": e.prompt}}}
	if _, err := send(ctx, http.MethodPost, chat+"/message", prompt); err != nil {
		return err
	}
	session, err := send(ctx, http.MethodGet, chat+"/message", nil)
	if err != nil {
		return err
	}
	return t.review(e, session)
}

func (t *trial) compareFiles() error {
	got, err := readTree(t.project)
	want := maps.Clone(t.files)
	maps.Copy(want, t.changes)
	all := maps.Clone(got)
	maps.Copy(all, want)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if got[path] != want[path] {
			err = errors.Join(err, fmt.Errorf("%s holds %.200q", path, got[path]))
		}
	}
	return err
}
