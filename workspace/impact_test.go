package workspace_test

import (
	"context"
	"fmt"
	"log"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

func ExampleView_Impact() {
	ctx := context.Background()
	ws, err := workspace.Open(ctx, "../testdata/sample", workspace.Options{})
	if err != nil {
		log.Fatal(err)
	}
	view := ws.Latest()
	book, err := view.Lookup(ctx, "Ledger.book", workspace.Filter{})
	if err != nil {
		log.Fatal(err)
	}
	impact, err := view.Impact(ctx, workspace.Change{IDs: []string{book.ID}}, workspace.Filter{Tests: workspace.OnlyTests})
	if err != nil {
		log.Fatal(err)
	}
	for effect := range impact.Items.All() {
		fmt.Println(effect.Effect, effect.Command+effect.Citation)
	}
	// Output:
	// command (cd ledger && cargo test --test booking -- --exact holds_a_large_payment)
	// test ledger/tests/booking.rs:4
}
