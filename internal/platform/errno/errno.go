// Package errno names the kernel's errors, and words them as the C library does.
//
// The platform packages return such an error bare, as Java often wants the number. So it can be compared with ==,
// and returning it allocates nothing.
package errno

import (
	"errors"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// A Number is an error of the kernel's.
type Number = unix.Errno

// The errors that the VM tells apart or reports itself.
const (
	EACCES        = unix.EACCES
	EADDRINUSE    = unix.EADDRINUSE
	EADDRNOTAVAIL = unix.EADDRNOTAVAIL
	EAFNOSUPPORT  = unix.EAFNOSUPPORT
	EAGAIN        = unix.EAGAIN
	EBADF         = unix.EBADF
	ECANCELED     = unix.ECANCELED
	ECHILD        = unix.ECHILD
	ECONNREFUSED  = unix.ECONNREFUSED
	ECONNRESET    = unix.ECONNRESET
	EEXIST        = unix.EEXIST
	EHOSTUNREACH  = unix.EHOSTUNREACH
	EINPROGRESS   = unix.EINPROGRESS
	EINTR         = unix.EINTR
	EISDIR        = unix.EISDIR
	ENAMETOOLONG  = unix.ENAMETOOLONG
	ENOENT        = unix.ENOENT
	ENOMEM        = unix.ENOMEM
	ENOPROTOOPT   = unix.ENOPROTOOPT
	ENOTCONN      = unix.ENOTCONN
	ENOTDIR       = unix.ENOTDIR
	EOPNOTSUPP    = unix.EOPNOTSUPP
	EPIPE         = unix.EPIPE
	EPROTO        = unix.EPROTO
	ETIMEDOUT     = unix.ETIMEDOUT
)

// Of returns the kernel's number in err: 0 for nil, and EIO if it has none.
func Of(err error) Number {
	if err == nil {
		return 0
	}
	if errno, ok := errors.AsType[Number](err); ok {
		return errno
	}
	return unix.EIO
}

// Describe returns the text of err, in the C library's words if it is the kernel's.
func Describe(err error) string {
	errno, ok := errors.AsType[Number](err)
	if !ok {
		return err.Error()
	}
	text := errno.Error()
	if strings.HasPrefix(text, "errno ") {
		return "Unknown error " + strconv.Itoa(int(errno))
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Restart repeats a system call that a signal has cut short.
func Restart(call func() error) error {
	for {
		if err := call(); err != EINTR {
			return err
		}
	}
}

// Result converts the results of unix.Syscall.
func Result(result, _ uintptr, errno Number) (int, error) {
	if errno != 0 {
		return 0, errno
	}
	return int(result), nil
}
