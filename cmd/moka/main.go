// Command moka is a Java virtual machine that stands where the java command does.
package main

import (
	"math"
	"os"
	"runtime/debug"

	"github.com/moka/moka/internal/launcher"
)

func main() {
	debug.SetMaxThreads(math.MaxInt32) // each Java thread that waits for I/O holds one, and Go's limit is fatal
	os.Exit(launcher.Main(os.Args[1:]))
}
