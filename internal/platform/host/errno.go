package host

import (
	"errors"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Errno returns the kernel's number in err: 0 for nil, and EIO if it has none.
func Errno(err error) unix.Errno {
	if err == nil {
		return 0
	}
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		return errno
	}
	return unix.EIO
}

// Describe returns the text of err, in the C library's words if it is the kernel's.
func Describe(err error) string {
	errno, ok := errors.AsType[unix.Errno](err)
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
		if err := call(); err != unix.EINTR {
			return err
		}
	}
}

// Result converts the results of unix.Syscall.
func Result(result, _ uintptr, errno unix.Errno) (int, error) {
	if errno != 0 {
		return 0, errno
	}
	return int(result), nil
}
