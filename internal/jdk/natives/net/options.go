package net

import (
	"encoding/binary"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/sockets"
	"github.com/moka/moka/internal/runtime/layout"
)

func optionMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.NetGetIntOption:
		return oscall.Func(getOption).MapErrors(plainSocketException)
	case binding.NetSetIntOption:
		return oscall.Func(setOption).MapErrors(plainSocketException)
	case binding.NetJoinOrDrop4:
		return oscall.Func(joinOrDrop4).MapErrors(membershipException)
	case binding.NetBlockOrUnblock4:
		return func(c oscall.Call) (layout.Value, error) {
			return changeFilter(c, group4(c).Block())
		}
	case binding.NetJoinOrDrop6:
		return oscall.Func(joinOrDrop6).MapErrors(membershipException)
	case binding.NetBlockOrUnblock6:
		return func(c oscall.Call) (layout.Value, error) {
			return changeFilter(c, group6(c).Block())
		}
	case binding.NetSetInterface4:
		return func(c oscall.Call) (layout.Value, error) {
			return 0, socketAt(c, 0).SetMulticastInterface4(ipv4Of(c.Int(1)).As4())
		}
	case binding.NetGetInterface4:
		return func(c oscall.Call) (layout.Value, error) {
			address, err := socketAt(c, 0).MulticastInterface4()
			return oscall.Int(binary.BigEndian.Uint32(address[:])), err
		}
	case binding.NetSetInterface6:
		return func(c oscall.Call) (layout.Value, error) {
			return 0, socketAt(c, 0).Set(sockets.MulticastInterface6, int(c.Int(1)))
		}
	case binding.NetGetInterface6:
		return func(c oscall.Call) (layout.Value, error) {
			index, err := socketAt(c, 0).Get(sockets.MulticastInterface6)
			return oscall.Int(index), err
		}
	}
	return nil
}

func getOption(c oscall.Call) (layout.Value, error) {
	s, convert, option := socketAt(c, 0), c.Bool(1), sockets.OptionOf(c.Int(2), c.Int(3))
	if option == sockets.Linger {
		seconds, err := s.Linger()
		return oscall.Int(seconds), err
	}
	value, err := s.Get(option)
	if convert && (option == sockets.SendBuffer || option == sockets.ReceiveBuffer) {
		value /= 2 // the kernel doubles what it is given, for its own overhead
	}
	return oscall.Int(value), err
}

func setOption(c oscall.Call) (layout.Value, error) {
	s, convert, option, value := socketAt(c, 0), c.Bool(1), sockets.OptionOf(c.Int(2), c.Int(3)), c.Int(4)
	if option == sockets.Linger {
		return 0, s.SetLinger(value)
	}
	if convert && option == sockets.TypeOfService {
		value &= 0xfe // RFC 1349 reserves the lowest bit
	}
	return 0, s.Set(option, int(value))
}

func joinOrDrop4(c oscall.Call) (layout.Value, error) { return changeFilter(c, group4(c).Join()) }
func joinOrDrop6(c oscall.Call) (layout.Value, error) { return changeFilter(c, group6(c).Join()) }

func membershipException(_ oscall.Call, number errno.Number) error {
	return oscall.Failure(exceptionClassOf(number), number, "setsockopt failed")
}

// group4 reads the group, interface and source arguments.
func group4(c oscall.Call) sockets.Group4 {
	address := func(i int) [4]byte { return ipv4Of(c.Int(i)).As4() }
	return sockets.Group4{Group: address(2), Interface: address(3), Source: address(4)}
}

// group6 reads the group, index and source arguments.
func group6(c oscall.Call) sockets.Group6 {
	g := sockets.Group6{Group: c.Bytes(2), Interface: c.Int(3)}
	if c.Ref(4) != 0 {
		g.Source = c.Bytes(4)
	}
	return g
}

// changeFilter adds or removes a filter, as the first argument says.
func changeFilter(c oscall.Call, filter sockets.Filter) (layout.Value, error) {
	if !c.Bool(0) {
		return 0, socketAt(c, 1).Remove(filter)
	}
	err := socketAt(c, 1).Add(filter)
	if err == errno.ENOPROTOOPT || err == errno.EOPNOTSUPP {
		return oscall.Int(oscall.Unavailable), nil
	}
	return 0, err
}

// extendedOptionMethod serves the options of jdk.net.ExtendedSocketOptions.
func extendedOptionMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.OptionIsSupported:
		return oscall.Constant(layout.BoolValue(true))
	case binding.OptionSupportsNapiID:
		return supportsNapiID
	case binding.OptionGetKeepAliveProbes:
		return getter(sockets.KeepAliveProbes)
	case binding.OptionSetKeepAliveProbes:
		return setter(sockets.KeepAliveProbes)
	case binding.OptionGetKeepAliveTime:
		return getter(sockets.KeepAliveTime)
	case binding.OptionSetKeepAliveTime:
		return setter(sockets.KeepAliveTime)
	case binding.OptionGetKeepAliveIntvl:
		return getter(sockets.KeepAliveInterval)
	case binding.OptionSetKeepAliveIntvl:
		return setter(sockets.KeepAliveInterval)
	case binding.OptionGetQuickAck:
		return getter(sockets.QuickAck)
	case binding.OptionSetQuickAck:
		return setter(sockets.QuickAck)
	case binding.OptionGetIncomingNapiId:
		return getter(sockets.IncomingNapiID)
	case binding.OptionGetDontFragment:
		return getDontFragment
	case binding.OptionSetDontFragment:
		return setDontFragment
	case binding.OptionPeerCredentials:
		return peerCredentials
	}
	return nil
}

func getter(option sockets.Option) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		value, err := numberedSocket(c).Get(option)
		return oscall.Int(value), err
	}
}

func setter(option sockets.Option) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) { return 0, numberedSocket(c).Set(option, int(c.Int(1))) }
}

// supportsNapiID tries the option, since a kernel may be built without it.
func supportsNapiID(c oscall.Call) (layout.Value, error) {
	fd, _ := c.Host().Socket(sockets.Unix, sockets.Stream)
	defer c.Host().CloseFD(fd)
	_, err := c.Hold(fd).Socket().Get(sockets.IncomingNapiID)
	return layout.BoolValue(err == nil), nil
}

func optionException(c oscall.Call, number errno.Number) error {
	if number == errno.ENOPROTOOPT {
		return oscall.Exception{Class: binding.UnsupportedOperationException, Message: "unsupported socket option"}
	}
	return plainSocketException(c, number)
}

func getDontFragment(c oscall.Call) (layout.Value, error) {
	ipv6 := c.Bool(1)
	on, err := numberedSocket(c).DontFragment(ipv6)
	return layout.BoolValue(on), err
}

func setDontFragment(c oscall.Call) (layout.Value, error) {
	on, ipv6 := c.Bool(1), c.Bool(2)
	return 0, numberedSocket(c).SetDontFragment(on, ipv6)
}

// peerCredentials returns the user in the high half, and the group in the low.
func peerCredentials(c oscall.Call) (layout.Value, error) {
	user, group, err := numberedSocket(c).PeerCredentials()
	return oscall.Long(user)<<32 | oscall.Long(group), err
}
