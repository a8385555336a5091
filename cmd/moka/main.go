// Command moka is a Java virtual machine that stands where the java command does.
package main

import (
	"math"
	"os"
	"runtime/debug"
	"time"

	"github.com/moka/moka/internal/platform/libc"
	"github.com/moka/moka/internal/runtime/thread"
	"github.com/moka/moka/internal/tools/launcher"
)

func main() {
	thread.GrowGoStack()
	libc.FitLimits()
	debug.SetMaxThreads(math.MaxInt32) // each slow file operation holds one, and Go's limit is fatal
	// Go's heap holds class metadata, most of which lives on, so a program that runs for a while needs little room for
	// garbage.
	if os.Getenv("GOGC") == "" {
		time.AfterFunc(100*time.Millisecond, func() { debug.SetGCPercent(50) })
	}
	status := launcher.Main(os.Args[1:])
	libc.Exit(status)
	os.Exit(status)
}
