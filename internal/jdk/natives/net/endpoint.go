package net

import (
	"net/netip"

	"golang.org/x/sys/unix"
)

// An endpoint is an IP address as Java sees it, never IPv4 mapped into IPv6, with a port.
type endpoint struct {
	address netip.Addr
	scope   uint32
	port    int
}

// sockaddr returns the endpoint in the form that an IPv6 or an IPv4 socket takes.
// An IPv6 address stays one, for the kernel to refuse.
func (e endpoint) sockaddr(ipv6 bool) unix.Sockaddr {
	if !ipv6 && e.address.Is4() {
		return &unix.SockaddrInet4{Port: e.port, Addr: e.address.As4()}
	}
	if e.address.IsUnspecified() {
		return &unix.SockaddrInet6{Port: e.port}
	}
	return &unix.SockaddrInet6{Port: e.port, Addr: e.address.As16(), ZoneId: e.scope}
}

// endpointOf returns an endpoint with an invalid address for any other kind of socket.
func endpointOf(sockaddr unix.Sockaddr) endpoint {
	switch a := sockaddr.(type) {
	case *unix.SockaddrInet4:
		return endpoint{address: netip.AddrFrom4(a.Addr), port: a.Port}
	case *unix.SockaddrInet6:
		return endpoint{address: netip.AddrFrom16(a.Addr).Unmap(), scope: a.ZoneId, port: a.Port}
	}
	return endpoint{}
}
