package jdbc

import (
	"context"
	"database/sql/driver"
	"io"
)

// A batch is what one call fetches: whole rows and descriptions, and then tagMore or tagEnd.
type batch []byte

// isLast also means that Java has closed the cursor.
func (b batch) isLast() bool { return tag(b[len(b)-1]) == tagEnd }

// A cursor is the worker's view of a Cursor in Java.
type cursor struct {
	number   int64
	isClosed bool // by its last batch, or by a failure
}

func (c *cursor) fetch(s *session) (batch, error) {
	if c.isClosed { // reading ahead has overshot
		return nil, nil
	}
	b, err := invokeStatement[batch](s, "fetch", c.number)
	c.isClosed = err != nil || b.isLast()
	return b, err
}

// deepestReadAhead is enough batches that neither side waits whenever the other pauses.
const deepestReadAhead = 4

// rows reads a cursor. The worker fetches later batches while the caller scans one.
type rows struct {
	columns
	in reader // of the current batch

	ctx    context.Context // of the query
	conn   *conn
	cursor *cursor
	ahead  []*future[batch]
	depth  int // how many fetches may be under way, which grows as the caller goes on reading
}

var _ interface {
	driver.RowsNextResultSet
	driver.RowsColumnTypeDatabaseTypeName
	driver.RowsColumnTypeLength
	driver.RowsColumnTypeNullable
	driver.RowsColumnTypePrecisionScale
	driver.RowsColumnTypeScanType
} = (*rows)(nil)

func newRows(ctx context.Context, c *conn, number int64, first batch) *rows {
	r := &rows{in: reader{encoded: first}, ctx: ctx, conn: c, cursor: &cursor{number: number}}
	if r.HasNextResultSet() {
		r.columns = readColumns(&r.in)
	}
	return r
}

func (r *rows) Next(dest []driver.Value) error {
	for r.in.peek() == tagMore {
		if err := r.fetch(); err != nil {
			return err
		}
	}
	if r.in.peek() != tagRow {
		return io.EOF
	}
	r.in.tag()
	for i := range r.columns {
		dest[i] = r.in.value()
	}
	return nil
}

// fetch replaces a batch that has been used up.
func (r *rows) fetch() error {
	r.depth = min(r.depth+1, deepestReadAhead)
	for len(r.ahead) < r.depth {
		f, err := start(r.ctx, r.conn, r.cursor.fetch)
		if err != nil {
			return err
		}
		r.ahead = append(r.ahead, f)
	}
	next, err := r.ahead[0].await(r.ctx, r.conn)
	if err != nil {
		return err
	}
	r.in.encoded, r.in.next, r.ahead = next, 0, r.ahead[1:]
	return nil
}

// HasNextResultSet is called at the end of a result set.
func (r *rows) HasNextResultSet() bool { return r.in.peek() == tagColumns }

func (r *rows) NextResultSet() error {
	var err error
	for skipped := make([]driver.Value, len(r.columns)); err == nil; {
		err = r.Next(skipped)
	}
	if err != io.EOF || !r.HasNextResultSet() {
		return err
	}
	r.columns = readColumns(&r.in)
	return nil
}

func (r *rows) Close() error {
	if batch(r.in.encoded).isLast() {
		return nil
	}
	for _, f := range r.ahead {
		f.await(r.ctx, r.conn) // nobody wants those rows, but the context must be able to cancel their fetch
	}
	return r.conn.release("closeCursor", r.cursor.number)
}
