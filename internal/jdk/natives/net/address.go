package net

import (
	"encoding/binary"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/runtime/layout"
)

func (n *Natives) addressMethod(name string) oscall.Func {
	switch name {
	case "init":
		return oscall.Nothing
	case "isIPv4Available":
		return func(c oscall.Call) (layout.Value, error) { return layout.BoolValue(hasFamily(unix.AF_INET)), nil }
	case "isIPv6Supported":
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
	if holder := c.Object(i).Object("holder"); holder.Get("family").Int() == javaIPv4 {
		return endpoint{address: ipv4Of(holder.Get("address").Int())}
	}
	holder := c.Object(i).Object("holder6")
	return endpoint{address: netip.AddrFrom16([16]byte(holder.Object("ipaddress").Bytes())), scope: uint32(holder.Get("scope_id").Int())}
}

const (
	addressClass   = "java/net/InetAddress"
	address4Class  = "java/net/Inet4Address"
	address6Class  = "java/net/Inet6Address"
	addressHolder  = "java/net/InetAddress$InetAddressHolder"
	address6Holder = "java/net/Inet6Address$Inet6AddressHolder"
)

// prepareAddresses must come before makeAddress. It may run Java code.
func prepareAddresses(c oscall.Call) error {
	return c.Initialize(address4Class, address6Class, addressHolder, address6Holder)
}

// makeAddress returns an InetAddress. Its host name and its NetworkInterface may be null.
func makeAddress(c oscall.Call, e endpoint, name, device layout.Value) layout.Value {
	holder, bytes := c.New(addressHolder, oscall.Fields{"hostName": name, "originalHostName": name, "family": javaIPv6}), e.address.AsSlice()
	if e.address.Is4() {
		holder.Set("family", javaIPv4)
		holder.Set("address", oscall.Int(binary.BigEndian.Uint32(bytes)))
		return c.New(address4Class, oscall.Fields{"holder": holder.Value()}).Value()
	}
	holder6 := c.New(address6Holder, oscall.Fields{
		"ipaddress":        c.NewBytes(string(bytes)),
		"scope_id":         oscall.Int(e.scope),
		"scope_id_set":     layout.BoolValue(e.scope != 0),
		"scope_ifname":     device,
		"scope_ifname_set": layout.BoolValue(device != 0),
	})
	return c.New(address6Class, oscall.Fields{"holder": holder.Value(), "holder6": holder6.Value()}).Value()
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
	object := c.Thread.New("java/net/InetSocketAddress", "(Ljava/net/InetAddress;I)V", address, oscall.Int(e.port))
	return layout.RefValue(object), c.Thread.Err()
}

// sockaddrMethod describes struct sockaddr_in and sockaddr_in6, which the library fills itself.
func sockaddrMethod(name string) oscall.Func {
	var v4 unix.RawSockaddrInet4
	var v6 unix.RawSockaddrInet6
	var n uintptr
	switch name {
	case "AFINET":
		n = unix.AF_INET
	case "AFINET6":
		n = unix.AF_INET6
	case "sizeofSockAddr4":
		n = unsafe.Sizeof(v4)
	case "sizeofSockAddr6":
		n = unsafe.Sizeof(v6)
	case "sizeofFamily":
		n = unsafe.Sizeof(v4.Family)
	case "offsetFamily":
		n = unsafe.Offsetof(v4.Family)
	case "offsetSin4Port":
		n = unsafe.Offsetof(v4.Port)
	case "offsetSin4Addr":
		n = unsafe.Offsetof(v4.Addr)
	case "offsetSin6Port":
		n = unsafe.Offsetof(v6.Port)
	case "offsetSin6Addr":
		n = unsafe.Offsetof(v6.Addr)
	case "offsetSin6ScopeId":
		n = unsafe.Offsetof(v6.Scope_id)
	case "offsetSin6FlowInfo":
		n = unsafe.Offsetof(v6.Flowinfo)
	default:
		return nil
	}
	return oscall.Constant(oscall.Int(n))
}
