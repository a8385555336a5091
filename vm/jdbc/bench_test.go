//go:build linux

package jdbc_test

import (
	"database/sql"
	"fmt"
	"os/exec"
	"strconv"
	"testing"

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
		scan(b, db)
	}
	var sum int64
	for b.Loop() {
		sum = scan(b, db)
	}

	twin := exec.Command(javatest.Tool(b, "java"), fmt.Sprint("-Xmx", scanHeap),
		"-cp", h2Jar+":"+javatest.Compile(b, "testdata"),
		"Scan", scanURL, scanFill, scanQuery, strconv.Itoa(scanWarmUps), strconv.Itoa(b.N))
	var twinTime, twinSum int64
	must(fmt.Sscan(string(must(twin.Output())), &twinTime, &twinSum))
	equal(b, sum, twinSum)
	b.ReportMetric(float64(twinTime), "hotspot-ns/op")
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(twinTime), "x-hotspot")
}

func scan(b *testing.B, db *sql.DB) (sum int64) {
	rows := must(db.QueryContext(b.Context(), scanQuery))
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
