package net

import (
	"encoding/binary"
	gonet "net"
	"net/netip"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A device is a network interface, or an alias of one such as "eth0:1".
type device struct {
	name     string
	index    int
	bindings []binding
	aliases  []*device
}

// A binding is an address of a device.
type binding struct {
	prefix    netip.Prefix
	broadcast netip.Addr
}

// devices lists the interfaces that have an address, in the order that Java programs
// see elsewhere: the latest interface first, and IPv6 addresses before IPv4.
// Package net hides aliases and broadcast addresses, so this asks the kernel.
func devices(withIPv6 bool) ([]*device, error) {
	links, err := gonet.Interfaces()
	if err != nil {
		return nil, err
	}
	table, err := syscall.NetlinkRIB(unix.RTM_GETADDR, unix.AF_UNSPEC)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseNetlinkMessage(table)
	if err != nil {
		return nil, err
	}
	var all []*device
	for _, message := range messages {
		index, label, b := parseBinding(&message)
		link := slices.IndexFunc(links, func(l gonet.Interface) bool { return l.Index == index })
		if link < 0 || !b.prefix.IsValid() || b.prefix.Addr().Is6() && !withIPv6 {
			continue
		}
		if links[link].Flags&gonet.FlagBroadcast != 0 && b.prefix.Addr().Is4() && !b.broadcast.IsValid() {
			b.broadcast = netip.IPv4Unspecified()
		}
		d := bind(&all, links[link].Name, index, b)
		if strings.Contains(label, ":") {
			bind(&d.aliases, label, index, b)
		}
	}
	return all, nil
}

// bind adds b to the device of that name in list.
func bind(list *[]*device, name string, index int, b binding) *device {
	i := slices.IndexFunc(*list, func(d *device) bool { return d.name == name })
	if i < 0 {
		i, *list = 0, slices.Insert(*list, 0, &device{name: name, index: index})
	}
	d := (*list)[i]
	d.bindings = slices.Insert(d.bindings, 0, b)
	return d
}

func parseBinding(message *syscall.NetlinkMessage) (index int, label string, b binding) {
	if message.Header.Type != unix.RTM_NEWADDR {
		return 0, "", b
	}
	attributes, err := syscall.ParseNetlinkRouteAttr(message)
	if err != nil {
		return 0, "", b
	}
	var address netip.Addr
	for _, a := range attributes {
		switch kind := a.Attr.Type; {
		case kind == unix.IFA_LOCAL, kind == unix.IFA_ADDRESS && !address.IsValid(): // the latter may be a peer's
			address, _ = netip.AddrFromSlice(a.Value)
		case kind == unix.IFA_BROADCAST:
			b.broadcast, _ = netip.AddrFromSlice(a.Value)
		case kind == unix.IFA_LABEL:
			label = unix.ByteSliceToString(a.Value)
		}
	}
	// The message starts with struct ifaddrmsg.
	b.prefix = netip.PrefixFrom(address, int(message.Data[1]))
	return int(binary.NativeEndian.Uint32(message.Data[4:])), label, b
}
