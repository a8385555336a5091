// Package addrspace shares out the addresses of a process that has a limit on them, as ulimit -v sets.
package addrspace

import "golang.org/x/sys/unix"

// headroom is kept for Go's heap, which grows by 64 MB and cannot survive a refusal, and for the collector's tables.
const headroom = 256 << 20

// Limit returns the limit in bytes, if there is one.
func Limit() (bytes uint64, limited bool) {
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_AS, &limit)
	return limit.Cur, err == nil && limit.Cur != unix.RLIM_INFINITY
}

// Check returns ENOMEM if mapping size bytes for the program would leave the VM too few.
func Check(size uintptr) error {
	if _, limited := Limit(); !limited {
		return nil
	}
	size += headroom
	probe, err := unix.MmapPtr(-1, 0, nil, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		return err
	}
	return unix.MunmapPtr(probe, size)
}
