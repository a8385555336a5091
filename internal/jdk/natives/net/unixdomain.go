package net

import (
	"strings"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/runtime/layout"
)

func unixDomainMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.UnixDomainInit:
		return oscall.Constant(layout.BoolValue(true))
	case binding.UnixDomainSocket:
		return func(c oscall.Call) (layout.Value, error) {
			fd, err := openSocket(c, unix.AF_UNIX, unix.SOCK_STREAM)
			return oscall.Int(fd), err
		}
	case binding.UnixDomainBind:
		return func(c oscall.Call) (layout.Value, error) {
			raw := socketAt(c, 0)
			local, err := socketFile(c)
			if err != nil {
				return 0, err
			}
			return 0, c.Block(func() error { return unix.Bind(raw, local) })
		}
	case binding.UnixDomainConnect:
		return connectToFile
	case binding.UnixDomainAccept:
		return accept(socketFileName)
	case binding.UnixDomainLocalAddress:
		return func(c oscall.Call) (layout.Value, error) {
			local, err := unix.Getsockname(socketAt(c, 0))
			if err != nil {
				return 0, err
			}
			return socketFileName(c, local)
		}
	}
	return nil
}

// socketFile returns the address of the file that the second argument names.
func socketFile(c oscall.Call) (*unix.SockaddrUnix, error) {
	name := c.Host().Path(string(c.Bytes(1)))
	if strings.HasPrefix(name, "@") { // package unix would take it for an abstract name
		name = "./" + name
	}
	if len(name)+1 >= len(unix.RawSockaddrUnix{}.Path) {
		return nil, oscall.Exception{Class: binding.SocketException, Message: "Unix domain path too long"}
	}
	return &unix.SockaddrUnix{Name: name}, nil
}

func socketFileName(c oscall.Call, sockaddr unix.Sockaddr) (layout.Value, error) {
	if file, ok := sockaddr.(*unix.SockaddrUnix); ok && !strings.HasPrefix(file.Name, "@") {
		return c.NewBytes(file.Name), nil
	}
	return c.NewBytes(""), nil
}

// connectToFile waits, in blocking mode, while the listener's queue is full.
func connectToFile(c oscall.Call) (layout.Value, error) {
	f := c.File(0)
	remote, err := socketFile(c)
	if err != nil {
		return 0, err
	}
	connect := func() error { return unix.Connect(f.Raw(), remote) }
	if !f.Blocking() {
		return connected(c.Block(connect))
	}
	return connected(c.Block(func() error { return c.Host().Retry(c.Thread, connect) }))
}
