package jdbc

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"time"
	"unicode/utf8"
)

// A stmt is a statement.
type stmt struct {
	conn   *conn
	sql    string
	number int64 // zero if it has not been prepared
}

func (st *stmt) Close() error { return st.conn.release("closeStatement", st.number) }

// NumInput leaves the counting to the JDBC driver, for which it may cost a round trip.
func (st *stmt) NumInput() int { return -1 }

var errBadText = errors.New("jdbc: the statement is not valid UTF-8: pass binary data as an argument")

// encode refuses bad text here, since a call into Java that fails in such a way would end the transaction.
func (st *stmt) encode(args []driver.NamedValue) ([]byte, error) {
	if !utf8.ValidString(st.sql) {
		return nil, errBadText
	}
	return encodeArguments(args)
}

func (st *stmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	arguments, err := st.encode(args)
	if err != nil {
		return nil, err
	}
	c, seconds := st.conn, st.conn.secondsLeft(ctx)
	f, err := start(ctx, c, func(s *session) (result, error) {
		return invokeStatement[result](s, "execute", st.number, st.sql, arguments, seconds)
	})
	if err != nil {
		return nil, err
	}
	r, err := f.await(ctx, c)
	if c.cancelledBy != nil && c.transaction == nil {
		// The statement commits by itself unless the cancellation stops it, and the caller must learn which.
		r, err = f.outcome()
		if err != nil {
			err = fmt.Errorf("%w: %w", c.cancelledBy, err)
		}
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (st *stmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	arguments, err := st.encode(args)
	if err != nil {
		return nil, err
	}
	c, seconds := &cursor{number: st.conn.newNumber()}, st.conn.secondsLeft(ctx)
	first, err := run(ctx, st.conn, func(s *session) (batch, error) {
		b := c.read(s, nil, "query", c.number, st.number, st.sql, arguments, seconds)
		return b, b.failureBeforeRows()
	})
	if err != nil {
		return nil, err
	}
	return &rows{columns: first.columns, batch: first, ctx: ctx, conn: st.conn, cursor: c}, nil
}

// secondsLeft returns a timeout that ends after the deadline of the statement or of its transaction. Zero means none.
func (c *conn) secondsLeft(ctx context.Context) int32 {
	deadline, ok := ctx.Deadline()
	if c.transaction != nil {
		if whole, has := c.transaction.Deadline(); has && (!ok || whole.Before(deadline)) {
			deadline, ok = whole, true
		}
	}
	if !ok {
		return 0
	}
	return int32(min(max(time.Until(deadline)/time.Second, 0)+1, math.MaxInt32))
}

func (st *stmt) Exec(args []driver.Value) (driver.Result, error) {
	return st.ExecContext(context.Background(), named(args))
}

func (st *stmt) Query(args []driver.Value) (driver.Rows, error) {
	return st.QueryContext(context.Background(), named(args))
}

func named(values []driver.Value) []driver.NamedValue {
	args := make([]driver.NamedValue, len(values))
	for i, v := range values {
		args[i] = driver.NamedValue{Ordinal: i + 1, Value: v}
	}
	return args
}

// A result is the number of rows affected, and then the last generated key if there is one.
type result []int64

func (r result) RowsAffected() (int64, error) { return r[0], nil }

func (r result) LastInsertId() (int64, error) {
	if len(r) < 2 {
		return 0, errors.New("jdbc: the statement is not an INSERT that has generated an integer key")
	}
	return r[1], nil
}
