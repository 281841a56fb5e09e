package serve

import (
	"context"
	"time"
)

// patience is how long a watch waits before it looks again.
const patience = 200 * time.Millisecond

// WhileClientLives runs serve with a context that ends once the parent process, or the reader of standard output,
// is gone. That is no error: some clients never stop their servers, and none can when it is killed.
func WhileClientLives(ctx context.Context, serve func(context.Context) error) error {
	alive, stop := context.WithCancel(ctx)
	defer stop()
	isGone := watchClient()
	go func() {
		for alive.Err() == nil && !isGone() {
		}
		stop()
	}()
	if err := serve(alive); alive.Err() == nil || ctx.Err() != nil {
		return err
	}
	return nil
}
