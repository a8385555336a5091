package sockets

import (
	"net/netip"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func open(t *testing.T, family Family, kind Kind) Socket {
	t.Helper()
	raw, err := Open(family, kind)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { unix.Close(raw) })
	return Socket(raw)
}

func TestANewSocketNeitherBlocksNorOutlivesExec(t *testing.T) {
	s := open(t, Unix, Stream)
	descriptorFlags, _ := unix.FcntlInt(uintptr(s), unix.F_GETFD, 0)
	fileFlags, _ := unix.FcntlInt(uintptr(s), unix.F_GETFL, 0)
	if descriptorFlags != unix.FD_CLOEXEC || fileFlags != unix.O_RDWR|unix.O_NONBLOCK {
		t.Errorf("the flags are %#x and %#x", descriptorFlags, fileFlags)
	}
}

func TestOptionsKeepLinuxsNumbers(t *testing.T) {
	s := open(t, IPv4, Stream)
	if err := s.Set(KeepAliveProbes, 7); err != nil {
		t.Fatal(err)
	}
	if probes, err := s.Get(OptionOf(unix.IPPROTO_TCP, unix.TCP_KEEPCNT)); probes != 7 {
		t.Errorf("got %d probes: %v", probes, err)
	}
	for seconds, want := range map[int32]int32{-5: -1, 0: 0, 3: 3} {
		if err := s.SetLinger(seconds); err != nil {
			t.Fatal(err)
		}
		if got, err := s.Linger(); got != want {
			t.Errorf("a linger of %d reads as %d: %v", seconds, got, err)
		}
	}
}

func TestEndpointsSurviveEitherForm(t *testing.T) {
	for _, e := range []Endpoint{
		{IP: netip.MustParseAddr("127.0.0.1"), Port: 80},
		{IP: netip.MustParseAddr("fe80::1"), Scope: 2, Port: 443},
	} {
		for _, ipv6 := range []bool{false, true} {
			if got := e.Address(ipv6).Endpoint(); got != e {
				t.Errorf("%v becomes %v", e, got)
			}
		}
	}
}

func TestFileAddresses(t *testing.T) {
	if address, _ := FileAddress("@name"); address.FileName() != "./@name" {
		t.Errorf("a name that looks abstract becomes %q", address.FileName())
	}
	if _, fits := FileAddress(strings.Repeat("n", 107)); fits {
		t.Error("a name of 107 bytes fits")
	}
}
