package files

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
)

// watchMethod serves the watch service, which reads inotify's events itself.
func watchMethod(method binding.Method) oscall.Func {
	switch method {
	case binding.WatchEventSize:
		return oscall.Constant(filesys.WatchEventSize)
	case binding.WatchEventOffsets:
		return func(c oscall.Call) (layout.Value, error) { return c.NewInts(filesys.WatchEventOffsets()...), nil }
	case binding.WatchInotifyInit:
		return func(c oscall.Call) (layout.Value, error) {
			fd, err := c.Host().Own(filesys.OpenWatcher())
			return oscall.Int(fd), err
		}
	case binding.WatchInotifyAddWatch:
		return func(c oscall.Call) (layout.Value, error) {
			var watch int
			err := c.Uninterrupted(func() (err error) {
				watch, err = filesys.Watcher(c.Raw(0)).Add(nameAt(c, 1), uint32(c.Int(2)))
				return err
			})
			return oscall.Int(watch), err
		}
	case binding.WatchInotifyRmWatch:
		return func(c oscall.Call) (layout.Value, error) {
			return 0, filesys.Watcher(c.Raw(0)).Remove(int(c.Int(1)))
		}
	case binding.WatchConfigureBlocking:
		return func(c oscall.Call) (layout.Value, error) { return 0, c.Hold(c.FD(0)).SetBlocking(c.Bool(1)) }
	case binding.WatchSocketpair:
		return func(c oscall.Call) (layout.Value, error) {
			a, b, err := c.Host().SocketPair()
			copy(c.Ints(0), []int32{int32(a), int32(b)})
			return 0, err
		}
	case binding.WatchPoll:
		return awaitEither
	}
	return nil
}

func awaitEither(c oscall.Call) (layout.Value, error) {
	fds := []host.PollFD{{Fd: int32(c.Raw(0)), Events: host.Readable}, {Fd: int32(c.Raw(1)), Events: host.Readable}}
	var ready int
	err := c.Uninterrupted(func() (err error) {
		ready, err = c.Host().Poll(c.Thread, fds, host.Forever)
		return err
	})
	return oscall.Int(ready), err
}
