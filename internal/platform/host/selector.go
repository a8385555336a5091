package host

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A SelectorEvent is struct epoll_event.
type SelectorEvent = unix.EpollEvent

// The layout of a SelectorEvent, which is packed on x86-64 only.
const (
	SelectorEventSize    = unsafe.Sizeof(SelectorEvent{})
	SelectorEventsOffset = unsafe.Offsetof(SelectorEvent{}.Events)
	SelectorDataOffset   = unsafe.Offsetof(SelectorEvent{}.Fd)
)

// Selector returns a new epoll set.
func (h *Host) Selector() (FD, error) { return h.Own(unix.EpollCreate1(unix.EPOLL_CLOEXEC)) }

// Control is epoll_ctl(2) on a selector. The events of the member will carry name.
func (f *File) Control(operation int, member *File, events uint32, name FD) error {
	return unix.EpollCtl(f.Raw(), operation, member.Raw(), &SelectorEvent{Events: events, Fd: int32(name)})
}

// Select is epoll_wait(2) on a selector, with the waiting done where the VM can end it. It fails as Poll does.
func (f *File) Select(c Caller, events []SelectorEvent, timeout time.Duration) (int, error) {
	for waited := false; ; waited = true {
		if n, err := unix.EpollWait(f.Raw(), events, 0); n != 0 || timeout == 0 {
			return n, err
		}
		if waited {
			return 0, unix.EINTR // the event is gone again; the caller waits out the rest
		}
		if ready, err := f.Await(c, Readable, timeout); ready == 0 {
			return 0, err
		}
	}
}
