package sockets

import "golang.org/x/sys/unix"

// An Option is a setting of a socket: the level of setsockopt(2) in its high half, and the name in its low.
type Option uint64

// The options that the VM uses itself. All but Linger hold an int.
const (
	ReuseAddress        Option = unix.SOL_SOCKET<<32 | unix.SO_REUSEADDR
	SendBuffer          Option = unix.SOL_SOCKET<<32 | unix.SO_SNDBUF
	ReceiveBuffer       Option = unix.SOL_SOCKET<<32 | unix.SO_RCVBUF
	Linger              Option = unix.SOL_SOCKET<<32 | unix.SO_LINGER
	IncomingNapiID      Option = unix.SOL_SOCKET<<32 | unix.SO_INCOMING_NAPI_ID
	KeepAliveProbes     Option = unix.IPPROTO_TCP<<32 | unix.TCP_KEEPCNT
	KeepAliveTime       Option = unix.IPPROTO_TCP<<32 | unix.TCP_KEEPIDLE
	KeepAliveInterval   Option = unix.IPPROTO_TCP<<32 | unix.TCP_KEEPINTVL
	QuickAck            Option = unix.IPPROTO_TCP<<32 | unix.TCP_QUICKACK
	TypeOfService       Option = unix.IPPROTO_IP<<32 | unix.IP_TOS
	Hops4               Option = unix.IPPROTO_IP<<32 | unix.IP_TTL
	AllGroups4          Option = unix.IPPROTO_IP<<32 | unix.IP_MULTICAST_ALL
	Only6               Option = unix.IPPROTO_IPV6<<32 | unix.IPV6_V6ONLY
	Hops6               Option = unix.IPPROTO_IPV6<<32 | unix.IPV6_UNICAST_HOPS
	AllGroups6          Option = unix.IPPROTO_IPV6<<32 | unix.IPV6_MULTICAST_ALL
	MulticastHops6      Option = unix.IPPROTO_IPV6<<32 | unix.IPV6_MULTICAST_HOPS
	MulticastInterface6 Option = unix.IPPROTO_IPV6<<32 | unix.IPV6_MULTICAST_IF

	kindOption   Option = unix.SOL_SOCKET<<32 | unix.SO_TYPE
	familyOption Option = unix.SOL_SOCKET<<32 | unix.SO_DOMAIN
	errorOption  Option = unix.SOL_SOCKET<<32 | unix.SO_ERROR
	discoverMTU4 Option = unix.IPPROTO_IP<<32 | unix.IP_MTU_DISCOVER
	discoverMTU6 Option = unix.IPPROTO_IPV6<<32 | unix.IPV6_MTU_DISCOVER
)

// OptionOf returns the option of Linux's two numbers.
func OptionOf(level, name int32) Option { return Option(uint32(level))<<32 | Option(uint32(name)) }

func (o Option) level() int { return int(int32(o >> 32)) }
func (o Option) name() int  { return int(int32(o)) }

// Get reads an option that holds an int.
func (s Socket) Get(o Option) (int, error) { return unix.GetsockoptInt(int(s), o.level(), o.name()) }

// Set writes an option that holds an int.
func (s Socket) Set(o Option, value int) error {
	return unix.SetsockoptInt(int(s), o.level(), o.name(), value)
}

// Linger returns for how many seconds closing waits for unsent data, or -1 if it does not.
func (s Socket) Linger() (int32, error) {
	linger, err := unix.GetsockoptLinger(int(s), Linger.level(), Linger.name())
	if err != nil || linger.Onoff == 0 {
		return -1, err
	}
	return linger.Linger, nil
}

// SetLinger takes any negative time as Linger's -1.
func (s Socket) SetLinger(seconds int32) error {
	var linger unix.Linger
	if seconds >= 0 {
		linger = unix.Linger{Onoff: 1, Linger: seconds}
	}
	return unix.SetsockoptLinger(int(s), Linger.level(), Linger.name(), &linger)
}

// Both families use the same values for path MTU discovery.

// DontFragment reports whether a datagram that is too long for its path is refused.
func (s Socket) DontFragment(ipv6 bool) (bool, error) {
	option := discoverMTU4
	if ipv6 {
		option = discoverMTU6
	}
	value, err := s.Get(option)
	return value == unix.IP_PMTUDISC_DO, err
}

// SetDontFragment sets that for both families on an IPv6 socket.
func (s Socket) SetDontFragment(on, ipv6 bool) error {
	value := unix.IP_PMTUDISC_DONT
	if on {
		value = unix.IP_PMTUDISC_DO
	}
	if ipv6 {
		if err := s.Set(discoverMTU6, value); err != nil {
			return err
		}
	}
	return s.Set(discoverMTU4, value)
}

// PeerCredentials returns who has the other end of a socket in the file system.
func (s Socket) PeerCredentials() (user, group uint32, err error) {
	peer, err := unix.GetsockoptUcred(int(s), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	if int32(peer.Uid) == -1 {
		return 0, 0, unix.ENOTCONN
	}
	return peer.Uid, peer.Gid, nil
}
