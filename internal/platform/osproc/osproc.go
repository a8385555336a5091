// Package osproc starts, signals and identifies the kernel's processes and threads, where package os does not.
//
// It keeps no state. The children of a VM, which must be reaped, belong to package host.
package osproc

import (
	"math"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// ThreadID returns the kernel's id of the thread that runs the caller, which changes unless the goroutine is locked.
func ThreadID() int { return unix.Gettid() }

// YieldCore lets any other thread that waits for the caller's core run first.
func YieldCore() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) } // which cannot fail

// Terminate asks a process to end, or with forcibly ends it.
func Terminate(pid int, forcibly bool) error {
	if forcibly {
		return unix.Kill(pid, unix.SIGKILL)
	}
	return unix.Kill(pid, unix.SIGTERM)
}

// ShellStatus returns how a process has ended as a shell reports it: its exit status, or 128 plus its signal.
func ShellStatus(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

// ExitStatus is ShellStatus for a process that package os has waited for.
func ExitStatus(state *os.ProcessState) int { return ShellStatus(state.Sys().(syscall.WaitStatus)) }

// RunInOwnGroup keeps the terminal's signals from a command, and has its context kill all that it has started.
func RunInOwnGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return unix.Kill(-cmd.Process.Pid, unix.SIGKILL) }
}

// LeaveBehind starts a program in a session of its own, with no streams and the lowest priority. The caller must be
// about to exit: it never reaps the child, and all of its descriptors become close-on-exec.
func LeaveBehind(program string, args, env []string) error {
	null, err := unix.Open(os.DevNull, unix.O_RDWR, 0)
	if err != nil {
		return err
	}
	// Whoever waits for the end of a pipe that it gave us should not wait for the child too.
	_ = unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
	streams := []uintptr{uintptr(null), uintptr(null), uintptr(null)}
	attributes := &syscall.ProcAttr{Env: env, Files: streams, Sys: &syscall.SysProcAttr{Setsid: true}}
	pid, err := syscall.ForkExec(program, args, attributes)
	if err != nil {
		return err
	}
	const lowestPriority = 19
	return unix.Setpriority(unix.PRIO_PGRP, pid, lowestPriority)
}
