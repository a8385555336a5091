package nio

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

func selectorMethod(method binding.Method) oscall.Func {
	var event unix.EpollEvent // packed on x86-64 only, so the library asks for its layout
	switch method {
	case binding.EPollEventSize:
		return oscall.Constant(oscall.Int(unsafe.Sizeof(event)))
	case binding.EPollEventsOffset:
		return oscall.Constant(oscall.Int(unsafe.Offsetof(event.Events)))
	case binding.EPollDataOffset:
		return oscall.Constant(oscall.Int(unsafe.Offsetof(event.Fd)))
	case binding.EPollCreate:
		return func(c oscall.Call) (layout.Value, error) {
			fd, err := c.Host().Own(unix.EpollCreate1(unix.EPOLL_CLOEXEC))
			return oscall.Int(fd), err
		}
	case binding.EPollCtl:
		return func(c oscall.Call) (layout.Value, error) {
			err := unix.EpollCtl(c.Raw(0), int(c.Int(1)), c.Raw(2), &unix.EpollEvent{Events: uint32(c.Int(3)), Fd: c.Int(2)})
			return oscall.Int(host.Errno(err)), nil
		}
	case binding.EPollWait:
		return func(c oscall.Call) (layout.Value, error) {
			return c.Status(func() (int, error) { return awaitEvents(c) })
		}
	case binding.SelectorPoll:
		return func(c oscall.Call) (layout.Value, error) {
			fds := layout.Slice[unix.PollFd](c.Address(0), int(c.Int(1)))
			return c.Status(func() (int, error) { return c.Host().Poll(c.Thread, fds, host.Millis(int64(c.Int(2)))) })
		}
	case binding.EventFDCreate:
		return func(c oscall.Call) (layout.Value, error) {
			fd, err := c.Host().Event()
			return oscall.Int(fd), err
		}
	case binding.EventFDSet:
		return func(c oscall.Call) (layout.Value, error) {
			const written = 8
			return written, host.Signal(c.Raw(0))
		}
	}
	return nil
}

// awaitEvents is epoll_wait, with the waiting done where the VM can end it.
func awaitEvents(c oscall.Call) (int, error) {
	events, timeout := layout.Slice[unix.EpollEvent](c.Address(1), int(c.Int(2))), host.Millis(int64(c.Int(3)))
	set := c.Hold(c.FD(0))
	for waited := false; ; waited = true {
		if n, err := unix.EpollWait(set.Raw(), events, 0); n != 0 || timeout == 0 {
			return n, err
		}
		if waited {
			return 0, unix.EINTR // the event is gone again; the library waits out the rest
		}
		if ready, err := set.Await(c.Thread, unix.POLLIN, timeout); ready == 0 {
			return 0, err
		}
	}
}
