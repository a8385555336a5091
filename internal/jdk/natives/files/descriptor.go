package files

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

func descriptorMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.DescriptorGetHandle: // only Windows has handles
		return oscall.Constant(oscall.Long(-1))
	case binding.DescriptorGetAppend:
		return isAppending
	case binding.DescriptorSync:
		return syncDescriptor
	case binding.DescriptorClose:
		return oscall.CloseDescriptor
	case binding.DescriptorCleanupClose:
		return func(c oscall.Call) (layout.Value, error) { return 0, c.Close(c.FD(0)) }
	}
	return nil
}

// kernelFile returns the raw descriptor, or -1 for a stream that is a Go reader or writer.
func kernelFile(c oscall.Call, fd host.FD) filesys.Descriptor {
	if f := c.Hold(fd); f.IsKernelFile() {
		return f.Descriptor()
	}
	return -1
}

func isAppending(c oscall.Call) (layout.Value, error) {
	return layout.BoolValue(kernelFile(c, c.FD(0)).IsAppending()), nil
}

func syncDescriptor(c oscall.Call) (layout.Value, error) {
	if c.Uninterrupted(c.File(0).Descriptor().Sync) != nil {
		return 0, oscall.Exception{Class: binding.SyncFailedException, Message: "sync failed"}
	}
	return 0, nil
}

func consoleMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.ConsoleTerminalStatus:
		return terminalStreams
	case binding.ConsoleIsTerminal:
		return func(c oscall.Call) (layout.Value, error) {
			return layout.BoolValue(isTerminal(c, host.Stdin) && isTerminal(c, host.Stdout)), nil
		}
	case binding.ConsoleEcho:
		return setEcho
	}
	return nil
}

func isTerminal(c oscall.Call, fd host.FD) bool { return kernelFile(c, fd).IsTerminal() }

// terminalStreams returns a bit for each standard stream that is a terminal.
func terminalStreams(c oscall.Call) (layout.Value, error) {
	mask := 0
	for fd := host.Stdin; fd <= host.Stderr; fd++ {
		if isTerminal(c, fd) {
			mask |= 1 << fd
		}
	}
	return oscall.Int(mask), nil
}

// setEcho returns whether echo was on.
func setEcho(c oscall.Call) (layout.Value, error) {
	was, err := kernelFile(c, host.Stdin).SetEcho(c.Bool(0))
	return layout.BoolValue(was), err
}
