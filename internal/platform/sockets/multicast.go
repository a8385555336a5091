package sockets

import (
	"bytes"
	"encoding/binary"
	"slices"

	"golang.org/x/sys/unix"
)

// MulticastInterface4 returns the address of the interface that the socket sends to IPv4 groups from.
func (s Socket) MulticastInterface4() ([4]byte, error) {
	return unix.GetsockoptInet4Addr(int(s), unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
}

// SetMulticastInterface4 chooses that interface.
func (s Socket) SetMulticastInterface4(address [4]byte) error {
	return unix.SetsockoptInet4Addr(int(s), unix.IPPROTO_IP, unix.IP_MULTICAST_IF, address)
}

// A Filter says what a socket receives of a multicast group. One option adds it, and another removes it.
type Filter struct {
	level, add, remove int
	request            []byte
}

// Add has the socket follow a filter.
func (s Socket) Add(f Filter) error {
	return unix.SetsockoptString(int(s), f.level, f.add, string(f.request))
}

// Remove undoes Add.
func (s Socket) Remove(f Filter) error {
	return unix.SetsockoptString(int(s), f.level, f.remove, string(f.request))
}

// A Group4 is an IPv4 group on the interface of an address. A Source of zero stands for all.
type Group4 struct{ Group, Interface, Source [4]byte }

// request returns struct ip_mreq_source. With no source that is also struct ip_mreqn, with no index.
func (g Group4) request() []byte { return slices.Concat(g.Group[:], g.Interface[:], g.Source[:]) }

// Join lets in what the source sends.
func (g Group4) Join() Filter {
	if g.Source == [4]byte{} {
		return Filter{unix.IPPROTO_IP, unix.IP_ADD_MEMBERSHIP, unix.IP_DROP_MEMBERSHIP, g.request()}
	}
	return Filter{unix.IPPROTO_IP, unix.IP_ADD_SOURCE_MEMBERSHIP, unix.IP_DROP_SOURCE_MEMBERSHIP, g.request()}
}

// Block keeps out what the source sends.
func (g Group4) Block() Filter {
	return Filter{unix.IPPROTO_IP, unix.IP_BLOCK_SOURCE, unix.IP_UNBLOCK_SOURCE, g.request()}
}

// A Group6 is an IPv6 group on the interface of an index. A nil Source stands for all.
type Group6 struct {
	Group, Source []byte
	Interface     int32
}

// request returns struct group_source_req.
func (g Group6) request() []byte {
	const storageSize = 128
	request := binary.NativeEndian.AppendUint64(nil, uint64(g.Interface))
	for _, address := range [...][]byte{g.Group, g.Source} {
		var storage [storageSize]byte
		binary.NativeEndian.PutUint16(storage[:], unix.AF_INET6)
		copy(storage[IP6Offset:], address)
		request = append(request, storage[:]...)
	}
	return request
}

// Join lets in what the source sends.
func (g Group6) Join() Filter {
	if g.Source == nil {
		request := binary.NativeEndian.AppendUint32(bytes.Clone(g.Group), uint32(g.Interface)) // struct ipv6_mreq
		return Filter{unix.IPPROTO_IPV6, unix.IPV6_JOIN_GROUP, unix.IPV6_LEAVE_GROUP, request}
	}
	return Filter{unix.IPPROTO_IPV6, unix.MCAST_JOIN_SOURCE_GROUP, unix.MCAST_LEAVE_SOURCE_GROUP, g.request()}
}

// Block keeps out what the source sends.
func (g Group6) Block() Filter {
	return Filter{unix.IPPROTO_IPV6, unix.MCAST_BLOCK_SOURCE, unix.MCAST_UNBLOCK_SOURCE, g.request()}
}
