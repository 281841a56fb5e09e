package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

// cost is what some runs of a program took.
type cost struct {
	seconds   []float64
	megabytes float64 // the highest peak; 0 where the system does not tell
}

func (c cost) median() float64 { return script.Percentile(c.seconds, 0.5) }

// program is a command line, and the cache that it is given.
type program struct {
	words []string
	cache string
}

func (p program) command(ctx context.Context) *exec.Cmd {
	command := exec.CommandContext(ctx, p.words[0], p.words[1:]...)
	command.Env = append(os.Environ(), "CODINGLANGUAGE_MAPPER_CACHE="+p.cache)
	return command
}

// race runs programs in turn, round after round, so that a drift of the machine touches them alike.
func race(ctx context.Context, rounds int, programs ...program) ([]cost, error) {
	costs := make([]cost, len(programs))
	for range rounds {
		for i, p := range programs {
			command, start := p.command(ctx), time.Now()
			// A search for a word stops early when its output is thrown away, so it goes through a pipe.
			command.Stdout = io.Discard
			// Status 1 is a finding, not a failure.
			if err := command.Run(); err != nil && command.ProcessState.ExitCode() != 1 {
				return nil, fmt.Errorf("%v: %w", p.words, err)
			}
			costs[i].seconds = append(costs[i].seconds, time.Since(start).Seconds())
			costs[i].megabytes = max(costs[i].megabytes, peakMegabytes(command.ProcessState))
		}
	}
	return costs, nil
}

// worker is a running NDJSON worker.
type worker struct {
	command   *exec.Cmd
	requests  io.WriteCloser
	responses *json.Decoder
}

func (b *bench) startWorker(ctx context.Context, root string) (*worker, error) {
	command := program{[]string{b.mapper, "worker", "--root", root}, "off"}.command(ctx)
	requests, inputErr := command.StdinPipe()
	responses, outputErr := command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, command.Start()); err != nil {
		return nil, err
	}
	w := &worker{command, requests, json.NewDecoder(bufio.NewReader(responses))}
	_, err := w.ask(protocol.AgentRequest{Action: protocol.ActionOpen})
	return w, err
}

func (w *worker) ask(request protocol.AgentRequest) (response protocol.AgentResponse, err error) {
	if err = json.NewEncoder(w.requests).Encode(request); err == nil {
		err = w.responses.Decode(&response)
	}
	if err == nil && response.Error != nil {
		err = response.Error
	}
	return response, err
}

func (w *worker) stop() error { return errors.Join(w.requests.Close(), w.command.Wait()) }

// warmRequests are the questions of an agent that is reading code.
var warmRequests = []protocol.Action{protocol.ActionFind, protocol.ActionInspect, protocol.ActionFocus}

// timeWarm returns the 95th percentile of an action over symbols, which come from symbolsToAsk.
func (w *worker) timeWarm(action protocol.Action, symbols []sampled) (float64, error) {
	seconds, err := script.TimeEach(len(symbols), func(run int) error {
		request := protocol.AgentRequest{Action: action, TargetID: symbols[run].id}
		switch action {
		case protocol.ActionFind:
			request.TargetID, request.Query = "", symbols[run].name
		case protocol.ActionInspect:
			request.Detail = protocol.DetailBody
		}
		_, err := w.ask(request)
		return err
	})
	if err != nil {
		return 0, err
	}
	// The focus would narrow the searches that come later.
	_, err = w.ask(protocol.AgentRequest{Action: protocol.ActionFocus})
	return script.Percentile(seconds, 0.95), err
}
