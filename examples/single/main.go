// Command single is one static binary with Java inside. It runs where no JDK is installed.
//
//	go generate ./examples/single
//	CGO_ENABLED=0 go build ./examples/single
//	./single 2019-05-01
package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log"
	"os"

	"github.com/moka/moka/vm"
)

//go:generate rm -rf java/runtime java/classes
//go:generate go run ../../cmd/moka runtime java/runtime
//go:generate go run ../../cmd/moka --tool javac -d java/classes java/Calendar.java

//go:embed all:java
var files embed.FS

func main() {
	if err := describe(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func describe(ctx context.Context, dates []string) error {
	jdk, err := fs.Sub(files, "java/runtime")
	if err != nil {
		return err
	}
	m, err := vm.New(ctx, vm.Config{JDK: jdk, FS: files, ClassPath: []string{"java/classes"}})
	if err != nil {
		return err
	}
	defer m.Close()
	for _, date := range dates {
		description, err := m.CallStatic(ctx, "Calendar", "describe", date)
		if err != nil {
			return err
		}
		fmt.Println(description)
	}
	return nil
}
