package net

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/platform/sockets"
	"github.com/moka/moka/internal/runtime/layout"
)

// datagramMethod serves DatagramChannel, which keeps socket addresses in native memory.
func datagramMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.DatagramReceive:
		return func(c oscall.Call) (layout.Value, error) { return exchange(c, host.Readable, c.Bool(4), receive) }
	case binding.DatagramSend:
		return func(c oscall.Call) (layout.Value, error) { return exchange(c, host.Writable, true, send) }
	case binding.DatagramDisconnect:
		return func(c oscall.Call) (layout.Value, error) { return 0, socketAt(c, 0).Disconnect() }
	}
	return nil
}

// A mover sends or receives the datagram that the arguments describe.
type mover func(oscall.Call, sockets.Socket) (int, error)

// exchange moves one datagram. An earlier one may have been refused, which is reported only if asked.
func exchange(c oscall.Call, events int16, reportRefusal bool, move mover) (layout.Value, error) {
	f := c.File(0)
	for {
		status, err := c.Status(func() (int, error) {
			return f.Do(c.Thread, events, func(raw int) (int, error) { return move(c, sockets.Socket(raw)) })
		})
		if err != errno.ECONNREFUSED {
			return status, err
		}
		if reportRefusal {
			return 0, oscall.Exception{Class: binding.PortUnreachableException}
		}
	}
}

func receive(c oscall.Call, s sockets.Socket) (int, error) {
	n, hasSender, err := s.ReceiveNative(c.Address(1), int(c.Int(2)), c.Address(3))
	if err == nil && !hasSender { // another thread has closed the socket
		return oscall.Interrupted, nil
	}
	return n, err
}

func send(c oscall.Call, s sockets.Socket) (int, error) {
	return s.SendNative(c.Address(1), int(c.Int(2)), c.Address(3), int(c.Int(4)))
}
