package main

import (
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// confinedMain is the command on a host that lacks or forbids something, which its first argument names.
func confinedMain() {
	const number, arguments = 0, 16 // in seccomp_data
	const always, equals, hasBits = unix.BPF_JGE, unix.BPF_JEQ, unix.BPF_JSET
	refusal := map[string]struct {
		call, argument uint32
		test           uint16
		value          uint32
		errno          unix.Errno
	}{
		"mmap":    {unix.SYS_MMAP, 2, hasBits, unix.PROT_EXEC, unix.EPERM},
		"memfd":   {unix.SYS_MEMFD_CREATE, 0, always, 0, unix.EPERM},
		"statx":   {unix.SYS_STATX, 0, always, 0, unix.ENOSYS},
		"netlink": {unix.SYS_SOCKET, 0, equals, unix.AF_NETLINK, unix.EAFNOSUPPORT},
		"ofd":     {unix.SYS_FCNTL, 1, equals, unix.F_OFD_SETLK, unix.EINVAL},
	}[os.Args[1]]
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_ABS, K: number},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: refusal.call, Jf: 3},
		{Code: unix.BPF_LD | unix.BPF_ABS, K: arguments + 8*refusal.argument},
		{Code: unix.BPF_JMP | refusal.test, K: refusal.value, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(refusal.errno)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread()
	unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP,
		unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		panic(errno)
	}
	os.Args = os.Args[1:]
	main()
}
