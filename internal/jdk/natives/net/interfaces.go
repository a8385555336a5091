package net

import (
	"slices"
	"strings"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/netif"
	"github.com/moka/moka/internal/platform/sockets"
	"github.com/moka/moka/internal/runtime/layout"
)

func (n *Natives) interfaceMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.InterfaceGetAll:
		return n.withDevices(func(c oscall.Call, all []*netif.Device) (layout.Value, error) {
			if len(all) == 0 {
				return 0, nil
			}
			return makeInterfaces(c, all, 0), nil
		})
	case binding.InterfaceGetByName:
		return n.findDevice(func(c oscall.Call, d *netif.Device) bool { return d.Name == c.Text(c.Ref(0)) })
	case binding.InterfaceGetByIndex:
		return n.findDevice(func(c oscall.Call, d *netif.Device) bool { return d.Index == int(c.Int(0)) })
	case binding.InterfaceGetByInetAddress:
		return n.findDevice(hasAddress)
	case binding.InterfaceBoundInetAddress:
		return n.withDevices(func(c oscall.Call, all []*netif.Device) (layout.Value, error) {
			return layout.BoolValue(slices.ContainsFunc(all, func(d *netif.Device) bool { return hasAddress(c, d) })), nil
		})
	case binding.InterfaceIsUp:
		return hasFlags(netif.Up | netif.Running)
	case binding.InterfaceIsLoopback:
		return hasFlags(netif.Loopback)
	case binding.InterfaceIsP2P:
		return hasFlags(netif.PointToPoint)
	case binding.InterfaceSupportsMulticast:
		return hasFlags(netif.Multicast)
	case binding.InterfaceGetMTU:
		return fromDevice(0, netif.MTU, "ioctl(SIOCGIFMTU)", func(_ oscall.Call, mtu int) layout.Value {
			return oscall.Int(mtu)
		})
	case binding.InterfaceGetMacAddr:
		return fromDevice(1, netif.HardwareAddress, "ioctl(SIOCGIFHWADDR)", hardwareAddress)
	}
	return nil
}

func (n *Natives) withDevices(f func(oscall.Call, []*netif.Device) (layout.Value, error)) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		ipv6, err := n.useIPv6(c)
		if err == nil {
			err = prepareAddresses(c)
		}
		if err == nil {
			err = c.Initialize(binding.InterfaceAddress)
		}
		if err != nil {
			return 0, err
		}
		var all []*netif.Device
		err = c.Block(func() (err error) {
			all, err = netif.List(ipv6.Bool())
			return err
		})
		if err != nil {
			return 0, errno.Of(err)
		}
		return f(c, all)
	}
}

// findDevice makes a method that returns the first interface or alias that matches, or null.
func (n *Natives) findDevice(matches func(oscall.Call, *netif.Device) bool) oscall.Func {
	return n.withDevices(func(c oscall.Call, all []*netif.Device) (layout.Value, error) {
		for _, parent := range all {
			for _, d := range append([]*netif.Device{parent}, parent.Aliases...) {
				if matches(c, d) {
					return makeInterface(c, d, 0), nil
				}
			}
		}
		return 0, nil
	})
}

func hasAddress(c oscall.Call, d *netif.Device) bool {
	e := endpointAt(c, 0)
	inScope := e.Scope == 0 || int(e.Scope) == d.Index
	return inScope && slices.ContainsFunc(d.Bindings, func(b netif.Binding) bool { return b.Prefix.Addr() == e.IP })
}

func hardwareAddress(c oscall.Call, mac [6]byte) layout.Value {
	if mac != [6]byte{} {
		return c.NewBytes(string(mac[:]))
	}
	return 0
}

// A deviceReader turns the kernel's answer into a method's result.
type deviceReader[T any] func(oscall.Call, T) layout.Value

// fromDevice makes a method that describes the interface whose name is argument i.
func fromDevice[T any](i int, ask func(name string) (T, error), attempt string, pick deviceReader[T]) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		name := c.Text(c.Ref(i))
		var answer T
		err := c.Block(func() (err error) {
			answer, err = ask(name)
			return err
		})
		if err != nil {
			return 0, oscall.Failure(binding.SocketException, err, attempt+" failed")
		}
		return pick(c, answer), nil
	}
}

func hasFlags(wanted netif.Flags) oscall.Func {
	return fromDevice(0, netif.FlagsOf, "getFlags()", func(_ oscall.Call, flags netif.Flags) layout.Value {
		return layout.BoolValue(flags&wanted == wanted)
	})
}

func makeInterfaces(c oscall.Call, list []*netif.Device, parent layout.Value) layout.Value {
	var objects []layout.Value
	for _, d := range list {
		objects = append(objects, makeInterface(c, d, parent))
	}
	return c.NewArray(binding.NetworkInterface, objects)
}

func makeInterface(c oscall.Call, d *netif.Device, parent layout.Value) layout.Value {
	name := c.NewText(d.Name)
	object := c.New(binding.NetworkInterface, oscall.Fields{
		binding.InterfaceName: name, binding.InterfaceDisplayName: name, binding.InterfaceIndex: oscall.Int(d.Index),
		binding.InterfaceParent: parent, binding.InterfaceVirtual: layout.BoolValue(strings.Contains(d.Name, ":")),
	})
	var addresses, bindings []layout.Value
	for _, bound := range d.Bindings {
		address := makeAddress(c, sockets.Endpoint{IP: bound.Prefix.Addr(), Scope: uint32(d.Index)}, 0, object.Value())
		values := oscall.Fields{
			binding.InterfaceAddressAddress:    address,
			binding.InterfaceAddressMaskLength: oscall.Int(bound.Prefix.Bits()),
		}
		if bound.Broadcast.IsValid() {
			values[binding.InterfaceAddressBroadcast] = makeAddress(c, sockets.Endpoint{IP: bound.Broadcast}, 0, 0)
		}
		addresses = append(addresses, address)
		bindings = append(bindings, c.New(binding.InterfaceAddress, values).Value())
	}
	object.Set(binding.InterfaceAddrs, c.NewArray(binding.InetAddress, addresses))
	object.Set(binding.InterfaceBindings, c.NewArray(binding.InterfaceAddress, bindings))
	object.Set(binding.InterfaceChilds, makeInterfaces(c, d.Aliases, object.Value()))
	return object.Value()
}
