package main

import (
	"path/filepath"
	"testing"
)

func TestKeptAnswersAreTheFreshOnesOnTheSample(t *testing.T) {
	t.Setenv("CODINGLANGUAGE_MAPPER_LIBRARIES", "local")
	sample := filepath.Join("..", "..", "testdata", "sample")
	if err := trial(t.Context(), sample, "", t.TempDir(), 120, 1); err != nil {
		t.Fatal(err)
	}
}
