package net

import (
	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

func (n *Natives) socketMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.NetIsIPv6Available:
		return n.useIPv6
	case binding.NetIsReusePortAvailable, binding.NetShouldSetBothIPv4AndIPv6Options,
		binding.NetCanIPv6SocketJoinIPv4Group, binding.NetCanUseIPv6OptionsWithIPv4LocalAddress:
		return oscall.Constant(layout.BoolValue(true))
	case binding.NetShouldShutdownWriteBeforeClose, binding.NetCanJoin6WithIPv4Group:
		return oscall.Constant(layout.BoolValue(false))
	case binding.NetIsExclusiveBindAvailable: // only Windows has it
		return oscall.Constant(oscall.Int(-1))
	case binding.NetPollinValue:
		return oscall.Constant(unix.POLLIN)
	case binding.NetPolloutValue, binding.NetPollconnValue:
		return oscall.Constant(unix.POLLOUT)
	case binding.NetPollerrValue:
		return oscall.Constant(unix.POLLERR)
	case binding.NetPollhupValue:
		return oscall.Constant(unix.POLLHUP)
	case binding.NetPollnvalValue:
		return oscall.Constant(unix.POLLNVAL)
	case binding.NetSocket:
		return newSocket
	case binding.NetBind:
		return func(c oscall.Call) (layout.Value, error) {
			local, err := sockaddrAt(c, 3, c.Bool(1))
			if err != nil {
				return 0, err
			}
			if isLoopbackBroadcast(local) {
				return 0, unix.EADDRNOTAVAIL
			}
			return 0, unix.Bind(socketAt(c, 0), local)
		}
	case binding.NetListen:
		return func(c oscall.Call) (layout.Value, error) { return 0, unix.Listen(socketAt(c, 0), int(c.Int(1))) }
	case binding.NetConnect:
		return func(c oscall.Call) (layout.Value, error) {
			remote, err := sockaddrAt(c, 2, c.Bool(0))
			if err != nil {
				return 0, err
			}
			return connected(unix.Connect(socketAt(c, 1), remote))
		}
	case binding.NetPollConnect:
		return awaitConnection
	case binding.NetCheckConnect:
		return func(c oscall.Call) (layout.Value, error) { return 0, pendingError(c.Raw(0)) }
	case binding.NetAccept:
		return accept(func(c oscall.Call, peer unix.Sockaddr) (layout.Value, error) {
			return newSocketAddress(c, endpointOf(peer))
		})
	case binding.NetShutdown:
		return func(c oscall.Call) (layout.Value, error) {
			if err := unix.Shutdown(socketAt(c, 0), int(c.Int(1))); err != unix.ENOTCONN {
				return 0, err
			}
			return 0, nil
		}
	case binding.NetLocalPort:
		return fromEndpoint(unix.Getsockname, portOf)
	case binding.NetRemotePort:
		return fromEndpoint(unix.Getpeername, portOf)
	case binding.NetLocalInetAddress:
		return fromEndpoint(unix.Getsockname, newAddress)
	case binding.NetRemoteInetAddress:
		return fromEndpoint(unix.Getpeername, newAddress)
	case binding.NetPoll:
		return func(c oscall.Call) (layout.Value, error) {
			events, err := await(c, int16(c.Int(1)), c.Long(2))
			return oscall.Int(events), err
		}
	case binding.NetAvailable:
		return func(c oscall.Call) (layout.Value, error) {
			n, err := unix.IoctlGetUint32(socketAt(c, 0), unix.SIOCINQ)
			return oscall.Int(n), err
		}
	case binding.NetSendOOB:
		return sendUrgent
	case binding.NetDiscardOOB:
		return discardUrgent
	}
	return nil
}

// socketAt returns the kernel's descriptor for the FileDescriptor that is argument i.
func socketAt(c oscall.Call, i int) int { return c.File(i).Raw() }

// sockaddrAt reads an InetAddress and a port, from argument i on.
func sockaddrAt(c oscall.Call, i int, ipv6 bool) (unix.Sockaddr, error) {
	e := endpointAt(c, i)
	if e.address.Is6() && !ipv6 {
		return nil, oscall.Exception{Class: binding.SocketException, Message: "IPv6 protocol family unavailable"}
	}
	e.port = int(c.Int(i + 1))
	return e.sockaddr(ipv6), nil
}

// isLoopbackBroadcast reports whether the JDK refuses to bind to an address that Linux would accept. Its
// test is looser than 127.x.x.255, and takes in 255.255.255.255 too.
func isLoopbackBroadcast(address unix.Sockaddr) bool {
	v4, ok := address.(*unix.SockaddrInet4)
	return ok && v4.Addr[0]&127 == 127 && v4.Addr[3] == 255
}

func portOf(_ oscall.Call, e endpoint) (layout.Value, error) { return oscall.Int(e.port), nil }

func fromEndpoint(get func(int) (unix.Sockaddr, error), pick func(oscall.Call, endpoint) (layout.Value, error)) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		sockaddr, err := get(socketAt(c, 0))
		if err != nil {
			return 0, err
		}
		e := endpointOf(sockaddr)
		if !e.address.IsValid() { // another thread has closed it
			return 0, unix.EBADF
		}
		return pick(c, e)
	}
}

// openSocket returns a socket for a channel.
func openSocket(c oscall.Call, family, kind int) (host.FD, error) {
	if _, err := c.Host().DeadEnd(); err != nil && err != unix.EAFNOSUPPORT {
		return host.Closed, err
	}
	return c.Host().Socket(family, kind, 0)
}

func newSocket(c oscall.Call) (layout.Value, error) {
	ipv6, stream, reuse := c.Bool(0), c.Bool(1), c.Bool(2)
	family, kind := unix.AF_INET, unix.SOCK_DGRAM
	if ipv6 {
		family = unix.AF_INET6
	}
	if stream {
		kind = unix.SOCK_STREAM
	}
	fd, err := openSocket(c, family, kind)
	raw := c.Hold(fd).Raw()
	for _, option := range [...]struct {
		applies            bool
		level, name, value int
	}{
		{ipv6, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0},
		{reuse, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1},
		// Receive only from groups that this socket has joined, and send no further than IPv4 does.
		{!stream, unix.IPPROTO_IP, unix.IP_MULTICAST_ALL, 0},
		{!stream && ipv6, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_ALL, 0},
		{!stream && ipv6, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_HOPS, 1},
	} {
		if err == nil && option.applies {
			err = unix.SetsockoptInt(raw, option.level, option.name, option.value)
			if err == unix.ENOPROTOOPT {
				err = nil
			}
		}
	}
	if err != nil {
		c.Host().CloseFD(fd)
	}
	return oscall.Int(fd), err
}

// connected reports how a connect call went. In blocking mode too, the library waits for one in progress.
func connected(err error) (layout.Value, error) {
	switch err {
	case unix.EINPROGRESS:
		return oscall.Int(oscall.Unavailable), nil
	case unix.EINTR:
		return oscall.Int(oscall.Interrupted), nil
	}
	return 1, err
}

// await waits on the first argument. It returns no events after the timeout or a wake.
func await(c oscall.Call, events int16, millis int64) (got int16, err error) {
	f := c.File(0)
	err = c.Block(func() (err error) {
		got, err = f.Await(c.Thread, events, host.Millis(millis))
		return err
	})
	if err == unix.EINTR {
		return 0, nil
	}
	return got, err
}

func awaitConnection(c oscall.Call) (layout.Value, error) {
	events, err := await(c, unix.POLLOUT, c.Long(1))
	if events == 0 {
		return layout.BoolValue(false), err
	}
	err = pendingError(socketAt(c, 0))
	if err == nil && events&unix.POLLHUP != 0 {
		err = unix.ENOTCONN
	}
	return layout.BoolValue(true), err
}

// accept makes a method that stores a new connection in its second argument, and a
// description of the peer in the array that is its third.
func accept(describe func(oscall.Call, unix.Sockaddr) (layout.Value, error)) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		h, listener := c.Host(), c.File(0)
		var peer unix.Sockaddr
		status, err := c.Status(func() (int, error) {
			return listener.Do(c.Thread, unix.POLLIN, func(raw int) (accepted int, err error) {
				accepted, peer, err = unix.Accept4(raw, host.SocketFlags)
				if err == unix.ECONNABORTED {
					return 0, unix.EINTR
				}
				fd, err := h.Own(accepted, err)
				return int(fd), err
			})
		})
		if err != nil {
			return 0, oscall.Exception{Class: binding.IOException, Message: host.Describe(err)}
		}
		if status.Int() < 0 {
			return status, nil
		}
		description, err := describe(c, peer)
		if err != nil {
			h.CloseFD(host.FD(status.Int()))
			return 0, err
		}
		c.Object(1).Set(binding.DescriptorNumber, status)
		c.Thread.SetElement(c.Ref(2), 0, description.Ref())
		return 1, nil
	}
}

func sendUrgent(c oscall.Call) (layout.Value, error) {
	f := c.File(0)
	return c.Status(func() (int, error) {
		return f.Do(c.Thread, unix.POLLOUT, func(raw int) (int, error) {
			return unix.SendmsgN(raw, []byte{byte(c.Int(1))}, nil, nil, unix.MSG_OOB)
		})
	})
}

// discardUrgent reports whether there was urgent data. TCP holds at most a byte of it.
func discardUrgent(c oscall.Call) (layout.Value, error) {
	n, _, err := unix.Recvfrom(socketAt(c, 0), make([]byte, 1), unix.MSG_OOB)
	if err == unix.EAGAIN || err == unix.EINVAL {
		err = nil
	}
	return layout.BoolValue(n > 0), err
}
