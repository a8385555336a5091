package filesys

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/errno"
)

// A Descriptor is the kernel's number for an open file. Whoever uses one sees to it that the file stays open.
type Descriptor int

// Read reads once, and gives a negative count with an error.
func (d Descriptor) Read(p []byte) (int, error) { return unix.Read(int(d), p) }

// ReadOnceAt is Read at a position, and leaves the file's offset alone.
func (d Descriptor) ReadOnceAt(p []byte, position int64) (int, error) {
	return unix.Pread(int(d), p, position)
}

// WriteOnceAt is ReadOnceAt for writing. It may write only a part.
func (d Descriptor) WriteOnceAt(p []byte, position int64) (int, error) {
	return unix.Pwrite(int(d), p, position)
}

// Seek moves the file's offset, as io.Seeker says.
func (d Descriptor) Seek(offset int64, whence int) (int64, error) {
	return unix.Seek(int(d), offset, whence)
}

// Truncate sets the file's length, and leaves its offset alone.
func (d Descriptor) Truncate(length int64) error { return unix.Ftruncate(int(d), length) }

// Sync returns when the file's contents and status have reached its device.
func (d Descriptor) Sync() error { return unix.Fsync(int(d)) }

// SyncData is Sync for only what is needed to read the contents back.
func (d Descriptor) SyncData() error { return unix.Fdatasync(int(d)) }

// Advise says how a part of the file will be read, in the numbers of posix_fadvise(2).
func (d Descriptor) Advise(position, length int64, advice int) error {
	return unix.Fadvise(int(d), position, length, advice)
}

func (d Descriptor) flags() (int, error) { return unix.FcntlInt(uintptr(d), unix.F_GETFL, 0) }

// IsAppending reports whether the file is open to append.
func (d Descriptor) IsAppending() bool {
	flags, err := d.flags()
	return err == nil && flags&unix.O_APPEND != 0
}

// BypassCache has transfers go straight to the device, and returns the alignment that they then need.
func (d Descriptor) BypassCache() (alignment int64, err error) {
	flags, err := d.flags()
	if err != nil {
		return 0, err
	}
	if _, err := unix.FcntlInt(uintptr(d), unix.F_SETFL, flags|unix.O_DIRECT); err != nil {
		return 0, err
	}
	volume, err := d.Volume()
	return volume.BlockSize, err
}

// SetOwner is Path.SetOwner for an open file.
func (d Descriptor) SetOwner(user, group int) error { return unix.Fchown(int(d), user, group) }

// SetMode is Path.SetMode for an open file.
func (d Descriptor) SetMode(mode uint32) error { return unix.Fchmod(int(d), mode) }

// SetTimes is Path.SetTimes for an open file. It passes a null name, which package unix cannot.
func (d Descriptor) SetTimes(t Times) error {
	specs := t.specs()
	_, err := errno.Result(unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(d), 0, uintptr(unsafe.Pointer(&specs)), 0, 0, 0))
	return err
}

// Attribute reads an extended attribute and returns its length, which is all that it does for an empty buffer.
func (d Descriptor) Attribute(name string, buffer []byte) (int, error) {
	return unix.Fgetxattr(int(d), name, buffer)
}

// ListAttributes is Attribute for the names of them all, each ended by a NUL.
func (d Descriptor) ListAttributes(buffer []byte) (int, error) {
	return unix.Flistxattr(int(d), buffer)
}

// SetAttribute creates or replaces an extended attribute.
func (d Descriptor) SetAttribute(name string, value []byte) error {
	return unix.Fsetxattr(int(d), name, value, 0)
}

// RemoveAttribute removes an extended attribute.
func (d Descriptor) RemoveAttribute(name string) error { return unix.Fremovexattr(int(d), name) }

// CopyFrom has the kernel copy up to count bytes from another file's offset.
// They go to a position, which it advances, or to the file's own offset if that is nil.
func (d Descriptor) CopyFrom(from Descriptor, position *int64, count int) (int, error) {
	return unix.CopyFileRange(int(from), nil, int(d), position, count, 0)
}

// SendTo has the kernel write up to count bytes from a position, which it advances, to a file of any kind.
func (d Descriptor) SendTo(to Descriptor, position *int64, count int) (int, error) {
	return unix.Sendfile(int(to), int(d), position, count)
}

// CannotCopy reports whether the error of CopyFrom or SendTo only says that the kernel declines these two files.
func CannotCopy(err error) bool {
	return err == unix.EINVAL || err == unix.EXDEV || err == unix.ENOSYS || err == unix.EOPNOTSUPP
}
