package protocol_test

import (
	"context"
	"fmt"
	"log"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// Find a symbol, then read its declaration.
func Example() {
	ctx := context.Background()
	ws, err := workspace.Open(ctx, "../testdata/sample", workspace.Options{Cache: "off"})
	if err != nil {
		log.Fatal(err)
	}
	defer ws.Close()
	session := protocol.NewSession(ws)

	found, err := session.Request(ctx, protocol.AgentRequest{
		Action:    protocol.ActionFind,
		Query:     "PaymentService",
		Languages: []workspace.Language{workspace.Python, workspace.CSharp},
	})
	if err != nil {
		log.Fatal(err)
	}
	symbols, _ := protocol.Items[workspace.Symbol](found)

	inspected, err := session.Request(ctx, protocol.AgentRequest{
		Action:   protocol.ActionInspect,
		TargetID: symbols[0].ID,
		Detail:   protocol.DetailDeclaration,
	})
	if err != nil {
		log.Fatal(err)
	}
	chunks, _ := protocol.Items[protocol.Chunk](inspected)
	fmt.Println(chunks[0].Citation, chunks[0].Text)
	// Output: api/Payments/PaymentService.cs:4 public class PaymentService(IGateway gateway)
}

// Follow the cursor through every page of an answer.
func ExampleSession_Request_pages() {
	ctx := context.Background()
	ws, err := workspace.Open(ctx, "../testdata/sample/review", workspace.Options{Cache: "off"})
	if err != nil {
		log.Fatal(err)
	}
	defer ws.Close()
	session := protocol.NewSession(ws)

	request := protocol.AgentRequest{Action: protocol.ActionInspect, Target: "ReviewQueue", Detail: protocol.DetailMembers, MaxItems: 3}
	for more := true; more; {
		response, err := session.Request(ctx, request)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(response.Page.Returned, "of", response.Page.Total)
		request.Cursor, more = response.Page.NextCursor, response.Page.Truncated
	}
	// Output:
	// 3 of 4
	// 1 of 4
}
