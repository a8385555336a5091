package net

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

// datagramMethod serves DatagramChannel, which keeps socket addresses in native memory.
func datagramMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.DatagramReceive:
		return func(c oscall.Call) (layout.Value, error) { return exchange(c, unix.POLLIN, c.Bool(4), receive) }
	case binding.DatagramSend:
		return func(c oscall.Call) (layout.Value, error) { return exchange(c, unix.POLLOUT, true, send) }
	case binding.DatagramDisconnect:
		return disconnect
	}
	return nil
}

// exchange moves one datagram. An earlier one may have been refused, which is reported only if asked.
func exchange(c oscall.Call, events int16, reportRefusal bool, call func(oscall.Call, int) (int, error)) (layout.Value, error) {
	f := c.File(0)
	for {
		status, err := c.Status(func() (int, error) {
			return f.Do(c.Thread, events, func(raw int) (int, error) { return call(c, raw) })
		})
		if err != unix.ECONNREFUSED {
			return status, err
		}
		if reportRefusal {
			return 0, oscall.Exception{Class: binding.PortUnreachableException}
		}
	}
}

func receive(c oscall.Call, raw int) (int, error) {
	size := uint32(unix.SizeofSockaddrInet6)
	n, err := host.Result(unix.Syscall6(unix.SYS_RECVFROM, uintptr(raw), uintptr(c.Address(1)), uintptr(c.Int(2)), 0,
		uintptr(c.Address(3)), uintptr(unsafe.Pointer(&size))))
	if err == nil && size == 0 { // no sender: another thread has closed the socket
		return oscall.Interrupted, nil
	}
	return n, err
}

func send(c oscall.Call, raw int) (int, error) {
	return host.Result(unix.Syscall6(unix.SYS_SENDTO, uintptr(raw), uintptr(c.Address(1)), uintptr(c.Int(2)), 0,
		uintptr(c.Address(3)), uintptr(c.Int(4))))
}

func disconnect(c oscall.Call) (layout.Value, error) {
	nowhere := unix.RawSockaddr{Family: unix.AF_UNSPEC}
	_, err := host.Result(unix.Syscall(unix.SYS_CONNECT, uintptr(socketAt(c, 0)), uintptr(unsafe.Pointer(&nowhere)), unsafe.Sizeof(nowhere)))
	return 0, err
}
