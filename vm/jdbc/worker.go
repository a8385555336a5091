package jdbc

// Each connection has a worker: a goroutine, and so a Java thread, that runs its jobs in order and at last closes it.
// The caller only waits for a job, and so can leave when its context ends. The invariants:
//   - No other thread touches the JDBC connection, but to call Statement.cancel.
//   - A job shares no memory with its caller. Its result comes back in a future.
//   - A connection whose caller has left is retired, and gets no more jobs. So nothing commits its transaction, and a
//     cancellation that arrives late, or that the JDBC driver remembers, hits no other statement.

import (
	"context"
	"database/sql/driver"
	"time"
)

// The pauses between cancellations. One that comes just before its statement starts is lost, so they are repeated.
const (
	firstCancelPause   = time.Millisecond
	longestCancelPause = 250 * time.Millisecond
)

// work is the worker.
func (c *conn) work() {
	for job := range c.jobs {
		job()
	}
	close(c.drained)
	wasCancelled := c.cancelledBy != nil
	if wasCancelled {
		<-c.cancelsEnded
		defer c.connector.addRetiring(-1)
	}
	c.closed <- c.connector.leave(&c.session, wasCancelled)
}

// retire gives up the connection because a context has ended.
func (c *conn) retire(cause error) {
	c.cancelledBy, c.isRetired = cause, true
	c.connector.addRetiring(1)
	go c.cancelUntilDrained()
	close(c.jobs)
}

func (c *conn) cancelUntilDrained() {
	defer close(c.cancelsEnded)
	for pause := firstCancelPause; ; pause = min(2*pause, longestCancelPause) {
		c.session.cancel()
		select {
		case <-c.drained:
			return
		case <-time.After(pause):
		}
	}
}

// A future is the result of a job, once done is closed.
type future[T any] struct {
	done  chan struct{}
	value T
	err   error
}

// start gives the worker a job.
func start[T any](ctx context.Context, c *conn, job func(*session) (T, error)) (*future[T], error) {
	if err := c.usable(); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	f := &future[T]{done: make(chan struct{})}
	run := func() {
		f.value, f.err = job(&c.session)
		close(f.done)
	}
	select { // the queue is full only if several Rows are fetching ahead
	case c.jobs <- run:
		return f, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// usable returns nil, or why the connection takes no jobs.
func (c *conn) usable() error {
	switch {
	case c.cancelledBy != nil && c.transaction != nil:
		return rolledBack(c.cancelledBy)
	case c.isRetired, c.transaction == nil && c.session.isBroken.Load():
		return driver.ErrBadConn // nothing has been sent, so database/sql may try another connection
	}
	return nil
}

// await returns a job's result. If the call's context or the transaction's ends first, it retires the connection.
func (f *future[T]) await(ctx context.Context, c *conn) (none T, err error) {
	transaction := c.transaction
	if transaction == nil {
		transaction = ctx
	}
	select {
	case <-f.done:
	case <-ctx.Done():
		err = ctx.Err()
	case <-transaction.Done():
		err = transaction.Err()
	}
	select {
	case <-f.done:
		return f.value, f.err
	default:
	}
	if !c.isRetired {
		c.retire(err)
	}
	return none, err
}

// outcome waits for a job, however long that takes.
func (f *future[T]) outcome() (T, error) {
	<-f.done
	return f.value, f.err
}

// run starts a job and awaits it.
func run[T any](ctx context.Context, c *conn, job func(*session) (T, error)) (none T, err error) {
	f, err := start(ctx, c, job)
	if err != nil {
		return none, err
	}
	return f.await(ctx, c)
}

// do is run for a job with no result.
func (c *conn) do(ctx context.Context, job func(*session) error) error {
	_, err := run(ctx, c, withoutResult(job))
	return err
}

// finish is do for a job that no context cancels.
func (c *conn) finish(job func(*session) error) error {
	f, err := start(context.Background(), c, withoutResult(job))
	if err == nil {
		_, err = f.outcome()
	}
	return err
}

// release closes a statement or a cursor, unless that is left to the closing of the connection.
func (c *conn) release(method string, number int64) error {
	if c.usable() != nil {
		return nil
	}
	return c.finish(func(s *session) error { return s.call(method, number) })
}

func withoutResult(job func(*session) error) func(*session) (struct{}, error) {
	return func(s *session) (struct{}, error) { return struct{}{}, job(s) }
}
