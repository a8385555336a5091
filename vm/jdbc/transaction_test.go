//go:build linux

package jdbc_test

import (
	"context"
	"database/sql"
	"errors"
	"testing"

	"github.com/moka/moka/vm"
	"github.com/moka/moka/vm/jdbc"
)

// A counter is a table with one number, at first zero.
type counter struct{ add, read string }

func newCounter(f *fixture, table string) counter {
	must(f.Exec("create table " + table + " (n int)"))
	must(f.Exec("insert into " + table + " values (0)"))
	return counter{add: "update " + table + " set n = n + 1", read: "select n from " + table}
}

func testTransactions(t *testing.T, f *fixture) {
	c := newCounter(f, "committed")
	tx := must(f.Begin())
	must(tx.Exec(c.add))
	equal(t, one[int](tx, c.read), 1)
	check(tx.Rollback())
	equal(t, one[int](f, c.read), 0)

	tx = must(f.Begin())
	must(tx.Exec(c.add))
	check(tx.Commit())
	must(f.Exec(c.add)) // which commits by itself again
	f.SetMaxIdleConns(0)
	equal(t, one[int](f, c.read), 2)
}

func testIsolation(t *testing.T, f *fixture) {
	usual := one[string](f, f.isolation)
	tx := must(f.BeginTx(t.Context(), &sql.TxOptions{Isolation: sql.LevelSerializable}))
	equal(t, one[string](tx, f.isolation), f.serializable)
	check(tx.Commit())
	equal(t, one[string](f, f.isolation), usual)
	wantText(t, errorOf(f.BeginTx(t.Context(), &sql.TxOptions{Isolation: sql.LevelLinearizable})), "Linearizable")
}

func testReadOnly(t *testing.T, f *fixture) {
	c := newCounter(f, "untouched")
	tx := must(f.BeginTx(t.Context(), &sql.TxOptions{ReadOnly: true}))
	equal(t, one[int](tx, c.read), 0)
	wantText(t, errorOf(tx.Exec(c.add)), "(SQLSTATE 25")
	tx.Commit() // which only PostgreSQL refuses
	must(f.Exec(c.add))
	equal(t, one[int](f, c.read), 1)
}

// PostgreSQL gives up a transaction at its first failure, and the others do not. Commit must say which.
func testFailureInTransaction(t *testing.T, f *fixture) {
	c := newCounter(f, "failed")
	tx := must(f.Begin())
	must(tx.Exec(c.add))
	wantText(t, errorOf(tx.Exec("update failed set n = 1 / (n - n)")), "22012")
	err := tx.Commit()
	hasCommitted := err == nil
	equal(t, hasCommitted, f.name != "PostgreSQL")
	equal(t, errors.Is(err, jdbc.ErrRolledBack), !hasCommitted)
	equal(t, one[int](f, c.read) == 1, hasCommitted)
}

func testRolledBackByDatabase(t *testing.T, f *fixture) {
	c := newCounter(f, "deadlocked")
	tx := must(f.Begin())
	must(tx.Exec(c.add))
	f.failNext("execute", "40001")
	wantText(t, errorOf(tx.Exec(c.add)), "40001")
	wantIs(t, errorOf(tx.Exec(c.add)), jdbc.ErrRolledBack)
	wantIs(t, tx.Commit(), jdbc.ErrRolledBack)
	equal(t, one[int](f, c.read), 0)
}

// failNext makes a step, or any method of JDBC, throw once.
func (f *fixture) failNext(step, sqlState string) {
	check(f.vm.SetStatic(context.Background(), "Watched", "failure", sqlState))
	check(f.vm.SetStatic(context.Background(), "Watched", "failingStep", step))
}

func testResetRollsBack(t *testing.T, f *fixture) {
	if f.name == "Derby" {
		t.Skip("Derby has no BEGIN")
	}
	c := newCounter(f, "forgotten")
	conn := must(f.Conn(t.Context()))
	must(conn.ExecContext(t.Context(), "begin"))
	must(conn.ExecContext(t.Context(), c.add))
	check(conn.Close())
	equal(t, one[int](f, c.read), 0)

	must(f.Exec(c.add)) // the connection's next user
	f.SetMaxIdleConns(0)
	equal(t, one[int](f, c.read), 1)
}

func TestSessions(t *testing.T) {
	f := newFixture(t, dialects[0])
	const identify = "select session_id()"
	f.run(t, "BeginAndPrepareAreRetried", func(t *testing.T, f *fixture) {
		first := one[int](f, identify)
		f.failNext("getTransactionIsolation", "08006")
		tx := must(f.BeginTx(t.Context(), &sql.TxOptions{Isolation: sql.LevelSerializable}))
		equal(t, one[int](tx, identify) != first, true)
		check(tx.Commit())

		f.failNext("prepareStatement", "08006")
		check(must(f.Prepare(identify)).Close())
	})
	f.run(t, "UnpairedSurrogate", func(t *testing.T, f *fixture) {
		rows := must(f.Query(`select x, case x when 3 then stringdecode('\ud800') end from system_range(1, 5)`))
		equal(t, skip(rows, 5), 2)
		wantText(t, rows.Err(), "unpaired surrogate")
	})
	f.run(t, "KilledIsReplaced", func(t *testing.T, f *fixture) {
		killer := must(f.Conn(t.Context()))
		defer killer.Close()
		victim := one[int](f, identify)
		must(killer.ExecContext(t.Context(), "call abort_session(?)", victim))
		equal(t, one[int](f, identify) != victim, true)
	})
	f.run(t, "LostIsReplacedAndNothingIsRepeated", func(t *testing.T, f *fixture) {
		first := one[int](f, identify)
		f.failNext("execute", "08006")
		wantText(t, errorOf(f.Exec(identify)), "08006")
		equal(t, one[int](f, identify) != first, true)
	})
	f.run(t, "CancellingKeepsAnInMemoryDatabase", func(t *testing.T, f *fixture) {
		db := sql.OpenDB(jdbc.NewConnector(f.vm, "watched:jdbc:h2:mem:fragile", nil))
		defer db.Close()
		must(db.Exec("create table thousand as select x n from system_range(0, 999)"))
		closed := make(chan struct{})
		ctx := f.cancelAt(t, "execute", map[string]chan struct{}{"closed": closed})
		wantIs(t, errorOf(db.QueryContext(ctx, endlessQuery)), context.Canceled)
		<-closed
		equal(t, one[int](db, "select count(*) from thousand"), 1000)
	})

	db := sql.OpenDB(jdbc.NewConnector(f.vm, f.url, credentials))
	check(db.Ping())
	check(f.vm.Close())
	wantIs(t, db.Ping(), vm.ErrClosed)
	check(db.Close())
}
