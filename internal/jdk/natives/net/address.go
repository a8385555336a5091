package net

import (
	"encoding/binary"
	"net/netip"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/sockets"
	"github.com/moka/moka/internal/runtime/layout"
)

func (n *Natives) addressMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.AddressIsIPv4Available:
		return func(c oscall.Call) (layout.Value, error) { return layout.BoolValue(sockets.IPv4.IsAvailable()), nil }
	case binding.AddressIsIPv6Supported:
		return n.useIPv6
	}
	return nil
}

// The values of InetAddressHolder.family.
const javaIPv4, javaIPv6 = 1, 2

func ipv4Of(bits int32) netip.Addr {
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, uint32(bits))))
}

// endpointAt reads the InetAddress that is argument i.
func endpointAt(c oscall.Call, i int) sockets.Endpoint {
	holder := c.Object(i).Object(binding.AddressState)
	if holder.Get(binding.AddressHolderFamily).Int() == javaIPv4 {
		return sockets.Endpoint{IP: ipv4Of(holder.Get(binding.AddressHolderAddress).Int())}
	}
	holder6 := c.Object(i).Object(binding.Address6State)
	bytes := holder6.Object(binding.Address6HolderIpaddress).Bytes()
	scope := holder6.Get(binding.Address6HolderScopeId).Int()
	return sockets.Endpoint{IP: netip.AddrFrom16([16]byte(bytes)), Scope: uint32(scope)}
}

// prepareAddresses must come before makeAddress. It may run Java code.
func prepareAddresses(c oscall.Call) error {
	return c.Initialize(binding.Inet4Address, binding.Inet6Address, binding.AddressHolder, binding.Address6Holder)
}

// makeAddress returns an InetAddress. Its host name and its NetworkInterface may be null.
func makeAddress(c oscall.Call, e sockets.Endpoint, name, device layout.Value) layout.Value {
	holder := c.New(binding.AddressHolder, oscall.Fields{
		binding.AddressHolderHostName:         name,
		binding.AddressHolderOriginalHostName: name,
		binding.AddressHolderFamily:           javaIPv6,
	})
	bytes := e.IP.AsSlice()
	if e.IP.Is4() {
		holder.Set(binding.AddressHolderFamily, javaIPv4)
		holder.Set(binding.AddressHolderAddress, oscall.Int(binary.BigEndian.Uint32(bytes)))
		return c.New(binding.Inet4Address, oscall.Fields{binding.AddressState: holder.Value()}).Value()
	}
	holder6 := c.New(binding.Address6Holder, oscall.Fields{
		binding.Address6HolderIpaddress:      c.NewBytes(string(bytes)),
		binding.Address6HolderScopeId:        oscall.Int(e.Scope),
		binding.Address6HolderScopeIdSet:     layout.BoolValue(e.Scope != 0),
		binding.Address6HolderScopeIfname:    device,
		binding.Address6HolderScopeIfnameSet: layout.BoolValue(device != 0),
	})
	holders := oscall.Fields{binding.AddressState: holder.Value(), binding.Address6State: holder6.Value()}
	return c.New(binding.Inet6Address, holders).Value()
}

func newAddress(c oscall.Call, e sockets.Endpoint) (layout.Value, error) {
	if err := prepareAddresses(c); err != nil {
		return 0, err
	}
	return makeAddress(c, e, 0, 0), nil
}

func newSocketAddress(c oscall.Call, e sockets.Endpoint) (layout.Value, error) {
	address, err := newAddress(c, e)
	if err != nil {
		return 0, err
	}
	object := c.Thread.New(binding.NewInetSocketAddress, address, oscall.Int(e.Port))
	return layout.RefValue(object), c.Thread.Err()
}

// sockaddrMethod describes struct sockaddr_in and sockaddr_in6, which the library fills itself.
func sockaddrMethod(method binding.Method) oscall.Func {
	var n uintptr
	switch method {
	case binding.SockaddrFamily4:
		n = uintptr(sockets.IPv4)
	case binding.SockaddrFamily6:
		n = uintptr(sockets.IPv6)
	case binding.SockaddrSizeofSockAddr4:
		n = sockets.Sockaddr4Size
	case binding.SockaddrSizeofSockAddr6:
		n = sockets.Sockaddr6Size
	case binding.SockaddrSizeofFamily:
		n = sockets.FamilySize
	case binding.SockaddrOffsetFamily:
		n = sockets.FamilyOffset
	case binding.SockaddrOffsetSin4Port:
		n = sockets.Port4Offset
	case binding.SockaddrOffsetSin4Addr:
		n = sockets.IP4Offset
	case binding.SockaddrOffsetSin6Port:
		n = sockets.Port6Offset
	case binding.SockaddrOffsetSin6Addr:
		n = sockets.IP6Offset
	case binding.SockaddrOffsetSin6ScopeId:
		n = sockets.Scope6Offset
	case binding.SockaddrOffsetSin6FlowInfo:
		n = sockets.Flow6Offset
	default:
		return nil
	}
	return oscall.Constant(oscall.Int(n))
}
