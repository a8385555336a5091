package jdbc

// The worker fetches later batches while the caller scans one. The caller must not notice:
//   - A failure comes after the rows that were before it. The session learns of it at once, and Close reports one that
//     the caller has not reached.
//   - Close stops the fetches at the next row.
//   - Nothing is fetched ahead if ending the query's context would then roll back a transaction that could go on.

import (
	"cmp"
	"context"
	"database/sql/driver"
	"io"
	"slices"

	"github.com/moka/moka/vm"
)

// A cursor is the worker's view of a Cursor in Java.
type cursor struct {
	number   int64
	hasEnded bool
}

// read calls a method that sends a batch. One that throws an SQLException has sent the rows before it.
func (c *cursor) read(s *session, spent []driver.Value, method string, args ...any) batch {
	if c.hasEnded { // reading ahead has overshot
		return batch{end: tagEnd}
	}
	_, err := invokeStatement[vm.Void](s, method, args...)
	if _, isSQL := err.(*Error); err != nil && !isSQL {
		s.decoder.inbox.Reset() // the failure may have cut the sending short
	}
	b := s.decoder.takeBatch(spent)
	b.failure = err
	c.hasEnded = err != nil || b.end == tagEnd
	return b
}

// deepestReadAhead is enough batches that neither side waits whenever the other pauses.
const deepestReadAhead = 4

// rows reads a cursor.
type rows struct {
	columns
	batch batch
	next  int // the index of a row of the batch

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

func (r *rows) Next(dest []driver.Value) error {
	for r.next == r.batch.rowCount {
		if r.batch.failure != nil || r.batch.end != tagMore {
			return cmp.Or(r.batch.failure, io.EOF)
		}
		if err := r.fetch(); err != nil {
			return err
		}
	}
	row := r.batch.values[r.next*len(dest):][:len(dest)]
	for i := range dest {
		dest[i] = row[i]
	}
	r.next++
	return nil
}

// fetch replaces a batch that has been used up, and hands its memory to the worker.
func (r *rows) fetch() error {
	r.depth = min(r.depth+1, r.depthLimit())
	for len(r.ahead) < r.depth {
		c, spent := r.cursor, r.batch.values
		r.batch.values = nil
		f, err := start(r.ctx, r.conn, func(s *session) (batch, error) {
			return c.read(s, spent, "fetch", c.number), nil
		})
		if err != nil {
			return err
		}
		r.ahead = append(r.ahead, f)
	}
	next, err := r.ahead[0].await(r.ctx, r.conn)
	if err != nil {
		return err
	}
	r.batch, r.next, r.ahead = next, 0, slices.Delete(r.ahead, 0, 1)
	return nil
}

func (r *rows) depthLimit() int {
	transaction, ended := r.conn.transaction, r.ctx.Done()
	endsAlone := transaction != nil && ended != nil && ended != transaction.Done()
	if endsAlone || r.batch.size > largeBatchBytes {
		return 1
	}
	return deepestReadAhead
}

// HasNextResultSet is called at the end of a result set.
func (r *rows) HasNextResultSet() bool { return r.batch.end == tagNextSet }

func (r *rows) NextResultSet() error {
	var err error
	for err == nil {
		r.next = r.batch.rowCount
		err = r.Next(nil)
	}
	if err != io.EOF || !r.HasNextResultSet() {
		return err
	}
	if err := r.fetch(); err != nil {
		return err
	}
	r.columns = r.batch.columns
	return r.batch.failureBeforeRows()
}

func (r *rows) Close() error {
	failure := r.batch.failure
	if r.batch.end == tagEnd || r.conn.usable() != nil {
		return failure
	}
	if len(r.ahead) > 0 {
		r.conn.session.stopFetching(r.cursor.number)
	}
	for _, f := range r.ahead {
		unread, _ := f.await(r.ctx, r.conn) // the context can cancel a row that takes long
		failure = cmp.Or(failure, unread.failure)
	}
	return cmp.Or(failure, r.conn.release("closeCursor", r.cursor.number))
}
