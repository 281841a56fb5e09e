package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

// modelServer is the server of a runtime lock, ready to answer.
type modelServer struct {
	process *process
	relay   http.Handler
}

func (s modelServer) stop() { s.process.stop(syscall.SIGTERM) }

func (h *harness) startModelServer(ctx context.Context) (server modelServer, err error) {
	ctx, cancel := context.WithTimeout(ctx, h.timeout)
	defer cancel()
	if err := awaitMemory(ctx, h.lock.Server.MemoryGB); err != nil {
		return server, err
	}
	port, err := freePort()
	if err != nil {
		return server, err
	}
	log, err := createFile(filepath.Join(h.artifacts, "model-server.log"))
	if err != nil {
		return server, err
	}
	defer log.Close()
	command := h.lock.command(port)
	command.Env, command.Stdout, command.Stderr = append(command.Env, h.tripwire.environment()...), log, log
	if server.process, err = start(ctx, command); err != nil {
		return server, err
	}
	address := &url.URL{Scheme: "http", Host: "127.0.0.1:" + port}
	server.relay = httputil.NewSingleHostReverseProxy(address)
	err = poll(server.process.running, func() error { return probe(ctx, address.String(), h.lock.Model.Name) })
	logged, readErr := os.ReadFile(log.Name())
	if err == nil {
		err = checkCapacity(string(logged), h.lock.ContextTokens)
	}
	if err = errors.Join(err, readErr, h.tripwire.sprung()); err != nil {
		server.stop()
		return server,
			fmt.Errorf("the model's server is not ready: %w\nIts log ends:\n%s", err, logged[max(0, len(logged)-2000):])
	}
	return server, nil
}

func (l runtimeLock) command(port string) *exec.Cmd {
	command := exec.Command(l.Server.Executable, append([]string{
		"serve", l.Model.snapshot(), "--served-model-name", l.Model.Name,
		"--host", "127.0.0.1", "--port", port, "--max-model-len", strconv.Itoa(l.ContextTokens),
	}, l.Server.Arguments...)...)
	command.Env = os.Environ()
	for name, value := range l.Server.Environment {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

// probe asks for a completion, as a server can list its models long before it can run them.
func probe(ctx context.Context, server, model string) error {
	request := fields{"model": model, "max_tokens": 1, "messages": []fields{{"role": "user", "content": "Say ready."}}}
	reply, err := send(ctx, http.MethodPost, server+completionsPath, request)
	var completion struct{ Choices []any }
	if err == nil && (json.Unmarshal(reply, &completion) != nil || len(completion.Choices) == 0) {
		err = fmt.Errorf("%s gives no completion: %.200s", completionsPath, reply)
	}
	return err
}

func checkCapacity(log string, contextTokens int) error {
	found := regexp.MustCompile(`KV cache size: ([\d,]+) tokens`).FindStringSubmatch(log)
	if found == nil {
		return errors.New("it logs no KV cache size")
	}
	if tokens, _ := strconv.Atoi(strings.ReplaceAll(found[1], ",", "")); tokens <= contextTokens {
		return fmt.Errorf("its KV cache holds %d tokens, and must hold more than %d", tokens, contextTokens)
	}
	return nil
}

func awaitMemory(ctx context.Context, gigabytes float64) error {
	if gigabytes == 0 {
		return nil
	}
	words := []string{"cat", "/proc/meminfo"}
	if runtime.GOOS == "darwin" {
		words = []string{"vm_stat"}
	}
	return poll(ctx, func() error {
		report, err := script.Run(context.WithoutCancel(ctx), "", words...)
		if available := availableBytes(report) / 1e9; err == nil && available < gigabytes {
			err = fmt.Errorf("%.1f GB of memory are available, and the lock asks for %.1f", available, gigabytes)
		}
		return err
	})
}

// availableBytes reads /proc/meminfo of Linux, or the report of vm_stat on macOS.
func availableBytes(report string) float64 {
	number := func(label string) (value float64) {
		if found := regexp.MustCompile(label + `\s+(\d+)`).FindStringSubmatch(report); found != nil {
			value, _ = strconv.ParseFloat(found[1], 64)
		}
		return value
	}
	pages := number("Pages free:") + number("Pages inactive:") + number("Pages speculative:")
	return 1024*number("MemAvailable:") + number("page size of")*pages
}
