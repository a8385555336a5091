package host

import "golang.org/x/sys/unix"

// A Region is a part of a file. A length of 0 has no end.
type Region struct{ Start, Length int64 }

// A LockKind says whom a lock keeps out.
type LockKind int16

// Locking a region as Unlocked clears its lock.
const (
	Shared    LockKind = unix.F_RDLCK
	Exclusive LockKind = unix.F_WRLCK
	Unlocked  LockKind = unix.F_UNLCK
)

// TryLock sets or clears a lock, and fails with EAGAIN if another holds it.
func (f *File) TryLock(kind LockKind, r Region) error {
	return f.setLock(unix.F_SETLK, unix.F_OFD_SETLK, kind, r)
}

// Lock is TryLock, but waits. The wait can fail as Poll does, and with EDEADLK.
func (f *File) Lock(c Caller, kind LockKind, r Region) error {
	if err := f.TryLock(kind, r); err != unix.EAGAIN {
		return err
	}
	err := f.host.waitInCall(c, func() error { return f.setLock(unix.F_SETLKW, unix.F_OFD_SETLKW, kind, r) })
	if err == ErrNoThread {
		return f.host.Retry(c, func() error { return f.TryLock(kind, r) })
	}
	return err
}

// setLock takes one of two kinds of lock. The command's belong to the process, as HotSpot's do, and the kernel finds
// deadlocks among those. An embedded VM's belong to the open file, so that the VMs of one process exclude each other.
func (f *File) setLock(ofProcess, ofOpenFile int, kind LockKind, r Region) error {
	lock := unix.Flock_t{Type: int16(kind), Start: r.Start, Len: r.Length}
	var err error = unix.EINVAL // also the answer of a kernel that lacks the second kind
	if !f.host.isCommand {
		err = unix.FcntlFlock(uintptr(f.Raw()), ofOpenFile, &lock)
	}
	if err == unix.EINVAL {
		err = unix.FcntlFlock(uintptr(f.Raw()), ofProcess, &lock)
	}
	if err == unix.EACCES {
		return unix.EAGAIN
	}
	return err
}
