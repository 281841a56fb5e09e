package main

import (
	"bytes"
	"context"
	"errors"
	"runtime/pprof"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

// writeProfile profiles the work of "doctor --resolve", which passes through every frontend and rule set.
func writeProfile(ctx context.Context) error {
	if *root == "" {
		return errors.New("--profile needs --root")
	}
	var recorded bytes.Buffer
	if err := pprof.StartCPUProfile(&recorded); err != nil {
		return err
	}
	view, err := openView(ctx, *root)
	if err == nil {
		_, err = view.ResolutionCounts(ctx)
	}
	if pprof.StopCPUProfile(); err != nil {
		return err
	}
	return script.WriteFile(*profile, recorded.Bytes())
}
