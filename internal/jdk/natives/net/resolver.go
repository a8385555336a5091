package net

import (
	"cmp"
	"context"
	"errors"
	gonet "net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/platform/netif"
	"github.com/moka/moka/internal/platform/reach"
	"github.com/moka/moka/internal/platform/sockets"
	"github.com/moka/moka/internal/runtime/layout"
)

// The bits of InetAddressResolver.LookupPolicy.
const (
	wantIPv4 = 1 << iota
	wantIPv6
	ipv4First
	ipv6First
)

// resolverMethod serves Inet4AddressImpl and, if dual is set, Inet6AddressImpl.
func resolverMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.ResolverGetLocalHostName:
		return func(c oscall.Call) (layout.Value, error) {
			name, _ := os.Hostname()
			return c.Decode(cmp.Or(name, "localhost"))
		}
	case binding.ResolverLookUp4:
		return func(c oscall.Call) (layout.Value, error) { return lookUp(c, wantIPv4) }
	case binding.ResolverLookUp6:
		return func(c oscall.Call) (layout.Value, error) { return lookUp(c, c.Int(2)) }
	case binding.ResolverGetHostByAddr:
		return lookUpName
	case binding.ResolverIsReachable4, binding.ResolverIsReachable6:
		dual := method == binding.ResolverIsReachable6
		return func(c oscall.Call) (layout.Value, error) { return isReachable(c, dual) }
	}
	return nil
}

func lookUp(c oscall.Call, policy int32) (layout.Value, error) {
	name, network := c.Text(c.Ref(1)), "ip"
	switch policy & (wantIPv4 | wantIPv6) {
	case wantIPv4:
		network = "ip4"
	case wantIPv6:
		network = "ip6"
	}
	var found []netip.Addr
	var err error
	c.Thread.Await(func() { found, err = findAddresses(c.Host().Context(), network, name) })
	if err != nil { // the texts are those of getaddrinfo(3)
		reason := "Name or service not known"
		if failure, ok := errors.AsType[*gonet.DNSError](err); ok && !failure.IsNotFound {
			reason = "Temporary failure in name resolution"
		}
		return 0, oscall.Exception{Class: binding.UnknownHostException, Message: name + ": " + reason}
	}
	if err := prepareAddresses(c); err != nil {
		return 0, err
	}
	var addresses []layout.Value
	for _, address := range ordered(found, policy) {
		e := sockets.Endpoint{IP: address.WithZone("")}
		if address.Zone() != "" {
			if index, err := netif.IndexOf(address.Zone()); err == nil {
				e.Scope = uint32(index)
			}
		}
		addresses = append(addresses, makeAddress(c, e, layout.RefValue(c.Ref(1)), 0))
	}
	return c.NewArray(binding.InetAddress, addresses), nil
}

// findAddresses takes the network "ip", "ip4" or "ip6".
func findAddresses(ctx context.Context, network, name string) ([]netip.Addr, error) {
	found, err := gonet.DefaultResolver.LookupNetIP(ctx, network, name)
	if err == nil {
		return found, nil
	}
	for line := range strings.Lines(host.AskNameServices(ctx, "hosts", "ahosts", name)) {
		first, _, _ := strings.Cut(line, " ")
		address, _ := netip.ParseAddr(first)
		if address.Is4() && network != "ip6" || address.Is6() && network != "ip4" {
			found, err = append(found, address), nil
		}
	}
	return found, err
}

// findName returns "" for an address that has none.
func findName(ctx context.Context, address netip.Addr) string {
	if names, _ := gonet.DefaultResolver.LookupAddr(ctx, address.String()); len(names) > 0 {
		return strings.TrimSuffix(names[0], ".")
	}
	if entry := strings.Fields(host.AskNameServices(ctx, "hosts", "hosts", address.String())); len(entry) > 1 {
		return entry[1]
	}
	return ""
}

// ordered drops repeated addresses, and puts first the family that the policy prefers.
func ordered(found []netip.Addr, policy int32) []netip.Addr {
	var preferred, others []netip.Addr
	for _, address := range found {
		address = address.Unmap()
		list := &preferred
		if policy&ipv4First != 0 && address.Is6() || policy&ipv6First != 0 && address.Is4() {
			list = &others
		}
		if !slices.Contains(*list, address) {
			*list = append(*list, address)
		}
	}
	return append(preferred, others...)
}

func lookUpName(c oscall.Call) (layout.Value, error) {
	address := addressAt(c, 1)
	var name string
	c.Thread.Await(func() { name = findName(c.Host().Context(), address) })
	if name == "" {
		return 0, oscall.Exception{Class: binding.UnknownHostException}
	}
	return c.NewText(name), nil
}

// addressAt reads the byte array that is argument i. Null gives an invalid address.
func addressAt(c oscall.Call, i int) (address netip.Addr) {
	if c.Ref(i) != 0 {
		address, _ = netip.AddrFromSlice(c.Bytes(i))
	}
	return address
}

// isReachable takes (address, timeout, source, hops). The dual form adds a scope after the first and the last.
func isReachable(c oscall.Call, dual bool) (layout.Value, error) {
	p, timeoutAt := reach.Probe{Host: c.Host(), Caller: c.Thread}, 2
	if dual {
		timeoutAt, p.Target.Scope, p.Source.Scope = 3, uint32(max(c.Int(2), 0)), uint32(max(c.Int(6), 0))
	}
	p.Target.IP, p.Source.IP = addressAt(c, 1), addressAt(c, timeoutAt+1)
	if p.Target.IP.Is6() && !dual {
		return layout.BoolValue(false), nil
	}
	p.Deadline, p.Hops = time.Now().Add(host.Millis(int64(c.Int(timeoutAt)))), int(c.Int(timeoutAt+2))
	var reached bool
	err := c.Block(func() (err error) {
		reached, err = p.Reaches()
		return err
	})
	return layout.BoolValue(reached), err
}
