package net

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/sockets"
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
			fd, _, err := c.Host().Open(nil, filesys.At(c.Text(c.Ref(0))), int(c.Int(1))&filesys.OpenAccessMode, 0)
			return oscall.Int(fd), err
		}
	case binding.InheritedClose:
		return func(c oscall.Call) (layout.Value, error) { return 0, c.Close(c.FD(0)) }
	case binding.InheritedSoType:
		return claimSocket
	case binding.InheritedAddressFamily:
		return addressFamily
	case binding.InheritedIsConnected:
		return fromPeer(func(oscall.Call, sockets.Address) (layout.Value, error) { return layout.BoolValue(true), nil })
	case binding.InheritedInetPeerAddress:
		return fromPeer(func(c oscall.Call, peer sockets.Address) (layout.Value, error) {
			return newAddress(c, peer.Endpoint())
		})
	case binding.InheritedPeerPort:
		return fromPeer(func(c oscall.Call, peer sockets.Address) (layout.Value, error) {
			return portOf(c, peer.Endpoint())
		})
	case binding.InheritedUnixPeerAddress:
		return fromPeer(socketFileName)
	}
	return nil
}

const unknown = -1

// claimSocket returns the type of a socket, and makes it non-blocking like those that the VM opens.
func claimSocket(c oscall.Call) (layout.Value, error) {
	kind, isKnown := numberedSocket(c).Adopt()
	if !isKnown {
		return oscall.Int(unknown), nil
	}
	return oscall.Int(kind), nil
}

func addressFamily(c oscall.Call) (layout.Value, error) {
	const javaUnix = 3
	switch numberedSocket(c).Family() {
	case sockets.IPv4:
		return javaIPv4, nil
	case sockets.IPv6:
		return javaIPv6, nil
	case sockets.Unix:
		return javaUnix, nil
	}
	return oscall.Int(unknown), nil
}

// fromPeer makes a method that gives null or false for a socket with no peer.
func fromPeer(pick describer) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		peer, err := numberedSocket(c).Remote()
		if err != nil {
			return 0, nil
		}
		return pick(c, peer)
	}
}
