package net

import (
	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/runtime/layout"
)

// inheritedMethod serves System.inheritedChannel: a socket given to the VM as its standard input.
func inheritedMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.InheritedDup:
		return func(c oscall.Call) (layout.Value, error) {
			fd, err := c.Hold(c.FD(0)).Dup()
			return oscall.Int(fd), err
		}
	case binding.InheritedDup2:
		return func(c oscall.Call) (layout.Value, error) { return 0, c.Hold(c.FD(1)).Replace(c.Hold(c.FD(0))) }
	case binding.InheritedOpen:
		return func(c oscall.Call) (layout.Value, error) {
			fd, _, err := c.Host().Open(nil, unix.AT_FDCWD, c.Text(c.Ref(0)), int(c.Int(1))&unix.O_ACCMODE, 0)
			return oscall.Int(fd), err
		}
	case binding.InheritedClose:
		return func(c oscall.Call) (layout.Value, error) { return 0, c.Close(c.FD(0)) }
	case binding.InheritedSoType:
		return claimSocket
	case binding.InheritedAddressFamily:
		return addressFamily
	case binding.InheritedIsConnected:
		return fromPeer(func(oscall.Call, unix.Sockaddr) (layout.Value, error) { return layout.BoolValue(true), nil })
	case binding.InheritedInetPeerAddress:
		return fromPeer(func(c oscall.Call, peer unix.Sockaddr) (layout.Value, error) { return newAddress(c, endpointOf(peer)) })
	case binding.InheritedPeerPort:
		return fromPeer(func(c oscall.Call, peer unix.Sockaddr) (layout.Value, error) { return portOf(c, endpointOf(peer)) })
	case binding.InheritedUnixPeerAddress:
		return fromPeer(socketFileName)
	}
	return nil
}

const unknown = -1

// claimSocket returns the type of a socket, and makes it non-blocking like those that the VM opens.
func claimSocket(c oscall.Call) (layout.Value, error) {
	kind, err := unix.GetsockoptInt(c.Raw(0), unix.SOL_SOCKET, unix.SO_TYPE)
	if err != nil || kind != unix.SOCK_STREAM && kind != unix.SOCK_DGRAM || unix.SetNonblock(c.Raw(0), true) != nil {
		kind = unknown
	}
	return oscall.Int(kind), nil
}

func addressFamily(c oscall.Call) (layout.Value, error) {
	const javaUnix = 3
	switch family, _ := unix.GetsockoptInt(c.Raw(0), unix.SOL_SOCKET, unix.SO_DOMAIN); family {
	case unix.AF_INET:
		return javaIPv4, nil
	case unix.AF_INET6:
		return javaIPv6, nil
	case unix.AF_UNIX:
		return javaUnix, nil
	}
	return oscall.Int(unknown), nil
}

// fromPeer makes a method that gives null or false for a socket with no peer.
func fromPeer(pick func(oscall.Call, unix.Sockaddr) (layout.Value, error)) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		peer, err := unix.Getpeername(c.Raw(0))
		if err != nil {
			return 0, nil
		}
		return pick(c, peer)
	}
}
