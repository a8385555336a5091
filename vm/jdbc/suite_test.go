//go:build linux

package jdbc_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/vm"
	"github.com/moka/moka/vm/jdbc"
)

const (
	h2Jar       = "/usr/share/java/h2.jar"
	derbyJar    = "/usr/share/java/derby.jar"
	postgresJar = "/usr/share/java/postgresql.jar"
)

var credentials = map[string]string{"user": "app", "password": rand.Text()}

// A dialect is how one database differs from the others.
type dialect struct {
	name, jar        string
	start            func(*testing.T) (url string)
	blob, clob       string
	setUp            []string
	endless          string // a query that only cancellation ends
	hasZones         bool
	twoSets          string // a query with two result sets
	isolation        string // a query for the level
	serializable     string // its answer
	duplicateKeyCode int
}

var dialects = []dialect{{
	name: "H2", jar: h2Jar,
	start: func(*testing.T) string { return "jdbc:h2:mem:suite;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=600000" },
	blob:  "blob", clob: "clob", hasZones: true, endless: endlessQuery,
	isolation:    "select isolation_level from information_schema.sessions where session_id = session_id()",
	serializable: "SERIALIZABLE", duplicateKeyCode: 23505,
}, {
	name: "Derby", jar: derbyJar,
	start: func(*testing.T) string { return "jdbc:derby:memory:suite;create=true" },
	blob:  "blob", clob: "clob",
	setUp: []string{
		`create procedure two() language java parameter style java reads sql data
			dynamic result sets 2 external name 'Watched.twoSets'`,
		"create function nap(n int) returns int language java parameter style java no sql external name 'Watched.nap'",
	},
	endless:      "select count(*) from thousand a, thousand b where nap(a.n + b.n) >= 0",
	twoSets:      "call two()",
	isolation:    "values current isolation",
	serializable: "RR", duplicateKeyCode: 30000,
}, {
	name: "PostgreSQL", jar: postgresJar,
	start: startPostgres,
	blob:  "bytea", clob: "text", hasZones: true, endless: endlessQuery,
	twoSets:      "select n from thousand order by n; delete from thousand where n < 0; select 'a', 'b'",
	isolation:    "show transaction_isolation",
	serializable: "serializable",
}}

// A fixture is a database, reached through testdata/Watched.java.
type fixture struct {
	dialect
	*sql.DB
	vm     *vm.VM
	url    string
	onStep atomic.Pointer[func(step string)]
}

func TestDatabases(t *testing.T) {
	chosen := dialects
	if testing.Short() {
		chosen = dialects[:1]
	}
	tests := map[string]func(*testing.T, *fixture){
		"Values": testValues, "Times": testTimes, "LargeObjects": testLargeObjects, "BadArguments": testBadArguments,
		"ColumnTypes": testColumnTypes, "Results": testResults, "Errors": testErrors, "Prepared": testPrepared,
		"Batches": testBatches, "ResultSets": testResultSets, "Transactions": testTransactions,
		"Isolation": testIsolation, "ReadOnly": testReadOnly, "FailureInTransaction": testFailureInTransaction,
		"CancelQuery": testCancelQuery, "CancelExec": testCancelExec, "CancelTooLate": testCancelTooLate,
		"CancelInTransaction": testCancelInTransaction, "CancelDuringCommit": testCancelDuringCommit,
		"RolledBackByDatabase": testRolledBackByDatabase, "ExecOfQuery": testExecOfQuery, "Keys": testKeys,
		"ResetRollsBack": testResetRollsBack, "OddTypes": testOddTypes, "FailureAfterRows": testFailureAfterRows,
		"UnreadFailure": testUnreadFailure, "CloseStopsFetching": testCloseStopsFetching,
		"CancelBetweenRows": testCancelBetweenRows, "KeptValues": testKeptValues,
	}
	for _, d := range chosen {
		t.Run(d.name, func(t *testing.T) {
			f := newFixture(t, d)
			f.fill()
			for _, name := range slices.Sorted(maps.Keys(tests)) {
				f.run(t, name, tests[name])
			}
		})
	}
}

func newFixture(t *testing.T, d dialect) *fixture {
	f := &fixture{dialect: d, vm: startVM(t, d.jar), url: "watched:" + d.start(t)}
	check(f.vm.SetNative(t.Context(), "Watched", "step", func(step string) {
		if onStep := f.onStep.Load(); onStep != nil {
			(*onStep)(step)
		}
	}))
	must(f.vm.CallStatic(t.Context(), "Watched", "register"))
	return f
}

func startVM(t *testing.T, jar string) *vm.VM {
	if _, err := os.Stat(jar); err != nil {
		t.Fatalf("%v: run testdata/install.sh", err)
	}
	m := must(vm.New(t.Context(), vm.Config{
		ClassPath:         []string{jar, javatest.Compile(t, "testdata")},
		Dir:               t.TempDir(),
		Properties:        map[string]string{"user.timezone": "America/New_York"}, // which must not show
		Stderr:            os.Stderr,
		OnMissingSnapshot: func() {},
	}))
	t.Cleanup(func() { check(m.Close()) })
	return m
}

// run runs a test with a new sql.DB, and checks that it has misused nothing and left nothing open.
func (f *fixture) run(t *testing.T, name string, test func(*testing.T, *fixture)) {
	t.Run(name, func(t *testing.T) {
		must(f.vm.CallStatic(t.Context(), "Watched", "reset"))
		f.DB = sql.OpenDB(jdbc.NewConnector(f.vm, f.url, credentials))
		defer func() {
			f.onStep.Store(nil)
			check(f.Close())
			equal(t, f.count("connections"), 0)
			equal(t, must(vm.GetStatic[[]string](t.Context(), f.vm, "Watched", "faults")), []string{})
			equal(t, must(f.vm.Stats(t.Context())).AbandonedCalls, 0)
		}()
		test(t, f)
	})
}

// count returns how many connections or statements are open, or how many rows have been asked for.
func (f *fixture) count(what string) int {
	ctx := context.Background()
	return must(vm.Call[int](ctx, must(vm.GetStatic[*vm.Object](ctx, f.vm, "Watched", what)), "get"))
}

// fill makes what the tests share, and only read. Each makes the tables that it changes, so any can run alone.
func (f *fixture) fill() {
	f.DB = sql.OpenDB(jdbc.NewConnector(f.vm, f.url, credentials))
	defer f.Close()
	check(f.Ping())
	for _, statement := range f.setUp {
		must(f.Exec(statement))
	}
	must(f.Exec("create table ten (n int)"))
	must(f.Exec("insert into ten values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)"))
	must(f.Exec("create table thousand (n int)"))
	must(f.Exec("insert into thousand select 100 * a.n + 10 * b.n + c.n from ten a, ten b, ten c"))
}

type querier interface {
	QueryRow(query string, args ...any) *sql.Row
}

func one[T any](q querier, query string, args ...any) (value T) {
	check(q.QueryRow(query, args...).Scan(&value))
	return value
}

// check panics, since nothing can be trusted of a database after an unexpected error.
func check(err error) {
	if err != nil {
		panic(fmt.Sprintf("%+v", err))
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func wantIs(t *testing.T, err error, targets ...error) {
	t.Helper()
	for _, target := range targets {
		if !errors.Is(err, target) {
			t.Errorf("got error %v, want %v", err, target)
		}
	}
}

func wantText(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func TestClassesMatchTheSource(t *testing.T) {
	dir := t.TempDir()
	args := append([]string{"--release", "21", "-XDstringConcat=inline", "-d", dir}, javatest.Sources(t, "java")...)
	if out, err := exec.Command(javatest.Tool(t, "javac"), args...).CombinedOutput(); err != nil {
		t.Fatalf("javac: %v\n%s", err, out)
	}
	fresh := must(filepath.Glob(dir + "/moka/jdbc/*"))
	equal(t, len(must(filepath.Glob("classes/moka/jdbc/*"))), len(fresh))
	for _, name := range fresh {
		committed, _ := os.ReadFile("classes" + strings.TrimPrefix(name, dir))
		if !bytes.Equal(committed, must(os.ReadFile(name))) {
			t.Errorf("%s is stale: run go generate", filepath.Base(name))
		}
	}
}
