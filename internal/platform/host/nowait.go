package host

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/runtime/layout"
)

// The system calls here wait for nothing but a page of their buffer, as any load may, so Go is not told of them.
// It would wake its monitor thread, which would hand the caller's P to another thread whenever it saw the same call twice.
// Package unix would add two frames to each, whose returns the processor then mispredicts.

// pollNow is poll(2) with a timeout of zero.
func pollNow(fds []PollFD) (int, error) {
	var zero unix.Timespec
	for {
		n, err := errno.Result(syscall.RawSyscall6(unix.SYS_PPOLL,
			uintptr(unsafe.Pointer(unsafe.SliceData(fds))), uintptr(len(fds)), uintptr(unsafe.Pointer(&zero)), 0, 0, 0))
		if err != unix.EINTR {
			return n, err
		}
	}
}

// harvestNow is epoll_wait(2) with a timeout of zero.
func harvestNow(epoll int, events []SelectorEvent) (int, error) {
	return errno.Result(syscall.RawSyscall6(unix.SYS_EPOLL_PWAIT,
		uintptr(epoll), uintptr(unsafe.Pointer(unsafe.SliceData(events))), uintptr(len(events)), 0, 0, 0))
}

// control is epoll_ctl(2).
func control(epoll, operation, member int, event SelectorEvent) error {
	_, err := errno.Result(syscall.RawSyscall6(unix.SYS_EPOLL_CTL,
		uintptr(epoll), uintptr(operation), uintptr(member), uintptr(unsafe.Pointer(&event)), 0, 0))
	return err
}

// addToEvent adds one to an eventfd, which makes an edge.
func addToEvent(raw int) error {
	one := uint64(1)
	_, err := errno.Result(syscall.RawSyscall(unix.SYS_WRITE, uintptr(raw), uintptr(unsafe.Pointer(&one)), 8))
	return err
}

// IsSocket reports whether f is known to be a socket, and so has the three methods below. They fail with EAGAIN also
// in blocking mode.
func (f *File) IsSocket() bool { return f.isSocket }

// ReceiveNow is read(2).
func (f *File) ReceiveNow(p []byte) (int, error) {
	return errno.Result(syscall.RawSyscall6(unix.SYS_RECVFROM,
		uintptr(f.raw), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), 0, 0, 0))
}

// SendNow is write(2).
func (f *File) SendNow(p []byte) (int, error) {
	return errno.Result(syscall.RawSyscall6(unix.SYS_SENDTO,
		uintptr(f.raw), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), unix.MSG_NOSIGNAL, 0, 0))
}

// SendVectorNow is writev(2), on an array of struct iovec in native memory.
func (f *File) SendVectorNow(vector layout.Addr, count int) (int, error) {
	message := unix.Msghdr{Iov: unsafe.SliceData(layout.Slice[unix.Iovec](vector, count)), Iovlen: uint64(count)}
	return errno.Result(syscall.RawSyscall(unix.SYS_SENDMSG,
		uintptr(f.raw), uintptr(unsafe.Pointer(&message)), unix.MSG_NOSIGNAL))
}
