package sockets

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/runtime/layout"
)

// Available returns how many bytes can be read at once.
func (s Socket) Available() (uint32, error) { return unix.IoctlGetUint32(int(s), unix.SIOCINQ) }

// Send sends one datagram.
func (s Socket) Send(p []byte, to Address) error { return unix.Sendto(int(s), p, 0, to.sockaddr) }

// Receive takes one datagram, and drops what does not fit.
func (s Socket) Receive(p []byte) (int, Address, error) {
	n, from, err := unix.Recvfrom(int(s), p, 0)
	return n, Address{from}, err
}

// SendNative is Send for a datagram and a struct sockaddr in native memory. It allocates nothing.
func (s Socket) SendNative(data layout.Addr, size int, to layout.Addr, toSize int) (int, error) {
	return errno.Result(unix.Syscall6(unix.SYS_SENDTO, uintptr(s), uintptr(data), uintptr(size), 0,
		uintptr(to), uintptr(toSize)))
}

// ReceiveNative is the like for Receive. There must be room at from for an IPv6 address.
func (s Socket) ReceiveNative(data layout.Addr, size int, from layout.Addr) (n int, hasSender bool, err error) {
	fromSize := uint32(Sockaddr6Size)
	n, err = errno.Result(unix.Syscall6(unix.SYS_RECVFROM, uintptr(s), uintptr(data), uintptr(size), 0,
		uintptr(from), uintptr(unsafe.Pointer(&fromSize))))
	return n, fromSize != 0, err
}

// SendUrgent sends a byte out of band.
func (s Socket) SendUrgent(b byte) (int, error) {
	return unix.SendmsgN(int(s), []byte{b}, nil, nil, unix.MSG_OOB)
}

// DiscardUrgent reports whether there was urgent data. TCP holds at most a byte of it.
func (s Socket) DiscardUrgent() (bool, error) {
	n, _, err := unix.Recvfrom(int(s), make([]byte, 1), unix.MSG_OOB)
	if err == unix.EAGAIN || err == unix.EINVAL {
		err = nil
	}
	return n > 0, err
}
