package host

import (
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// An event is a flag that one selector can wait for. It lives here, so that setting and clearing it are not system
// calls. Its eventfd is only the selector's bell.
type event struct {
	isSet    atomic.Bool
	selector atomic.Pointer[selector]
}

// Event returns a new event.
func (h *Host) Event() (FD, error) {
	raw, err := newEventFD()
	return h.own(&File{raw: raw, event: new(event)}, err)
}

func newEventFD() (int, error) { return unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK) }

// IsEvent reports whether Event made f.
func (f *File) IsEvent() bool { return f.event != nil }

// SetEvent has an event's selector report it as readable.
func (f *File) SetEvent() error {
	if f.event == nil {
		return unix.EBADF
	}
	f.event.isSet.Store(true)
	if s := f.event.selector.Load(); s != nil && s.listening.Swap(false) {
		return addToEvent(f.raw)
	}
	return nil
}

// ClearEvent undoes SetEvent, and reports whether there was anything to undo.
func (f *File) ClearEvent() bool { return f.event.isSet.Swap(false) }
