package filesys

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// This file serves the VM's own files. Its errors name the file, as those of package os do.

// Stat describes a file that package os has open.
func Stat(file *os.File) (Status, error) { return statusOfDescriptor(int(file.Fd()), file.Name()) }

func statusOfDescriptor(fd int, path string) (Status, error) {
	s, err := Descriptor(fd).Status()
	if err != nil {
		return Status{}, &os.PathError{Op: "stat", Path: path, Err: err}
	}
	return s, nil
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

// OpenForReading opens a file or a folder.
func OpenForReading(path string) (*os.File, error) {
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

// OpenForWriting makes a file for this user alone if there is none, and follows no link.
func OpenForWriting(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0o600)
}

// ReadStart returns the first bytes of a file, in buffer, and its status.
func ReadStart(path string, buffer []byte) ([]byte, Status, error) {
	fd, err := openDescriptor(path)
	if err != nil {
		return nil, Status{}, err
	}
	defer unix.Close(fd)
	n, err := unix.Read(fd, buffer)
	if err != nil {
		return nil, Status{}, &os.PathError{Op: "read", Path: path, Err: err}
	}
	s, err := statusOfDescriptor(fd, path)
	return buffer[:n], s, err
}

// Lock locks a file or a folder until it is closed. If another has the lock, it waits or fails with EAGAIN.
func Lock(file *os.File, wait bool) error {
	how := unix.LOCK_EX
	if !wait {
		how |= unix.LOCK_NB
	}
	return unix.Flock(int(file.Fd()), how)
}

// NewMemoryFile returns the descriptor of a file that is on no disk and holds a copy of data.
func NewMemoryFile(label string, data []byte) (int, error) {
	fd, err := unix.MemfdCreate(label, unix.MFD_CLOEXEC)
	if err != nil {
		return 0, err
	}
	for written := 0; written < len(data); {
		n, err := unix.Pwrite(fd, data[written:], int64(written))
		if err != nil && err != unix.EINTR {
			unix.Close(fd)
			return 0, err
		}
		written += max(n, 0)
	}
	return fd, nil
}
