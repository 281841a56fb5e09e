package main

import (
	"context"
	"os"
	"os/exec"
	"time"
)

// process is a server that runs in the background.
type process struct {
	command *exec.Cmd
	running context.Context // ends when the process does
	ended   chan struct{}
}

func start(ctx context.Context, command *exec.Cmd) (*process, error) {
	if err := command.Start(); err != nil {
		return nil, err
	}
	running, cancel := context.WithCancel(ctx)
	p := &process{command, running, make(chan struct{})}
	go func() {
		_ = command.Wait() // Its log says why it ended.
		cancel()
		close(p.ended)
	}()
	return p, nil
}

// stop kills a process that has not obeyed the signal after a while.
func (p *process) stop(signal os.Signal) {
	lastResort := time.AfterFunc(30*time.Second, func() { _ = p.command.Process.Kill() })
	defer lastResort.Stop()
	_ = p.command.Process.Signal(signal) // It may have ended already.
	<-p.ended
}
