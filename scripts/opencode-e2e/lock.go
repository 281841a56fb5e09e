package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

// runtimeLock pins all that a run depends on. With no Server, the model is the scripted one.
type runtimeLock struct {
	OpenCodeVersion string        `json:"opencode_version"`
	Server          *lockedServer `json:"server,omitempty"`
	Model           lockedModel   `json:"model"`
	ContextTokens   int           `json:"context_tokens"`
	OutputTokens    int           `json:"output_tokens"`
}

// lockedServer is vLLM, or a program that takes its arguments.
type lockedServer struct {
	Executable  string            `json:"executable"`
	Version     string            `json:"version"`
	Arguments   []string          `json:"arguments,omitempty"` // beyond those for the model, address and context
	Environment map[string]string `json:"environment,omitempty"`
	MemoryGB    float64           `json:"available_memory_gb,omitempty"` // to wait for before the start
}

type lockedModel struct {
	Name     string            `json:"name"`
	Revision string            `json:"revision,omitempty"`
	Folder   string            `json:"folder,omitempty"` // the model's folder in a Hugging Face cache
	Shards   map[string]string `json:"shards,omitempty"` // the SHA-256 of each file of weights
}

func (m lockedModel) snapshot() string { return filepath.Join(m.Folder, "snapshots", m.Revision) }

func readLock(path string) (runtimeLock, error) {
	if path == "" {
		return runtimeLock{Model: lockedModel{Name: "scripted"}, ContextTokens: 24_576, OutputTokens: 4096}, nil
	}
	var lock runtimeLock
	data, err := os.ReadFile(path)
	if err != nil {
		return lock, err
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&lock); err != nil {
		return lock, fmt.Errorf("%s: %w", path, err)
	}
	if missing := lock.missing(); len(missing) > 0 {
		return lock, fmt.Errorf("%s lacks %s", path, strings.Join(missing, ", "))
	}
	if lock.Model.Folder = os.ExpandEnv(lock.Model.Folder); !filepath.IsAbs(lock.Model.Folder) {
		lock.Model.Folder = filepath.Join(filepath.Dir(path), lock.Model.Folder)
	}
	return lock, nil
}

func (l runtimeLock) missing() (names []string) {
	for name, given := range map[string]bool{
		"server.executable": l.Server != nil && l.Server.Executable != "",
		"server.version":    l.Server != nil && l.Server.Version != "",
		"model.name":        l.Model.Name != "", "model.revision": l.Model.Revision != "",
		"model.folder": l.Model.Folder != "",
		"model.shards": len(l.Model.Shards) > 0, "context_tokens": l.ContextTokens > 0, "output_tokens": l.OutputTokens > 0,
	} {
		if !given {
			names = append(names, name)
		}
	}
	return slices.Sorted(slices.Values(names))
}

func (l runtimeLock) String() string {
	model := "the scripted model"
	if l.Server != nil {
		model = fmt.Sprintf("%s at %s (%d shards) under %s %s",
			l.Model.Name, l.Model.Revision, len(l.Model.Shards), l.Server.Executable, l.Server.Version)
	}
	return fmt.Sprintf("OpenCode %s and %s, with %d tokens of context and %d of output",
		l.OpenCodeVersion, model, l.ContextTokens, l.OutputTokens)
}

func (l runtimeLock) verify(ctx context.Context, offline []string) error {
	printed, err := script.RunWith(ctx, "", offline, l.Server.Executable, "--version")
	if err != nil {
		return err
	}
	isLocked := func(word string) bool {
		return word == l.Server.Version || strings.HasPrefix(word, l.Server.Version+"+")
	}
	if !slices.ContainsFunc(strings.Fields(printed), isLocked) {
		return fmt.Errorf("%s has version %s, not %s", l.Server.Executable, printed, l.Server.Version)
	}
	return l.Model.verify()
}

func (m lockedModel) verify() error {
	if _, err := os.Stat(m.snapshot()); err != nil {
		return fmt.Errorf("the revision %s is missing: %w", m.Revision, err)
	}
	var index struct {
		Shards map[string]string `json:"weight_map"`
	}
	data, err := os.ReadFile(filepath.Join(m.snapshot(), "model.safetensors.index.json"))
	if err == nil {
		err = json.Unmarshal(data, &index)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read the model's index: %w", err)
	}
	for _, name := range slices.Sorted(maps.Values(index.Shards)) {
		if _, locked := m.Shards[name]; !locked {
			return fmt.Errorf("the model needs the shard %s, which the lock lacks", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Shards)) {
		if sum, err := sha256Of(filepath.Join(m.snapshot(), name)); err != nil {
			return fmt.Errorf("the shard %s is missing: %w", name, err)
		} else if !strings.EqualFold(sum, m.Shards[name]) {
			return fmt.Errorf("the shard %s has the SHA-256 %s, not the lock's", name, sum)
		}
	}
	return nil
}

func sha256Of(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
