package files

import (
	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/host"
	"github.com/moka/moka/internal/jdk/oscall"
	"github.com/moka/moka/internal/layout"
)

func descriptorMethod(name string) oscall.Func {
	switch name {
	case "initIDs":
		return oscall.Nothing
	case "getHandle": // only Windows has handles
		return oscall.Constant(oscall.Long(-1))
	case "getAppend":
		return isAppending
	case "sync0":
		return syncDescriptor
	case "close0":
		return func(c oscall.Call) (layout.Value, error) {
			fd := c.Descriptor(0)
			c.Object(0).Set("fd", oscall.Int(host.Closed))
			return 0, c.Close(fd)
		}
	case "cleanupClose0":
		return func(c oscall.Call) (layout.Value, error) { return 0, c.Close(c.FD(0)) }
	}
	return nil
}

func isAppending(c oscall.Call) (layout.Value, error) {
	raw, isFile := c.Host().File(c.FD(0))
	if !isFile {
		return layout.BoolValue(false), nil
	}
	flags, err := unix.FcntlInt(uintptr(raw), unix.F_GETFL, 0)
	return layout.BoolValue(err == nil && flags&unix.O_APPEND != 0), nil
}

func syncDescriptor(c oscall.Call) (layout.Value, error) {
	raw := c.Host().Raw(c.Descriptor(0))
	if c.Uninterrupted(func() error { return unix.Fsync(raw) }) != nil {
		return 0, oscall.Exception{Class: "java/io/SyncFailedException", Message: "sync failed"}
	}
	return 0, nil
}

func consoleMethod(name string) oscall.Func {
	switch name {
	case "ttyStatus":
		return terminalStreams
	case "echo":
		return setEcho
	}
	return nil
}

// terminalStreams returns a bit for each standard stream that is a terminal.
func terminalStreams(c oscall.Call) (layout.Value, error) {
	mask := 0
	for fd := host.Stdin; fd <= host.Stderr; fd++ {
		raw, _ := c.Host().File(fd)
		if _, err := unix.IoctlGetTermios(raw, unix.TCGETS); err == nil {
			mask |= 1 << fd
		}
	}
	return oscall.Int(mask), nil
}

// setEcho returns whether echo was on.
func setEcho(c oscall.Call) (layout.Value, error) {
	raw, _ := c.Host().File(host.Stdin)
	settings, err := unix.IoctlGetTermios(raw, unix.TCGETS)
	if err != nil {
		return 0, err
	}
	was := settings.Lflag&unix.ECHO != 0
	if settings.Lflag &^= unix.ECHO; c.Bool(0) {
		settings.Lflag |= unix.ECHO
	}
	return layout.BoolValue(was), unix.IoctlSetTermios(raw, unix.TCSETS, settings)
}
