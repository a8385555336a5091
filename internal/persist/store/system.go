package store

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/runtime/layout"
)

// This file holds the system calls that package os lacks, or would make too slowly for start-up.

const programPath = "/proc/self/exe"

// A status is what the file system knows of a file.
type status struct {
	isRegular              bool
	isPrivate              bool // only this user can write it
	size                   int
	device, inode          uint64
	read, written, changed time.Time
}

func newStatus(stat *unix.Stat_t) status {
	return status{
		isRegular: stat.Mode&unix.S_IFMT == unix.S_IFREG,
		isPrivate: int(stat.Uid) == os.Geteuid() && stat.Mode&0o022 == 0,
		size:      int(stat.Size),
		device:    stat.Dev,
		inode:     stat.Ino,
		read:      time.Unix(stat.Atim.Unix()),
		written:   time.Unix(stat.Mtim.Unix()),
		changed:   time.Unix(stat.Ctim.Unix()),
	}
}

func statusOf(file *os.File) (status, error) { return statusOfDescriptor(int(file.Fd()), file.Name()) }

func statusOfDescriptor(fd int, path string) (status, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return status{}, &os.PathError{Op: "stat", Path: path, Err: err}
	}
	return newStatus(&stat), nil
}

func statusAt(path string) (status, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return newStatus(&stat), err
}

// openDescriptor does not wait for a writer if the path turns out to be a pipe.
func openDescriptor(path string) (int, error) {
	for {
		fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
		if err == nil {
			return fd, nil
		}
		if err != unix.EINTR {
			return 0, &os.PathError{Op: "open", Path: path, Err: err}
		}
	}
}

// openForReading opens a file or a folder.
func openForReading(path string) (*os.File, error) {
	fd, err := openDescriptor(path)
	if err != nil {
		return nil, err
	}
	// A descriptor that blocks stays out of Go's poller, which would take time to start.
	if err := unix.SetNonblock(fd, false); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return os.NewFile(uintptr(fd), path), nil
}

// openForWriting makes a file for this user alone if there is none, and follows no link.
func openForWriting(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0o600)
}

// readStart returns the first bytes of a file, in buffer, and its status.
func readStart(path string, buffer []byte) ([]byte, status, error) {
	fd, err := openDescriptor(path)
	if err != nil {
		return nil, status{}, err
	}
	defer unix.Close(fd)
	n, err := unix.Read(fd, buffer)
	if err != nil {
		return nil, status{}, &os.PathError{Op: "read", Path: path, Err: err}
	}
	s, err := statusOfDescriptor(fd, path)
	return buffer[:n], s, err
}

// lock locks a file or a folder until it is closed. If another has the lock, it waits or returns ErrBusy.
func lock(file *os.File, wait bool) error {
	how := unix.LOCK_EX
	if !wait {
		how |= unix.LOCK_NB
	}
	err := unix.Flock(int(file.Fd()), how)
	if err == unix.EWOULDBLOCK {
		return ErrBusy
	}
	return err
}

func checkWritable(dir string) error { return unix.Access(dir, unix.W_OK) }

// freeBytes returns the room on a folder's disk, or zero if that is not known.
func freeBytes(dir *os.File) uint64 {
	var disk unix.Statfs_t
	if err := unix.Fstatfs(int(dir.Fd()), &disk); err != nil {
		return 0
	}
	return disk.Bavail * uint64(disk.Bsize)
}

// MapStart maps the first size bytes of the file, copy-on-write, until Unmap.
func (f *File) MapStart(size int) ([]byte, error) {
	return unix.Mmap(int(f.file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE)
}

// Unmap releases what MapStart has returned.
func Unmap(mapping []byte) error { return unix.Munmap(mapping) }

// MapData replaces the pages at an address by those at a position in the file, copy-on-write.
func (f *File) MapData(at layout.Addr, position, size int) error {
	return f.mapFixed(at, position, size, unix.PROT_WRITE)
}

// MapCode is MapData for pages that are executed, and cannot be written.
func (f *File) MapCode(at layout.Addr, position, size int) error {
	return f.mapFixed(at, position, size, unix.PROT_EXEC)
}

func (f *File) mapFixed(at layout.Addr, position, size, protection int) error {
	_, err := unix.MmapPtr(int(f.file.Fd()), int64(position), at.Pointer(), uintptr(size),
		unix.PROT_READ|protection, unix.MAP_PRIVATE|unix.MAP_FIXED)
	return err
}
