package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/codinglanguage-mapper/mapper/protocol/install"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace/tooltest"
)

const sampleFolder = "../../testdata/sample"

// TestMain lets this program stand in for vLLM, and for a worker that does not end.
func TestMain(m *testing.M) {
	switch os.Args[min(1, len(os.Args)-1)] {
	case "--version":
		fmt.Println("0.23.0+test")
	case "serve":
		fmt.Println(serveLikeVLLM(os.Getenv("FAULT")))
	case "worker":
		_, _ = io.Copy(io.Discard, os.Stdin)
	default:
		m.Run()
	}
}

func serveLikeVLLM(fault string) error {
	option := func(name string) string { return os.Args[slices.Index(os.Args, name)+1] }
	all, err := scenarios(sampleFolder)
	if err != nil {
		return err
	}
	fmt.Println(os.Args[1:], "offline:", os.Getenv("HF_HUB_OFFLINE"))
	var model http.Handler = scriptedModel(all)
	switch fault {
	case "crash":
		return io.ErrUnexpectedEOF
	case "small cache":
		fmt.Println("GPU KV cache size: 24,576 tokens")
	case "download":
		_, err := send(context.Background(), http.MethodGet, os.Getenv("HF_ENDPOINT")+"/weights", nil)
		fmt.Println(err)
	case "only models":
		probes := 0
		model = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if probes++; probes > 2 {
				os.Exit(1)
			}
			fmt.Fprint(w, `{"data":[{"id":"tiny"}]}`)
		})
	}
	fmt.Println("GPU KV cache size: 43,008 tokens")
	return http.ListenAndServe(option("--host")+":"+option("--port"), model)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

func needs(t *testing.T, programs ...string) {
	if runtime.GOOS == "windows" {
		t.Skip("the harness is written for Linux and macOS")
	}
	tooltest.Need(t, programs...)
}

// tinyLock locks a model of two shards, served by this program.
func tinyLock(t *testing.T) runtimeLock {
	self, err := os.Executable()
	check(t, err)
	model := lockedModel{Name: "tiny", Revision: "abc123", Folder: t.TempDir(), Shards: map[string]string{}}
	for _, shard := range []string{"1.safetensors", "2.safetensors"} {
		check(t, script.WriteFile(filepath.Join(model.snapshot(), shard), []byte(shard)))
		model.Shards[shard] = fmt.Sprintf("%x", sha256.Sum256([]byte(shard)))
	}
	check(t, script.WriteJSON(filepath.Join(model.snapshot(), "model.safetensors.index.json"), fields{"weight_map": fields{"head": "2.safetensors"}}))
	return runtimeLock{Server: &lockedServer{Executable: self, Version: "0.23.0", MemoryGB: 0.01}, Model: model, ContextTokens: 24_576, OutputTokens: 1024}
}

func TestALockDrivesItsOwnServerThroughOpenCode(t *testing.T) {
	needs(t, defaultOpenCode("../.."), "git", "rg", "ps")
	folder := t.TempDir()
	o := options{scenarios: []string{"rust"}, lock: filepath.Join(folder, "lock.json"), artifacts: folder, timeout: 5 * time.Minute}
	check(t, script.WriteJSON(o.lock, tinyLock(t)))
	var out bytes.Buffer
	if err := run(t.Context(), &out, o); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	for name, words := range map[string][]string{
		"runtime.json":               {`"revision": "abc123"`, pinnedOpenCode},
		"model-server.log":           {"abc123 --served-model-name tiny", "--max-model-len 24576] offline: 1"},
		"rust/model-requests.ndjson": {`"model":"tiny"`, `"max_tokens":1024`, `"temperature":0`},
		"rust/tool-calls.json":       {"codebase_map_find_rust", "pub struct Ledger"},
		"rust/session-1.json":        {`"modelID": "tiny"`},
		"rust/assertions.json":       {"the answer cites ledger/src/lib.rs:"},
	} {
		content, err := os.ReadFile(filepath.Join(folder, name))
		for _, wanted := range words {
			if !bytes.Contains(content, []byte(wanted)) {
				t.Errorf("%s lacks %s (%v)", name, wanted, err)
			}
		}
	}
	o.verify, o.opencodeVersion = true, "0.1"
	wantError(t, run(t.Context(), &out, o), "has version "+pinnedOpenCode+", not 0.1")
}

func TestThePlanNeedsNoProgram(t *testing.T) {
	var out bytes.Buffer
	check(t, run(t.Context(), &out, options{plan: true, opencode: "missing"}))
	for _, name := range []string{"python", "rust", "csharp", "delphi", "cpp", "ffi", "guidelines"} {
		if !strings.Contains(out.String(), "\n"+name+"\n") {
			t.Errorf("the plan lacks %s:\n%s", name, &out)
		}
	}
	wantError(t, run(t.Context(), &out, options{plan: true, scenarios: []string{"pyton"}}), "did you mean python?")
}

func TestARuntimeMustBeThatOfTheLock(t *testing.T) {
	for words, spoil := range map[string]func(runtimeLock) runtimeLock{
		"not 0.23":                        func(l runtimeLock) runtimeLock { l.Server.Version = "0.23"; return l },
		"revision def456 is missing":      func(l runtimeLock) runtimeLock { l.Model.Revision = "def456"; return l },
		"shard 3.safetensors is missing":  func(l runtimeLock) runtimeLock { l.Model.Shards["3.safetensors"] = "00"; return l },
		"1.safetensors has the SHA-256":   func(l runtimeLock) runtimeLock { l.Model.Shards["1.safetensors"] = "00"; return l },
		"needs the shard 2.safetensors":   func(l runtimeLock) runtimeLock { delete(l.Model.Shards, "2.safetensors"); return l },
		"lacks context_tokens, model.rev": func(l runtimeLock) runtimeLock { l.ContextTokens, l.Model.Revision = 0, ""; return l },
	} {
		path := filepath.Join(t.TempDir(), "lock.json")
		check(t, script.WriteJSON(path, spoil(tinyLock(t))))
		lock, err := readLock(path)
		if err == nil {
			err = lock.verify(t.Context(), nil)
		}
		wantError(t, err, words)
	}
}

func TestAServerMustBeReadyAndOffline(t *testing.T) {
	needs(t)
	for fault, words := range map[string]string{
		"crash":       "Its log ends:\n[serve",
		"small cache": "holds 24576 tokens, and must hold more than 24576",
		"download":    "a download was attempted: GET /weights",
		"only models": "is not ready",
	} {
		h := &harness{lock: tinyLock(t), timeout: time.Minute, artifacts: t.TempDir(), tripwire: newTripwire()}
		t.Cleanup(h.tripwire.Close)
		h.lock.Server.Environment = map[string]string{"FAULT": fault}
		server, err := h.startModelServer(t.Context())
		if wantError(t, err, words); err == nil {
			server.stop()
		}
	}
}

func TestMemoryIsReadOnLinuxAndMacOS(t *testing.T) {
	for _, report := range []string{
		"MemFree:   1 kB\nMemAvailable:      96 kB\n",
		"Mach Virtual Memory Statistics: (page size of 16384 bytes)\nPages free:  1.\nPages active:  9.\nPages inactive:  2.\nPages speculative:  3.\n",
	} {
		if got := availableBytes(report); got != 96<<10 {
			t.Errorf("%v bytes in %q", got, report)
		}
	}
}

func TestTheModelIsNotAskedWithAnotherTool(t *testing.T) {
	g := newGate(scriptedModel{}, io.Discard)
	defer g.Close()
	ask := func(names ...string) error {
		var tools []fields
		for _, name := range names {
			tools = append(tools, fields{"function": fields{"name": name}})
		}
		_, err := send(t.Context(), http.MethodPost, g.URL+completionsPath, fields{"tools": tools})
		return err
	}
	check(t, ask(approvedTools()...))
	wantError(t, ask(approvedTools()[1:]...), "403")
	wantError(t, ask(append(approvedTools(), "bash")...), "403")
	wantError(t, g.sprung(), "offered [bash ")
}

func TestASurvivingWorkerIsReportedAndKilled(t *testing.T) {
	needs(t, "ps")
	folder := t.TempDir()
	worker := exec.Command(os.Args[0], "worker", "--folder", folder)
	_, err := worker.StdinPipe()
	check(t, err)
	check(t, worker.Start())
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	wantError(t, awaitWorkers(impatient, folder, 0), fmt.Sprint("still running: [", worker.Process.Pid))
	wantError(t, worker.Wait(), "killed")
	check(t, awaitWorkers(t.Context(), folder, 0))
}

// legacySession reaches the evidence of the Rust scenario by another way than the script: through codebase_map, and after a mistake.
const legacySession = `[{"info":{"role":"user"}},{"info":{"role":"assistant","agent":"` + install.Agent + `","providerID":"local","modelID":"tiny"},"parts":[
{"type":"tool","tool":"skill","state":{"status":"completed","input":{"name":"` + install.Agent + `"},"output":"Call codebase_map_open."}},
{"type":"tool","tool":"codebase_map_open","state":{"status":"completed","output":"{\"schema\":3}"}},
{"type":"tool","tool":"codebase_map_find_rust","state":{"status":"error"}},
{"type":"tool","tool":"codebase_map","state":{"status":"completed","input":{"action":"find"},"output":FOUND}},
{"type":"tool","tool":"codebase_map_focus","state":{"status":"completed","output":FOUND}},
{"type":"tool","tool":"codebase_map","state":{"status":"completed","input":{"action":"inspect"},"output":FOUND}},
{"type":"text","text":"It is at lib.rs:2."}]}]`

func TestATurnFailsForEachFault(t *testing.T) {
	demanded := declared{path: "lib.rs", text: "struct Ledger"}.scenario(tree{"lib.rs": "\nstruct Ledger;"}).exchanges[0].evidence
	session := strings.ReplaceAll(legacySession, "FOUND", encode(`{"schema":3,"result":{"items":[{"citation":"lib.rs:2","text":"struct Ledger"}]}}`))
	for _, test := range []struct{ old, new, failure string }{
		{"", "", ""},
		{`"agent":"` + install.Agent, `"agent":"build`, "build on local/tiny"},
		{`"local"`, `"cloud"`, "cloud/tiny"},
		{`"tiny"`, `"large"`, "local/large"},
		{`"tiny"`, `"tiny","error":"overflow"`, "ends in an error: overflow"},
		{"codebase_map_find_rust", "bash", "only approved tools are called: bash"},
		{`"name":"` + install.Agent, `"name":"other`, "only approved tools are called: skill"},
		{`{\"schema\":3}`, "...60000 bytes truncated...", "reaches the model whole"},
		{`_focus","state":{"status":"completed"`, `_focus","state":{"status":"error"`, "succeed in order"},
		{"struct Ledger", "struct Entry", "inspect returns lib.rs:2 struct Ledger"},
		{"lib.rs:2.", "lib.rs:21.", "the answer cites lib.rs:2"},
	} {
		var messages []message
		check(t, json.Unmarshal([]byte(strings.ReplaceAll(session, test.old, test.new)), &messages))
		var found assertions
		found.judge(lastTurn(messages), "tiny", demanded)
		if failures := strings.Join(found.failures(), "\n"); !strings.Contains(failures, test.failure) || test.failure == "" && failures != "" {
			t.Errorf("with %s, the failures are %q, want %q", test.new, failures, test.failure)
		}
	}
}
