// Package rlimit reads the limits that ulimit sets on the process.
//
// Nothing is cached, as a limit may change while the process runs. One that cannot be read is taken to be None.
package rlimit

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// A Resource is something that the process may have only so much of.
type Resource int

// The first three are in bytes.
const (
	Addresses   Resource = unix.RLIMIT_AS
	Data        Resource = unix.RLIMIT_DATA
	FileSize    Resource = unix.RLIMIT_FSIZE
	Descriptors Resource = unix.RLIMIT_NOFILE
	Threads     Resource = unix.RLIMIT_NPROC
)

// None is the limit of a resource that has none. It is above every other.
const None uint64 = unix.RLIM_INFINITY

func (r Resource) read() unix.Rlimit {
	limits := unix.Rlimit{Cur: None, Max: None}
	_ = unix.Getrlimit(int(r), &limits) // fails only on a bad argument
	return limits
}

// Soft returns the limit that is in force.
func (r Resource) Soft() uint64 { return r.read().Cur }

// Hard returns how far the process may raise that.
func (r Resource) Hard() uint64 { return r.read().Max }

// Raise lifts the soft limit to the hard one, for the process and its children. A refusal leaves it as it is.
func (r Resource) Raise() {
	hard := r.Hard()
	// Package syscall must know, or it would give children the limit on descriptors that the process started with.
	_ = syscall.Setrlimit(int(r), &syscall.Rlimit{Cur: hard, Max: hard})
}
