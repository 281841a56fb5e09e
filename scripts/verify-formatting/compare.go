package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

var engineLanguages = map[workspace.Language]tree.Language{
	workspace.Python: tree.Python, workspace.Rust: tree.Rust, workspace.CSharp: tree.CSharp, workspace.Delphi: tree.Delphi,
	workspace.Cpp: tree.Cpp,
}

// withoutBlanks drops the high byte of a UTF-16 blank too.
var withoutBlanks = strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", "\x00", "")

func compareTokens(changes []format.GuidelineChange) error {
	for _, change := range changes {
		if withoutBlanks.Replace(string(change.Original)) != withoutBlanks.Replace(string(change.Content)) {
			return fmt.Errorf("more than white space changed in %s", change.Path)
		}
		if !slices.Equal(tokens(change, change.Original), tokens(change, change.Content)) {
			return fmt.Errorf("a token changed in %s", change.Path)
		}
	}
	return nil
}

// tokens reads CRLF as LF where compilers do. In C# and Delphi every byte of a literal counts.
func tokens(change format.GuidelineChange, data []byte) []string {
	language := engineLanguages[change.Language]
	content, _, _ := text.Decode(data,
		text.Hints{Python: language == tree.Python, Legacy: func() string { return change.Encoding }})
	var spellings []string
	for _, lexeme := range frontend.Scan(language, content) {
		spelling := content[lexeme.Start:lexeme.End]
		if !lexeme.Literal || language != tree.CSharp && language != tree.Delphi {
			spelling = strings.ReplaceAll(spelling, "\r\n", "\n")
		}
		spellings = append(spellings, spelling)
	}
	return spellings
}

// compareTrees reads [path, before, after] triples, and prints how many parse and agree.
const compareTrees = `
import ast, base64, json, sys, warnings
warnings.simplefilter("ignore")
def dump(encoded):
    try:
        return ast.dump(ast.parse(base64.b64decode(encoded or "")))
    except (SyntaxError, ValueError, RecursionError):
        return None
equal = 0
for path, before, after in json.load(sys.stdin):
    tree = dump(before)
    if tree is not None and tree != dump(after):
        sys.exit("the syntax tree of " + path + " changed")
    equal += tree is not None
print(equal, end="")
`

func compareSyntaxTrees(changes []format.GuidelineChange) (equal int, err error) {
	var triples [][]any
	for _, change := range changes {
		if change.Language == workspace.Python {
			triples = append(triples, []any{change.Path, change.Original, change.Content})
		}
	}
	input, err := json.Marshal(triples)
	if err != nil || len(triples) == 0 {
		return 0, err
	}
	cpython := exec.Command(*python, "-I", "-c", compareTrees)
	cpython.Stdin = bytes.NewReader(input)
	output, err := cpython.CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("%s: %w: %s", *python, err, output)
	}
	return strconv.Atoi(string(output))
}
