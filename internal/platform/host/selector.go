package host

import (
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/osproc"
)

// A selector is an epoll set, with the system calls left out that a busy server would make for each request: those
// that wake it (event.go), and those that take a member out and put it back (members.go).
//
// A caller waits for it in Go's poller, so event loops that outnumber the processors share a few system threads, and
// pass from one to the next with no switch in the kernel.
//
// Setting its event rings its bell only while it is listening, which is a handshake:
//
//	the selector                       SetEvent
//	listening = true                   isSet = true
//	if not isSet: wait                 if listening: ring
//
// It goes on listening after a Select that has found nothing, since a virtual thread then waits for the set's own
// descriptor to become readable.
//
// The invariants:
//   - The bell is an edge-triggered member that is never read, and never reported.
//   - When a Select has found nothing, the kernel makes the set readable as soon as there is something to find.
//     A later Control that is not one-shot may be noticed only by the next Select, as the JDK's selector expects.
type selector struct {
	listening atomic.Bool
	turnStart atomic.Int64 // when a caller last came back from a wait, by Host.uptime
	keepCore  atomic.Int64 // till when it does not yield to the kernel

	mu        sync.Mutex
	event     *event
	eventName FD
	members   members
}

const (
	// turnLength is how long a selector that always has events keeps its P. Go would let it have 10 ms.
	turnLength = 250 * time.Microsecond
	// finalWait is the last part of a timeout. Go's timers may be a millisecond late, except in a wait this short.
	finalWait = 2 * time.Millisecond
)

// A SelectorEvent is struct epoll_event.
type SelectorEvent = unix.EpollEvent

// The layout of a SelectorEvent, which is packed on x86-64 only.
const (
	SelectorEventSize    = unsafe.Sizeof(SelectorEvent{})
	SelectorEventsOffset = unsafe.Offsetof(SelectorEvent{}.Events)
	SelectorDataOffset   = unsafe.Offsetof(SelectorEvent{}.Fd)
)

// bellName is the name in the bell's events.
const bellName = -1

// Selector returns a new selector.
func (h *Host) Selector() (FD, error) {
	raw, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err == nil {
		_ = unix.SetNonblock(raw, true) // or Go would not watch it; this fails only on a bad descriptor
	}
	return h.own(&File{raw: raw, selector: new(selector)}, err)
}

// Control is epoll_ctl(2) on a selector. The events of the member will carry name. An event can only be added.
func (f *File) Control(operation int, member *File, events uint32, name FD) error {
	s := f.selector
	if s == nil {
		return unix.EBADF
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !member.IsEvent() {
		return s.members.control(f.raw, operation, member, events, name)
	}
	if operation != unix.EPOLL_CTL_ADD || s.event != nil || !member.event.selector.CompareAndSwap(nil, s) {
		return unix.EINVAL
	}
	s.event, s.eventName = member.event, name
	return control(f.raw, operation, member.raw, SelectorEvent{Events: Readable | edgeTriggered, Fd: bellName})
}

// Select is epoll_wait(2) on a selector. It fails as Poll does.
func (f *File) Select(c Caller, events []SelectorEvent, timeout time.Duration) (int, error) {
	s, h := f.selector, f.host
	if s == nil {
		return 0, unix.EBADF
	}
	var start time.Duration
	if timeout != 0 {
		start = h.uptime()
		if start-time.Duration(s.turnStart.Load()) > turnLength {
			s.yieldCore(h, start)
			h.makeWay(c)
			s.turnStart.Store(int64(h.uptime()))
		}
	}
	for left := timeout; ; {
		n, err := s.collect(f.raw, events)
		if n > 0 || err != nil || left == 0 {
			return n, err
		}
		if left > 2*finalWait {
			left -= finalWait
		}
		if _, err := f.await(c, Readable, left, roughly); err != nil {
			return 0, err
		}
		now := h.uptime()
		s.turnStart.Store(int64(now))
		if timeout > 0 {
			left = max(start+timeout-now, 0)
		}
	}
}

// yieldCore lets any other system thread that waits for this core go first. Event loops that never sleep would otherwise
// take turns by the kernel's ticks of 4 ms. A thread that computes does not give the core back soon, so after a long
// wait the selector keeps it for much longer.
func (s *selector) yieldCore(h *Host, now time.Duration) {
	const longWait, keepFactor = time.Millisecond, 8
	if now < time.Duration(s.keepCore.Load()) {
		return
	}
	osproc.YieldCore()
	if waited := h.uptime() - now; waited > longWait {
		s.keepCore.Store(int64(now + keepFactor*waited))
	}
}

// collect returns what is ready now. If there is nothing, it leaves the selector listening.
func (s *selector) collect(epoll int, events []SelectorEvent) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listening.Store(false)
	for {
		room := max(len(events)-s.members.reserve(len(events))-1, 1) // the last is for the event
		harvested, err := harvestNow(epoll, events[:room])
		if err != nil {
			return 0, err
		}
		n := s.members.complete(epoll, events, harvested)
		isEmpty := n == 0 && harvested < room && !s.members.hasSuspects()
		if isEmpty {
			s.listening.Store(true)
		}
		if s.event != nil && s.event.isSet.Load() && n < len(events) {
			events[n] = SelectorEvent{Events: Readable, Fd: int32(s.eventName)}
			n++
		}
		if n > 0 || isEmpty {
			return n, nil
		}
	}
}
