package net

import (
	"bytes"
	"encoding/binary"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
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
			return changeMembership(c, unix.IPPROTO_IP, unix.IP_BLOCK_SOURCE, unix.IP_UNBLOCK_SOURCE, ipv4Request(c))
		}
	case binding.NetJoinOrDrop6:
		return oscall.Func(joinOrDrop6).MapErrors(membershipException)
	case binding.NetBlockOrUnblock6:
		return func(c oscall.Call) (layout.Value, error) {
			return changeMembership(c, unix.IPPROTO_IPV6, unix.MCAST_BLOCK_SOURCE, unix.MCAST_UNBLOCK_SOURCE, ipv6Request(c))
		}
	case binding.NetSetInterface4:
		return func(c oscall.Call) (layout.Value, error) {
			return 0, unix.SetsockoptInet4Addr(socketAt(c, 0), unix.IPPROTO_IP, unix.IP_MULTICAST_IF, ipv4Of(c.Int(1)).As4())
		}
	case binding.NetGetInterface4:
		return func(c oscall.Call) (layout.Value, error) {
			address, err := unix.GetsockoptInet4Addr(socketAt(c, 0), unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
			return oscall.Int(binary.BigEndian.Uint32(address[:])), err
		}
	case binding.NetSetInterface6:
		return func(c oscall.Call) (layout.Value, error) {
			return 0, unix.SetsockoptInt(socketAt(c, 0), unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF, int(c.Int(1)))
		}
	case binding.NetGetInterface6:
		return func(c oscall.Call) (layout.Value, error) {
			index, err := unix.GetsockoptInt(socketAt(c, 0), unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF)
			return oscall.Int(index), err
		}
	}
	return nil
}

type option struct{ level, name int }

func getOption(c oscall.Call) (layout.Value, error) {
	raw, convert, o := socketAt(c, 0), c.Bool(1), option{int(c.Int(2)), int(c.Int(3))}
	if o == (option{unix.SOL_SOCKET, unix.SO_LINGER}) {
		linger, err := unix.GetsockoptLinger(raw, o.level, o.name)
		if err != nil || linger.Onoff == 0 {
			return oscall.Int(-1), err
		}
		return oscall.Int(linger.Linger), nil
	}
	value, err := unix.GetsockoptInt(raw, o.level, o.name)
	if convert && o.level == unix.SOL_SOCKET && (o.name == unix.SO_SNDBUF || o.name == unix.SO_RCVBUF) {
		value /= 2 // the kernel doubles what it is given, for its own overhead
	}
	return oscall.Int(value), err
}

func setOption(c oscall.Call) (layout.Value, error) {
	raw, convert, o, value := socketAt(c, 0), c.Bool(1), option{int(c.Int(2)), int(c.Int(3))}, c.Int(4)
	if o == (option{unix.SOL_SOCKET, unix.SO_LINGER}) {
		var linger unix.Linger
		if value >= 0 {
			linger = unix.Linger{Onoff: 1, Linger: value}
		}
		return 0, unix.SetsockoptLinger(raw, o.level, o.name, &linger)
	}
	if convert && o == (option{unix.IPPROTO_IP, unix.IP_TOS}) {
		value &= 0xfe // RFC 1349 reserves the lowest bit
	}
	return 0, unix.SetsockoptInt(raw, o.level, o.name, int(value))
}

func joinOrDrop4(c oscall.Call) (layout.Value, error) {
	join, drop := unix.IP_ADD_SOURCE_MEMBERSHIP, unix.IP_DROP_SOURCE_MEMBERSHIP
	if c.Int(4) == 0 { // the request is then struct ip_mreqn, with no index
		join, drop = unix.IP_ADD_MEMBERSHIP, unix.IP_DROP_MEMBERSHIP
	}
	return changeMembership(c, unix.IPPROTO_IP, join, drop, ipv4Request(c))
}

func joinOrDrop6(c oscall.Call) (layout.Value, error) {
	if c.Ref(4) == 0 {
		request := binary.NativeEndian.AppendUint32(bytes.Clone(c.Bytes(2)), uint32(c.Int(3))) // struct ipv6_mreq
		return changeMembership(c, unix.IPPROTO_IPV6, unix.IPV6_JOIN_GROUP, unix.IPV6_LEAVE_GROUP, request)
	}
	const join, drop = unix.MCAST_JOIN_SOURCE_GROUP, unix.MCAST_LEAVE_SOURCE_GROUP
	return changeMembership(c, unix.IPPROTO_IPV6, join, drop, ipv6Request(c))
}

func membershipException(_ oscall.Call, errno unix.Errno) error {
	return oscall.Failure(exceptionClassOf(errno), errno, "setsockopt failed")
}

// ipv4Request returns the group, interface and source arguments as struct ip_mreq_source.
func ipv4Request(c oscall.Call) (request []byte) {
	for i := 2; i <= 4; i++ {
		request = binary.BigEndian.AppendUint32(request, uint32(c.Int(i)))
	}
	return request
}

// ipv6Request returns the group, index and source arguments as struct group_source_req.
func ipv6Request(c oscall.Call) []byte {
	const storageSize, addressOffset = 128, 8
	request := binary.NativeEndian.AppendUint64(nil, uint64(c.Int(3)))
	for _, address := range [...][]byte{c.Bytes(2), c.Bytes(4)} {
		var storage [storageSize]byte
		binary.NativeEndian.PutUint16(storage[:], unix.AF_INET6)
		copy(storage[addressOffset:], address)
		request = append(request, storage[:]...)
	}
	return request
}

// changeMembership sets the option on or off, as the first argument says.
func changeMembership(c oscall.Call, level, on, off int, request []byte) (layout.Value, error) {
	if !c.Bool(0) {
		return 0, unix.SetsockoptString(socketAt(c, 1), level, off, string(request))
	}
	err := unix.SetsockoptString(socketAt(c, 1), level, on, string(request))
	if err == unix.ENOPROTOOPT || err == unix.EOPNOTSUPP {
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
		return option{unix.IPPROTO_TCP, unix.TCP_KEEPCNT}.getInt
	case binding.OptionSetKeepAliveProbes:
		return option{unix.IPPROTO_TCP, unix.TCP_KEEPCNT}.setInt
	case binding.OptionGetKeepAliveTime:
		return option{unix.IPPROTO_TCP, unix.TCP_KEEPIDLE}.getInt
	case binding.OptionSetKeepAliveTime:
		return option{unix.IPPROTO_TCP, unix.TCP_KEEPIDLE}.setInt
	case binding.OptionGetKeepAliveIntvl:
		return option{unix.IPPROTO_TCP, unix.TCP_KEEPINTVL}.getInt
	case binding.OptionSetKeepAliveIntvl:
		return option{unix.IPPROTO_TCP, unix.TCP_KEEPINTVL}.setInt
	case binding.OptionGetQuickAck:
		return option{unix.IPPROTO_TCP, unix.TCP_QUICKACK}.getInt
	case binding.OptionSetQuickAck:
		return option{unix.IPPROTO_TCP, unix.TCP_QUICKACK}.setInt
	case binding.OptionGetIncomingNapiId:
		return option{unix.SOL_SOCKET, unix.SO_INCOMING_NAPI_ID}.getInt
	case binding.OptionGetDontFragment:
		return getDontFragment
	case binding.OptionSetDontFragment:
		return setDontFragment
	case binding.OptionPeerCredentials:
		return peerCredentials
	}
	return nil
}

func (o option) getInt(c oscall.Call) (layout.Value, error) {
	value, err := unix.GetsockoptInt(c.Raw(0), o.level, o.name)
	return oscall.Int(value), err
}

func (o option) setInt(c oscall.Call) (layout.Value, error) {
	return 0, unix.SetsockoptInt(c.Raw(0), o.level, o.name, int(c.Int(1)))
}

// supportsNapiID tries the option, since a kernel may be built without it.
func supportsNapiID(c oscall.Call) (layout.Value, error) {
	fd, _ := c.Host().Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	defer c.Host().CloseFD(fd)
	_, err := unix.GetsockoptInt(c.Hold(fd).Raw(), unix.SOL_SOCKET, unix.SO_INCOMING_NAPI_ID)
	return layout.BoolValue(err == nil), nil
}

func optionException(c oscall.Call, errno unix.Errno) error {
	if errno == unix.ENOPROTOOPT {
		return oscall.Exception{Class: binding.UnsupportedOperationException, Message: "unsupported socket option"}
	}
	return plainSocketException(c, errno)
}

// Both families use the same values for path MTU discovery.

func getDontFragment(c oscall.Call) (layout.Value, error) {
	o := option{unix.IPPROTO_IP, unix.IP_MTU_DISCOVER}
	if ipv6 := c.Bool(1); ipv6 {
		o = option{unix.IPPROTO_IPV6, unix.IPV6_MTU_DISCOVER}
	}
	value, err := unix.GetsockoptInt(c.Raw(0), o.level, o.name)
	return layout.BoolValue(value == unix.IP_PMTUDISC_DO), err
}

func setDontFragment(c oscall.Call) (layout.Value, error) {
	value := unix.IP_PMTUDISC_DONT
	if c.Bool(1) {
		value = unix.IP_PMTUDISC_DO
	}
	if ipv6 := c.Bool(2); ipv6 {
		if err := unix.SetsockoptInt(c.Raw(0), unix.IPPROTO_IPV6, unix.IPV6_MTU_DISCOVER, value); err != nil {
			return 0, err
		}
	}
	return 0, unix.SetsockoptInt(c.Raw(0), unix.IPPROTO_IP, unix.IP_MTU_DISCOVER, value)
}

// peerCredentials returns the user in the high half, and the group in the low.
func peerCredentials(c oscall.Call) (layout.Value, error) {
	peer, err := unix.GetsockoptUcred(c.Raw(0), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	if int32(peer.Uid) == -1 {
		return 0, unix.ENOTCONN
	}
	return oscall.Long(peer.Uid)<<32 | oscall.Long(peer.Gid), nil
}
