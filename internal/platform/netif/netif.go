// Package netif describes the machine's network interfaces.
//
// It reads them as netdevice(7) says, and not through package net, which hides aliases
// and broadcast addresses and needs netlink, which services are often denied.
package netif

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/bits"
	"net/netip"
	"os"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/errno"
)

// A Device is a network interface, or an alias of one such as "eth0:1".
type Device struct {
	Name     string
	Index    int
	Bindings []Binding
	Aliases  []*Device
}

// A Binding is an address of a device.
type Binding struct {
	Prefix    netip.Prefix
	Broadcast netip.Addr
}

// A deviceRequest is struct ifreq. Its data is a union, which unix.Ifreq does not give out whole.
type deviceRequest struct {
	name [unix.IFNAMSIZ]byte
	data [24]byte
}

func (r *deviceRequest) flags() uint16    { return binary.NativeEndian.Uint16(r.data[:]) }
func (r *deviceRequest) number() int      { return int(int32(binary.NativeEndian.Uint32(r.data[:]))) }
func (r *deviceRequest) ipv4() netip.Addr { return netip.AddrFrom4([4]byte(r.data[4:])) }
func (r *deviceRequest) mac() [6]byte     { return [6]byte(r.data[2:]) }

// A deviceSocket is a socket through which to ask about devices.
type deviceSocket int

func openDeviceSocket() (deviceSocket, error) {
	raw, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err == unix.EAFNOSUPPORT || err == unix.EPROTONOSUPPORT {
		raw, err = unix.Socket(unix.AF_INET6, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	}
	return deviceSocket(raw), err
}

func (s deviceSocket) ioctl(operation uintptr, argument unsafe.Pointer) error {
	_, err := errno.Result(unix.Syscall(unix.SYS_IOCTL, uintptr(s), operation, uintptr(argument)))
	return err
}

func (s deviceSocket) ask(operation uintptr, r deviceRequest) (deviceRequest, error) {
	err := s.ioctl(operation, unsafe.Pointer(&r))
	return r, err
}

// askDevice makes one request about the device of a name.
func askDevice(operation uintptr, name string) (r deviceRequest, err error) {
	s, err := openDeviceSocket()
	if err != nil {
		return r, err
	}
	defer unix.Close(int(s))
	copy(r.name[:unix.IFNAMSIZ-1], name)
	return s.ask(operation, r)
}

// listIPv4 returns a request for each address, with the name of its device or alias.
func (s deviceSocket) listIPv4() ([]deviceRequest, error) {
	var list struct { // struct ifconf
		size  int32
		first *deviceRequest
	}
	if err := s.ioctl(unix.SIOCGIFCONF, unsafe.Pointer(&list)); err != nil || list.size == 0 {
		return nil, err
	}
	const each = int32(unsafe.Sizeof(deviceRequest{}))
	requests := make([]deviceRequest, list.size/each)
	list.first = &requests[0]
	err := s.ioctl(unix.SIOCGIFCONF, unsafe.Pointer(&list))
	return requests[:list.size/each], err
}

// describeIPv4 passes the address back in each request, as a device may have several.
func (s deviceSocket) describeIPv4(r deviceRequest) (b Binding) {
	length := 0
	if mask, err := s.ask(unix.SIOCGIFNETMASK, r); err == nil {
		length = bits.OnesCount32(binary.BigEndian.Uint32(mask.ipv4().AsSlice()))
	}
	b.Prefix = netip.PrefixFrom(r.ipv4(), length)
	if state, err := s.ask(unix.SIOCGIFFLAGS, r); err != nil || state.flags()&unix.IFF_BROADCAST == 0 {
		return b
	}
	if broadcast, err := s.ask(unix.SIOCGIFBRDADDR, r); err == nil {
		b.Broadcast = broadcast.ipv4()
	}
	return b
}

// List returns the interfaces that have an address, in the order that Java programs
// see elsewhere: the latest interface first, and IPv6 addresses before IPv4.
func List(withIPv6 bool) (all []*Device, err error) {
	s, err := openDeviceSocket()
	if err != nil {
		return nil, err
	}
	defer unix.Close(int(s))
	requests, err := s.listIPv4()
	if err != nil {
		return nil, err
	}
	for _, r := range requests {
		index := -1
		if answer, err := s.ask(unix.SIOCGIFINDEX, r); err == nil {
			index = answer.number()
		}
		label, b := unix.ByteSliceToString(r.name[:]), s.describeIPv4(r)
		name, _, isAlias := strings.Cut(label, ":")
		d := bind(&all, name, index, b)
		if isAlias {
			bind(&d.Aliases, label, index, b)
		}
	}
	if withIPv6 {
		table, _ := os.ReadFile(ipv6Table) // absent if there is none
		bindIPv6(&all, string(table))
	}
	return all, nil
}

const ipv6Table = "/proc/net/if_inet6"

// HasIPv6 reports whether any interface has an IPv6 address.
func HasIPv6() bool {
	table, _ := os.ReadFile(ipv6Table)
	return len(table) > 0
}

func bindIPv6(all *[]*Device, table string) {
	for line := range strings.Lines(table) {
		var digits, name string
		var index, length, scope, state int
		if _, err := fmt.Sscanf(line, "%s %x %x %x %x %s", &digits, &index, &length, &scope, &state, &name); err != nil {
			continue
		}
		bytes, _ := hex.DecodeString(digits)
		if address, ok := netip.AddrFromSlice(bytes); ok {
			bind(all, name, index, Binding{Prefix: netip.PrefixFrom(address, length)})
		}
	}
}

// bind adds b to the device of that name in list.
func bind(list *[]*Device, name string, index int, b Binding) *Device {
	i := slices.IndexFunc(*list, func(d *Device) bool { return d.Name == name })
	if i < 0 {
		i, *list = 0, slices.Insert(*list, 0, &Device{Name: name, Index: index})
	}
	d := (*list)[i]
	d.Bindings = slices.Insert(d.Bindings, 0, b)
	return d
}
