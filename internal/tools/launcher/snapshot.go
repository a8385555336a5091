package launcher

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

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
	null, err := unix.Open(os.DevNull, unix.O_RDWR, 0)
	if err != nil {
		return
	}
	// Whoever waits for the end of a pipe that it gave us should not wait for the child too.
	_ = unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
	const lowestPriority = 19
	streams := []uintptr{uintptr(null), uintptr(null), uintptr(null)}
	attributes := &syscall.ProcAttr{Env: env, Files: streams, Sys: &syscall.SysProcAttr{Setsid: true}}
	pid, err := syscall.ForkExec("/proc/self/exe", args, attributes)
	if err == nil {
		_ = unix.Setpriority(unix.PRIO_PGRP, pid, lowestPriority)
	}
}
