package jdbc

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"
)

// A conn is a connection. Package database/sql calls it, its statements and its rows from one goroutine at a time.
type conn struct {
	connector *Connector
	session   session

	jobs         chan func()
	drained      chan struct{} // closed after the last job
	cancelsEnded chan struct{}
	closed       chan error

	isRetired   bool            // jobs is closed
	cancelledBy error           // of the context that has retired it
	transaction context.Context // of the open transaction, or nil
	lastNumber  int64           // of a statement or a cursor
	idleSince   time.Time
}

var _ interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.Pinger
	driver.SessionResetter
	driver.Validator
} = (*conn)(nil)

func newConn(connector *Connector) *conn {
	const queuedJobs = 8
	c := &conn{
		connector:    connector,
		jobs:         make(chan func(), queuedJobs),
		drained:      make(chan struct{}),
		cancelsEnded: make(chan struct{}),
		closed:       make(chan error, 1),
	}
	go c.work()
	return c
}

// Close does not wait for a connection that a context has retired. Connector.Close does.
func (c *conn) Close() error {
	if c.isRetired {
		return nil
	}
	c.isRetired = true
	close(c.jobs)
	return <-c.closed
}

func (c *conn) Ping(ctx context.Context) error {
	return c.doRepeatable(ctx, func(s *session) error { return s.require("ping") })
}

// doRepeatable is do for a job that changes no data. If the connection is lost, database/sql may try another.
func (c *conn) doRepeatable(ctx context.Context, job func(*session) error) error {
	err := c.do(ctx, job)
	if err != nil && c.transaction == nil && c.session.isBroken.Load() {
		return fmt.Errorf("%w: %w", driver.ErrBadConn, err)
	}
	return err
}

// IsValid is called as the connection goes back to the pool.
func (c *conn) IsValid() bool {
	c.idleSince = time.Now()
	return c.usable() == nil
}

// ResetSession is called as the connection leaves the pool.
func (c *conn) ResetSession(ctx context.Context) error {
	const trustedIdleTime = time.Second // after which a round trip is cheap, and the server may have hung up
	wasIdle := time.Since(c.idleSince) > trustedIdleTime
	if c.do(ctx, func(s *session) error { return s.reset(wasIdle) }) == nil {
		return nil
	}
	if err := ctx.Err(); err != nil && !c.isRetired {
		c.retire(err)
	}
	return driver.ErrBadConn // database/sql ignores any other error
}

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	return (&stmt{conn: c, sql: query}).ExecContext(ctx, args)
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	return (&stmt{conn: c, sql: query}).QueryContext(ctx, args)
}

func (c *conn) Prepare(query string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), query)
}

func (c *conn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	if !utf8.ValidString(query) {
		return nil, errBadText
	}
	number := c.newNumber()
	if err := c.doRepeatable(ctx, func(s *session) error { return s.call("prepare", number, query) }); err != nil {
		return nil, err
	}
	return &stmt{conn: c, sql: query, number: number}, nil
}

// newNumber returns a number for a statement or a cursor. It is never zero.
func (c *conn) newNumber() int64 {
	c.lastNumber++
	return c.lastNumber
}

func (c *conn) Begin() (driver.Tx, error) { return c.BeginTx(context.Background(), driver.TxOptions{}) }

func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	if c.transaction != nil {
		return nil, errors.New("jdbc: the connection is in a transaction already")
	}
	isolation, err := jdbcIsolation(sql.IsolationLevel(options.Isolation))
	if err != nil {
		return nil, err
	}
	begin := func(s *session) error { return s.begin(isolation, options.ReadOnly) }
	if err := c.doRepeatable(ctx, begin); err != nil {
		return nil, err
	}
	c.transaction = ctx
	return tx{c}, nil
}

// jdbcIsolation returns a constant of java.sql.Connection, or -1 to leave the level as it is.
func jdbcIsolation(level sql.IsolationLevel) (int, error) {
	switch level {
	case sql.LevelDefault:
		return -1, nil
	case sql.LevelReadUncommitted:
		return 1, nil
	case sql.LevelReadCommitted:
		return 2, nil
	case sql.LevelRepeatableRead:
		return 4, nil
	case sql.LevelSerializable:
		return 8, nil
	}
	return 0, fmt.Errorf("jdbc: JDBC has no isolation level %v", level)
}

type tx struct{ conn *conn }

// Commit is never cancelled, so that its result is the truth.
func (t tx) Commit() error {
	defer t.end()
	return t.conn.finish((*session).commit)
}

func (t tx) Rollback() error {
	defer t.end()
	if t.conn.cancelledBy != nil {
		return nil // the worker does it, as soon as the cancelled statement has ended
	}
	return t.conn.finish((*session).rollBack)
}

func (t tx) end() { t.conn.transaction = nil }
