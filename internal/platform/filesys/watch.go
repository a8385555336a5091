package filesys

import "golang.org/x/sys/unix"

// A Watcher is a descriptor from which changes to files are read, as inotify(7) describes.
type Watcher int

// WatchEventSize is the length of an event without its name.
const WatchEventSize = unix.SizeofInotifyEvent

// WatchEventOffsets returns where an event has its watch, mask, cookie, the length of its name, and the name.
func WatchEventOffsets() []int32 { return []int32{0, 4, 8, 12, WatchEventSize} }

// OpenWatcher returns the descriptor of a new Watcher, which is close-on-exec and does not block.
func OpenWatcher() (int, error) { return unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK) }

// Add watches a file for the events of a mask, and returns the number that they will carry.
func (w Watcher) Add(name string, mask uint32) (int, error) {
	return unix.InotifyAddWatch(int(w), name, mask)
}

// Remove ends a watch that Add has returned.
func (w Watcher) Remove(watch int) error {
	_, err := unix.InotifyRmWatch(int(w), uint32(watch))
	return err
}
