package main

import (
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// confinedMain is the command on a host that forbids executable memory. Its first argument says how:
// "mmap" refuses executable mappings, and "memfd" refuses memory files.
func confinedMain() {
	const number, protection = 0, 32 // in seccomp_data
	call, test := uint32(unix.SYS_MMAP), unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JSET, K: unix.PROT_EXEC, Jf: 1}
	if os.Args[1] == "memfd" {
		call, test = unix.SYS_MEMFD_CREATE, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JA}
	}
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_ABS, K: number},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: call, Jf: 3},
		{Code: unix.BPF_LD | unix.BPF_ABS, K: protection},
		test,
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread()
	unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		panic(errno)
	}
	os.Args = os.Args[1:]
	main()
}
