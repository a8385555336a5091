package net

import (
	"net/netip"
	"slices"
	"testing"
)

func TestOrdered(t *testing.T) {
	v4, v6, other := netip.MustParseAddr("127.0.0.1"), netip.IPv6Loopback(), netip.MustParseAddr("127.0.0.2")
	found := []netip.Addr{netip.AddrFrom16(v4.As16()), v6, other, v4, v6}
	orders := map[int32][]netip.Addr{0: {v4, v6, other}, ipv4First: {v4, other, v6}, ipv6First: {v6, v4, other}}
	for policy, want := range orders {
		if got := ordered(found, policy); !slices.Equal(got, want) {
			t.Errorf("policy %d: got %v, want %v", policy, got, want)
		}
	}
}
