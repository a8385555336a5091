// Package sockets holds the operations on the kernel's sockets.
//
// Every socket that it opens is close-on-exec and non-blocking, so no operation waits: package host does the
// waiting. An operation is not repeated after EINTR, and returns a bare errno.Number.
package sockets

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/errno"
)

// A Socket is the kernel's descriptor of one. Whoever uses it sees to it that it stays open.
type Socket int

// A Family is a form of address.
type Family int

// The families that Java knows.
const (
	IPv4 Family = unix.AF_INET
	IPv6 Family = unix.AF_INET6
	Unix Family = unix.AF_UNIX
)

// A Kind says how a socket carries data.
type Kind int

// The kinds that Java knows.
const (
	Stream   Kind = unix.SOCK_STREAM
	Datagram Kind = unix.SOCK_DGRAM
)

const openFlags = unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK

// Open returns the descriptor of a new socket.
func Open(family Family, kind Kind) (int, error) {
	return unix.Socket(int(family), int(kind)|openFlags, 0)
}

// OpenICMP is Open for a raw socket, which only a privileged process gets.
func OpenICMP(family Family) (int, error) {
	protocol := unix.IPPROTO_ICMP
	if family == IPv6 {
		protocol = unix.IPPROTO_ICMPV6
	}
	return unix.Socket(int(family), unix.SOCK_RAW|openFlags, protocol)
}

// OpenPair is Open for two connected stream sockets.
func OpenPair() ([2]int, error) { return unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|openFlags, 0) }

// IsAvailable reports whether the process can open a socket of the family.
func (f Family) IsAvailable() bool {
	raw, err := Open(f, Stream)
	if err == nil {
		unix.Close(raw)
	}
	return err == nil
}

// Adopt makes an inherited socket non-blocking, and returns its kind.
// It reports false, with nothing changed, for any other file or a kind that Java does not know.
func (s Socket) Adopt() (Kind, bool) {
	number, err := s.Get(kindOption)
	kind := Kind(number)
	if err != nil || kind != Stream && kind != Datagram {
		return 0, false
	}
	return kind, unix.SetNonblock(int(s), true) == nil
}

// Family returns the socket's family, or 0 for any other file.
func (s Socket) Family() Family {
	family, _ := s.Get(familyOption)
	return Family(family)
}

// Bind gives the socket its own address.
func (s Socket) Bind(local Address) error { return unix.Bind(int(s), local.sockaddr) }

// Listen lets connections queue up for Accept.
func (s Socket) Listen(backlog int) error { return unix.Listen(int(s), backlog) }

// Accept returns the descriptor of a new connection. It fails with EINTR for one that has been given up meanwhile.
func (s Socket) Accept() (int, Address, error) {
	accepted, peer, err := unix.Accept4(int(s), openFlags)
	if err == unix.ECONNABORTED {
		err = unix.EINTR
	}
	return accepted, Address{peer}, err
}

// Connect fails with EINPROGRESS if the connection takes time. The socket is writable once PendingError can tell.
func (s Socket) Connect(remote Address) error { return unix.Connect(int(s), remote.sockaddr) }

// PendingError returns how a connection that was in progress has ended.
func (s Socket) PendingError() error {
	number, err := s.Get(errorOption)
	if err == nil && number != 0 {
		return errno.Number(number)
	}
	return err
}

// Disconnect undoes Connect for a datagram socket.
func (s Socket) Disconnect() error {
	nowhere := unix.RawSockaddr{Family: unix.AF_UNSPEC}
	const size = unsafe.Sizeof(nowhere)
	_, err := errno.Result(unix.Syscall(unix.SYS_CONNECT, uintptr(s), uintptr(unsafe.Pointer(&nowhere)), size))
	return err
}

// Shutdown ends reading, writing or both, in the numbers of shutdown(2).
func (s Socket) Shutdown(how int) error { return unix.Shutdown(int(s), how) }

// Local returns the socket's own address.
func (s Socket) Local() (Address, error) {
	local, err := unix.Getsockname(int(s))
	return Address{local}, err
}

// Remote returns the address of the socket's peer.
func (s Socket) Remote() (Address, error) {
	remote, err := unix.Getpeername(int(s))
	return Address{remote}, err
}
