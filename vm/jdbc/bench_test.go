//go:build linux

package jdbc_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/vm"
	"github.com/moka/moka/vm/jdbc"
)

const (
	// Otherwise H2 would answer every scan but the first from the result that it has kept.
	scanURL  = "jdbc:h2:mem:scan;OPTIMIZE_REUSE_RESULTS=FALSE"
	scanFill = `create table item (id bigint primary key, name varchar(20), price double precision) as
		select x, 'item ' || x, x / 4.0e0 from system_range(1, 1000000)`
	scanQuery   = "select id, name, price from item"
	scanWarmUps = 5
	scanHeap    = 1 << 30
)

// BenchmarkScan reads a million rows, and then has testdata/Scan.java do the same on HotSpot.
func BenchmarkScan(b *testing.B) {
	m := must(vm.New(b.Context(), vm.Config{ClassPath: []string{h2Jar}, MaxHeap: scanHeap}))
	defer m.Close()
	db := sql.OpenDB(jdbc.NewConnector(m, scanURL, nil))
	defer db.Close()
	must(db.Exec(scanFill))
	for range scanWarmUps {
		scan(must(db.QueryContext(b.Context(), scanQuery)))
	}
	var sum int64
	var inQuery time.Duration
	for b.Loop() {
		start := time.Now()
		rows := must(db.QueryContext(b.Context(), scanQuery))
		inQuery += time.Since(start)
		sum = scan(rows)
	}
	b.ReportMetric(float64(inQuery)/float64(b.N), "query-ns/op")

	twin := exec.Command(javatest.Tool(b, "java"), fmt.Sprint("-Xmx", scanHeap),
		"-cp", h2Jar+":"+javatest.Compile(b, "testdata"),
		"Scan", scanURL, scanFill, scanQuery, strconv.Itoa(scanWarmUps), strconv.Itoa(b.N))
	var twinTime, twinSum int64
	must(fmt.Sscan(string(must(twin.Output())), &twinTime, &twinSum))
	equal(b, sum, twinSum)
	b.ReportMetric(float64(twinTime), "hotspot-ns/op")
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(twinTime), "x-hotspot")
}

// BenchmarkScanWithoutDatabase is what database/sql alone takes for as many rows.
func BenchmarkScanWithoutDatabase(b *testing.B) {
	db := sql.OpenDB(&sameRow{values: []driver.Value{int64(1000), "item 1000", 250.0}})
	defer db.Close()
	for b.Loop() {
		scan(must(db.QueryContext(b.Context(), scanQuery)))
	}
}

// sameRow is a connector, its connection, and the rows of any query.
type sameRow struct {
	driver.Connector
	driver.Conn
	values []driver.Value
	left   int
}

func (r *sameRow) Connect(context.Context) (driver.Conn, error) { return r, nil }
func (r *sameRow) Columns() []string                            { return make([]string, len(r.values)) }
func (r *sameRow) Close() error                                 { return nil }

func (r *sameRow) QueryContext(context.Context, string, []driver.NamedValue) (driver.Rows, error) {
	r.left = 1_000_000
	return r, nil
}

func (r *sameRow) Next(dest []driver.Value) error {
	if r.left == 0 {
		return io.EOF
	}
	r.left--
	copy(dest, r.values)
	return nil
}

func scan(rows *sql.Rows) (sum int64) {
	defer rows.Close()
	var (
		id    int64
		name  string
		price float64
	)
	for rows.Next() {
		check(rows.Scan(&id, &name, &price))
		sum += id + int64(len(name)) + int64(price)
	}
	check(rows.Err())
	return sum
}
