package net

import (
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/host"
)

// A probe finds out whether a machine answers: by ICMP echo if this process may
// open a raw socket, and otherwise by connecting to its echo port.
type probe struct {
	host           *host.Host
	caller         host.Caller
	target, source endpoint // the source may be unset
	hops           int      // 0 is the default
	deadline       time.Time
}

func (p *probe) reaches() (bool, error) {
	const echoPort = 7
	family, icmp, level, hopsOption := unix.AF_INET, unix.IPPROTO_ICMP, unix.IPPROTO_IP, unix.IP_TTL
	if p.target.address.Is6() {
		family, icmp, level, hopsOption = unix.AF_INET6, unix.IPPROTO_ICMPV6, unix.IPPROTO_IPV6, unix.IPV6_UNICAST_HOPS
	}
	ask := p.ping
	fd, err := p.host.Socket(family, unix.SOCK_RAW, icmp)
	if err != nil {
		ask, p.target.port = p.knock, echoPort
		fd, err = p.host.Socket(family, unix.SOCK_STREAM, 0)
		if err != nil {
			return false, err
		}
	}
	defer p.host.CloseFD(fd)
	f := p.host.Hold(fd)
	defer f.Release()
	if p.hops > 0 {
		unix.SetsockoptInt(f.Raw(), level, hopsOption, p.hops) // a limit out of range leaves the default
	}
	if p.source.address.IsValid() {
		if err := unix.Bind(f.Raw(), p.source.sockaddr(family == unix.AF_INET6)); err != nil {
			return false, err
		}
	}
	switch err := ask(f, p.target.sockaddr(family == unix.AF_INET6)); err {
	case nil, unix.ECONNREFUSED:
		return true, nil
	case unix.ETIMEDOUT, unix.EHOSTUNREACH, unix.ENETUNREACH, unix.EAFNOSUPPORT, unix.EADDRNOTAVAIL, unix.EINVAL:
		return false, nil
	default:
		return false, err
	}
}

// await waits for events until a moment, and fails with ETIMEDOUT then.
func (p *probe) await(f *host.File, events int16, until time.Time) error {
	return host.Restart(func() error {
		got, err := f.Await(p.caller, events, max(time.Until(until), 0))
		if err == nil && got == 0 {
			return unix.ETIMEDOUT
		}
		return err
	})
}

func (p *probe) knock(f *host.File, target unix.Sockaddr) error {
	if err := unix.Connect(f.Raw(), target); err != unix.EINPROGRESS {
		return err
	}
	if err := p.await(f, unix.POLLOUT, p.deadline); err != nil {
		return err
	}
	return pendingError(f.Raw())
}

// ping sends an echo request each second until one is answered.
func (p *probe) ping(f *host.File, target unix.Sockaddr) error {
	request, reply := [8]byte{0: 8}, byte(0)
	if p.target.address.Is6() {
		request[0], reply = 128, 129
	}
	id := uint16(rand.Uint32())
	binary.BigEndian.PutUint16(request[4:], id)
	sum := uint32(request[0])<<8 + uint32(id)
	binary.BigEndian.PutUint16(request[2:], ^uint16(sum+sum>>16)) // the kernel redoes this for IPv6
	for {
		if err := unix.Sendto(f.Raw(), request[:], 0, target); err != nil {
			return err
		}
		resend := time.Now().Add(min(time.Second, time.Until(p.deadline)))
		for p.await(f, unix.POLLIN, resend) == nil {
			var buffer [128]byte
			n, from, err := unix.Recvfrom(f.Raw(), buffer[:], 0)
			if err != nil {
				continue
			}
			packet := buffer[:n]
			if p.target.address.Is4() { // a raw IPv4 socket delivers the IP header too
				packet = packet[min(n, 4*int(buffer[0]&15)):]
			}
			if len(packet) >= len(request) && packet[0] == reply && binary.BigEndian.Uint16(packet[4:]) == id && p.isTarget(endpointOf(from).address) {
				return nil
			}
		}
		if time.Now().Before(resend) {
			return unix.ECANCELED
		}
		if !time.Now().Before(p.deadline) {
			return unix.ETIMEDOUT
		}
	}
}

func (p *probe) isTarget(from netip.Addr) bool {
	return from == p.target.address || p.target.address.IsUnspecified()
}

// pendingError returns how a connection that was in progress has ended.
func pendingError(raw int) error {
	errno, err := unix.GetsockoptInt(raw, unix.SOL_SOCKET, unix.SO_ERROR)
	if err == nil && errno != 0 {
		return unix.Errno(errno)
	}
	return err
}
