package osproc

import (
	"math"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/errno"
)

// The tasks that start here share the caller's memory and never touch its stack, so they are written in assembly.
// Each function returns what clone(2) does: an id, or a negated error.

// startIdleThread starts a thread that ends when it is woken, as a futex, and the word no longer holds value.
func startIdleThread(flags uintptr, word *atomic.Uint32, value uint32) int

// startSignalledChild starts a process that sends itself a signal, and exits with status 0 if it survives that.
func startSignalledChild(flags uintptr, sig unix.Signal) int

// StartAndEndThreads starts as many threads as ids has room for, or as the kernel grants, and then tells them to end.
// It must not be preempted meanwhile: Go might need a thread to resume it.
//
//go:nosplit
func StartAndEndThreads(ids []int, word *atomic.Uint32) []int {
	const flags = unix.CLONE_VM | unix.CLONE_FS | unix.CLONE_FILES | unix.CLONE_SIGHAND |
		unix.CLONE_SYSVSEM | unix.CLONE_THREAD
	const futexWake = 1
	n := 0
	for ; n < len(ids); n++ {
		ids[n] = startIdleThread(flags, word, word.Load())
		if ids[n] < 0 {
			break
		}
	}
	word.Add(1)
	unix.RawSyscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWake, math.MaxInt32)
	return ids[:n]
}

// Survives reports whether the process would outlive a signal, by trying it on a child that has the same handlers.
// The signal must not be one that dumps core.
func Survives(sig unix.Signal) bool {
	pid := startSignalledChild(unix.CLONE_VM|unix.CLONE_VFORK|uintptr(unix.SIGCHLD), sig)
	if pid < 0 {
		return false
	}
	// The kernel has all but ended the child by now. An emulator such as qemu forks instead, and its child can
	// inherit a lock that another of its threads held, and wait for ever.
	const patience = 2 * time.Second
	rescue := time.AfterFunc(patience, func() { _ = unix.Kill(pid, unix.SIGKILL) })
	var status unix.WaitStatus
	err := errno.Restart(func() error {
		_, err := unix.Wait4(pid, &status, 0, nil)
		return err
	})
	if !rescue.Stop() && status.Signal() == unix.SIGKILL {
		return Survives(sig)
	}
	return err == nil && status.Exited() && status.ExitStatus() == 0
}
