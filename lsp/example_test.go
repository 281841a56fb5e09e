package lsp_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/codinglanguage-mapper/mapper/lsp"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func ExampleServe() {
	// A real server is given os.Stdin and os.Stdout.
	var in, out strings.Builder
	for _, message := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}`,
		`{"jsonrpc":"2.0","id":2,"method":"workspace/symbol","params":{"query":"ReviewQueue"}}`,
		`{"jsonrpc":"2.0","id":3,"method":"shutdown"}`,
		`{"jsonrpc":"2.0","method":"exit"}`,
	} {
		fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(message), message)
	}

	options := lsp.Options{Root: "../testdata/sample", Workspace: workspace.Options{Cache: "off"}}
	if err := lsp.Serve(context.Background(), strings.NewReader(in.String()), &out, options); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(out.String(), "/review/src/review/queue.py"))
	// Output: true
}
