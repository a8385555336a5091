package host

import (
	"os"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/memfs"
	"github.com/moka/moka/internal/platform/sockets"
)

// A File is an open file of any kind. Its methods may be called only while it is held.
type File struct {
	host   *Host
	raw    int
	stream *stream // nil unless it is a standard stream
	// borrowed says that it is the process's and not the VM's, and so may block in the kernel.
	borrowed bool
	// positioned says that it is a regular file whose writes go where its offset points.
	positioned bool

	// isSocket says that it is known to be one.
	isSocket bool
	selector *selector   // if it is one
	event    *event      // if it is one
	inMemory *memfs.File // if it is a copy of one

	netpolled atomic.Pointer[netpolled] // set by the first wait for a socket or a selector
	// replacements counts the times that the descriptor has been made to name another open file.
	replacements atomic.Uint32

	holds       atomic.Int32 // the table's, and one for each call
	nonBlocking atomic.Bool
}

func (f *File) hold() bool {
	for {
		n := f.holds.Load()
		if n == 0 {
			return false
		}
		if f.holds.CompareAndSwap(n, n+1) {
			return true
		}
	}
}

// Release ends a hold. The last one closes the file.
func (f *File) Release() error {
	if f.holds.Add(-1) != 0 || f.borrowed && !f.host.ownsStreams {
		return nil
	}
	if f.stream != nil {
		return f.replaceByNull()
	}
	if polled := f.netpolled.Load(); polled != nil {
		return polled.close()
	}
	if err := unix.Close(f.raw); err != unix.EINTR { // Linux closes it all the same
		return err
	}
	return nil
}

// replaceByNull closes a standard stream so that its other end notices, but keeps its number taken.
func (f *File) replaceByNull() error {
	if !f.IsKernelFile() {
		return nil
	}
	null, err := openNull()
	if err != nil {
		return err
	}
	defer unix.Close(null)
	return unix.Dup3(null, f.Raw(), 0)
}

func openNull() (int, error) { return unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0) }

// IsOpen reports whether the descriptor named a file when it was held.
func (f *File) IsOpen() bool { return f.raw >= 0 || f.stream != nil }

// IsKernelFile is false for a stream that is a Go reader or writer, for which Raw would have to make a pipe.
func (f *File) IsKernelFile() bool { return f.stream == nil || f.stream.file != nil }

// IsPositioned reports whether f is known to be a regular file that is not open to append.
func (f *File) IsPositioned() bool { return f.positioned }

// Raw returns the kernel's descriptor.
func (f *File) Raw() int {
	if f.stream != nil {
		return f.host.streamDescriptor(f.stream)
	}
	return f.raw
}

// Descriptor is Raw, for the operations that never wait for a peer.
func (f *File) Descriptor() filesys.Descriptor { return filesys.Descriptor(f.Raw()) }

// Socket is Descriptor for a socket.
func (f *File) Socket() sockets.Socket { return sockets.Socket(f.Raw()) }

// SetBlocking says whether calls wait, or fail with EAGAIN.
func (f *File) SetBlocking(blocking bool) error {
	if !f.IsOpen() {
		return unix.EBADF
	}
	f.nonBlocking.Store(!blocking)
	return nil
}

// Blocking reports whether calls wait.
func (f *File) Blocking() bool { return !f.nonBlocking.Load() }

// Dup returns a second descriptor for the open file.
func (f *File) Dup() (FD, error) {
	raw, err := duplicate(f.Raw())
	return f.host.own(&File{raw: raw, inMemory: f.inMemory}, err)
}

func duplicate(raw int) (int, error) {
	return unix.FcntlInt(uintptr(raw), unix.F_DUPFD_CLOEXEC, int(Stderr)+1)
}

// Replace makes f's descriptor name the open file of with, and closes the one that it named.
// A stream that is not the VM's to change is closed for the VM alone.
func (f *File) Replace(with *File) error {
	switch {
	case f.stream == nil:
		f.replacements.Add(1)
		return unix.Dup3(with.Raw(), f.raw, unix.O_CLOEXEC)
	case f.host.ownsStreams && f.IsKernelFile():
		return unix.Dup3(with.Raw(), f.Raw(), 0)
	}
	return f.host.CloseFD(f.stream.fd)
}

func (f *File) stat() (status unix.Stat_t, err error) {
	err = unix.Fstat(f.Raw(), &status)
	return status, err
}

// Size returns the length of a file or a block device.
func (f *File) Size() (int64, error) {
	status, err := f.stat()
	if err != nil {
		return 0, err
	}
	return f.size(&status)
}

func (f *File) size(status *unix.Stat_t) (int64, error) {
	if status.Mode&unix.S_IFMT == unix.S_IFBLK {
		size, err := unix.IoctlGetInt(f.Raw(), unix.BLKGETSIZE64)
		return int64(size), err
	}
	return status.Size, nil
}

// Available returns how much can be read without waiting. It is negative past the end of a file.
func (f *File) Available() (int64, error) {
	status, err := f.stat()
	if err != nil {
		return 0, err
	}
	if kind := status.Mode & unix.S_IFMT; kind == unix.S_IFCHR || kind == unix.S_IFIFO || kind == unix.S_IFSOCK {
		if n, err := unix.IoctlGetUint32(f.Raw(), unix.TIOCINQ); err == nil {
			return int64(n), nil
		}
	}
	position, err := unix.Seek(f.Raw(), 0, unix.SEEK_CUR)
	if err != nil {
		return 0, err
	}
	size, err := f.size(&status)
	return size - position, err
}
