//go:build linux

package jdbc_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/moka/moka/vm"
	"github.com/moka/moka/vm/jdbc"
)

// A roundTrip is an argument for a type of column, and what is read back.
type roundTrip struct {
	column  string
	in, out any
}

// roundTrips stores the arguments in one row, and nulls in another.
func roundTrips(t *testing.T, f *fixture, table string, cases []roundTrip) {
	var columns string
	var args []any
	for i, c := range cases {
		columns += fmt.Sprintf(", c%d %s", i, c.column)
		args = append(args, c.in)
	}
	must(f.Exec("create table " + table + " (id int" + columns + ")"))
	insert := "insert into " + table + " values (?" + strings.Repeat(", ?", len(cases)) + ")"
	must(f.Exec(insert, append([]any{1}, args...)...))
	must(f.Exec(insert, append([]any{2}, make([]any, len(cases))...)...))

	got, targets := make([]any, len(cases)), []any{new(int)}
	for i := range got {
		targets = append(targets, &got[i])
	}
	check(f.QueryRow("select * from " + table + " where id = 1").Scan(targets...))
	for i, c := range cases {
		if !reflect.DeepEqual(got[i], c.out) {
			t.Errorf("%s: got %T %.80q, want %.80q", c.column, got[i], fmt.Sprint(got[i]), fmt.Sprint(c.out))
		}
	}
	check(f.QueryRow("select * from " + table + " where id = 2").Scan(targets...))
	equal(t, got, make([]any, len(cases)))
}

// parts is a decimal of another package, as database/sql knows one.
type parts struct {
	form        byte
	negative    bool
	coefficient []byte
	exponent    int32
}

func (p parts) Decompose([]byte) (byte, bool, []byte, int32) {
	return p.form, p.negative, p.coefficient, p.exponent
}

func testValues(t *testing.T, f *fixture) {
	const exact = "123456789012345678901.0123456789"
	roundTrips(t, f, "plain", []roundTrip{
		{"boolean", true, true},
		{"boolean", false, false},
		{"smallint", int8(-7), int64(-7)},
		{"int", 0, int64(0)},
		{"bigint", int64(math.MinInt64), int64(math.MinInt64)},
		{"real", float32(0.1), float64(float32(0.1))},
		{"double precision", math.Pi, math.Pi},
		{"double precision", 0.0, 0.0},
		{"varchar(20)", "", ""},
		{"varchar(20)", "grün 日本 🙂", "grün 日本 🙂"},
		{"varchar(20)", sql.NullString{}, nil},
		{"decimal(31, 10)", jdbc.Decimal(exact), exact},
		{"decimal(31, 10)", new(jdbc.Decimal("-1e-10")), "-0.0000000001"},
		{"decimal(5, 2)", sql.Null[jdbc.Decimal]{V: "1.5", Valid: true}, "1.50"},
		{"decimal(5, 2)", (*jdbc.Decimal)(nil), nil},
		{"decimal(31)", new(big.Int).Lsh(big.NewInt(1), 70), "1180591620717411303424"},
		{f.blob, []byte{0, 255}, []byte{0, 255}},
		{f.blob, []byte{}, []byte{}},
		{f.blob, []byte(nil), nil},
		{"decimal(5, 2)", parts{negative: true, coefficient: []byte{1, 1}, exponent: -2}, "-2.57"},
		{"decimal(5, 2)", (*parts)(nil), nil},
	})
	equal(t, one[jdbc.Decimal](f, "select c11 from plain where c11 = ?", jdbc.Decimal(exact)), exact)
}

func testTimes(t *testing.T, f *fixture) {
	india := time.FixedZone("", 5*3600+1800)
	moment := time.Date(2024, 3, 1, 1, 2, 3, 456789000, india)
	skipped := time.Date(2024, 3, 10, 2, 30, 0, 0, time.UTC) // by the VM's time zone
	julian := time.Date(1500, 1, 2, 0, 0, 0, 0, time.UTC)
	cases := []roundTrip{
		{"date", moment, time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)},
		{"date", julian, julian},
		{"time", moment.Truncate(time.Second), time.Date(0, 1, 1, 1, 2, 3, 0, time.UTC)},
		{"timestamp", moment, moment.UTC()},
		{"timestamp", skipped, skipped},
		{"timestamp", julian, julian},
		{"timestamp", time.Time{}, time.Time{}},
		{"date", time.Time{}, time.Time{}},
	}
	if f.hasZones {
		zoned := moment
		if f.name == "PostgreSQL" { // which keeps only the instant
			zoned = moment.UTC()
		}
		cases = append(cases,
			roundTrip{"timestamp with time zone", moment, zoned},
			roundTrip{"time(6) with time zone", moment, time.Date(0, 1, 1, 1, 2, 3, 456789000, india)})
	}
	roundTrips(t, f, "times", cases)
	equal(t, one[int](f, "select count(*) from times where c3 = ?", moment), 1)
	equal(t, one[int](f, "select count(*) from times where c3 between ? and ?", moment, moment.Add(time.Second)), 1)
	equal(t, one[int](f, "select count(*) from times where ? = c3", moment), 1)
	equal(t, one[int](f, "select count(*) from times where c3 in (?, ?)", moment, moment.Add(time.Second)), 1)
	equal(t, one[string](f, "select cast(c3 as varchar(30)) from times where id = 1"), "2024-02-29 19:32:03.456789")
}

func testOddTypes(t *testing.T, f *fixture) {
	const id = "123e4567-e89b-12d3-a456-426614174000"
	expressions := map[string]map[string]any{
		"H2": {
			"cast('" + id + "' as uuid)": id, "array[1, 2]": "[1, 2]", "null": nil, "json '[1]'": "[1]",
			"cast('NaN' as decfloat)": "NaN", "cast(1e30 as decfloat)": "1" + strings.Repeat("0", 30),
			"date '-0001-02-03'": time.Date(-1, 2, 3, 0, 0, 0, 0, time.UTC),
		},
		"Derby": {"cast('a' as char(2))": "a ", "x'01'": []byte{1}},
		"PostgreSQL": {
			"'" + id + "'::uuid": id, "array[1, 2]": "{1,2}", "null": nil, "'[1]'::jsonb": "[1]",
			"'NaN'::numeric": "NaN", "1234.5::money": "$1,234.50", "b'1'::bit(1)": true, "b'10' || b'1'": "101",
			"b'101'": "101", "date '0002-02-03 BC'": time.Date(-1, 2, 3, 0, 0, 0, 0, time.UTC),
			"'infinity'::date": time.Date(999_999_999, 12, 31, 0, 0, 0, 0, time.UTC),
		},
	}
	for expression, want := range expressions[f.name] {
		var got any
		if err := f.QueryRow("select " + expression + " from ten").Scan(&got); err != nil {
			t.Errorf("%s: %v", expression, err)
		}
		equal(t, got, want)
	}
}

func testLargeObjects(t *testing.T, f *fixture) {
	data, text := bytes.Repeat([]byte{0, 1, 254}, 100_000), strings.Repeat("aé🙂", 30_000)
	roundTrips(t, f, "lobs", []roundTrip{{f.blob, data, data}, {f.clob, text, text}})
}

func testBadArguments(t *testing.T, f *fixture) {
	const query = "select n from ten where n = ?"
	wantText(t, errorOf(f.Exec(query, "\xff")), "not valid UTF-8")
	wantText(t, errorOf(f.Exec(query, jdbc.Decimal("ten"))), `"ten" is not a decimal number`)
	wantText(t, errorOf(f.Exec(query, sql.Named("n", 1))), "go by position")
	wantText(t, errorOf(f.Exec(query, struct{}{})), "unsupported type")
	wantText(t, errorOf(f.Exec(query, parts{form: 2})), "not finite")
	wantText(t, errorOf(f.Exec(query, time.Unix(1<<60, 0))), "SQLSTATE 22008")
	wantText(t, errorOf(f.Exec(query)), "SQLSTATE")
	wantText(t, errorOf(f.Exec(query, 1, 2)), "SQLSTATE")

	tx := must(f.Begin())
	wantText(t, errorOf(tx.Exec("values '\xff'")), "statement is not valid UTF-8")
	wantText(t, errorOf(tx.Prepare("values '\xff'")), "statement is not valid UTF-8")
	check(tx.Commit())
	equal(t, f.count("statements"), 0)
}

func testColumnTypes(t *testing.T, f *fixture) {
	must(f.Exec("create table described (id bigint not null, name varchar(12), price decimal(9, 2), born date)"))
	rows := must(f.Query(`select id as "Key", name, price, born from described`))
	defer rows.Close()
	var got []string
	types := must(rows.ColumnTypes())
	for _, c := range types {
		length, hasLength := c.Length()
		precision, scale, isDecimal := c.DecimalSize()
		nullable, isKnown := c.Nullable()
		got = append(got, fmt.Sprint(c.ScanType(), length, hasLength, precision, scale, isDecimal, nullable, isKnown))
	}
	equal(t, got, []string{
		"int64 0 false 0 0 false false true",
		"sql.NullString 12 true 0 0 false true true",
		"sql.NullString 0 false 9 2 true true true",
		"sql.NullTime 0 false 0 0 false true true",
	})
	equal(t, types[0].Name(), "Key")
	equal(t, types[3].DatabaseTypeName(), "DATE")
	equal(t, rows.Next(), false)
}

func testResults(t *testing.T, f *fixture) {
	must(f.Exec("create table keyed (n int, id int generated by default as identity (start with 41) primary key)"))
	equal(t, must(must(f.Exec("insert into keyed (n) values (7)")).LastInsertId()), 41)
	insert := must(f.Prepare(" INSERT into keyed (n) values (?)"))
	defer insert.Close()
	inserted := must(insert.Exec(8))
	equal(t, must(inserted.LastInsertId()), 42)
	equal(t, must(inserted.RowsAffected()), 1)

	updated := must(f.Exec("update keyed set n = n + ?", 1))
	equal(t, must(updated.RowsAffected()), 2)
	wantText(t, errorOf(updated.LastInsertId()), "not an INSERT")
	must(f.Exec("create table keyless (n int primary key)"))
	if f.name != "Derby" { // which repeats the last key
		wantText(t, errorOf(must(f.Exec("insert into keyless values (5)")).LastInsertId()), "not an INSERT")
	}
	equal(t, must(must(f.Exec("select * from keyed")).RowsAffected()), 0)
	wantIs(t, f.QueryRow("delete from keyless").Scan(), sql.ErrNoRows)

	if f.name == "PostgreSQL" {
		const returning = "insert into keyed (n) values (?) returning n + 1"
		equal(t, one[int](f, returning, 1), 2)
		var n int
		check(must(f.Prepare(returning)).QueryRow(2).Scan(&n))
		equal(t, n, 3)
	}
}

func testKeys(t *testing.T, f *fixture) {
	must(f.Exec("create table several (n int, id int generated by default as identity primary key)"))
	must(f.Exec("insert into several (n) values (0)"))
	inserted := must(f.Exec("insert into several (n) values (0), (0)"))
	equal(t, must(inserted.RowsAffected()), 2)
	if f.name == "Derby" {
		wantText(t, errorOf(inserted.LastInsertId()), "not an INSERT")
		return
	}
	equal(t, must(inserted.LastInsertId()), 3)
	if f.name != "PostgreSQL" {
		return
	}
	equal(t, must(must(f.Exec("update several set n = 1 returning id")).RowsAffected()), 3)
	equal(t, must(must(f.Exec("update several set n = 2; select n from ten")).RowsAffected()), 3)

	// A statement that runs twice at once still gives keys afterwards.
	tx := must(f.Begin())
	defer tx.Rollback()
	insert := must(tx.Prepare("insert into several (n) select n from thousand where n < ?"))
	outer := must(insert.Query(1000))
	check(must(insert.Query(1)).Close())
	check(outer.Close())
	equal(t, must(must(insert.Exec(1)).LastInsertId()), 1005)
}

// Exec must run a query to its end, for its locks and other effects, also where rows are computed on demand.
func testExecOfQuery(t *testing.T, f *fixture) {
	tx := must(f.Begin())
	defer tx.Rollback()
	divide := must(tx.Prepare("select 1 / (1000 * a.n + b.n - ?) from ten a, thousand b"))
	check(must(divide.Query(-1)).Close()) // which leaves it a fetch size
	wantText(t, errorOf(divide.Exec(9999)), "22012")
}

func testErrors(t *testing.T, f *fixture) {
	must(f.Exec("create table once (n int primary key)"))
	err := errorOf(f.Exec("insert into once values (1), (1)"))
	e, ok := errors.AsType[*jdbc.Error](err)
	if !ok {
		t.Fatalf("got %v, want a *jdbc.Error", err)
	}
	equal(t, e.SQLState, "23505")
	equal(t, e.VendorCode, f.duplicateKeyCode)
	thrown, _ := errors.AsType[*vm.Exception](err)
	equal(t, thrown.Message, e.Message)

	wantText(t, errorOf(f.Query("select * from absent")), "(SQLSTATE 42")
	equal(t, f.count("statements"), 0)
	equal(t, f.Stats().OpenConnections, 1)

	unknown := sql.OpenDB(jdbc.NewConnector(f.vm, "jdbc:unknown:", nil))
	defer unknown.Close()
	wantText(t, unknown.Ping(), "No suitable driver")
}

func testPrepared(t *testing.T, f *fixture) {
	tx := must(f.Begin())
	above := must(tx.Prepare("select n from thousand where n >= ? order by n"))
	outer, count := must(above.Query(0)), 0
	for ; outer.Next(); count++ {
		if count%400 == 0 { // running it again leaves the outer rows alone
			var n int
			check(above.QueryRow(count).Scan(&n))
			equal(t, n, count)
		}
		if count == 800 { // and so does closing it
			check(above.Close())
		}
	}
	check(outer.Err())
	equal(t, count, 1000)
	check(tx.Commit())
	equal(t, f.count("statements"), 0)
}

func testBatches(t *testing.T, f *fixture) {
	for _, wanted := range []int{1, 600, 10_000} {
		rows, count := must(f.Query(tenThousand)), 0
		for ; count < wanted && rows.Next(); count++ {
			var n int
			check(rows.Scan(&n))
			equal(t, n, count)
		}
		equal(t, count, wanted)
		check(rows.Close())
		equal(t, f.count("statements"), 0)
	}

	// The failure comes at the start or from a later batch, as the database pleases.
	rows, err := f.Query("select 1 / (n - 999) from thousand")
	if err == nil {
		for rows.Next() {
		}
		err = rows.Err()
	}
	wantText(t, err, "22012")
	equal(t, f.count("statements"), 0)
}

func testResultSets(t *testing.T, f *fixture) {
	if f.twoSets == "" { // H2 has one at most
		rows := must(f.Query("select n from thousand"))
		equal(t, rows.NextResultSet(), false)
		check(rows.Err())
		return
	}
	for _, wanted := range []int{0, 1, 1001} {
		rows := must(f.Query(f.twoSets))
		equal(t, skip(rows, wanted), min(wanted, 1000))
		equal(t, rows.NextResultSet(), true)
		equal(t, rows.Next(), true)
		var a, b string
		check(rows.Scan(&a, &b))
		equal(t, a+b, "ab")
		equal(t, rows.NextResultSet(), false)
		check(rows.Err())
	}
	equal(t, f.count("statements"), 0)
}
