package sockets

import (
	"net/netip"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An Address is one of any family, in the form that a socket takes.
type Address struct{ sockaddr unix.Sockaddr }

// An Endpoint is an IP address as Java sees it, never IPv4 mapped into IPv6, with a port.
type Endpoint struct {
	IP    netip.Addr
	Scope uint32
	Port  int
}

// Address returns the endpoint in the form that an IPv6 or an IPv4 socket takes.
// An IPv6 address stays one, for the kernel to refuse.
func (e Endpoint) Address(ipv6 bool) Address {
	if !ipv6 && e.IP.Is4() {
		return Address{&unix.SockaddrInet4{Port: e.Port, Addr: e.IP.As4()}}
	}
	if e.IP.IsUnspecified() {
		return Address{&unix.SockaddrInet6{Port: e.Port}}
	}
	return Address{&unix.SockaddrInet6{Port: e.Port, Addr: e.IP.As16(), ZoneId: e.Scope}}
}

// Endpoint returns one with an invalid IP for an address of any other family.
func (a Address) Endpoint() Endpoint {
	switch a := a.sockaddr.(type) {
	case *unix.SockaddrInet4:
		return Endpoint{IP: netip.AddrFrom4(a.Addr), Port: a.Port}
	case *unix.SockaddrInet6:
		return Endpoint{IP: netip.AddrFrom16(a.Addr).Unmap(), Scope: a.ZoneId, Port: a.Port}
	}
	return Endpoint{}
}

// IsIPv4 reports whether the address has the form for an IPv4 socket.
func (a Address) IsIPv4() bool {
	_, is := a.sockaddr.(*unix.SockaddrInet4)
	return is
}

// FileAddress returns the address of a socket in the file system, or false if the name is too long.
func FileAddress(name string) (Address, bool) {
	if strings.HasPrefix(name, "@") { // package unix would take it for an abstract name
		name = "./" + name
	}
	if len(name)+1 >= len(unix.RawSockaddrUnix{}.Path) {
		return Address{}, false
	}
	return Address{&unix.SockaddrUnix{Name: name}}, true
}

// FileName returns "" unless the address is in the file system.
func (a Address) FileName() string {
	if file, ok := a.sockaddr.(*unix.SockaddrUnix); ok && !strings.HasPrefix(file.Name, "@") {
		return file.Name
	}
	return ""
}

// The layouts of struct sockaddr_in and sockaddr_in6, for those who fill them in native memory.
const (
	FamilySize   = unsafe.Sizeof(unix.RawSockaddrInet4{}.Family)
	FamilyOffset = unsafe.Offsetof(unix.RawSockaddrInet4{}.Family)

	Sockaddr4Size = unsafe.Sizeof(unix.RawSockaddrInet4{})
	Port4Offset   = unsafe.Offsetof(unix.RawSockaddrInet4{}.Port)
	IP4Offset     = unsafe.Offsetof(unix.RawSockaddrInet4{}.Addr)

	Sockaddr6Size = unsafe.Sizeof(unix.RawSockaddrInet6{})
	Port6Offset   = unsafe.Offsetof(unix.RawSockaddrInet6{}.Port)
	IP6Offset     = unsafe.Offsetof(unix.RawSockaddrInet6{}.Addr)
	Scope6Offset  = unsafe.Offsetof(unix.RawSockaddrInet6{}.Scope_id)
	Flow6Offset   = unsafe.Offsetof(unix.RawSockaddrInet6{}.Flowinfo)
)
