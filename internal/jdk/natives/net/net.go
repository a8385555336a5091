// Package net holds the native methods for sockets, names and network interfaces:
// those of java.net, jdk.net, sun.net and the network half of sun.nio.ch.
package net

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/netif"
	"github.com/moka/moka/internal/platform/sockets"
	"github.com/moka/moka/internal/runtime/layout"
)

// Natives holds what one VM has learnt of the network.
type Natives struct {
	ipv6 atomic.Pointer[bool] // nil until it is first asked for
}

// Find returns the native method, or nil.
func (n *Natives) Find(method binding.Method) oscall.Func {
	if body := oscall.First(method, n.socketMethod, optionMethod, datagramMethod, unixDomainMethod); body != nil {
		return body.MapErrors(socketException)
	}
	if body := n.interfaceMethod(method); body != nil {
		return body.MapErrors(plainSocketException)
	}
	if body := extendedOptionMethod(method); body != nil {
		return body.MapErrors(optionException)
	}
	return oscall.First(method, n.addressMethod, sockaddrMethod, resolverMethod, inheritedMethod, settingsMethod)
}

func socketException(_ oscall.Call, number errno.Number) error {
	return oscall.Exception{Class: exceptionClassOf(number), Message: errno.Describe(number)}
}

func plainSocketException(_ oscall.Call, number errno.Number) error {
	return oscall.Exception{Class: binding.SocketException, Message: errno.Describe(number)}
}

func exceptionClassOf(number errno.Number) string {
	switch number {
	case errno.EPROTO:
		return binding.ProtocolException
	case errno.ECONNREFUSED, errno.ETIMEDOUT, errno.ENOTCONN:
		return binding.ConnectException
	case errno.EHOSTUNREACH:
		return binding.NoRouteToHostException
	case errno.EADDRINUSE, errno.EADDRNOTAVAIL, errno.EACCES:
		return binding.BindException
	}
	return binding.SocketException
}

// useIPv6 reports whether the machine has an IPv6 address and the program has not opted out.
// The first call runs Java code.
func (n *Natives) useIPv6(c oscall.Call) (layout.Value, error) {
	if n.ipv6.Load() == nil {
		optedOut := c.Thread.CallStatic(binding.BooleanGetBoolean, c.NewText("java.net.preferIPv4Stack")).Bool()
		if c.Thread.Failed() {
			return 0, c.Thread.Err()
		}
		n.ipv6.CompareAndSwap(nil, new(!optedOut && netif.HasIPv6() && sockets.IPv6.IsAvailable()))
	}
	return layout.BoolValue(*n.ipv6.Load()), nil
}

func settingsMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.LowestEphemeralPort:
		return ephemeralPort(0)
	case binding.HighestEphemeralPort:
		return ephemeralPort(1)
	case binding.NetFallbackDomain:
		return func(c oscall.Call) (layout.Value, error) {
			name, _ := os.Hostname()
			if _, domain, found := strings.Cut(name, "."); found {
				return c.Decode(domain)
			}
			return 0, nil
		}
	case binding.ProxySelectorInit: // a desktop's proxy settings are behind C libraries
		return oscall.Constant(layout.BoolValue(false))
	}
	return nil
}

// ephemeralPort returns one end of the range from which the kernel picks ports, or -1.
func ephemeralPort(end int) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		ports := [2]int{-1, -1}
		text, _ := os.ReadFile("/proc/sys/net/ipv4/ip_local_port_range")
		fmt.Sscan(string(text), &ports[0], &ports[1])
		return oscall.Int(ports[end]), nil
	}
}
