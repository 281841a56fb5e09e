package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

// complaints gathers what a server has refused.
type complaints struct {
	mu   sync.Mutex
	list []error
}

func (c *complaints) refuse(w http.ResponseWriter, complaint error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.list = append(c.list, complaint)
	http.Error(w, complaint.Error(), http.StatusForbidden)
}

// sprung returns the complaints since it was last called.
func (c *complaints) sprung() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	err := errors.Join(c.list...)
	c.list = nil
	return err
}

// tripwire is the proxy, package registry and model hub of every program that is started. It passes nothing on.
type tripwire struct {
	*httptest.Server
	complaints
}

func newTripwire() *tripwire {
	t := &tripwire{}
	t.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.refuse(w, fmt.Errorf("a download was attempted: %s %s", r.Method, r.RequestURI))
	}))
	return t
}

func (t *tripwire) environment() []string {
	variables := []string{
		"HF_HUB_OFFLINE=1", "TRANSFORMERS_OFFLINE=1", "HF_DATASETS_OFFLINE=1", "PIP_NO_INDEX=1", "UV_OFFLINE=1",
		"VLLM_NO_USAGE_STATS=1",
		"npm_config_offline=true", "NO_PROXY=127.0.0.1,localhost", "no_proxy=127.0.0.1,localhost",
	}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy",
		"npm_config_registry", "HF_ENDPOINT"} {
		variables = append(variables, name+"="+t.URL)
	}
	return variables
}

// gate stands before the model, which is asked nothing unless it is offered exactly the approved tools.
type gate struct {
	*httptest.Server
	complaints
}

func newGate(model http.Handler, log io.Writer) *gate {
	g := &gate{}
	g.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request completionRequest
		body, err := io.ReadAll(r.Body)
		if err = errors.Join(err, json.Unmarshal(body, &request)); err != nil {
			g.refuse(w, fmt.Errorf("%s %s: %w", r.Method, r.URL, err))
			return
		}
		fmt.Fprintf(log, "%s\n", body)
		var offered []string
		for _, tool := range request.Tools {
			name, required := tool.Function.Name, tool.Function.Parameters.Required
			// No tool needs more than one. OpenCode demands them all if it ignores the plugin's schemas.
			if len(required) > 1 {
				name += fmt.Sprint(" demanding ", required)
			}
			offered = append(offered, name)
		}
		if slices.Sort(offered); !slices.Equal(offered, approvedTools()) {
			g.refuse(w, fmt.Errorf("it was offered %v", offered))
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		model.ServeHTTP(w, r)
	}))
	return g
}

// workersOf returns the IDs of the processes that serve a folder.
func workersOf(ctx context.Context, folder string) (ids []int, err error) {
	table, err := script.Run(ctx, "", "ps", "-A", "-ww", "-o", "pid=", "-o", "args=")
	for line := range strings.SplitSeq(table, "\n") {
		if strings.HasSuffix(line, " worker --folder "+folder) {
			id, _ := strconv.Atoi(strings.Fields(line)[0])
			ids = append(ids, id)
		}
	}
	return ids, err
}

// poll calls try until it succeeds, and returns its last error if ctx ends first.
func poll(ctx context.Context, try func() error) error {
	for {
		err := try()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// awaitWorkers waits until only so many workers are left. It kills them all if that does not happen.
func awaitWorkers(ctx context.Context, folder string, count int) error {
	patience, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	var ids []int
	err := poll(patience, func() (err error) {
		if ids, err = workersOf(context.WithoutCancel(ctx), folder); err == nil && len(ids) > count {
			err = fmt.Errorf("these are still running: %v", ids)
		}
		return err
	})
	if err != nil {
		for _, id := range ids {
			if survivor, findErr := os.FindProcess(id); findErr == nil {
				err = errors.Join(err, survivor.Kill())
			}
		}
	}
	return err
}
