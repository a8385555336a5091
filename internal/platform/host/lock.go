package host

import "golang.org/x/sys/unix"

// A Region is a part of a file. A length of 0 has no end.
type Region struct{ Start, Length int64 }

// TryLock sets or clears a lock of the kind F_RDLCK, F_WRLCK or F_UNLCK, and fails with EAGAIN if another holds it.
func (f *File) TryLock(kind int16, r Region) error {
	return f.setLock(unix.F_SETLK, unix.F_OFD_SETLK, kind, r)
}

// Lock is TryLock, but waits. The wait can fail as Poll does, and with EDEADLK.
func (f *File) Lock(c Caller, kind int16, r Region) error {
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
func (f *File) setLock(ofProcess, ofOpenFile int, kind int16, r Region) error {
	lock := unix.Flock_t{Type: kind, Start: r.Start, Len: r.Length}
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
