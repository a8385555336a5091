//go:build linux

package jdbc_test

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/moka/moka/vm"
	"github.com/moka/moka/vm/jdbc"
)

var timeouts = flag.Int64("timeouts", 150, "how many transfers TestTransfers lets time out")

const endlessQuery = `select count(*) from thousand a, thousand b, thousand c, thousand d
	where a.n + b.n + c.n + d.n >= 0`

// cancelAt returns a context that ends at a step of the JDBC driver, which then waits for Statement.cancel if it is in
// a statement. The channels are closed at their steps.
func (f *fixture) cancelAt(t *testing.T, at string, signals map[string]chan struct{}) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancelled := make(chan struct{})
	steps := map[string]func(){"cancel": sync.OnceFunc(func() { close(cancelled) })}
	for step, signal := range signals {
		steps[step] = sync.OnceFunc(func() { close(signal) })
	}
	steps[at] = sync.OnceFunc(func() {
		cancel()
		if at != "commit" {
			<-cancelled
		}
	})
	f.onStep.Store(new(func(step string) {
		if act := steps[step]; act != nil {
			act()
		}
	}))
	return ctx
}

// timeOut returns a context that ends as a statement starts. Derby can stop only at a deadline.
func (f *fixture) timeOut(t *testing.T) context.Context { return due{f.cancelAt(t, "execute", nil), f} }

// A due context has reached its deadline whenever the fixture listens to steps.
type due struct {
	context.Context
	f *fixture
}

func (d due) Deadline() (time.Time, bool) { return time.Time{}, d.f.onStep.Load() != nil }

func testCancelQuery(t *testing.T, f *fixture) {
	for _, kind := range []func(context.Context) context.Context{vm.Interrupting, vm.Aborting} {
		wantIs(t, errorOf(f.QueryContext(kind(f.timeOut(t)), f.endless)), context.Canceled)
		equal(t, one[int](f, "select count(*) from ten"), 10)
	}
}

func testCancelExec(t *testing.T, f *fixture) {
	c := newCounter(f, "stopped")
	ctx := f.timeOut(t)
	wantIs(t, errorOf(f.ExecContext(ctx, "update stopped set n = ("+f.endless+")")), context.Canceled)
	must(f.Exec(c.add))
	equal(t, one[int](f, c.read), 1)

	if f.name == "Derby" { // which computes rows as they are read
		f.markRow(5)
		wantIs(t, errorOf(f.ExecContext(f.cancelAt(t, "row", nil), "select n from thousand")), context.Canceled)
	}
}

func testCancelTooLate(t *testing.T, f *fixture) {
	c := newCounter(f, "late")
	result := must(f.ExecContext(f.cancelAt(t, "executed", nil), c.add))
	equal(t, must(result.RowsAffected()), 1)
	equal(t, one[int](f, c.read), 1)
}

func testCancelInTransaction(t *testing.T, f *fixture) {
	c := newCounter(f, "halved")

	// The statement's context ends, and the caller takes no notice.
	tx := must(f.Begin())
	must(tx.Exec(c.add))
	wantIs(t, errorOf(tx.QueryContext(f.timeOut(t), f.endless)), context.Canceled)
	must(f.Exec(c.add)) // the lock is freed without waiting for the caller
	wantIs(t, errorOf(tx.Exec(c.add)), jdbc.ErrRolledBack)
	wantIs(t, tx.Commit(), jdbc.ErrRolledBack, context.Canceled)
	equal(t, one[int](f, c.read), 1)

	// The transaction's context ends, during a statement that has none.
	ctx := f.timeOut(t)
	onStep := f.onStep.Swap(nil)
	tx = must(f.BeginTx(ctx, nil))
	must(tx.Exec(c.add))
	f.onStep.Store(onStep)
	wantIs(t, errorOf(tx.Query(f.endless)), context.Canceled)
	equal(t, tx.Commit() != nil, true)
	must(f.Exec(c.add))
	equal(t, one[int](f, c.read), 2)
	f.awaitIdle()
}

// awaitIdle waits for the rollbacks that database/sql runs in the background.
func (f *fixture) awaitIdle() {
	for f.Stats().InUse > 0 {
		time.Sleep(time.Millisecond)
	}
}

func testCancelDuringCommit(t *testing.T, f *fixture) {
	c := newCounter(f, "decided")
	tx := must(f.BeginTx(f.cancelAt(t, "commit", nil), nil))
	must(tx.Exec(c.add))
	check(tx.Commit())
	equal(t, one[int](f, c.read), 1)
}

const (
	tellers        = 16
	accounts       = 20
	openingBalance = 1000
)

// TestTransfers lets transactions time out at random moments. However the timing falls, the database must hold
// exactly the transfers that Commit has reported.
func TestTransfers(t *testing.T) {
	f := &fixture{vm: startVM(t, h2Jar)}
	url := "jdbc:h2:" + t.TempDir() + "/bank;LOCK_TIMEOUT=600000"
	f.DB = sql.OpenDB(jdbc.NewConnector(f.vm, url, nil))
	f.SetMaxIdleConns(tellers)
	must(f.Exec("create table account (id int primary key, balance bigint)"))
	must(f.Exec("insert into account select x, ? from system_range(0, ?)", openingBalance, accounts-1))

	var (
		timedOut, committed atomic.Int64
		changes             [accounts]atomic.Int64
		all                 sync.WaitGroup
	)
	for teller := range uint64(tellers) {
		all.Go(func() {
			random := rand.New(rand.NewPCG(1, teller))
			patience := time.Millisecond // it adapts, so that about half time out on any machine
			for timedOut.Load() < *timeouts {
				low := random.IntN(accounts - 1) // locking in order rules out deadlocks
				high, amount := low+1+random.IntN(accounts-1-low), random.Int64N(200)-100
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.Int64N(int64(2*patience))))
				err := transfer(vm.Aborting(ctx), f.DB, low, high, amount, teller%2 == 0)
				switch {
				case err == nil:
					committed.Add(1)
					changes[low].Add(-amount)
					changes[high].Add(amount)
					patience -= patience / 3
				case errors.Is(err, context.DeadlineExceeded), errors.Is(err, sql.ErrTxDone) && ctx.Err() != nil:
					timedOut.Add(1)
					patience += patience / 2
				default:
					t.Error(err)
					timedOut.Add(1)
				}
				cancel()
			}
		})
	}
	all.Wait()
	f.awaitIdle()
	must(f.Exec("update account set balance = balance + 1")) // no row is left locked
	check(f.Close())
	t.Logf("%d timeouts, %d commits", timedOut.Load(), committed.Load())

	reopened := sql.OpenDB(jdbc.NewConnector(f.vm, url, nil))
	defer reopened.Close()
	equal(t, one[int](reopened, "select count(*) from information_schema.sessions"), 1)
	for id := range accounts {
		balance := one[int64](reopened, "select balance from account where id = ?", id)
		equal(t, balance, openingBalance+changes[id].Load()+1)
	}
	must(f.vm.CallStatic(t.Context(), "java.lang.System", "gc"))
	stats := must(f.vm.Stats(t.Context()))
	t.Logf("%d KB of heap and %d threads are left", stats.HeapUsed>>10, stats.Threads)
}

// transfer gives its context to the statements, and perhaps to the transaction.
func transfer(ctx context.Context, db *sql.DB, from, to int, amount int64, boundsTransaction bool) error {
	whole := context.Background()
	if boundsTransaction {
		whole = ctx
	}
	tx, err := db.BeginTx(whole, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	const add = "update account set balance = balance + ? where id = ?"
	if _, err := tx.ExecContext(ctx, add, -amount, from); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, add, amount, to); err != nil {
		return err
	}
	return tx.Commit()
}
