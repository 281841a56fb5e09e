package format_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// exampleRepository returns a new folder with one untidy file.
func exampleRepository() string {
	root := must(os.MkdirTemp("", "example"))
	put(root, files{".editorconfig": "[*.py]\nmax_line_length = 100\n", "cart.py": "total = 0  \n"})
	return root
}

func Example() {
	ctx, root := context.Background(), exampleRepository()
	defer os.RemoveAll(root)

	guidelines, err := format.Open(ctx, root, format.Options{NoNative: true, Workspace: workspace.Options{Cache: "off"}})
	if err != nil {
		log.Fatal(err)
	}
	defer guidelines.Close()

	detected, err := guidelines.Detect(ctx, workspace.Filter{})
	if err != nil {
		log.Fatal(err)
	}
	limit := detected.Profiles[0].MaxLineLength
	fmt.Println(limit.Value, "from", limit.Source)

	audit, err := guidelines.Audit(ctx, workspace.Filter{})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range audit.Findings {
		fmt.Println(finding.Citation, finding.Rule, finding.Fixable)
	}
	// Output:
	// 100 from .editorconfig:2
	// cart.py:1 trailing-whitespace true
}

func ExampleCodingGuidelines_Apply() {
	ctx, root := context.Background(), exampleRepository()
	defer os.RemoveAll(root)

	guidelines, err := format.Open(ctx, root, format.Options{NoNative: true, Workspace: workspace.Options{Cache: "off"}})
	if err != nil {
		log.Fatal(err)
	}
	defer guidelines.Close()

	plan, err := guidelines.Plan(ctx, workspace.Filter{Paths: []string{"*.py"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", plan.Patch())

	_, err = guidelines.Apply(ctx, plan, format.ApplyOptions{})
	fmt.Println(errors.Is(err, format.ErrWriteRequired))

	result, err := guidelines.Apply(ctx, plan, format.ApplyOptions{Write: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Applied)
	// Output:
	// "--- a/cart.py\n+++ b/cart.py\n@@ -1,1 +1,1 @@\n-total = 0  \n+total = 0\n"
	// true
	// [cart.py]
}

func ExampleCodingGuidelines_FormatText() {
	ctx, root := context.Background(), exampleRepository()
	defer os.RemoveAll(root)

	ws, err := workspace.Open(ctx, root, workspace.Options{Cache: "off"})
	if err != nil {
		log.Fatal(err)
	}
	defer ws.Close()

	text, _, err := format.New(ws, format.Options{NoNative: true}).FormatText(ctx, "cart.py", "total = 1 ")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", text)
	// Output: "total = 1\n"
}
