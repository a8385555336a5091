// Package reach finds out whether a machine answers: by ICMP echo if this process may
// open a raw socket, and otherwise by connecting to its echo port.
package reach

import (
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/platform/sockets"
)

// A Probe asks one machine once.
type Probe struct {
	Host           *host.Host
	Caller         host.Caller
	Target, Source sockets.Endpoint // the source may be unset
	Hops           int              // 0 is the default
	Deadline       time.Time
}

// Reaches reports whether the target answers before the deadline.
func (p *Probe) Reaches() (bool, error) {
	const echoPort = 7
	ipv6 := p.Target.IP.Is6()
	family, hopsOption := sockets.IPv4, sockets.Hops4
	if ipv6 {
		family, hopsOption = sockets.IPv6, sockets.Hops6
	}
	ask := p.ping
	fd, err := p.Host.Own(sockets.OpenICMP(family))
	if err != nil {
		ask, p.Target.Port = p.knock, echoPort
		fd, err = p.Host.Socket(family, sockets.Stream)
		if err != nil {
			return false, err
		}
	}
	defer p.Host.CloseFD(fd)
	f := p.Host.Hold(fd)
	defer f.Release()
	if p.Hops > 0 {
		f.Socket().Set(hopsOption, p.Hops) // a limit out of range leaves the default
	}
	if p.Source.IP.IsValid() {
		if err := f.Socket().Bind(p.Source.Address(ipv6)); err != nil {
			return false, err
		}
	}
	switch err := ask(f, p.Target.Address(ipv6)); err {
	case nil, unix.ECONNREFUSED:
		return true, nil
	case unix.ETIMEDOUT, unix.EHOSTUNREACH, unix.ENETUNREACH, unix.EAFNOSUPPORT, unix.EADDRNOTAVAIL, unix.EINVAL:
		return false, nil
	default:
		return false, err
	}
}

// await waits for events until a moment, and fails with ETIMEDOUT then.
func (p *Probe) await(f *host.File, events int16, until time.Time) error {
	return errno.Restart(func() error {
		got, err := f.Await(p.Caller, events, max(time.Until(until), 0))
		if err == nil && got == 0 {
			return unix.ETIMEDOUT
		}
		return err
	})
}

func (p *Probe) knock(f *host.File, target sockets.Address) error {
	if err := f.Socket().Connect(target); err != unix.EINPROGRESS {
		return err
	}
	if err := p.await(f, host.Writable, p.Deadline); err != nil {
		return err
	}
	return f.Socket().PendingError()
}

// ping sends an echo request each second until one is answered.
func (p *Probe) ping(f *host.File, target sockets.Address) error {
	request, reply := [8]byte{0: 8}, byte(0)
	if p.Target.IP.Is6() {
		request[0], reply = 128, 129
	}
	id := uint16(rand.Uint32())
	binary.BigEndian.PutUint16(request[4:], id)
	sum := uint32(request[0])<<8 + uint32(id)
	binary.BigEndian.PutUint16(request[2:], ^uint16(sum+sum>>16)) // the kernel redoes this for IPv6
	for {
		if err := f.Socket().Send(request[:], target); err != nil {
			return err
		}
		resend := time.Now().Add(min(time.Second, time.Until(p.Deadline)))
		for p.await(f, host.Readable, resend) == nil {
			var buffer [128]byte
			n, from, err := f.Socket().Receive(buffer[:])
			if err != nil {
				continue
			}
			packet := buffer[:n]
			if p.Target.IP.Is4() { // a raw IPv4 socket delivers the IP header too
				packet = packet[min(n, 4*int(buffer[0]&15)):]
			}
			isReply := len(packet) >= len(request) && packet[0] == reply && binary.BigEndian.Uint16(packet[4:]) == id
			if isReply && p.isTarget(from.Endpoint().IP) {
				return nil
			}
		}
		if time.Now().Before(resend) {
			return unix.ECANCELED
		}
		if !time.Now().Before(p.Deadline) {
			return unix.ETIMEDOUT
		}
	}
}

func (p *Probe) isTarget(from netip.Addr) bool {
	return from == p.Target.IP || p.Target.IP.IsUnspecified()
}
