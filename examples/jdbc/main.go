// Command jdbc uses H2, a Java database, through database/sql.
//
//	go run ./examples/jdbc -h2 /usr/share/java/h2.jar
package main

import (
	"context"
	"database/sql"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/moka/moka/vm"
	"github.com/moka/moka/vm/jdbc"
)

func main() {
	jar := flag.String("h2", "/usr/share/java/h2.jar", "H2's jar, from Debian's libh2-java or from h2database.com")
	flag.Parse()
	if err := run(context.Background(), *jar); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, jar string) error {
	m, err := vm.New(ctx, vm.Config{ClassPath: []string{jar}})
	if err != nil {
		return err
	}
	defer m.Close()
	db := sql.OpenDB(jdbc.NewConnector(m, "jdbc:h2:mem:shop", nil))
	defer db.Close()

	const create = "create table item (name varchar(20) primary key, price decimal(9, 2), added date)"
	if _, err := db.ExecContext(ctx, create); err != nil {
		return err
	}
	if err := stock(ctx, db, map[string]jdbc.Decimal{"coffee": "12.90", "filter": "0.10"}); err != nil {
		return err
	}
	return list(ctx, db)
}

// stock adds all the items, or none.
func stock(ctx context.Context, db *sql.DB, prices map[string]jdbc.Decimal) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	for name, price := range prices {
		if _, err := tx.ExecContext(ctx, "insert into item values (?, ?, ?)", name, price, time.Now()); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func list(ctx context.Context, db *sql.DB) error {
	rows, err := db.QueryContext(ctx, "select name, price, added from item order by name")
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var name, price string
		var added time.Time
		if err := rows.Scan(&name, &price, &added); err != nil {
			return err
		}
		fmt.Printf("%-8s %6s  %s\n", name, price, added.Format(time.DateOnly))
	}
	return rows.Err()
}
