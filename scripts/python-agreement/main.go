// Python-agreement makes seeded one-token edits to Python files, and counts how often our verdict on an edit
// is that of CPython's own parser. It exits with status 1 below 99%.
//
//	go run ./scripts/python-agreement [--python PROGRAM] [--edits N] [--seed N] [--show] FOLDER
//
// We read the files at that CPython's version, so a language-version problem counts as a rejection.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

var (
	python = pflag.String("python", "python3", "the CPython to compare with")
	edits  = pflag.Int("edits", 5000, "the number of edits")
	seed   = pflag.Uint64("seed", 1, "the seed of the edits")
	show   = pflag.Bool("show", false, "list the edits on which the two differ")
)

// oracle prints its version, then for each text that it is sent, why it is rejected or "".
const oracle = `
import ast, json, sys, warnings
warnings.simplefilter("ignore")
print(json.dumps("%d.%d" % sys.version_info[:2]), flush=True)
for line in sys.stdin:
    try:
        ast.parse(json.loads(line))
        cause = ""
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = str(error)
    print(json.dumps(cause), flush=True)
`

func main() { script.Main(run) }

func run(ctx context.Context) error {
	if pflag.NArg() != 1 {
		return errors.New("name one folder of Python files")
	}
	paths, err := pythonFiles(pflag.Arg(0))
	if err != nil {
		return err
	}
	cpython, err := startOracle(ctx)
	if err != nil {
		return err
	}
	reader := frontend.NewReader(tree.Python, frontend.Config{Version: cpython.version})
	random := rand.New(rand.NewPCG(*seed, 0))
	agreed, rejected := 0, 0
	for range *edits {
		text, line, err := editOne(paths, random)
		if err != nil {
			return err
		}
		cause, err := cpython.rejects(text)
		if err != nil {
			return err
		}
		if cause != "" {
			rejected++
		}
		if ours := reader.Outline("edited.py", text).Problems; (len(ours) > 0) == (cause != "") {
			agreed++
		} else if *show {
			fmt.Printf("%q\n\tCPython: %s\n\tours: %v\n", line, cause, ours)
		}
	}
	share := script.Percent(agreed, *edits)
	fmt.Printf("CPython %s rejects %d of %d edits; we agree on %d (%.2f%%)\n",
		cpython.version, rejected, *edits, agreed, share)
	if share < 99 {
		return script.ErrShort
	}
	return nil
}

func pythonFiles(root string) (paths []string, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(path) != ".py" {
			return err
		}
		data, err := os.ReadFile(path)
		if text := string(data); utf8.ValidString(text) && !strings.HasPrefix(text, "\ufeff") &&
			len(frontend.Scan(tree.Python, text)) > 0 {
			paths = append(paths, path)
		}
		return err
	})
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s holds no Python code", root)
	}
	return paths, err
}

// editOne deletes a token of a file, replaces it by another of that file, or puts another before it.
func editOne(paths []string, random *rand.Rand) (edited, line string, err error) {
	data, err := os.ReadFile(paths[random.IntN(len(paths))])
	if err != nil {
		return "", "", err
	}
	text := string(data)
	lexemes := frontend.Scan(tree.Python, text)
	at, other := lexemes[random.IntN(len(lexemes))], lexemes[random.IntN(len(lexemes))]
	token := text[other.Start:other.End]
	edited = text[:at.Start] + []string{"", token, token + " " + text[at.Start:at.End]}[random.IntN(3)] + text[at.End:]
	line, _, _ = strings.Cut(edited[strings.LastIndexByte(text[:at.Start], '\n')+1:], "\n")
	return edited, line, nil
}

type interpreter struct {
	version  string
	texts    *json.Encoder
	verdicts *json.Decoder
}

// startOracle starts a CPython that ends when this program does, at the end of its input.
func startOracle(ctx context.Context) (*interpreter, error) {
	command := exec.CommandContext(ctx, *python, "-I", "-c", oracle)
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, command.Start()); err != nil {
		return nil, err
	}
	cpython := &interpreter{texts: json.NewEncoder(input), verdicts: json.NewDecoder(output)}
	return cpython, cpython.verdicts.Decode(&cpython.version)
}

func (i *interpreter) rejects(text string) (cause string, err error) {
	if err = i.texts.Encode(text); err == nil {
		err = i.verdicts.Decode(&cause)
	}
	return cause, err
}
