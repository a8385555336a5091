// Command moka is a Java virtual machine that stands where the java command does.
package main

import (
	"os"

	"github.com/moka/moka/internal/launcher"
)

func main() {
	os.Exit(launcher.Main(os.Args[1:]))
}
