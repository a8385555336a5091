package net

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/sockets"
	"github.com/moka/moka/internal/runtime/layout"
)

func unixDomainMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.UnixDomainInit:
		return oscall.Constant(layout.BoolValue(true))
	case binding.UnixDomainSocket:
		return func(c oscall.Call) (layout.Value, error) {
			fd, err := openSocket(c, sockets.Unix, sockets.Stream)
			return oscall.Int(fd), err
		}
	case binding.UnixDomainBind:
		return func(c oscall.Call) (layout.Value, error) {
			s := socketAt(c, 0)
			local, err := socketFile(c)
			if err != nil {
				return 0, err
			}
			return 0, c.Block(func() error { return s.Bind(local) })
		}
	case binding.UnixDomainConnect:
		return connectToFile
	case binding.UnixDomainAccept:
		return accept(socketFileName)
	case binding.UnixDomainLocalAddress:
		return func(c oscall.Call) (layout.Value, error) {
			local, err := socketAt(c, 0).Local()
			if err != nil {
				return 0, err
			}
			return socketFileName(c, local)
		}
	}
	return nil
}

// socketFile returns the address of the file that the second argument names.
func socketFile(c oscall.Call) (sockets.Address, error) {
	address, fits := sockets.FileAddress(c.Host().Path(string(c.Bytes(1))))
	if !fits {
		return address, oscall.Exception{Class: binding.SocketException, Message: "Unix domain path too long"}
	}
	return address, nil
}

func socketFileName(c oscall.Call, address sockets.Address) (layout.Value, error) {
	return c.NewBytes(address.FileName()), nil
}

// connectToFile waits, in blocking mode, while the listener's queue is full.
func connectToFile(c oscall.Call) (layout.Value, error) {
	f := c.File(0)
	remote, err := socketFile(c)
	if err != nil {
		return 0, err
	}
	connect := func() error { return f.Socket().Connect(remote) }
	if !f.Blocking() {
		return connected(c.Block(connect))
	}
	return connected(c.Block(func() error { return c.Host().Retry(c.Thread, connect) }))
}
