package net

import (
	gonet "net"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/host"
	"github.com/moka/moka/internal/jdk/oscall"
	"github.com/moka/moka/internal/layout"
)

const (
	interfaceClass = "java/net/NetworkInterface"
	bindingClass   = "java/net/InterfaceAddress"
)

func (n *Natives) interfaceMethod(name string) oscall.Func {
	switch name {
	case "init":
		return oscall.Nothing
	case "getAll":
		return n.withDevices(func(c oscall.Call, all []*device) (layout.Value, error) {
			if len(all) == 0 {
				return 0, nil
			}
			return makeInterfaces(c, all, 0), nil
		})
	case "getByName0":
		return n.findDevice(func(c oscall.Call, d *device) bool { return d.name == c.Text(c.Ref(0)) })
	case "getByIndex0":
		return n.findDevice(func(c oscall.Call, d *device) bool { return d.index == int(c.Int(0)) })
	case "getByInetAddress0":
		return n.findDevice(hasAddress)
	case "boundInetAddress0":
		return n.withDevices(func(c oscall.Call, all []*device) (layout.Value, error) {
			return layout.BoolValue(slices.ContainsFunc(all, func(d *device) bool { return hasAddress(c, d) })), nil
		})
	case "isUp0":
		return hasFlags(gonet.FlagUp | gonet.FlagRunning)
	case "isLoopback0":
		return hasFlags(gonet.FlagLoopback)
	case "isP2P0":
		return hasFlags(gonet.FlagPointToPoint)
	case "supportsMulticast0":
		return hasFlags(gonet.FlagMulticast)
	case "getMTU0":
		return fromLink(1, func(_ oscall.Call, link *gonet.Interface) (layout.Value, error) { return oscall.Int(link.MTU), nil })
	case "getMacAddr0":
		return fromLink(2, func(c oscall.Call, link *gonet.Interface) (layout.Value, error) {
			if link.HardwareAddr == nil {
				return 0, nil
			}
			return c.NewBytes(string(link.HardwareAddr)), nil
		})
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
			err = c.Initialize(bindingClass)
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
	address := endpointAt(c, 0).address
	return slices.ContainsFunc(d.bindings, func(b binding) bool { return b.prefix.Addr() == address })
}

// fromLink makes a method that describes the interface whose index is argument i.
func fromLink(i int, pick func(oscall.Call, *gonet.Interface) (layout.Value, error)) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		var link *gonet.Interface
		err := c.Block(func() (err error) {
			link, err = gonet.InterfaceByIndex(int(c.Int(i)))
			return err
		})
		if err != nil {
			return 0, unix.ENODEV
		}
		return pick(c, link)
	}
}

func hasFlags(flags gonet.Flags) oscall.Func {
	return fromLink(1, func(_ oscall.Call, link *gonet.Interface) (layout.Value, error) {
		return layout.BoolValue(link.Flags&flags == flags), nil
	})
}

func makeInterfaces(c oscall.Call, list []*device, parent layout.Value) layout.Value {
	var objects []layout.Value
	for _, d := range list {
		objects = append(objects, makeInterface(c, d, parent))
	}
	return c.NewArray(interfaceClass, objects)
}

func makeInterface(c oscall.Call, d *device, parent layout.Value) layout.Value {
	name := c.NewText(d.name)
	object := c.New(interfaceClass, oscall.Fields{
		"name": name, "displayName": name, "index": oscall.Int(d.index),
		"parent": parent, "virtual": layout.BoolValue(strings.Contains(d.name, ":")),
	})
	var addresses, bindings []layout.Value
	for _, bound := range d.bindings {
		address := makeAddress(c, endpoint{address: bound.prefix.Addr(), scope: uint32(d.index)}, 0, object.Value())
		values := oscall.Fields{"address": address, "maskLength": oscall.Int(bound.prefix.Bits())}
		if bound.broadcast.IsValid() {
			values["broadcast"] = makeAddress(c, endpoint{address: bound.broadcast}, 0, 0)
		}
		addresses, bindings = append(addresses, address), append(bindings, c.New(bindingClass, values).Value())
	}
	object.Set("addrs", c.NewArray(addressClass, addresses))
	object.Set("bindings", c.NewArray(bindingClass, bindings))
	object.Set("childs", makeInterfaces(c, d.aliases, object.Value()))
	return object.Value()
}
