//go:build linux

package jdbc_test

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/moka/moka/vm/jdbc"
)

const tenThousand = "select 1000 * a.n + b.n from ten a, thousand b order by 1"

// A caller that has read rowsRead of tenThousand has the third batch, and rowAhead is in the fourth.
const rowsRead, rowAhead = 1000, 2000

// markRow makes a row the step "row". It counts from 1, and from now.
func (f *fixture) markRow(n int) {
	check(f.vm.SetStatic(context.Background(), "Watched", "markedRow", f.count("rows")+n))
}

// skip returns how many of n rows there were.
func skip(rows *sql.Rows, n int) (count int) {
	for count < n && rows.Next() {
		count++
	}
	return count
}

func testFailureAfterRows(t *testing.T, f *fixture) {
	for _, failing := range []int{2, rowAhead} {
		f.markRow(failing)
		f.failNext("row", "22012")
		rows := must(f.Query(tenThousand))
		equal(t, skip(rows, 10_000), failing-1)
		wantText(t, rows.Err(), "22012")
		equal(t, f.count("statements"), 0)
	}
}

// The database has acted on a failure, whether or not the caller reads as far as that.
func testUnreadFailure(t *testing.T, f *fixture) {
	for _, c := range []struct{ read, failing int }{{1, 5}, {rowsRead, rowAhead}} {
		tx := must(f.Begin())
		f.markRow(c.failing)
		f.failNext("row", "40001")
		rows := must(tx.Query(tenThousand))
		equal(t, skip(rows, c.read), c.read)
		wantIs(t, errorOf(tx.Exec("select n from ten")), jdbc.ErrRolledBack)
		wantText(t, rows.Close(), "40001")
		wantIs(t, tx.Commit(), jdbc.ErrRolledBack)
	}
}

// An awaited context tells when something is about to wait for it.
type awaited struct {
	context.Context
	onWait atomic.Pointer[func()]
}

func (a *awaited) Done() <-chan struct{} {
	if onWait := a.onWait.Load(); onWait != nil {
		(*onWait)()
	}
	return nil
}

func testCloseStopsFetching(t *testing.T, f *fixture) {
	reached, closing := make(chan struct{}), make(chan struct{})
	f.markRow(rowAhead)
	f.onStep.Store(new(func(step string) {
		if step == "row" {
			close(reached)
			<-closing
		}
	}))
	ctx := &awaited{Context: context.Background()}
	rows := must(f.QueryContext(ctx, tenThousand))
	equal(t, skip(rows, rowsRead), rowsRead)
	<-reached
	ctx.onWait.Store(new(sync.OnceFunc(func() { close(closing) })))
	check(rows.Close())
	equal(t, f.count("rows"), rowAhead)
	equal(t, f.count("statements"), 0)
}

// A query's context that ends between calls must not cost the transaction, as it would if a fetch were under way.
func testCancelBetweenRows(t *testing.T, f *fixture) {
	c := newCounter(f, "spared")
	tx := must(f.Begin())
	ctx, cancel := context.WithCancel(t.Context())
	rows := must(tx.QueryContext(ctx, tenThousand))
	equal(t, skip(rows, rowsRead), rowsRead)
	must(tx.Exec(c.add)) // it would follow any fetch
	equal(t, f.count("rows") < rowAhead, true)
	cancel()
	check(rows.Close())
	check(tx.Commit())
	equal(t, one[int](f, c.read), 1)
}

// Batches reuse their memory, which no value may share.
func testKeptValues(t *testing.T, f *fixture) {
	must(f.Exec("create table kept (n int, text varchar(9), data " + f.blob + ")"))
	tx := must(f.Begin())
	insert := must(tx.Prepare("insert into kept values (?, ?, ?)"))
	for n := range 1000 {
		must(insert.Exec(n, strconv.Itoa(n), fmt.Appendf(nil, "%100d", n)))
	}
	check(tx.Commit())

	var kept [][3]any
	rows := must(f.Query("select * from kept order by n"))
	for rows.Next() {
		var row [3]any
		check(rows.Scan(&row[0], &row[1], &row[2]))
		kept = append(kept, row)
	}
	check(rows.Err())
	equal(t, len(kept), 1000)
	for n, row := range kept {
		equal(t, row, [3]any{int64(n), strconv.Itoa(n), fmt.Appendf(nil, "%100d", n)})
	}
}
