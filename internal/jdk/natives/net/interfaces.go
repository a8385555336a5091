package net

import (
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

func (n *Natives) interfaceMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.InterfaceGetAll:
		return n.withDevices(func(c oscall.Call, all []*device) (layout.Value, error) {
			if len(all) == 0 {
				return 0, nil
			}
			return makeInterfaces(c, all, 0), nil
		})
	case binding.InterfaceGetByName:
		return n.findDevice(func(c oscall.Call, d *device) bool { return d.name == c.Text(c.Ref(0)) })
	case binding.InterfaceGetByIndex:
		return n.findDevice(func(c oscall.Call, d *device) bool { return d.index == int(c.Int(0)) })
	case binding.InterfaceGetByInetAddress:
		return n.findDevice(hasAddress)
	case binding.InterfaceBoundInetAddress:
		return n.withDevices(func(c oscall.Call, all []*device) (layout.Value, error) {
			return layout.BoolValue(slices.ContainsFunc(all, func(d *device) bool { return hasAddress(c, d) })), nil
		})
	case binding.InterfaceIsUp:
		return hasFlags(unix.IFF_UP | unix.IFF_RUNNING)
	case binding.InterfaceIsLoopback:
		return hasFlags(unix.IFF_LOOPBACK)
	case binding.InterfaceIsP2P:
		return hasFlags(unix.IFF_POINTOPOINT)
	case binding.InterfaceSupportsMulticast:
		return hasFlags(unix.IFF_MULTICAST)
	case binding.InterfaceGetMTU:
		return fromDevice(0, unix.SIOCGIFMTU, "ioctl(SIOCGIFMTU)", func(_ oscall.Call, r *deviceRequest) layout.Value {
			return oscall.Int(r.number())
		})
	case binding.InterfaceGetMacAddr:
		return fromDevice(1, unix.SIOCGIFHWADDR, "ioctl(SIOCGIFHWADDR)", hardwareAddress)
	}
	return nil
}

func (n *Natives) withDevices(f func(oscall.Call, []*device) (layout.Value, error)) oscall.Func {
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
		var all []*device
		err = c.Block(func() (err error) {
			all, err = devices(ipv6.Bool())
			return err
		})
		if err != nil {
			return 0, host.Errno(err)
		}
		return f(c, all)
	}
}

// findDevice makes a method that returns the first interface or alias that matches, or null.
func (n *Natives) findDevice(matches func(oscall.Call, *device) bool) oscall.Func {
	return n.withDevices(func(c oscall.Call, all []*device) (layout.Value, error) {
		for _, parent := range all {
			for _, d := range append([]*device{parent}, parent.aliases...) {
				if matches(c, d) {
					return makeInterface(c, d, 0), nil
				}
			}
		}
		return 0, nil
	})
}

func hasAddress(c oscall.Call, d *device) bool {
	e := endpointAt(c, 0)
	inScope := e.scope == 0 || int(e.scope) == d.index
	return inScope && slices.ContainsFunc(d.bindings, func(b boundAddress) bool { return b.prefix.Addr() == e.address })
}

func hardwareAddress(c oscall.Call, r *deviceRequest) layout.Value {
	if mac := r.mac(); mac != [6]byte{} {
		return c.NewBytes(string(mac[:]))
	}
	return 0
}

// A deviceReader turns the kernel's answer into a method's result.
type deviceReader func(oscall.Call, *deviceRequest) layout.Value

// fromDevice makes a method that describes the interface whose name is argument i.
func fromDevice(i int, operation uintptr, attempt string, pick deviceReader) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		name := c.Text(c.Ref(i))
		var answer deviceRequest
		err := c.Block(func() (err error) {
			answer, err = askDevice(operation, name)
			return err
		})
		if err != nil {
			return 0, oscall.Failure(binding.SocketException, err, attempt+" failed")
		}
		return pick(c, &answer), nil
	}
}

func hasFlags(flags uint16) oscall.Func {
	return fromDevice(0, unix.SIOCGIFFLAGS, "getFlags()", func(_ oscall.Call, r *deviceRequest) layout.Value {
		return layout.BoolValue(r.flags()&flags == flags)
	})
}

func makeInterfaces(c oscall.Call, list []*device, parent layout.Value) layout.Value {
	var objects []layout.Value
	for _, d := range list {
		objects = append(objects, makeInterface(c, d, parent))
	}
	return c.NewArray(binding.NetworkInterface, objects)
}

func makeInterface(c oscall.Call, d *device, parent layout.Value) layout.Value {
	name := c.NewText(d.name)
	object := c.New(binding.NetworkInterface, oscall.Fields{
		binding.InterfaceName: name, binding.InterfaceDisplayName: name, binding.InterfaceIndex: oscall.Int(d.index),
		binding.InterfaceParent: parent, binding.InterfaceVirtual: layout.BoolValue(strings.Contains(d.name, ":")),
	})
	var addresses, bindings []layout.Value
	for _, bound := range d.bindings {
		address := makeAddress(c, endpoint{address: bound.prefix.Addr(), scope: uint32(d.index)}, 0, object.Value())
		values := oscall.Fields{binding.InterfaceAddressAddress: address, binding.InterfaceAddressMaskLength: oscall.Int(bound.prefix.Bits())}
		if bound.broadcast.IsValid() {
			values[binding.InterfaceAddressBroadcast] = makeAddress(c, endpoint{address: bound.broadcast}, 0, 0)
		}
		addresses, bindings = append(addresses, address), append(bindings, c.New(binding.InterfaceAddress, values).Value())
	}
	object.Set(binding.InterfaceAddrs, c.NewArray(binding.InetAddress, addresses))
	object.Set(binding.InterfaceBindings, c.NewArray(binding.InterfaceAddress, bindings))
	object.Set(binding.InterfaceChilds, makeInterfaces(c, d.aliases, object.Value()))
	return object.Value()
}
