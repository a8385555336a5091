//go:build linux

package jdbc_test

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/moka/moka/vm/jdbc"
)

func TestH2sOwnWays(t *testing.T) {
	db := sql.OpenDB(jdbc.NewConnector(startVM(t, h2Jar), "jdbc:h2:mem:own", nil))
	defer db.Close()
	must(db.Exec("create table events (id int primary key, held date)"))
	must(db.Exec("create table moments (id int primary key, seen timestamp, doc json)"))

	day := time.Date(2024, 1, 1, 0, 0, 0, 0, time.FixedZone("CET", 3600))
	for _, statement := range []string{
		"merge into events key(id) values (1, ?)",
		"insert into events select 1, ?",
		"select cast(? as date)",
		"select id from events where held between ? and '2025-01-01'",
	} {
		if _, err := db.Exec(statement, day); !strings.Contains(fmt.Sprint(err), "pass t.UTC()") {
			t.Errorf("%s: got %v", statement, err)
		}
	}
	must(db.Exec("insert into events values (1, ?)", day))
	must(db.Exec("merge into events key(id) values (2, ?)", day.Format(time.DateOnly)))
	equal(t, one[int](db, "select count(*) from events where held = date '2024-01-01'"), 2)
	must(db.Exec("merge into moments (id, seen) key(id) values (1, ?)", day))
	equal(t, one[time.Time](db, "select seen from moments"), day.UTC())

	must(db.Exec("update moments set doc = ?", `{"a":1}`))
	equal(t, one[string](db, "select doc from moments"), `{"a":1}`)

	must(db.Exec("shutdown"))
}
