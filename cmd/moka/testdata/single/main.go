// Command single embeds a runtime, which the test adds by an overlay.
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

//go:embed runtime
var files embed.FS

func main() {
	ctx := context.Background()
	jdk, _ := fs.Sub(files, "runtime")
	m, err := vm.New(ctx, vm.Config{
		JDK: jdk, Stderr: os.Stderr, OnMissingSnapshot: func() { fmt.Println("no snapshot") },
	})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()
	germany, err := m.GetStatic(ctx, "java.util.Locale", "GERMANY")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.CallStatic(ctx, "java.lang.String", "format", germany, "%,.1f", 1234.5))
}
