package oscall

import (
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/runtime/layout"
)

// BeginSystemCalls leaves the Java state, until EndSystemCalls. Hot methods use the pair in place of Block,
// as a system call makes the processor mispredict the return from every frame that is above it.
func (c Call) BeginSystemCalls() {
	c.Thread.Leave()
	c.Host().Threads.Enter()
}

// EndSystemCalls enters the Java state again.
func (c Call) EndSystemCalls() {
	c.Host().Threads.Leave()
	c.Thread.Enter()
}

// Block runs f, which makes system calls, outside the Java state.
func (c Call) Block(f func() error) error {
	c.BeginSystemCalls()
	err := f()
	c.EndSystemCalls()
	return err
}

// Uninterrupted is Block for a call that is repeated when it fails with EINTR.
func (c Call) Uninterrupted(f func() error) error {
	return c.Block(func() error { return errno.Restart(f) })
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
	c.BeginSystemCalls()
	n, err := f()
	c.EndSystemCalls()
	switch err {
	case errno.EAGAIN:
		return Long(Unavailable), nil
	case errno.EINTR:
		return Long(Interrupted), nil
	}
	return Long(n), err
}
