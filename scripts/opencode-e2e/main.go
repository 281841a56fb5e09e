// Command opencode-e2e runs the installed skill, agent and plugin through the real OpenCode, offline.
//
// The model is a scripted server on loopback, or the local one that a runtime lock names. See docs/trials.md.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

type options struct {
	plan, verify    bool
	scenarios       []string
	artifacts       string
	lock            string
	opencode        string
	opencodeVersion string
	mapper          string
	timeout         time.Duration
}

func main() {
	var o options
	pflag.BoolVar(&o.plan, "plan", false, "say what would be run, and start nothing")
	pflag.BoolVar(&o.verify, "verify-runtime", false,
		"only check the programs, their versions, and the model's revision and shards")
	pflag.StringSliceVar(&o.scenarios, "scenario", nil, "run only this `SCENARIO` (repeatable)")
	pflag.StringVar(&o.artifacts, "artifacts", "", "keep logs, sessions, tool calls and assertions in this `FOLDER`")
	pflag.StringVar(&o.lock, "runtime-lock", "",
		"drive the local model that this `FILE` describes, and not the scripted one")
	pflag.StringVar(&o.opencode, "opencode", "",
		"the OpenCode `PROGRAM`; by default that of testdata/opencode, or else of the PATH")
	pflag.StringVar(&o.opencodeVersion, "opencode-version", "",
		"the `VERSION` that it must have; by default the lock's, or else "+pinnedOpenCode)
	pflag.StringVar(&o.mapper, "mapper", "", "the mapper `PROGRAM`; by default it is built")
	pflag.DurationVar(&o.timeout, "timeout", 15*time.Minute,
		"the `TIME` that a scenario, or the start of the model's server, may take")
	script.Main(func(ctx context.Context) error { return run(ctx, os.Stdout, o) })
}

func run(ctx context.Context, out io.Writer, o options) error {
	checkout, err := script.Run(ctx, "", "go", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return err
	}
	chosen, err := choose(filepath.Join(checkout, "testdata", "sample"), o.scenarios)
	if err != nil {
		return err
	}
	lock, err := readLock(o.lock)
	if err != nil {
		return err
	}
	lock.OpenCodeVersion = cmp.Or(o.opencodeVersion, lock.OpenCodeVersion, pinnedOpenCode)
	if o.plan {
		printPlan(out, lock, chosen)
		return nil
	}

	scratch, err := os.MkdirTemp("", "opencode-e2e-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	h := &harness{lock: lock, timeout: o.timeout, tripwire: newTripwire()}
	defer h.tripwire.Close()
	if h.scratch, err = filepath.EvalSymlinks(scratch); err != nil {
		return err
	}
	h.artifacts = cmp.Or(o.artifacts, filepath.Join(h.scratch, "artifacts"))
	if err := h.verify(ctx, cmp.Or(o.opencode, defaultOpenCode(checkout))); err != nil {
		return err
	}
	fmt.Fprintf(out, "verified %s\n", lock)
	if o.verify {
		return nil
	}
	return h.runAll(ctx, out, o.mapper, chosen)
}

func choose(sample string, names []string) ([]scenario, error) {
	all, err := scenarios(sample)
	if err != nil || len(names) == 0 {
		return all, err
	}
	var known []string
	for _, s := range all {
		known = append(known, s.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, errors.New(plain.Unknown("scenario", name, known))
		}
	}
	return slices.DeleteFunc(all, func(s scenario) bool { return !slices.Contains(names, s.name) }), nil
}

func printPlan(out io.Writer, lock runtimeLock, chosen []scenario) {
	fmt.Fprintf(out, "%s\ntools: %s\n", lock, strings.Join(approvedTools(), " "))
	for _, s := range chosen {
		fmt.Fprintf(out, "\n%s\n", s.name)
		for _, e := range s.exchanges {
			fmt.Fprintf(out, "  chat %d: %s\n", e.chat+1, e.prompt)
			for _, wanted := range e.evidence {
				fmt.Fprintf(out, "    - %s\n", wanted.claim)
			}
		}
	}
}

// harness is what the scenarios of one run share.
type harness struct {
	lock               runtimeLock
	timeout            time.Duration
	scratch, artifacts string
	opencode           string
	tripwire           *tripwire
	model              http.Handler
}

func (h *harness) verify(ctx context.Context, opencode string) error {
	if err := h.verifyOpenCode(ctx, opencode); err != nil {
		return err
	}
	if h.lock.Server != nil {
		if err := h.lock.verify(ctx, h.tripwire.environment()); err != nil {
			return err
		}
	}
	return errors.Join(h.tripwire.sprung(), script.WriteJSON(filepath.Join(h.artifacts, "runtime.json"), h.lock))
}

func (h *harness) runAll(ctx context.Context, out io.Writer, mapper string, chosen []scenario) error {
	if err := h.linkPrograms(ctx, mapper); err != nil {
		return err
	}
	h.model = scriptedModel(chosen)
	if h.lock.Server != nil {
		server, err := h.startModelServer(ctx)
		if err != nil {
			return err
		}
		defer server.stop()
		h.model = server.relay
	}
	failed := 0
	for _, s := range chosen {
		found := h.try(ctx, s)
		assertions := filepath.Join(h.artifacts, s.name, "assertions.json")
		if err := cmp.Or(ctx.Err(), script.WriteJSON(assertions, found)); err != nil {
			return err
		}
		if failures := found.failures(); len(failures) > 0 {
			failed++
			fmt.Fprintf(out, "FAIL %s\n  %s\n", s.name, strings.Join(failures, "\n  "))
		} else {
			fmt.Fprintf(out, "ok   %s (%d assertions)\n", s.name, len(found))
		}
	}
	if failed > 0 {
		return fmt.Errorf("%w: %d of %d scenarios failed", script.ErrShort, failed, len(chosen))
	}
	return nil
}
