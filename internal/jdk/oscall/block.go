package oscall

import (
	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/host"
	"github.com/moka/moka/internal/layout"
)

// Block runs f, which makes system calls, outside the Java state.
func (c Call) Block(f func() error) (err error) {
	threads := &c.Host().Threads
	c.Thread.Blocking(func() {
		threads.Enter()
		defer threads.Leave()
		err = f()
	})
	return err
}

// Uninterrupted is Block for a call that is repeated when it fails with EINTR.
func (c Call) Uninterrupted(f func() error) error {
	return c.Block(func() error { return host.Restart(f) })
}

// The results of sun.nio.ch.IOStatus.
const (
	EndOfFile       = -1
	Unavailable     = -2
	Interrupted     = -3
	UnsupportedCase = -6
)

// Status is Block for a call whose result is a count or an IOStatus.
func (c Call) Status(f func() (int, error)) (layout.Value, error) {
	var n int
	err := c.Block(func() (err error) {
		n, err = f()
		return err
	})
	switch err {
	case unix.EAGAIN:
		return Long(Unavailable), nil
	case unix.EINTR:
		return Long(Interrupted), nil
	}
	return Long(n), err
}

// CannotCopy reports whether the kernel has declined to copy between two files by itself.
func CannotCopy(err error) bool {
	return err == unix.EINVAL || err == unix.EXDEV || err == unix.ENOSYS || err == unix.EOPNOTSUPP
}
