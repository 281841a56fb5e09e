package workspace_test

import (
	"context"
	"fmt"
	"log"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

func ExampleOpen() {
	ctx := context.Background()
	ws, err := workspace.Open(ctx, "testdata/shop", workspace.Options{Cache: "off"})
	if err != nil {
		log.Fatal(err)
	}
	defer ws.Close()

	found, err := ws.Latest().Find(ctx, "pay serv", workspace.Filter{})
	if err != nil {
		log.Fatal(err)
	}
	for symbol := range found.All() {
		fmt.Println(symbol.Citation, symbol.Signature)
	}
	// Output: payments.py:1 class PaymentService
}

func ExampleView_Trace() {
	ctx := context.Background()
	ws, err := workspace.Open(ctx, "testdata/shop", workspace.Options{Cache: "off"})
	if err != nil {
		log.Fatal(err)
	}
	defer ws.Close()

	view := ws.Latest()
	charge, err := view.Lookup(ctx, "PaymentService.charge", workspace.Filter{})
	if err != nil {
		log.Fatal(err)
	}
	callers, err := view.Trace(ctx, charge.ID, workspace.Callers, workspace.Filter{})
	if err != nil {
		log.Fatal(err)
	}
	for call := range callers.Items.All() {
		fmt.Println(call.Citation, call.SourceName, call.Text)
	}
	fmt.Println(callers.Resolution)
	// Output:
	// checkout.py:5 checkout.finish return PaymentService().charge(total)
	// complete
}

func ExampleWorkspace_SetOverlay() {
	ctx := context.Background()
	ws, err := workspace.Open(ctx, "testdata/shop", workspace.Options{Cache: "off"})
	if err != nil {
		log.Fatal(err)
	}
	defer ws.Close()

	ws.SetOverlay("draft.py", "def refund(:\n    pass\n")
	view, err := ws.View(ctx)
	if err != nil {
		log.Fatal(err)
	}
	problems, err := view.Problems(ctx, workspace.Filter{File: "draft.py"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(problems.At(0).Citation, problems.At(0).Code)
	// Output: draft.py:1 syntax-error
}

func ExampleIndex() {
	snapshot, err := workspace.Index(context.Background(), "testdata/shop", workspace.Options{Cache: "off"})
	if err != nil {
		log.Fatal(err)
	}
	for symbol := range snapshot.Symbols() {
		fmt.Println(symbol.Kind, symbol.QualifiedName)
	}
	// Output:
	// function checkout.finish
	// class payments.PaymentService
	// method payments.PaymentService.charge
}
