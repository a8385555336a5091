package net

import (
	"encoding/binary"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/runtime/layout"
)

func (n *Natives) addressMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.AddressIsIPv4Available:
		return func(c oscall.Call) (layout.Value, error) { return layout.BoolValue(hasFamily(unix.AF_INET)), nil }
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
func endpointAt(c oscall.Call, i int) endpoint {
	if holder := c.Object(i).Object(binding.AddressState); holder.Get(binding.AddressHolderFamily).Int() == javaIPv4 {
		return endpoint{address: ipv4Of(holder.Get(binding.AddressHolderAddress).Int())}
	}
	holder := c.Object(i).Object(binding.Address6State)
	return endpoint{address: netip.AddrFrom16([16]byte(holder.Object(binding.Address6HolderIpaddress).Bytes())), scope: uint32(holder.Get(binding.Address6HolderScopeId).Int())}
}

// prepareAddresses must come before makeAddress. It may run Java code.
func prepareAddresses(c oscall.Call) error {
	return c.Initialize(binding.Inet4Address, binding.Inet6Address, binding.AddressHolder, binding.Address6Holder)
}

// makeAddress returns an InetAddress. Its host name and its NetworkInterface may be null.
func makeAddress(c oscall.Call, e endpoint, name, device layout.Value) layout.Value {
	holder, bytes := c.New(binding.AddressHolder, oscall.Fields{binding.AddressHolderHostName: name, binding.AddressHolderOriginalHostName: name, binding.AddressHolderFamily: javaIPv6}), e.address.AsSlice()
	if e.address.Is4() {
		holder.Set(binding.AddressHolderFamily, javaIPv4)
		holder.Set(binding.AddressHolderAddress, oscall.Int(binary.BigEndian.Uint32(bytes)))
		return c.New(binding.Inet4Address, oscall.Fields{binding.AddressState: holder.Value()}).Value()
	}
	holder6 := c.New(binding.Address6Holder, oscall.Fields{
		binding.Address6HolderIpaddress:      c.NewBytes(string(bytes)),
		binding.Address6HolderScopeId:        oscall.Int(e.scope),
		binding.Address6HolderScopeIdSet:     layout.BoolValue(e.scope != 0),
		binding.Address6HolderScopeIfname:    device,
		binding.Address6HolderScopeIfnameSet: layout.BoolValue(device != 0),
	})
	return c.New(binding.Inet6Address, oscall.Fields{binding.AddressState: holder.Value(), binding.Address6State: holder6.Value()}).Value()
}

func newAddress(c oscall.Call, e endpoint) (layout.Value, error) {
	if err := prepareAddresses(c); err != nil {
		return 0, err
	}
	return makeAddress(c, e, 0, 0), nil
}

func newSocketAddress(c oscall.Call, e endpoint) (layout.Value, error) {
	address, err := newAddress(c, e)
	if err != nil {
		return 0, err
	}
	object := c.Thread.New(binding.NewInetSocketAddress, address, oscall.Int(e.port))
	return layout.RefValue(object), c.Thread.Err()
}

// sockaddrMethod describes struct sockaddr_in and sockaddr_in6, which the library fills itself.
func sockaddrMethod(method binding.Method) oscall.Func {
	var v4 unix.RawSockaddrInet4
	var v6 unix.RawSockaddrInet6
	var n uintptr
	switch method {
	case binding.SockaddrFamily4:
		n = unix.AF_INET
	case binding.SockaddrFamily6:
		n = unix.AF_INET6
	case binding.SockaddrSizeofSockAddr4:
		n = unsafe.Sizeof(v4)
	case binding.SockaddrSizeofSockAddr6:
		n = unsafe.Sizeof(v6)
	case binding.SockaddrSizeofFamily:
		n = unsafe.Sizeof(v4.Family)
	case binding.SockaddrOffsetFamily:
		n = unsafe.Offsetof(v4.Family)
	case binding.SockaddrOffsetSin4Port:
		n = unsafe.Offsetof(v4.Port)
	case binding.SockaddrOffsetSin4Addr:
		n = unsafe.Offsetof(v4.Addr)
	case binding.SockaddrOffsetSin6Port:
		n = unsafe.Offsetof(v6.Port)
	case binding.SockaddrOffsetSin6Addr:
		n = unsafe.Offsetof(v6.Addr)
	case binding.SockaddrOffsetSin6ScopeId:
		n = unsafe.Offsetof(v6.Scope_id)
	case binding.SockaddrOffsetSin6FlowInfo:
		n = unsafe.Offsetof(v6.Flowinfo)
	default:
		return nil
	}
	return oscall.Constant(oscall.Int(n))
}
