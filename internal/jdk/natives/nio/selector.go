package nio

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/errno"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

func selectorMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.EPollEventSize:
		return oscall.Constant(oscall.Int(host.SelectorEventSize))
	case binding.EPollEventsOffset:
		return oscall.Constant(oscall.Int(host.SelectorEventsOffset))
	case binding.EPollDataOffset:
		return oscall.Constant(oscall.Int(host.SelectorDataOffset))
	case binding.EPollCreate:
		return func(c oscall.Call) (layout.Value, error) {
			fd, err := c.Host().Selector()
			return oscall.Int(fd), err
		}
	case binding.EPollCtl:
		return func(c oscall.Call) (layout.Value, error) {
			selector, member := c.Hold(c.FD(0)), c.Hold(c.FD(2))
			err := selector.Control(int(c.Int(1)), member, uint32(c.Int(3)), c.FD(2))
			return oscall.Int(errno.Of(err)), nil
		}
	case binding.EPollWait:
		return func(c oscall.Call) (layout.Value, error) {
			selector, timeout := c.Hold(c.FD(0)), host.Millis(int64(c.Int(3)))
			events := layout.Slice[host.SelectorEvent](c.Address(1), int(c.Int(2)))
			return c.Status(func() (int, error) { return selector.Select(c.Thread, events, timeout) })
		}
	case binding.SelectorPoll:
		return func(c oscall.Call) (layout.Value, error) {
			fds := layout.Slice[host.PollFD](c.Address(0), int(c.Int(1)))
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
			return written, c.Hold(c.FD(0)).SetEvent()
		}
	}
	return nil
}
