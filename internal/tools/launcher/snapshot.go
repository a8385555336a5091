package launcher

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/moka/moka/internal/platform/osproc"
	"github.com/moka/moka/vm"
)

const dumpOption = "-Xshare:dump"

func (c *command) dumpSnapshot() error {
	path, err := vm.BuildSnapshot(vm.Config{JavaHome: c.javaHome, Options: c.options})
	if err == nil {
		fmt.Println(path)
	}
	return err
}

// dumpInBackground leaves a process behind that makes the boot snapshot. It comes last, when the
// program can no longer see it or be slowed by it. If it fails, the next run is only slower.
func (c *command) dumpInBackground() {
	args := append([]string{"moka", dumpOption}, c.options...)
	if c.javaHome != "" {
		args = append(args, "--java-home="+c.javaHome)
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "JAVA_TOOL_OPTIONS" || name == "JDK_JAVA_OPTIONS" || name == "_JAVA_OPTIONS" // the options hold them
	})
	_ = osproc.LeaveBehind("/proc/self/exe", args, env)
}
