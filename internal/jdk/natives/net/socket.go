package net

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/platform/sockets"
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
		return oscall.Constant(host.Readable)
	case binding.NetPolloutValue, binding.NetPollconnValue:
		return oscall.Constant(host.Writable)
	case binding.NetPollerrValue:
		return oscall.Constant(host.Failed)
	case binding.NetPollhupValue:
		return oscall.Constant(host.HungUp)
	case binding.NetPollnvalValue:
		return oscall.Constant(host.NotOpen)
	case binding.NetSocket:
		return newSocket
	case binding.NetBind:
		return func(c oscall.Call) (layout.Value, error) {
			local, err := sockaddrAt(c, 3, c.Bool(1))
			if err != nil {
				return 0, err
			}
			if isLoopbackBroadcast(local) {
				return 0, errno.EADDRNOTAVAIL
			}
			return 0, socketAt(c, 0).Bind(local)
		}
	case binding.NetListen:
		return func(c oscall.Call) (layout.Value, error) { return 0, socketAt(c, 0).Listen(int(c.Int(1))) }
	case binding.NetConnect:
		return func(c oscall.Call) (layout.Value, error) {
			remote, err := sockaddrAt(c, 2, c.Bool(0))
			if err != nil {
				return 0, err
			}
			return connected(socketAt(c, 1).Connect(remote))
		}
	case binding.NetPollConnect:
		return awaitConnection
	case binding.NetCheckConnect:
		return func(c oscall.Call) (layout.Value, error) { return 0, numberedSocket(c).PendingError() }
	case binding.NetAccept:
		return accept(func(c oscall.Call, peer sockets.Address) (layout.Value, error) {
			return newSocketAddress(c, peer.Endpoint())
		})
	case binding.NetShutdown:
		return func(c oscall.Call) (layout.Value, error) {
			if err := socketAt(c, 0).Shutdown(int(c.Int(1))); err != errno.ENOTCONN {
				return 0, err
			}
			return 0, nil
		}
	case binding.NetLocalPort:
		return fromEndpoint(sockets.Socket.Local, portOf)
	case binding.NetRemotePort:
		return fromEndpoint(sockets.Socket.Remote, portOf)
	case binding.NetLocalInetAddress:
		return fromEndpoint(sockets.Socket.Local, newAddress)
	case binding.NetRemoteInetAddress:
		return fromEndpoint(sockets.Socket.Remote, newAddress)
	case binding.NetPoll:
		return func(c oscall.Call) (layout.Value, error) {
			events, err := await(c, int16(c.Int(1)), c.Long(2))
			return oscall.Int(events), err
		}
	case binding.NetAvailable:
		return func(c oscall.Call) (layout.Value, error) {
			n, err := socketAt(c, 0).Available()
			return oscall.Int(n), err
		}
	case binding.NetSendOOB:
		return sendUrgent
	case binding.NetDiscardOOB:
		return discardUrgent
	}
	return nil
}

// socketAt returns the socket of the FileDescriptor that is argument i.
func socketAt(c oscall.Call, i int) sockets.Socket { return c.File(i).Socket() }

// numberedSocket returns the socket whose descriptor is the first argument, an int.
func numberedSocket(c oscall.Call) sockets.Socket { return c.Hold(c.FD(0)).Socket() }

// sockaddrAt reads an InetAddress and a port, from argument i on.
func sockaddrAt(c oscall.Call, i int, ipv6 bool) (sockets.Address, error) {
	e := endpointAt(c, i)
	if e.IP.Is6() && !ipv6 {
		const message = "IPv6 protocol family unavailable"
		return sockets.Address{}, oscall.Exception{Class: binding.SocketException, Message: message}
	}
	e.Port = int(c.Int(i + 1))
	return e.Address(ipv6), nil
}

// isLoopbackBroadcast reports whether the JDK refuses to bind to an address that Linux would accept. Its
// test is looser than 127.x.x.255, and takes in 255.255.255.255 too.
func isLoopbackBroadcast(address sockets.Address) bool {
	if !address.IsIPv4() {
		return false
	}
	v4 := address.Endpoint().IP.As4()
	return v4[0]&127 == 127 && v4[3] == 255
}

func portOf(_ oscall.Call, e sockets.Endpoint) (layout.Value, error) { return oscall.Int(e.Port), nil }

// A describer turns an address into a method's result, and an endpointReader does so for an endpoint.
type (
	describer      func(oscall.Call, sockets.Address) (layout.Value, error)
	endpointReader func(oscall.Call, sockets.Endpoint) (layout.Value, error)
)

func fromEndpoint(get func(sockets.Socket) (sockets.Address, error), pick endpointReader) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		sockaddr, err := get(socketAt(c, 0))
		if err != nil {
			return 0, err
		}
		e := sockaddr.Endpoint()
		if !e.IP.IsValid() { // another thread has closed it
			return 0, errno.EBADF
		}
		return pick(c, e)
	}
}

// openSocket returns a socket for a channel.
func openSocket(c oscall.Call, family sockets.Family, kind sockets.Kind) (host.FD, error) {
	if _, err := c.Host().DeadEnd(); err != nil && err != errno.EAFNOSUPPORT {
		return host.Closed, err
	}
	return c.Host().Socket(family, kind)
}

func newSocket(c oscall.Call) (layout.Value, error) {
	ipv6, stream, reuse := c.Bool(0), c.Bool(1), c.Bool(2)
	family, kind := sockets.IPv4, sockets.Datagram
	if ipv6 {
		family = sockets.IPv6
	}
	if stream {
		kind = sockets.Stream
	}
	fd, err := openSocket(c, family, kind)
	s := c.Hold(fd).Socket()
	for _, option := range [...]struct {
		applies bool
		name    sockets.Option
		value   int
	}{
		{ipv6, sockets.Only6, 0},
		{reuse, sockets.ReuseAddress, 1},
		// Receive only from groups that this socket has joined, and send no further than IPv4 does.
		{!stream, sockets.AllGroups4, 0},
		{!stream && ipv6, sockets.AllGroups6, 0},
		{!stream && ipv6, sockets.MulticastHops6, 1},
	} {
		if err == nil && option.applies {
			err = s.Set(option.name, option.value)
			if err == errno.ENOPROTOOPT {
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
	case errno.EINPROGRESS:
		return oscall.Int(oscall.Unavailable), nil
	case errno.EINTR:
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
	if err == errno.EINTR {
		return 0, nil
	}
	return got, err
}

func awaitConnection(c oscall.Call) (layout.Value, error) {
	events, err := await(c, host.Writable, c.Long(1))
	if events == 0 {
		return layout.BoolValue(false), err
	}
	err = socketAt(c, 0).PendingError()
	if err == nil && events&host.HungUp != 0 {
		err = errno.ENOTCONN
	}
	return layout.BoolValue(true), err
}

// accept makes a method that stores a new connection in its second argument, and a
// description of the peer in the array that is its third.
func accept(describe describer) oscall.Func {
	return func(c oscall.Call) (layout.Value, error) {
		h, listener := c.Host(), c.File(0)
		var peer sockets.Address
		status, err := c.Status(func() (int, error) {
			return listener.Do(c.Thread, host.Readable, func(raw int) (accepted int, err error) {
				accepted, peer, err = sockets.Socket(raw).Accept()
				fd, err := h.OwnSocket(accepted, err)
				return int(fd), err
			})
		})
		if err != nil {
			return 0, oscall.Exception{Class: binding.IOException, Message: errno.Describe(err)}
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
		return f.Do(c.Thread, host.Writable, func(raw int) (int, error) {
			return sockets.Socket(raw).SendUrgent(byte(c.Int(1)))
		})
	})
}

// discardUrgent reports whether there was urgent data.
func discardUrgent(c oscall.Call) (layout.Value, error) {
	found, err := socketAt(c, 0).DiscardUrgent()
	return layout.BoolValue(found), err
}
